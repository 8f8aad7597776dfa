//! Looking back: stepping through the game, and the review of its moves.

use std::mem::replace;

use houserules_bots::{Critic, SeatCritic};
use houserules_engine::{Action, Game, Move};
use houserules_rules::PlayerId;

use super::computer::Found;
use super::log::{Entry, Eyes, turns};
use super::{Answer, Table};
use crate::{Browsing, Errand, Lapse, Listed, Party, Purpose, Refusal, Reply, Seat, Step, Terms, Told};

/// The work of a whole review and of one decision, in about nanoseconds.
const WHOLE_WORK: u64 = 1_500_000_000;
const MOST_WORK: u64 = 20_000_000;
/// A smaller share of a win is within the error of the search.
const LEAST_LOSS: f64 = 0.04;
const MOST_MARKS_EACH: usize = 3;

/// A decision that the critic would have made otherwise, by its index among the game's actions.
pub(super) type Slip = (usize, houserules_bots::Lapse);

pub(super) struct Marked {
    pub action: usize,
    /// The index of its turn among those listed.
    turn: usize,
    better: Option<Move>,
    lapse: Lapse,
}

/// What a player has been told of the latest actions of a game, which are these.
pub fn story(game: &dyn Game, actions: &[Action], player: PlayerId) -> Vec<Told> {
    let (eyes, mut game) = (Eyes::Seat(game.seat_of(player).index()), game.fork());
    actions.iter().for_each(|_| _ = game.undo());
    game.set_adjudication(false);
    let terms = Terms { seats: vec![Seat::Human; game.rules().players.len()], for_program: true, ..Terms::default() };
    // Only a game that began at its setup has shown what the opening shows.
    let mut fresh = game.fork();
    fresh.restart();
    let start = Some(game.position()).filter(|start| *start != fresh.position());
    let table = Table::new(game, start, actions, terms);
    table.log.iter().filter(|entry| entry.is_news(eyes)).map(|entry| entry.to(eyes).told.clone()).collect()
}

impl Table {
    pub(super) fn listed_turns(&self, eyes: Eyes) -> Vec<Listed> {
        let listed = |(index, turn): (usize, &[Entry])| {
            // With secrets, several players often throw or move in one turn.
            let player = turn[0].turn.filter(|_| self.secret).map_or(turn[0].player, |(mover, _)| mover);
            let mut latest = player;
            let part = |entry: &Entry| match &entry.to(eyes).spoken {
                text if self.secret && !entry.shuffles() && replace(&mut latest, entry.player) != entry.player => {
                    format!("{}: {text}", self.name(entry.player))
                }
                text => text.clone(),
            };
            let gains = turn.iter().flat_map(|entry| &entry.to(eyes).gains).filter(|gain| gain.player == player);
            let gain: i32 = gains.map(|gain| gain.points).sum();
            let mut short = turn.iter().map(|entry| entry.to(eyes).short.as_str()).collect::<Vec<_>>().join(" ");
            short.extend(self.marks.iter().find(|mark| mark.turn == index).map(|mark| mark.lapse.mark()));
            short.extend((gain != 0).then(|| format!(" {gain:+}")));
            let parts = turn.iter().map(part).collect();
            Listed {
                number: turn[0].turn.map(|(_, turns)| turns + 1),
                player: self.name(player).to_owned(),
                short,
                parts,
            }
        };
        turns(&self.log).enumerate().map(listed).collect()
    }

    /// Where two play without chance, a number stands for a turn of each.
    fn number_in_list(&self, index: usize) -> Option<u32> {
        let (first, (_, before)) = (turns(&self.log).next()?[0].player, turns(&self.log).nth(index)?[0].turn?);
        let opened = turns(&self.log).take(index + 1).filter(|turn| turn[0].player == first).count();
        Some(if self.rules.players.len() == 2 && !self.rules.has_chance() { opened as u32 } else { before + 1 })
    }

    /// The game and its log as they stood when so many actions had been played.
    fn rewound(&self, played: usize) -> (Box<dyn Game>, &[Entry]) {
        let mut game = self.game.fork();
        (played..self.played()).for_each(|_| _ = game.undo());
        (game, &self.log[..self.log.partition_point(|entry| entry.end() <= played)])
    }

    /// The game and its log at the moment that the party is looking at.
    pub(super) fn moment(&self, party: Party) -> (Box<dyn Game>, &[Entry]) {
        let next = self.browsed_to(party).and_then(|at| turns(&self.log).nth(at));
        self.rewound(next.map_or(self.played(), |turn| turn[0].first))
    }

    pub(crate) fn browsed_to(&self, party: Party) -> Option<usize> {
        self.desks.get(&party)?.browsing
    }

