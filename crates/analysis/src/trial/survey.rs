//! Seeded random games, and what was seen in them.

use houserules_engine::{Action, Fault, Game, Next, Outcome, Rng};

const MOST_GAMES: u64 = 1000;
/// A game is left unfinished after so many turns.
pub(super) const MOST_TURNS: u32 = 3000;
/// A flick costs about as much as so many moves.
const COST_OF_PHYSICS: usize = 20;

#[derive(Default)]
pub(super) struct Survey {
    pub games: u64,
    /// The shortest line that led to the first fault.
    pub breakdown: Option<(Vec<Action>, Fault)>,
    pub first_ended: Option<(Vec<Action>, Outcome)>,
    /// The games that reached [`MOST_TURNS`].
    pub unfinished: Vec<Vec<Action>>,
    /// In turns.
    pub longest: u32,
    /// One bit for each player who has moved or thrown in a turn.
    pub players_seen: u8,
    pub most_players_in_a_game: u32,
}

impl Survey {
    /// Plays whole games until about `effort` actions are spent, or as much again in heavy work.
    pub fn take(game: &mut dyn Game, effort: usize) -> Self {
        let effort = if game.rules().board.disc_shift.is_some() { effort / COST_OF_PHYSICS } else { effort };
        let (mut survey, mut spent) = (Self::default(), 0);
        let most_work = game.heavy_work() + effort;
        while spent < effort && game.heavy_work() < most_work && survey.games < MOST_GAMES {
            let line = survey.play(game, effort, most_work);
            spent += line.len();
            match (game.fault(), game.next()) {
                (Some(fault), _) => {
                    let is_better =
                        |(known, first): &(Vec<_>, Fault)| first.rule == fault.rule && line.len() < known.len();
                    if survey.breakdown.as_ref().is_none_or(is_better) {
                        survey.breakdown = Some((line, fault));
                    }
                    // Too much work is slow to meet again.
                    if fault.kind == houserules_engine::FaultKind::TooMuchWork {
                        break;
                    }
                }
                (None, Next::Over(outcome)) => _ = survey.first_ended.get_or_insert((line, outcome)),
                (None, _) if game.heavy_work() >= most_work => {}
                (None, _) => survey.unfinished.push(line),
            }
        }
        survey
    }

    fn play(&mut self, game: &mut dyn Game, effort: usize, most_work: usize) -> Vec<Action> {
        game.restart();
        let (mut rng, mut line, mut players) = (Rng::for_game(0, self.games), Vec::new(), 0_u8);
        let most_actions = effort.max(2 * houserules_rules::limits::TURN_STEPS);
        while game.turns() < MOST_TURNS && line.len() < most_actions && game.heavy_work() < most_work {
            let Some(action) = game.random_action(&mut rng) else { break };
            if let Next::Choose(owner) | Next::Throw(owner, _) | Next::Draw(owner) = game.next() {
                players |= u8::from(!game.in_opening()) << owner.0;
            }
            game.apply(action);
            line.push(action);
        }
        self.games += 1;
        self.longest = self.longest.max(game.turns());
        self.players_seen |= players;
        self.most_players_in_a_game = self.most_players_in_a_game.max(players.count_ones());
        line
    }
}
