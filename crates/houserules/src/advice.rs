//! What a game can tell a program besides its moves: a bot's choice, the reason for a refusal, and a picture.

use houserules_analysis::{Explanation, Quote, judge};
use houserules_bots::Sight;
use houserules_engine::{Action, Next};
use houserules_notation::{list_moves, write_actions, write_position};
use houserules_table::{Told, draw_for, story};
use houserules_view::{Style, draw};

use crate::{Error, Game};

/// A turn that is longer is left for the next call to go on with.
const LONGEST_TURN: usize = 64;

/// What the rules say to a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Why {
    /// Whether [`Game::play`] would take it.
    pub is_legal: bool,
    /// In one line, whose wording may change.
    pub reason: String,
    /// The rule that decides, and then any others that bear on it.
    pub rules: Vec<Rule>,
}

/// One declaration of a rule file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// What `replace` and `remove` know it by.
    pub name: String,
    /// What the rulebook says of it.
    pub sentence: String,
    /// The built-in file that it is in, or `rules` for the text that was given.
    pub file: String,
    /// From 1.
    pub line: usize,
}

/// A game as one player sees it. It holds nothing that the rules hide from them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct View {
    /// As [`Game::position`] writes one.
    pub position: String,
    /// As [`Game::drawing`] draws one.
    pub drawing: String,
    /// The legal moves, if it is for this player to move.
    pub moves: Vec<String>,
}

impl Game {
    /// What a bot of level 1 to 5 would play, as [`play`](Self::play) takes it. The move is not played. The bot sees only
    /// what the player to move has seen. Where chance is to act the move is `roll`, and a finished game has none.
    ///
    /// ```
    /// let mut game = houserules::Rules::built_in("chess")?.start();
    /// game.play("f3; e5; g4")?;
    /// let mate = game.bot_move(2)?.expect("the game goes on");
    /// game.play(&mate)?;
    /// assert_eq!((mate.as_str(), game.bot_move(2)?), ("d8-h4", None));
    /// # Ok::<(), houserules::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Broken`] if the rules cannot go on from here.
    pub fn bot_move(&self, level: u8) -> Result<Option<String>, Error> {
        let (mut game, mut line) = (self.engine.fork(), Vec::<Action>::new());
        let (asked, turns, is_open) = (game.next(), game.turns(), !game.rules().has_secrets());
        if self.outcome().is_some() || matches!(asked, Next::Throw(..) | Next::Draw(_)) {
            return Ok(self.to_move().map(|_| "roll".to_owned()));
        }
        // The game's own generator is left alone, so that asking changes no throw.
        let mut rng = houserules_engine::Rng::for_game(self.rng.clone().next_u64(), turns.into());
        let mut bot = houserules_bots::bot(game.rules(), level);
        if !is_open && let Some(mut sight) = Sight::of(game.as_mut(), &self.played.concat()) {
            line.extend(bot.decide(&mut sight, &mut rng, &|| false));
        }
        while (line.is_empty() || is_open && game.turn_begun() && (game.next(), game.turns()) == (asked, turns))
            && line.len() < LONGEST_TURN
            && let Some(action) = bot.choose(game.as_mut(), &mut rng)
        {
            game.apply(action);
            line.push(action);
        }
        match game.fault().filter(|_| line.is_empty()) {
            Some(fault) => Err(Error::Broken(fault.to_string())),
            None => Ok(Some(write_actions(self.engine.fork().as_mut(), &line))),
        }
    }

    /// Whether a move is legal, and by which rules. The move is not played. In a game with secrets the answer comes from
    /// the view of the player to move, and is about the first decision in the text.
    ///
    /// ```
    /// let mut game = houserules::Rules::built_in("chess")?.start();
    /// game.play("e4; e6; Nf3; Bb4")?;
    /// let why = game.why("d2d3");
    /// assert_eq!((why.is_legal, why.rules[0].name.as_str()), (false, "king_safety"));
    /// assert!(game.why("c3").is_legal);
    /// # Ok::<(), houserules::Error>(())
    /// ```
    pub fn why(&self, text: &str) -> Why {
        let answer = match self.not_conceded() {
            Ok(()) => judge(self.engine.fork().as_mut(), text, &mut self.rng.clone()),
            Err(error) => Err(Explanation { reason: error.to_string(), rules: Vec::new() }),
        };
        let is_legal = answer.is_ok();
        let (Ok(Explanation { reason, rules: quotes }) | Err(Explanation { reason, rules: quotes })) = answer;
        let rule = |Quote { name, sentence, file, line, .. }| Rule { name, sentence, file, line };
        Why { is_legal, reason, rules: quotes.into_iter().map(rule).collect() }
    }

    /// The whole board in ASCII, hidden pieces included, with the dice and the scores. How it looks may change.
    ///
    /// ```
    /// let mut game = houserules::Rules::built_in("tic-tac-toe")?.start();
    /// let empty = game.drawing();
    /// game.play("b2")?;
    /// println!("{}", game.drawing());
    /// assert_ne!(game.drawing(), empty);
    /// # Ok::<(), houserules::Error>(())
    /// ```
    pub fn drawing(&self) -> String {
        draw(self.engine.rules(), &self.engine.position(), Style::default())
    }

    /// What a player can see. `None` if the game has no such player.
    ///
    /// ```
    /// let rules = houserules::Rules::from_text("game \"Fog\" extends chess\nrule fog: hide enemy pawn")?;
    /// let view = rules.start().view("white").expect("chess has that player");
    /// assert!(view.position.contains("white pawn") && !view.position.contains("black pawn"));
    /// assert_eq!(view.moves.len(), 20);
    /// # Ok::<(), houserules::Error>(())
    /// ```
    pub fn view(&self, player: &str) -> Option<View> {
        let (mut game, rules) = (self.engine.fork(), self.engine.rules());
        let viewer = self.player(player)?;
        let position = game.view(viewer);
        let moves = if self.to_move() == Some(player) { list_moves(game.as_mut()) } else { Vec::new() };
        Some(View {
            position: write_position(rules, &position),
            drawing: draw_for(rules, &position, Some(viewer).filter(|_| rules.has_secrets())),
            moves: moves.into_iter().map(|(text, _)| text).collect(),
        })
    }

    /// All that a player has been told so far, a sentence for each move or throw: the others' moves as far as they were
    /// seen, the cards that were drawn, and what the rules have shown. The wording may change. `None` if the game has no
    /// such player.
    ///
    /// ```
    /// let rules = houserules::Rules::built_in("liars-dice")?.with_options([("dice_each", "1")])?;
    /// let mut game = rules.start();
    /// game.play("roll 3; roll 5; 1x3")?;
    /// let told = game.history("p2").expect("the game has that player");
    /// assert_eq!(told, ["p1 throws in secret.", "p2 throws 5.", "p1 plays 1x3."]);
    /// # Ok::<(), houserules::Error>(())
    /// ```
    pub fn history(&self, player: &str) -> Option<Vec<String>> {
        let told = story(self.engine.as_ref(), &self.played.concat(), self.player(player)?);
        Some(told.iter().map(Told::sentence).collect())
    }
}
