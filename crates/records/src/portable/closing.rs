//! The words with which people close a game, like `mate`, `Black resigns` or `белые сдались`.

use super::words;
use crate::record::{Closing, Party};

const MOST_WORDS: usize = 12;
/// A word of so many letters is no move, and may be a player's name.
const NAME: usize = 5;

#[derive(Clone, Copy)]
enum Sense {
    Side(Party),
    Loses,
    Wins,
    Draw,
    /// The rules can tell the result.
    Ended,
    Filler,
}

fn sense(word: &str) -> Option<Sense> {
    let begins = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    Some(match word {
        "white" | "белые" | "белых" | "бели" | "белите" => Sense::Side(Party::White),
        "black" | "черные" | "черных" | "черни" | "черните" => Sense::Side(Party::Black),
        "lost" | "loses" | "губи" | "губят" => Sense::Loses,
        _ if begins(&["resign", "forfeit", "сдал", "сдаю", "сдает", "сдач", "проигр", "предав", "предад"]) => {
            Sense::Loses
        }
        "win" | "wins" | "won" => Sense::Wins,
        _ if begins(&["выигр", "побед", "печел", "спечел"]) => Sense::Wins,
        "draw" | "drawn" | "ничья" | "ничью" | "реми" | "равенство" => Sense::Draw,
        "mate" | "mates" | "mated" | "checkmate" | "checkmated" | "stalemate" | "мат" | "пат" => Sense::Ended,
        "and" | "game" | "и" => Sense::Filler,
        _ => return None,
    })
}

/// The length of the closing phrase that a text starts with, and what it says of the result.
pub(super) fn read(text: &str) -> Option<(usize, Option<Closing>)> {
    let (mut length, mut senses) = (0, Vec::new());
    for index in 0..MOST_WORDS {
        let rest = text[length..].trim_start();
        let (gap, whole) = (&text[length..text.len() - rest.len()], words::first(rest));
        let word = whole.trim_end_matches(['.', ',', '!', ':']);
        if word.is_empty() || !word.chars().all(char::is_alphabetic) || gap.matches('\n').count() > 1 {
            break;
        }
        let sense = sense(&word.to_lowercase().replace('ё', "е"));
        if index == 0 && sense.is_none() && word.chars().count() < NAME {
            break;
        }
        senses.extend(sense);
        length += gap.len() + whole.len();
    }
    let side = senses.iter().find_map(|sense| if let Sense::Side(side) = sense { Some(*side) } else { None });
    let is_bare = length == words::first(text).len();
    let closing = senses.iter().find_map(|sense| match sense {
        Sense::Loses => Some(side.or(is_bare.then_some(Party::Mover)).map(Closing::LostBy)),
        Sense::Wins => Some(side.map(Closing::WonBy)),
        Sense::Draw => Some(Some(Closing::Drawn)),
        Sense::Ended => Some(None),
        Sense::Side(_) | Sense::Filler => None,
    })?;
    Some((length, closing))
}
