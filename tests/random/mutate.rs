//! Changes to the built-in games that often leave a game, though a strange one.

use houserules_engine::Rng;
use houserules_rules::FileId;
use houserules_syntax::ast::DeclarationKind;
use houserules_syntax::{Token, TokenKind, parse, tokens};

use crate::pick;

/// Any word may stand for another in its row.
const ALIKE: &[&str] = &[
    "and or",
    "on in except",
    "== != < <= > >=",
    "+ - * / %",
    "= += -=",
    "not no afterwards",
    "yes no",
    "from to victim last",
    "over via take",
    "stop pass",
    "win lose draw finish",
    "most fewest",
    "before after",
    "forbid prefer",
    "shared stacked numbered",
    "own enemy empty open occupied board",
    "player turn place piece",
    "forward backward sideways diagonal orthogonal every_way",
    "me mover previous next starter opponent",
    "count depth",
    "sum highest lowest",
    "rank file number",
    "ahead ray",
];
const NUMBERS: [&str; 12] = ["0", "1", "2", "3", "4", "7", "8", "9", "12", "26", "255", "1000000000"];

pub fn mutant(rng: &mut Rng) -> String {
    let mut declarations = rules_of(pick(rng, houserules_games::games()).text);
    for _ in 0..=rng.below(3) {
        let at = rng.below(declarations.len());
        match rng.below(8) {
            0 if declarations.len() > 1 => _ = declarations.remove(at),
            1 => {
                let donor = rules_of(pick(rng, houserules_games::files()).text);
                declarations.push(pick(rng, donor));
            }
            2 => {
                let other = rng.below(declarations.len());
                declarations.swap(at, other);
            }
            _ => declarations[at] = with_other_word(&declarations[at], rng),
        }
    }
    declarations.join("\n")
}

/// The text of each declaration that has a part in play.
fn rules_of(text: &str) -> Vec<String> {
    let declarations = parse(FileId(0), text).0.declarations.into_iter();
    let playing =
        declarations.filter(|one| !matches!(one.kind, DeclarationKind::Example(_) | DeclarationKind::About(_)));
    playing.map(|one| text[one.span.range()].to_owned()).collect()
}

fn with_other_word(text: &str, rng: &mut Rng) -> String {
    let others = |token: &Token| -> Vec<&str> {
        let rows = ALIKE.iter().map(|row| row.split(' ')).filter(|row| row.clone().any(|word| token.is(word)));
        if token.kind == TokenKind::Number { NUMBERS.into() } else { rows.flatten().collect() }
    };
    let changeable: Vec<_> =
        tokens(FileId(0), text).into_iter().skip(2).filter(|token| !others(token).is_empty()).collect();
    let mut text = text.to_owned();
    if !changeable.is_empty() {
        let token = pick(rng, changeable);
        text.replace_range(token.span.range(), pick(rng, others(&token)));
    }
    text
}
