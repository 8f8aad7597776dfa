//! What people write for cards and secrets, where no small change would mend it.

use houserules_rules::{Code, Diagnostic};

use super::Site;
use crate::token::{Token, TokenKind};

const DEAL: &str = "write `deal 7 from stock to hand`, or `… to hand of players` to give each player that many";
const HIDE: &str = "write `rule secrecy \"Hands are secret.\": hide stock, hand of rivals`";

pub(super) fn slip(site: &Site) -> Option<Diagnostic> {
    let clause = &site.tokens[site.clause.clone()];
    let (token, message, help) = match site.is_in_block {
        _ if site.tokens[0].is("example") => None,
        true => in_step(clause),
        false => in_declaration(clause, site.found()),
    }?;
    Some(Diagnostic::new(Code::Syntax, token.span, message, help).labelled("here"))
}

type Slip<'t, 'a> = Option<(&'t Token<'a>, String, &'static str)>;

/// Whether a word is followed by what it acts on, and so is no name of the file's own.
fn is_verb(words: &[Token]) -> bool {
    words
        .get(1)
        .is_some_and(|next| matches!(next.kind, TokenKind::Name | TokenKind::Number) || next.is_any(&["from", "to"]))
        && !words.iter().any(|word| word.is_any(&["=", "+=", "-=", "goes", "becomes"]))
}

fn in_step<'t, 'a>(step: &'t [Token<'a>]) -> Slip<'t, 'a> {
    if let Some(pair) = step.windows(2).find(|pair| pair[0].is("goes") && pair[1].is("under")) {
        return Some((&pair[0], "`goes` only puts things on top".into(), "write it like `put card under stock`"));
    }
    let first = step.first().filter(|_| is_verb(step))?;
    let (from, to) = (step.iter().position(|word| word.is("from")), step.iter().position(|word| word.is("to")));
    let no_such_step = format!("no step begins with `{}`", first.text);
    let (message, help) = match &*first.text {
        "deal" => match (from, to) {
            (None, _) => ("`deal` must say `from` which pile".into(), DEAL),
            (_, None) => ("`deal` must say `to` which pile".into(), DEAL),
            (Some(1), _) => ("`deal` must say how many".into(), DEAL),
            _ if to < from => ("`from` must come before `to`".into(), DEAL),
            _ => return None,
        },
        "draw" | "take" if from.is_some() => (no_such_step, "to draw a card, write `deal 1 from stock to hand`"),
        "discard" | "play" => (no_such_step, "move the card to a pile, as in `card goes to discard`"),
        "reveal" => (no_such_step, "write it like `show top(stock)`, or `show hand to opponent`"),
        "hide" => ("`hide` is a rule of its own, and not a step".into(), HIDE),
        _ => return None,
    };
    Some((first, message, help))
}

fn in_declaration<'t, 'a>(words: &'t [Token<'a>], found: Option<&'t Token<'a>>) -> Slip<'t, 'a> {
    let first = words.first()?;
    let body = words.iter().position(|word| word.is(":")).map_or(&[][..], |colon| &words[colon + 1..]);
    if first.is("hide") {
        Some((first, "`hide` must stand in a rule".into(), HIDE))
    } else if first.is_any(&["deck", "pack", "tiles"]) && !body.is_empty() {
        let help = "begin it with `cards`, as in `cards pack: [hearts, spades] by [7..10, jack]` or `cards tiles: pairs(0..6)`";
        Some((first, format!("no declaration begins with `{}`", first.text), help))
    } else if is_verb(body) && body[0].is_any(&["deal", "shuffle", "show"]) && first.is_any(&["rule", "setup", "move"])
    {
        let help = match first.is("move") {
            true => "write it like `move draw \"Take a card.\": { deal 1 from stock to hand }`",
            false => {
                "write it like `rule dealing \"…\": before game { shuffle stock; deal 7 from stock to hand of players }`"
            }
        };
        Some((&body[0], format!("`{}` is a step, and must stand between `{{` and `}}`", body[0].text), help))
    } else if body.first().is_some_and(|word| word.is("hide")) && found.is_some_and(|found| found.is("from")) {
        let help = "a `hide` rule says what a player cannot see, so `hide hand of rivals` keeps each hand secret";
        Some((found?, "`hide` does not say from whom".into(), help))
    } else if first.is("pile") && found.is_some_and(|found| found.is_any(&["face", "hidden", "secret", "private"])) {
        Some((found?, "a pile lies face up until a rule hides it".into(), HIDE))
    } else if first.is("pile") && found.is_some_and(|found| found.is_any(&["for", "each", "of"])) {
        Some((
            found?,
            format!("`{}` does not fit here", found?.text),
            "to give each player one, write `pile hand per player`",
        ))
    } else if first.is("cards") && found.is_some_and(|found| found.text.starts_with(['♣', '♦', '♥', '♠'])) {
        let help = "write it like `cards pack as \"♥ ♠\": [hearts, spades] by [7..10, jack]`";
        Some((found?, "a suit needs a name, and its symbol goes after `as`".into(), help))
    } else {
        None
    }
}
