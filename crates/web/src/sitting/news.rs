//! Brings each screen up to date.

use houserules_table::{Event, Table, View, Wait};

use super::company::Company;
use super::thinking::Thinking;
use crate::protocol::{Lines, TableNews, Tell};

/// What a screen was last sent, but for the time. It is sent nothing while this stays the same, so not even the coming
/// of a message tells it that another is pointing at something.
#[derive(PartialEq)]
pub struct Shown {
    view: View,
    absent: Vec<String>,
    /// For each invitation, whether it is taken and whether it is here.
    invitations: Vec<(bool, bool)>,
    running_clock: Option<usize>,
    is_advising: bool,
}

/// The result is the number of frames in the longest slide that was sent.
pub fn send(table: &Table, company: &mut Company, thinking: &Thinking, has_begun: bool) -> usize {
    let (rules, absent, mut longest) = (table.rules(), company.absent(table), 0);
    let running_clock = match table.wait() {
        Wait::Person(player) | Wait::Computer(player) if has_begun => table.time_to_flag().map(|_| player.index()),
        _ => None,
    };
    for index in 0..company.attendees.len() {
        let attendee = &company.attendees[index];
        let (party, has_voice) = (company.party(attendee, table), company.has_voice(attendee, table));
        let mut view = table.view(party);
        view.controls.retain(|_| has_voice);
        view.buttons.retain(|it| has_voice && it.label != "quit" && (it.label != "games" || attendee.is_host()));
        view.prompt.take_if(|_| !has_voice);
        let invitations =
            if attendee.is_host() { company.invitations(table, &company.seats(attendee, table)) } else { Vec::new() };
        let is_advising = has_voice && thinking.advises(party);
        let shown = Some(Shown {
            view: timeless(view.clone()),
            absent: absent.clone(),
            invitations: invitations.iter().map(|it| (it.is_taken, it.is_here)).collect(),
            running_clock,
            is_advising,
        });
        let attendee = &mut company.attendees[index];
        if !std::mem::take(&mut attendee.is_stale) && attendee.heard.is_empty() && attendee.shown == shown {
            continue;
        }
        attendee.shown = shown;
        let (notices, is_flipped) = (std::mem::take(&mut attendee.heard), attendee.is_flipped);
        let has_moved = view.browsing.is_none() && notices.iter().any(|it| matches!(it.event, Event::Played(_)));
        let slide = if has_moved { table.slide() } else { Vec::new() };
        longest = longest.max(slide.len());
        (attendee.outbox)(Tell::Table(Box::new(TableNews {
            title: rules.title.clone(),
            artwork: view.artwork(rules, is_flipped),
            slide: slide.iter().map(|board| board.sprites(&view, rules, is_flipped)).collect(),
            lines: lines(&view),
            view,
            notices,
            running_clock,
            is_advising,
            is_flipped,
            absent: absent.clone(),
            invitations,
        })));
    }
    longest
}

fn timeless(mut view: View) -> View {
    view.sitters.iter_mut().for_each(|sitter| sitter.time_left = None);
    View { elapsed: None, ..view }
}

fn lines(view: &View) -> Lines {
    let browsing = view.browsing.iter().flat_map(|browsing| {
        browsing.told.iter().map(|told| told.sentence()).chain(browsing.lapse.iter().map(|it| format!("Next, {it}")))
    });
    Lines {
        question: view.question.as_ref().map(ToString::to_string),
        ending: view.ending.as_ref().map(|ending| ending.headline()),
        latest: view.latest.as_ref().map(|(told, _)| told.sentence()),
        browsing: browsing.collect(),
        match_line: view.match_line(),
        tally_line: view.tally_line(),
    }
}
