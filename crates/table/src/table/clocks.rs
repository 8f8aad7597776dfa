//! The players' clocks, and the time that some rules ask for.

use std::time::Duration;

use houserules_engine::Action;
use houserules_records::Concession;
use houserules_rules::{Node, Num, PlayerId, Rules};

use super::Table;
use crate::{TimeControl, Wait};

/// A computer spends at most one part in so many of its time on a decision.
const DECISIONS_AHEAD: u32 = 30;

pub(super) struct Clocks {
    /// For each seat. It is empty in a game without a clock.
    pub left: Vec<Duration>,
    increment: Duration,
    /// How long the game has lasted, if its rules ask.
    pub elapsed: Option<Duration>,
    /// The latest time that the table was told.
    now: Option<Duration>,
}

impl Clocks {
    pub fn new(rules: &Rules, control: Option<TimeControl>) -> Self {
        let at_start = |control: TimeControl| if control.start.is_zero() { control.increment } else { control.start };
        Self {
            left: control.map(|control| vec![at_start(control); rules.players.len()]).unwrap_or_default(),
            increment: control.map(|control| control.increment).unwrap_or_default(),
            elapsed: rules.contains(|node| matches!(node, Node::Num(Num::Clock))).then_some(Duration::ZERO),
            now: None,
        }
    }

    pub fn resume_at(&mut self, minutes: u16) {
        self.elapsed = self.elapsed.map(|_| Duration::from_secs(60 * u64::from(minutes)));
    }

    pub fn end_turn(&mut self, seat: usize) {
        if let Some(left) = self.left.get_mut(seat) {
            *left = left.saturating_add(self.increment);
        }
    }

    /// How long a player can afford to take over one decision.
    pub fn allowance(&self, seat: usize) -> Option<Duration> {
        self.left.get(seat).map(|&left| (left / DECISIONS_AHEAD + self.increment / 4).min(left / 4))
    }
}

impl Table {
    /// The player whose clock is running.
    fn on_the_clock(&self) -> Option<PlayerId> {
        let (Wait::Person(player) | Wait::Computer(player)) = self.wait() else { return None };
        (!self.clocks.left.is_empty() && !self.game.in_opening() && !self.is_adjourned()).then_some(player)
    }

    /// How long it is until a flag falls, if nothing is played.
    pub fn time_to_flag(&self) -> Option<Duration> {
        self.on_the_clock().map(|player| self.clocks.left[self.seat_of(player)])
    }

    pub(super) fn pass_time(&mut self, now: Duration) {
        let before = self.clocks.now.unwrap_or(now);
        let passed = now.saturating_sub(before);
        self.clocks.now = Some(before.max(now));
        if let Some(player) = self.on_the_clock() {
            let seat = self.seat_of(player);
            let left = &mut self.clocks.left[seat];
            *left = left.saturating_sub(passed);
            if left.is_zero() {
                self.concede(Concession::OutOfTime(self.name(player).to_owned()));
            }
        }
        if let Some(elapsed) = self.clocks.elapsed.filter(|_| self.wait() != Wait::Nobody) {
            let elapsed = *self.clocks.elapsed.insert(elapsed.saturating_add(passed));
            self.call_time(u16::try_from(elapsed.as_secs() / 60).unwrap_or(u16::MAX));
        }
    }

    /// Tells the rules the time, if the game is between turns.
    fn call_time(&mut self, minutes: u16) {
        let is_between_turns = !self.game.turn_begun() && !self.game.in_opening() && !self.is_adjourned();
        if is_between_turns && self.game.position().clock < minutes {
            self.undone.clear();
            self.push(Action::Time(minutes));
        }
    }
}
