//! The notations of chess: `Nbd2+` for records, and `b1d2` for engines.

use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Next};
use houserules_rules::{KindId, PlaceId, Rules};

use super::description::Manner;
use super::search::{Reach, moves};
use super::{castling, read, template, turn, write};
use crate::{is_shuffled, names};

/// Writes the turns of one game's rules in Standard Algebraic Notation.
pub struct Algebraic {
    has_check: bool,
}

impl Algebraic {
    pub fn new(rules: &Rules) -> Self {
        Self { has_check: rules.player_ids().any(|player| !rules.check_rules(player).is_empty()) }
    }

    /// One whole turn as one word, with commas between its moves. The game is left as it was.
    pub fn write(&mut self, game: &mut dyn Game, actions: &[Action]) -> String {
        let mover = game.mover();
        as_one_word(game, actions, "--", |game, made| {
            let text = standard(game, made)?;
            game.apply(Action::Move(*made));
            let mut others = game.rules().player_ids().filter(|&player| player != mover);
            let checks = self.has_check && others.any(|player| game.check(player).is_some());
            // In the variants, any move that decides the game has the sign of mate.
            let sign = match game.next() {
                Next::Over(outcome) if outcome.winners != 0 => "#",
                _ if checks => "+",
                _ => "",
            };
            game.undo();
            Some(text + sign)
        })
    }
}

/// One whole turn as UCI writes it, with commas between its moves. The game is left as it was.
pub fn write_coordinates(game: &mut dyn Game, actions: &[Action]) -> String {
    write_coordinates_with(game, actions, false)
}

/// As [`write_coordinates`]. Castling is written as the king taking its own rook if that is asked for, and wherever the
/// pieces are shuffled, since the king may then go one square or none.
pub fn write_coordinates_with(game: &mut dyn Game, actions: &[Action], king_takes_rook: bool) -> String {
    as_one_word(game, actions, "0000", |game, made| {
        let rules = game.rules();
        if let Some((king, rook)) = castling::king_and_rook(game, made)
            && (king_takes_rook || is_shuffled(rules))
        {
            return Some(format!("{}{}", square(rules, king)?, square(rules, rook)?));
        }
        let signed = |kind| crate::promoted::origin(rules, kind).map(|_| "+".to_owned());
        let suffix = |kind| signed(kind).unwrap_or_else(|| letter(rules, kind).to_lowercase());
        let promotion = new_kind(made).map(suffix).unwrap_or_default();
        match Manner::of(rules, made) {
            Manner::Going => Some(format!("{}{}{promotion}", square(rules, made.from)?, square(rules, made.to)?)),
            _ => dropped(rules, made),
        }
    })
}

/// Falls back on the general notation for a turn that would not read back as itself.
fn as_one_word(
    game: &mut dyn Game,
    actions: &[Action],
    pass: &str,
    mut spell: impl FnMut(&mut dyn Game, &Move) -> Option<String>,
) -> String {
    let mut words = Vec::new();
    for &action in actions {
        match action {
            Action::Move(made) => words.push(spell(game, &made)),
            Action::Pass => words.push(Some(pass.to_owned())),
            Action::Stop if !words.is_empty() => {}
            _ => words.push(None),
        }
        game.apply(action);
    }
    let outcome = (game.hash(), game.turns());
    turn::take_back(game, actions.len());
    let word = words.into_iter().collect::<Option<Vec<String>>>().map(|words| words.join(","));
    word.filter(|word| read::read(game, word, Reach::WholeTurn).is_ok_and(|reading| reading.outcome == outcome))
        .unwrap_or_else(|| write::in_full(game, actions).replace(' ', "_"))
}

fn standard(game: &mut dyn Game, made: &Move) -> Option<String> {
    let rules = Arc::clone(game.rules());
    let name = &rules.moves[made.rule.index()];
    if template::parts(name).all(|part| matches!(part, template::Part::Word(_))) && name.spelling.is_some() {
        return name.spelling.as_ref().map(|spelling| spelling.replace(' ', "_"));
    }
    if Manner::of(&rules, made) != Manner::Going {
        let is_pawn = made.piece() == names::unlettered(&rules);
        return dropped(&rules, made)
            .map(|text| text[if is_pawn { text.find('@').unwrap_or(0) } else { 0 }..].to_owned());
    }
    let mut legal = Vec::new();
    game.actions(&mut legal);
    let board = &rules.board;
    let (file, rank) = board.coordinates(made.from)?;
    let alike =
        moves(&legal).filter(|other| (other.piece, other.to) == (made.piece, made.to) && other.from != made.from);
    let alike = alike.filter(|other| castling::is_short(&rules, other).is_none());
    let rivals: Vec<(usize, usize)> = alike.filter_map(|other| board.coordinates(other.from)).collect();

    let is_pawn = made.piece() == names::unlettered(&rules);
    let captures = made.victim().is_some();
    let origin = if rivals.is_empty() && !(is_pawn && captures) {
        String::new()
    } else if rivals.iter().all(|rival| rival.0 != file) {
        names::file_letter(file).to_string()
    } else if rivals.iter().all(|rival| rival.1 != rank) && !is_pawn {
        (rank + 1).to_string()
    } else {
        square(&rules, made.from)?.to_owned()
    };
    let piece = if is_pawn { String::new() } else { letter(&rules, made.piece) };
    let promotion = new_kind(made).map(|kind| format!("={}", letter(&rules, kind))).unwrap_or_default();
    Some(format!("{piece}{origin}{}{}{promotion}", if captures { "x" } else { "" }, square(&rules, made.to)?))
}

fn dropped(rules: &Rules, made: &Move) -> Option<String> {
    let piece = made.piece().filter(|_| Manner::of(rules, made) == Manner::Entering)?;
    Some(format!("{}@{}", letter(rules, piece), square(rules, made.to)?))
}

fn new_kind(made: &Move) -> Option<KindId> {
    made.becomes().filter(|&kind| kind != made.piece)
}

fn letter(rules: &Rules, kind: KindId) -> String {
    rules.kinds[kind.index()].letter.to_string()
}

fn square(rules: &Rules, place: PlaceId) -> Option<&str> {
    rules.board.places.get(place.index())?.square.as_deref()
}
