//! A slip of one token is reported next to where it was made, or else does no harm.

use std::ops::Range;
use std::sync::Arc;

use houserules_analysis::{check_by_play, new_game};
use houserules_check::{NoFiles, Program};
use houserules_engine::Rng;
use houserules_rules::{Diagnostic, FileId, Rules, Severity};
use houserules_syntax::{Token, TokenKind, tokens};

use crate::{pick, seeds};

const GAMES: u64 = 100;
/// A random game that is longer than this has shown what it can.
const LONGEST_GAME: usize = 1000;

/// What to put in place of some bytes, if this kind of slip can be made at this token.
type Slip = fn(&str, &[Token], &mut Rng) -> Option<(Range<usize>, String)>;

const SLIPS: [(&str, Slip); 5] = [
    ("dropped", |_, tokens, _| Some((tokens[0].span.range(), String::new()))),
    ("misspelt", misspell),
    ("swapped", swap),
    ("wrong bracket", wrong_bracket),
    ("wrong quote", wrong_quote),
];

fn misspell(_: &str, tokens: &[Token], rng: &mut Rng) -> Option<(Range<usize>, String)> {
    let word = Some(&tokens[0]).filter(|token| token.is_word() || token.kind == TokenKind::FileName)?;
    let mut letters: Vec<char> = word.text.chars().collect();
    let at = rng.below(letters.len());
    match rng.below(4) {
        0 => _ = letters.remove(at),
        1 => letters.insert(at, letters[at]),
        2 => letters.swap(at, at.saturating_sub(1)),
        _ => letters[at] = pick(rng, 'a'..='z'),
    }
    Some((word.span.range(), letters.into_iter().collect()))
}

fn swap(text: &str, tokens: &[Token], _: &mut Rng) -> Option<(Range<usize>, String)> {
    let (first, second) = (tokens[0].span, tokens.get(1).filter(|next| !next.starts_line)?.span);
    Some((first.to(second).range(), format!("{} {}", &text[second.range()], &text[first.range()])))
}

fn wrong_bracket(_: &str, tokens: &[Token], rng: &mut Rng) -> Option<(Range<usize>, String)> {
    (tokens[0].opens() || tokens[0].closes()).then(|| (tokens[0].span.range(), pick(rng, "()[]{}".chars()).into()))
}

fn wrong_quote(_: &str, tokens: &[Token], rng: &mut Rng) -> Option<(Range<usize>, String)> {
    let quoted = Some(&tokens[0]).filter(|token| token.kind == TokenKind::Text)?.span.range();
    let at = pick(rng, [quoted.start, quoted.end - 1]);
    Some((at..at + 1, pick(rng, ["", "'", "\"\""]).into()))
}

/// The text with one slip of this kind, and the line of the slip.
fn slipped(text: &str, slip: Slip, rng: &mut Rng) -> (String, usize) {
    let mut tokens = tokens(FileId(0), text);
    tokens.retain(|token| token.kind != TokenKind::Comment);
    loop {
        let at = rng.below(tokens.len());
        if let Some((range, new)) = slip(text, &tokens[at..], rng).filter(|(range, new)| text[range.clone()] != *new) {
            let (before, after) = (&text[..range.start], &text[range.end..]);
            return (format!("{before}{new}{after}"), before.matches('\n').count() + 1);
        }
    }
}

/// The rules, or the first error that `check` shows.
fn check(program: &Program) -> Result<Arc<Rules>, Box<Diagnostic>> {
    let first_error = |mistakes: Vec<Diagnostic>| mistakes.into_iter().find(|one| one.severity() == Severity::Error);
    first_error(program.check()).map_or(Ok(()), Err)?;
    let rules = Arc::new(program.resolve(&[]).unwrap());
    first_error(check_by_play(program, &rules)).map_or(Ok(rules), |error| Err(error.into()))
}

fn plays_without_a_fault(rules: &Arc<Rules>) -> bool {
    let mut game = new_game(rules);
    (0..GAMES).all(|index| {
        // Not the seeds that `check` has played.
        let mut rng = Rng::for_game(0x5119, index);
        game.restart();
        for _ in 0..LONGEST_GAME {
            let Some(action) = game.random_action(&mut rng) else { break };
            game.apply(action);
        }
        game.fault().is_none()
    })
}

#[test]
fn nearly_every_slip_is_reported_within_one_line() {
    let (mut near, mut far, mut harmless, mut faulty) = (0, 0, 0, Vec::new());
    for seed in seeds(0..1000) {
        let mut rng = Rng::new(seed);
        let (file, (kind, slip)) = (pick(&mut rng, houserules_games::games()), SLIPS[seed as usize % SLIPS.len()]);
        let (text, line) = slipped(file.text, slip, &mut rng);
        let program = Program::read("slip.game", &text, &NoFiles);
        let described =
            format!("seed {seed}, {kind} in {}:{line}: {}", file.id, text.lines().nth(line - 1).unwrap_or(""));
        match check(&program) {
            Ok(rules) if plays_without_a_fault(&rules) => harmless += 1,
            Ok(_) => faulty.push(described),
            Err(error) => {
                let source = &program.sources()[usize::from(error.at.span.file.0)];
                let reported = source.line_and_column(error.at.span.start).0;
                if !source.built_in && reported.abs_diff(line) <= 1 {
                    near += 1;
                } else {
                    far += 1;
                    println!("{described}\n  reported at {}:{reported}: {}", source.name, error.message);
                }
            }
        }
    }
    println!("{} slips were refused, {near} of them within one line; {harmless} passed and played", near + far);
    assert!(faulty.is_empty(), "these pass the check and break in play: {faulty:#?}");
    assert!(near * 100 >= (near + far) * 95);
}
