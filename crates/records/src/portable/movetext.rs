//! The moves of a game with their numbers, comments, glyphs and variations.

use houserules_engine::{Action, Game};
use houserules_notation::{Algebraic, pdn_squares, white_and_black, write_actions};
use houserules_rules::PlayerId;

use super::{Format, glyphs};
use crate::dialect::{Dialect, Step};
use crate::{Note, Replay};

/// A variation that lies deeper is kept as a comment.
const DEEPEST: usize = 200;

pub(super) struct Movetext<'a> {
    format: Format,
    algebraic: &'a mut Algebraic,
    /// That of the variations as they were read, and that of everything written.
    read_in: &'a Dialect,
    dialect: &'a Dialect,
    /// The player with whose turn a move number begins.
    opener: PlayerId,
    pub words: Vec<String>,
    /// Something stands between the last move and the next, which then has its number whoever makes it.
    is_interrupted: bool,
}

impl<'a> Movetext<'a> {
    pub fn new(format: Format, algebraic: &'a mut Algebraic, replay: &'a Replay, dialect: &'a Dialect) -> Self {
        let (read_in, opener) = (&replay.dialect, replay.order[0]);
        Self { format, algebraic, read_in, dialect, opener, words: Vec::new(), is_interrupted: true }
    }

    /// One turn from where the game stands. With no actions it is a null move.
    pub fn turn(&mut self, game: &mut dyn Game, actions: &[Action], number: u32) {
        let number = match std::mem::take(&mut self.is_interrupted) {
            _ if game.mover() == self.opener => format!("{number}. "),
            true => format!("{number}... "),
            false => String::new(),
        };
        let word = match self.format {
            Format::Pdn if actions.is_empty() => {
                self.is_interrupted = true;
                format!("/FEN \"{}::\"/", if game.mover() == white_and_black(game.rules())[0] { 'B' } else { 'W' })
            }
            Format::Pdn => number + &self.draughts(game, actions),
            _ if actions.is_empty() => number + "--",
            _ => number + &self.algebraic.write(game, actions),
        };
        self.words.push(word);
    }

    fn draughts(&self, game: &mut dyn Game, actions: &[Action]) -> String {
        let rules = game.rules().clone();
        let Some((squares, captures)) = pdn_squares(game, actions) else {
            return write_actions(game, actions).replace(':', "x").replace(' ', "_");
        };
        let names: Vec<&str> = squares.into_iter().map(|place| self.dialect.name(&rules, place)).collect();
        let usual_sign = if names[0].starts_with(char::is_alphabetic) { ":" } else { "x" };
        names.join(if captures { self.dialect.game_type().map_or(usual_sign, |it| it.capture_sign) } else { "-" })
    }

    /// Sets up the position in which the game stands.
    pub fn setup(&mut self, game: &dyn Game, number: u32) {
        self.words.extend(self.dialect.write_fen(game, number).map(|fen| format!("/FEN \"{fen}\"/")));
        self.is_interrupted = true;
    }

    pub fn comment(&mut self, text: &str) {
        let braced = format!("{{{}}}", text.trim().replace('}', ")"));
        for word in braced.split(|sign: char| sign.is_whitespace() || sign.is_control()).filter(|word| !word.is_empty())
        {
            // At the start of a line, `%` would hide the rest of it.
            match self.words.last_mut().filter(|_| word.starts_with('%')) {
                Some(last) => last.extend([" ", word]),
                None => self.words.push(word.to_owned()),
            }
        }
        self.is_interrupted = true;
    }

    fn glyph(&mut self, sign: &str) {
        let follows_move = !self.is_interrupted && self.format == Format::Pdn && glyphs::is_strength(sign);
        let is_bare = |word: &&mut String| word.ends_with(char::is_alphanumeric) && !word.starts_with('$');
        match (self.words.last_mut().filter(is_bare).filter(|_| follows_move), glyphs::number(sign)) {
            (Some(last), _) => last.push_str(sign),
            (None, Some(number)) => self.words.push(format!("${number}")),
            (None, None) if sign.starts_with('$') => self.words.push(sign.to_owned()),
            (None, None) => self.comment(sign),
        }
    }

    /// Writes the notes up to the next move of their line, and returns the rest. `before` stands where the variations
    /// among them branch off.
    pub fn notes<'n>(&mut self, mut notes: &'n [Note], before: &dyn Game, number: u32, depth: usize) -> &'n [Note] {
        while let [note, rest @ ..] = notes {
            notes = match note {
                Note::Move(_) => break,
                Note::Open => {
                    let (inside, rest) = split_at_close(rest);
                    self.variation(inside, before, number, depth + 1);
                    rest
                }
                Note::Comment(text) => {
                    self.comment(text);
                    rest
                }
                Note::Glyph(sign) => {
                    self.glyph(sign);
                    rest
                }
                Note::Close => rest,
            };
        }
        notes
    }

    /// From the first word that is no legal move on, a variation is kept as a comment, so that others can read the file.
    fn variation(&mut self, inside: &[Note], before: &dyn Game, mut number: u32, depth: usize) {
        let mut game = before.fork();
        let first = inside.iter().find_map(|note| if let Note::Move(written) = note { Some(written) } else { None });
        if depth > DEEPEST || first.is_none_or(|first| self.read_in.play(before.fork().as_mut(), &first.text).is_err())
        {
            return self.as_prose(inside);
        }
        let start = self.words.len();
        self.is_interrupted = true;
        let mut rest = self.notes(inside, before, number, depth);
        while let [Note::Move(written), later @ ..] = rest {
            let mut earlier = game.fork();
            match self.read_in.play(game.as_mut(), &written.text) {
                Ok(Step::Actions(actions)) => self.turn(earlier.as_mut(), &actions, number),
                Ok(Step::Null(_)) => self.turn(earlier.as_mut(), &[], number),
                Ok(Step::Setup(_)) => self.setup(game.as_ref(), number),
                Err(_) => {
                    self.as_prose(rest);
                    break;
                }
            }
            rest = self.notes(later, earlier.as_ref(), number, depth);
            number = number.saturating_add((earlier.mover() != self.opener && game.mover() == self.opener).into());
        }
        if let Some(first) = self.words.get_mut(start) {
            first.insert(0, '(');
            self.words.last_mut().into_iter().for_each(|last| last.push(')'));
        }
        self.is_interrupted = true;
    }

    fn as_prose(&mut self, notes: &[Note]) {
        let mut number = None;
        let word = |note: &Note| match note {
            Note::Comment(text) | Note::Glyph(text) => text.clone(),
            Note::Open => "(".to_owned(),
            Note::Close => ")".to_owned(),
            Note::Move(written) => match std::mem::replace(&mut number, written.number) {
                last if last != written.number => format!("{}. {}", written.number.unwrap_or(1), written.text),
                _ => written.text.clone(),
            },
        };
        let text = notes.iter().map(word).collect::<Vec<_>>().join(" ");
        if !text.is_empty() {
            self.comment(&text);
        }
    }
}

/// The notes up to the `Close` that matches an `Open` just before them, and those after it.
fn split_at_close(notes: &[Note]) -> (&[Note], &[Note]) {
    let mut open = 1usize;
    let closes = |note: &Note| {
        open = open + usize::from(*note == Note::Open) - usize::from(*note == Note::Close);
        open == 0
    };
    notes.iter().position(closes).map_or((notes, &[]), |at| (&notes[..at], &notes[at + 1..]))
}
