//! The game for a program: lines in, and one object a line out.

use std::collections::VecDeque;

use houserules_table::{Deed, Event, Request, Service, Wait};
use serde_json::{Map, Value, json};

use super::prompt::{Line, Prompt};
use super::session::{Heard, Session};
use crate::failure::Result;
use crate::output;

/// Plays until the game or the input ends.
pub fn run(session: &mut Session) -> Result {
    let seats = session.view().sitters.into_iter().map(|sitter| (sitter.name, sitter.seat.to_string().into()));
    let players: Map<_, _> = seats.collect();
    output::json(&json!({ "event": "start", "title": session.table.rules().title, "players": players }))?;
    let (mut prompt, mut pending, mut shown) = (Prompt::new(false), VecDeque::<String>::new(), None);
    loop {
        let mut heard = session.tick();
        match (session.run_errand(), session.table.wait()) {
            (Some(found), _) => heard.extend(found),
            _ if !heard.is_empty() => {}
            (_, Wait::Nobody) => return state(session, "state"),
            (_, Wait::Look) => {
                state(session, "look")?;
                heard = session.ask(&Request::Proceed);
            }
            _ if session.is_handing_over() => heard = session.ask(&Request::Proceed),
            _ if let Some(line) = pending.pop_front() => heard = session.ask(&Request::Typed(line)),
            _ => {
                if shown.replace(session.table.revision()) != Some(session.table.revision()) {
                    state(session, "state")?;
                }
                match prompt.read_within("", Vec::new, session.table.time_to_flag())? {
                    Line::Typed(line) => pending.extend(Request::split(&line)),
                    Line::TimeUp => {}
                    Line::End => return Ok(()),
                }
            }
        }
        for heard in heard {
            let (event, text) = match heard {
                Heard::Trouble(text) => {
                    output::note(text);
                    continue;
                }
                Heard::Said(text) => ("reply", text),
                Heard::Refused(text) => ("refused", text),
                Heard::Table(notice) => match notice.event {
                    Event::Played(told) if told.deed == Deed::Begins => ("reply", told.sentence()),
                    Event::Played(told) => {
                        let (player, text) = (&told.player, told.sentence());
                        output::json(&json!({ "event": "move", "player": player, "move": told.text, "text": text }))?;
                        continue;
                    }
                    Event::HandedOver { player, private, .. } => {
                        for told in private {
                            output::json(&json!({ "event": "seen", "player": player, "text": told.sentence() }))?;
                        }
                        continue;
                    }
                    Event::Reply(_) | Event::Asked(_) => ("reply", notice.text),
                    Event::Refused(_) => ("refused", notice.text),
                    Event::Wanted(Service::Quit | Service::Games) => return Ok(()),
                    Event::Wanted(_) | Event::Ended(_) | Event::Began(_) => {
                        shown = None;
                        continue;
                    }
                },
            };
            pending.retain(|_| event != "refused");
            output::json(&json!({ "event": event, "text": text }))?;
        }
    }
}

/// The fields of `moves --json`, and the clocks if there are any.
fn state(session: &Session, event: &str) -> Result {
    let result = session.table.ending().map(|ending| json!({ "winners": ending.winners, "rule": ending.rule }));
    let mut object = json!(session.table.state(session.party));
    (object["event"], object["result"]) = (event.into(), result.into());
    if session.table.terms().clock.is_some() {
        let seconds = |left: std::time::Duration| Value::from(left.as_millis() as f64 / 1000.0);
        let clocks = session.view().sitters.into_iter().filter_map(|it| Some((it.name, seconds(it.time_left?))));
        object["clocks"] = clocks.collect::<Map<_, _>>().into();
    }
    output::json(&object)
}
