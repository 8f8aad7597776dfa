//! The score sheet: what each player scored, round by round.

use houserules_engine::Game;
use houserules_rules::{EntryId, EntryKind, Node, PlayerId, Stmt};
use houserules_view::{Scored, Sheet};

use super::Table;
use super::log::{Entry, Eyes, turns};

impl Table {
    /// Rounds are those that the rules count, or else one begins when somebody has a second turn. `None` in a game
    /// that keeps no score, or hides one.
    pub(super) fn sheet(&self, game: &mut dyn Game, log: &[Entry], eyes: Eyes) -> Option<Sheet> {
        self.rules.score_slot(PlayerId(0))?;
        let totals: Vec<i32> = self.scores(game, eyes).into_iter().collect::<Option<_>>()?;
        let is_telling = self.scoring_rules() > 1;
        let mut rounds: Vec<Vec<Option<Scored>>> = Vec::new();
        let (mut have_moved, mut round) = (Vec::new(), None);
        for turn in turns(log) {
            let Some((mover, number)) = turn[0].turn else { continue };
            let is_new = if turn[0].round.is_some() { turn[0].round != round } else { have_moved.contains(&mover) };
            if rounds.is_empty() || is_new {
                rounds.push(vec![None; totals.len()]);
                have_moved.clear();
            }
            have_moved.push(mover);
            round = turn[0].round;
            let cells = rounds.last_mut()?;
            if number < game.turns() {
                cells[mover.index()].get_or_insert_default();
            }
            for (entry, gain) in turn
                .iter()
                .map(|entry| entry.to(eyes))
                .flat_map(|entry| entry.gains.iter().map(move |gain| (entry, gain)))
            {
                let scored = cells[gain.player.index()].get_or_insert_default();
                scored.points += gain.points;
                let name = gain.rule.filter(|_| is_telling).map(|rule| self.rules.entry(rule).name.replace('_', " "));
                // A move that is made by its name, such as a box of a score card, is its own reason.
                let is_named = entry.dice().is_none() && entry.moves.last().is_some_and(|made| made.to().is_none());
                let name = name.or_else(|| (is_named && self.rules.has_chance()).then(|| entry.short.clone()));
                if let Some(name) = name.filter(|name| !scored.reason.split(", ").any(|known| known == name)) {
                    scored.reason += &if scored.reason.is_empty() { name } else { format!(", {name}") };
                }
            }
        }
        Some(Sheet { names: self.rules.players.iter().map(|player| player.name.clone()).collect(), rounds, totals })
    }

    /// How many rules can change a score.
    fn scoring_rules(&self) -> usize {
        let slots: Vec<_> = self.rules.player_ids().filter_map(|player| self.rules.score_slot(player)).collect();
        let mut scores = |node| matches!(node, Node::Stmt(Stmt::SetCounter(slot, _)) if slots.contains(slot));
        let mut found: Vec<EntryId> = Vec::new();
        self.rules.contains(|node| {
            if let Node::Stmt(Stmt::Rule(id, _)) = node
                && self.rules.entry(*id).kind == EntryKind::Rule
                && !found.contains(id)
                && node.contains(&mut scores)
            {
                found.push(*id);
            }
            false
        });
        found.len()
    }
}
