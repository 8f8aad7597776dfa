//! The score sheet: what each player scored, round by round.

use houserules_analysis::scores;
use houserules_view::{Scored, Sheet};

use super::Table;

impl Table {
    /// A new round begins when somebody has a second turn. `None` in a game that keeps no score.
    pub fn sheet(&self) -> Option<Sheet> {
        let totals = scores(self.game.as_ref())?;
        let mut rounds: Vec<Vec<Option<Scored>>> = Vec::new();
        let mut have_moved = Vec::new();
        for turn in self.turns() {
            let Some((mover, number)) = turn[0].turn else { continue };
            if rounds.is_empty() || have_moved.contains(&mover) {
                // Where the rules count no rounds, those in which nobody scored are left out.
                let is_blank =
                    |round: &mut Vec<Option<Scored>>| round.iter().flatten().all(|scored| scored.points == 0);
                rounds.pop_if(|round| self.rules.sides[0].after_round.is_empty() && is_blank(round));
                rounds.push(vec![None; totals.len()]);
                have_moved.clear();
            }
            have_moved.push(mover);
            let is_over = number < self.game.turns();
            for (seat, cell) in rounds.last_mut()?.iter_mut().enumerate() {
                let gain: i32 = turn.iter().map(|entry| entry.gains[seat]).sum();
                if gain != 0 || is_over && seat == mover.index() {
                    let scored = cell.get_or_insert_default();
                    scored.points += gain;
                    if seat == mover.index() {
                        scored.reason =
                            turn.iter().flat_map(|entry| entry.reasons.clone()).collect::<Vec<_>>().join(", ");
                    }
                }
            }
        }
        Some(Sheet { names: self.rules.players.iter().map(|player| player.name.clone()).collect(), rounds, totals })
    }
}
