//! The state of a match with the doubling cube, as the library's `cube` keeps it and other programs exchange it.

use houserules_engine::{Game, Position};
use houserules_rules::{Counter, OptionValue, PlayerId, Rules};

pub struct Cube<'a> {
    rules: &'a Rules,
    value: &'a Counter,
    owner: &'a Counter,
    /// The points that win the match.
    pub length: i32,
}

impl<'a> Cube<'a> {
    /// `None` in a game that has no cube.
    pub fn of(rules: &'a Rules) -> Option<Self> {
        let OptionValue::Number(length) = rules.options.iter().find(|option| option.name == "match_length")?.value
        else {
            return None;
        };
        let (value, owner) = (counter(rules, "cube")?, counter(rules, "cube_owner")?);
        (owner.natural.len() == 2).then_some(Self { rules, value, owner, length })
    }

    pub fn value(&self, game: &dyn Game) -> i32 {
        game.counter(self.value.first_slot)
    }

    pub fn owner(&self, game: &dyn Game) -> Option<PlayerId> {
        self.rules.player_ids().find(|player| game.counter(self.owner.slot(player.index())) != 0)
    }

    pub fn score(&self, game: &dyn Game, player: PlayerId) -> i32 {
        self.rules.match_slot(player).map_or(0, |slot| game.counter(slot))
    }

    pub fn has_crawford_rule(&self) -> bool {
        self.rules.options.iter().any(|option| option.name == "crawford" && option.value.to_string() == "yes")
    }

    /// Whether this is the one game without the cube.
    pub fn is_crawford_game(&self, game: &dyn Game) -> bool {
        let is_over = counter(self.rules, "crawford_over").is_none_or(|over| game.counter(over.first_slot) != 0);
        let best = self.rules.player_ids().map(|player| self.score(game, player)).max();
        self.has_crawford_rule() && !is_over && best == Some(self.length - 1)
    }

    pub fn set_cube(&self, position: &mut Position, value: i32, owner: Option<PlayerId>) {
        position.counters[self.value.first_slot.index()] = Some(value);
        if let Some(owner) = owner {
            position.counters[self.owner.slot(owner.index()).index()] = Some(1);
        }
    }

    /// At a score where it could be the Crawford game and is not, that game is over.
    pub fn set_score(&self, position: &mut Position, scores: [i32; 2], is_crawford_game: bool) {
        for (player, score) in self.rules.player_ids().zip(scores) {
            self.rules.match_slot(player).into_iter().for_each(|slot| position.counters[slot.index()] = Some(score));
        }
        if !is_crawford_game && scores.contains(&(self.length - 1)) {
            self.switch_on(position, "crawford_over");
        }
    }

    /// Nobody may double before the first turn of a game.
    pub fn set_first_turn(&self, position: &mut Position) {
        self.switch_on(position, "opening_turn");
    }

    fn switch_on(&self, position: &mut Position, name: &str) {
        counter(self.rules, name).into_iter().for_each(|switch| position.counters[switch.first_slot.index()] = Some(1));
    }
}

fn counter<'a>(rules: &'a Rules, name: &str) -> Option<&'a Counter> {
    rules.counters.iter().find(|counter| counter.name == name)
}
