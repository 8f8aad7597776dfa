//! What a run of games came to. All of it is sums of whole numbers, so runs add up exactly.

use std::collections::BTreeMap;

use houserules_engine::Outcome;
use houserules_rules::{EntryId, EntryKind, PlayerId, Rules};

use crate::Estimate;

const BARS: u32 = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub games: u64,
    /// In a match each of `games` is a whole one, and these are the games within them.
    pub games_within: u64,
    /// How many games each rule ended, by who won.
    pub endings: BTreeMap<(EntryId, u8), u64>,
    /// The games won by whoever had the first turn, which a roll-off may give to any seat.
    pub first_mover_wins: u64,
    /// How many games took so many turns, unfinished ones included.
    pub lengths: BTreeMap<u32, u64>,
    /// For each move rule.
    pub moves: Vec<Usage>,
    pub study: Study,
}

/// What is learnt only from the games that are studied closely.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Study {
    pub games: u64,
    pub decisions: u64,
    /// The legal choices, summed over all decisions.
    pub choices: u64,
    pub most_choices: u64,
    /// For each declaration.
    pub rules: Vec<Usage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub times: u64,
    /// The games with at least one of those times.
    pub games: u64,
}

impl Usage {
    /// Adds one game's times to each usage.
    pub(crate) fn add_game(all: &mut [Self], times: impl IntoIterator<Item = u64>) {
        for (usage, times) in all.iter_mut().zip(times) {
            usage.times += times;
            usage.games += u64::from(times > 0);
        }
    }

    fn add_all(all: &mut [Self], others: &[Self]) {
        for (usage, other) in all.iter_mut().zip(others) {
            usage.times += other.times;
            usage.games += other.games;
        }
    }
}

impl Report {
    pub fn new(rules: &Rules) -> Self {
        let study = Study { rules: vec![Usage::default(); rules.entries.len()], ..Study::default() };
        Self { moves: vec![Usage::default(); rules.moves.len()], study, ..Self::default() }
    }

    pub(crate) fn add_game(&mut self, turns: u32, first_mover: PlayerId, outcome: Option<Outcome>) {
        self.games += 1;
        *self.lengths.entry(turns).or_default() += 1;
        if let Some(outcome) = outcome {
            self.first_mover_wins += u64::from(outcome.won_by(first_mover));
            *self.endings.entry((outcome.rule, outcome.winners)).or_default() += 1;
        }
    }

    /// The other must be of the same rules.
    pub fn add(&mut self, other: Self) {
        self.games += other.games;
        self.games_within += other.games_within;
        self.first_mover_wins += other.first_mover_wins;
        other.endings.into_iter().for_each(|(ending, games)| *self.endings.entry(ending).or_default() += games);
        other.lengths.into_iter().for_each(|(length, games)| *self.lengths.entry(length).or_default() += games);
        Usage::add_all(&mut self.moves, &other.moves);
        self.study.games += other.study.games;
        self.study.decisions += other.study.decisions;
        self.study.choices += other.study.choices;
        self.study.most_choices = self.study.most_choices.max(other.study.most_choices);
        Usage::add_all(&mut self.study.rules, &other.study.rules);
    }

    /// The number of games whose outcome passes the test.
    pub fn ended(&self, test: impl Fn(Outcome) -> bool) -> u64 {
        let passing = self.endings.iter().filter(|&(&(rule, winners), _)| test(Outcome { winners, rule }));
        passing.map(|(_, games)| games).sum()
    }

    /// A shared win counts for each winner.
    pub fn wins(&self, player: PlayerId) -> u64 {
        self.ended(|outcome| outcome.won_by(player))
    }

    pub fn draws(&self) -> u64 {
        self.ended(|outcome| outcome.winners == 0)
    }

    pub fn unfinished(&self) -> u64 {
        self.games - self.ended(|_| true)
    }

    /// The turns of all games together.
    pub fn turns(&self) -> u64 {
        self.lengths.iter().map(|(&length, games)| u64::from(length) * games).sum()
    }

    /// How often each kind of move was made.
    pub fn moves_used<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (&'a str, Usage)> {
        rules.moves.iter().map(|rule| rule.name.as_str()).zip(self.moves.iter().copied())
    }

    /// How often each rule came into play in the games studied.
    pub fn rules_used<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (&'a str, Usage)> {
        let all = rules.entries.iter().zip(&self.study.rules);
        let is_counted = |kind| kind == EntryKind::Rule || kind == EntryKind::Ending && rules.course.is_match();
        all.filter(move |(entry, _)| is_counted(entry.kind)).map(|(entry, &usage)| (entry.name.as_str(), usage))
    }

    /// The rules that can give the result. Those that end the games of a match give none.
    pub fn deciding_rules(&self, rules: &Rules) -> Vec<EntryId> {
        let endings = rules.sides[0].endings.iter().map(|ending| ending.entry);
        let mut all: Vec<EntryId> = endings.filter(|_| !rules.course.is_match()).collect();
        for &(rule, _) in self.endings.keys() {
            all.extend(Some(rule).filter(|rule| !all.contains(rule)));
        }
        all
    }

    pub fn share(&self, games: u64) -> Estimate {
        Estimate::share(games, self.games)
    }

    pub fn length(&self) -> Estimate {
        let squares = self.lengths.iter().map(|(&length, &games)| f64::from(length).powi(2) * games as f64).sum();
        Estimate::mean(self.games, self.turns() as f64, squares)
    }

    /// How many games took so long, in a few ranges like `10-19`.
    pub fn length_bars(&self) -> Vec<(String, u64)> {
        let [shortest, longest] = [0, 100].map(|percent| self.percentile(percent));
        // A few very long games would squeeze all the others into one bar, so the last bar takes the rest.
        let span = self.percentile(99) - shortest + 1;
        let step = span.div_ceil(BARS);
        let count = span.div_ceil(step);
        (0..count)
            .map(|bar| {
                let first = shortest + bar * step;
                let last = if bar + 1 == count { longest } else { first + step - 1 };
                let name = if first == last { first.to_string() } else { format!("{first}-{last}") };
                (name, self.lengths.range(first..=last).map(|(_, games)| games).sum::<u64>())
            })
            .collect()
    }

    /// The length that this many percent of the games do not exceed.
    pub fn percentile(&self, percent: u64) -> u32 {
        let mut games_so_far = 0;
        let reached = self.lengths.iter().find(|&(_, games)| {
            games_so_far += games;
            games_so_far * 100 >= self.games * percent
        });
        reached.map_or(0, |(&length, _)| length)
    }
}
