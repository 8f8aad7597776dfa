//! Bots in games with secrets: the built-in ones, and some of other sorts that are written for these tests.

mod fairness;
mod fitting;
mod strength;

use std::sync::Arc;

use houserules_bots::{Player, Sights, bot, random_player};
use houserules_check::{NoFiles, Program};
use houserules_engine::{Action, Game, Next, Rng, interpreter};
use houserules_rules::Rules;

const TWO_PACKS: &str = r#"game "Two packs" extends crazy-eights
replace pack: 2 [clubs, diamonds, hearts, spades] by [7..10, ace]"#;

/// A game's name may be followed by settings, as in `durak players=4`.
fn rules(game: &str) -> Arc<Rules> {
    let mut words = game.split(' ');
    let written = |text| Program::read("test.game", text, &NoFiles);
    let program = match words.next().unwrap() {
        "whist" => written(include_str!("whist.game")),
        "fish" => written(include_str!("fish.game")),
        "ranks" => written(include_str!("ranks.game")),
        "bids" => written(include_str!("bids.game")),
        "two-packs" => written(TWO_PACKS),
        name => Program::built_in(name).unwrap(),
    };
    let settings: Vec<_> = words.filter_map(|it| it.split_once('=')).map(|it| (it.0.into(), it.1.into())).collect();
    Arc::new(program.resolve(&settings).unwrap())
}

/// A game, and the actions that led to its position.
struct Sitting {
    game: Box<dyn Game>,
    played: Vec<Action>,
    sights: Sights,
}

impl Sitting {
    fn new(rules: &Arc<Rules>) -> Self {
        let game = houserules_fast::compile(rules).unwrap_or_else(|_| interpreter(rules.clone()));
        Self { game, played: Vec::new(), sights: Sights::default() }
    }

    fn restart(&mut self) {
        self.game.restart();
        self.played.clear();
    }

    fn apply(&mut self, action: Action) {
        self.game.apply(action);
        self.played.push(action);
    }

    /// Plays at random to the first real choice after so many actions. False if the game ends before that.
    fn wander(&mut self, actions: usize, rng: &mut Rng) -> bool {
        let (until, mut legal) = (self.played.len() + actions, Vec::new());
        loop {
            self.game.actions(&mut legal);
            if self.played.len() >= until && matches!(self.game.next(), Next::Choose(_)) && legal.len() > 1 {
                return true;
            }
            let Some(action) = self.game.random_action(rng) else { return false };
            self.apply(action);
        }
    }

    fn ask(&mut self, player: &mut dyn Player, rng: &mut Rng) -> Action {
        let mut sight = self.sights.of(self.game.as_mut(), &self.played).unwrap();
        player.decide(&mut sight, rng, &|| false).unwrap()
    }

    /// Plays a new game, with one seat's level and the others', where 0 is random play. A draw gives a half.
    fn contest(&mut self, seat: usize, levels: [u8; 2], seed: u64) -> f64 {
        let (rules, mut luck, mut minds) = (self.game.rules().clone(), Rng::new(seed), Rng::new(!seed));
        let player = |level| if level == 0 { random_player() } else { bot(&rules, level) };
        let level = |side: usize| levels[usize::from(side != seat)];
        let mut players: Vec<_> = (0..rules.players.len()).map(level).map(player).collect();
        self.restart();
        while self.game.turns() < 600 {
            let action = match self.game.next() {
                Next::Over(outcome) if outcome.winners == 0 => break,
                Next::Over(outcome) => return f64::from(outcome.winners >> seat & 1),
                Next::Choose(side) if level(side.index()) > 0 => self.ask(players[side.index()].as_mut(), &mut minds),
                _ => self.game.random_action(&mut luck).expect("the rules are sound"),
            };
            self.apply(action);
        }
        0.5
    }
}