    pub(super) fn browsing(&self, party: Party) -> Option<Browsing> {
        let at = self.browsed_to(party)?;
        let latest = at.checked_sub(1).and_then(|before| turns(&self.log).nth(before)).unwrap_or_default();
        Some(Browsing {
            at,
            of: turns(&self.log).count(),
            told: latest.iter().map(|entry| entry.to(self.eyes(party)).told.clone()).collect(),
            lapse: self.marks.iter().find(|mark| mark.turn == at).map(|mark| mark.lapse.clone()),
        })
    }

    /// The move that the review prefers in the position that the party is looking at.
    pub(super) fn better_move(&self, party: Party) -> Option<Move> {
        self.marks.iter().find(|mark| Some(mark.turn) == self.browsed_to(party))?.better
    }

    pub(super) fn may_browse(&self) -> bool {
        !self.secret || self.ending().is_some()
    }

    pub(super) fn browse(&mut self, party: Party, step: Step) -> Answer {
        if !self.may_browse() {
            return Err(Refusal::PastIsHidden);
        }
        let all = turns(&self.log).count();
        let (at, marked) = (self.browsed_to(party).unwrap_or(all), self.marks.iter().map(|mark| mark.turn));
        let to = match step {
            Step::First => 0,
            Step::Back => at.saturating_sub(1),
            Step::Forward => at + 1,
            Step::Last => all,
            Step::To(played) => played,
            Step::MarkBefore => marked.filter(|&turn| turn < at).max().ok_or(Refusal::NoMoreMarks)?,
            Step::MarkAfter => marked.filter(|&turn| turn > at || at == all).min().ok_or(Refusal::NoMoreMarks)?,
        };
        self.desks.entry(party).or_default().browsing = (to < all).then_some(to);
        match self.browsing(party) {
            Some(browsing) => self.reply(party, Reply::Browsed(browsing)),
            None => self.post(Some(party), crate::Event::Wanted(crate::Service::Redraw)),
        }
        Ok(())
    }

    /// Brings the party back to the present. False if they were there.
    pub(super) fn come_back(&mut self, party: Party) -> bool {
        self.desks.get_mut(&party).and_then(|desk| desk.browsing.take()).is_some()
    }

    pub(crate) fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    pub(super) fn want_review(&mut self, party: Party) -> Answer {
        if !self.may_browse() {
            return Err(Refusal::NoReviewOfSecrets);
        }
        let (mut critic, mut seat_critic) = (Critic::new(&self.rules), SeatCritic::default());
        let (mut game, lineage) = (self.rewound(0).0, self.lineage);
        let actions: Vec<Action> = self.log.iter().flat_map(|entry| entry.actions.clone()).collect();
        self.errands.push_back(Errand::new(Purpose::Review, move |_| {
            let decisions = actions.iter().filter(|action| !matches!(action, Action::Throw(_))).count();
            let (work, mut slips) = (MOST_WORK.min(WHOLE_WORK / (1 + decisions as u64)), Vec::new());
            game.set_adjudication(false);
            for (index, &action) in actions.iter().enumerate() {
                let is_choice = !matches!(action, Action::Time(_)) && !game.in_opening();
                let lapse = is_choice.then(|| match &mut critic {
                    Some(critic) => critic.weigh(game.as_mut(), action, work),
                    None => seat_critic.weigh(game.as_mut(), &actions[..index], action, work),
                });
                slips.extend(lapse.flatten().map(|it| (index, it)));
                game.apply(action);
            }
            Found::Review { lineage, party, slips }
        }));
        Ok(())
    }

    /// Marks each player's worst turns.
    pub(super) fn mark(&mut self, party: Party, mut slips: Vec<Slip>) {
        slips.retain(|(_, slip)| slip.loss >= LEAST_LOSS);
        slips.sort_by(|one, other| other.1.loss.total_cmp(&one.1.loss));
        let mut marks: Vec<Marked> = Vec::new();
        for (action, slip) in slips {
            let holds_it = |entry: &&Entry| (entry.first..entry.end()).contains(&action);
            let found =
                turns(&self.log).enumerate().find_map(|(index, turn)| Some((index, turn.iter().find(holds_it)?)));
            let Some((turn, entry)) = found else { continue };
            let player = self.name(entry.player).to_owned();
            let theirs = marks.iter().filter(|mark| mark.lapse.player == player).count();
            if theirs < MOST_MARKS_EACH && marks.iter().all(|mark| mark.turn != turn) {
                let mut game = self.rewound(action).0;
                let made = entry.actions[action - entry.first];
                let [played, better] = [made, slip.better].map(|it| self.scribe.write_alone(game.as_mut(), it));
                let number = self.number_in_list(turn).unwrap_or_default();
                let lapse = Lapse { number, player, played, better, loss: slip.loss };
                marks.push(Marked { action, turn, better: slip.better.as_move(), lapse });
            }
        }
        marks.sort_by_key(|mark| mark.turn);
        self.reply(party, Reply::Review(marks.iter().map(|mark| mark.lapse.clone()).collect()));
        self.marks = marks;
    }
}
