//! Finds definitions and options that depend on themselves.

use houserules_rules::{Code, Diagnostic, Span};
use houserules_syntax::ast::{BodyKind, ItemKind};

use super::Book;

const MOST_LINKS_SHOWN: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// At this position on the path.
    Open(usize),
    Done,
}

pub fn check(book: &mut Book) {
    let is_worked_out = |kind| matches!(kind, ItemKind::Define | ItemKind::Option | ItemKind::Players);
    let state = |declared: &super::Declared| if is_worked_out(declared.kind) { State::Unseen } else { State::Done };
    let mut states: Vec<State> = book.declared.iter().map(state).collect();
    for start in 0..states.len() {
        // Each declaration on the way, with how many of its uses have been followed. A chain may be too long for recursion.
        let mut path: Vec<(usize, usize)> = Vec::new();
        if states[start] == State::Unseen {
            states[start] = State::Open(0);
            path.push((start, 0));
        }
        while let Some((index, followed)) = path.last_mut() {
            let Some(&(used, span)) = book.uses[*index].get(*followed) else {
                states[*index] = State::Done;
                path.pop();
                continue;
            };
            *followed += 1;
            // A sentence is filled in once all values are known.
            let is_in_sentence = book.declared[*index].sentence.is_some_and(|sentence| sentence.span.holds(span));
            // Where the players sit is worked out after their number.
            let body = book.declared[*index].body.map(|body| &body.kind);
            let is_seating = matches!(body, Some(BodyKind::Spread { turned, .. }) if turned.span.holds(span));
            match states[used] {
                _ if is_in_sentence || is_seating => {}
                State::Unseen => {
                    states[used] = State::Open(path.len());
                    path.push((used, 0));
                }
                State::Open(position) if !book.declared[used].broken => {
                    book.mistakes.push(circle(book, &path[position..]));
                    book.declared[used].broken = true;
                }
                _ => {}
            }
        }
    }
}

fn circle(book: &Book, path: &[(usize, usize)]) -> Diagnostic {
    let link = |&(index, followed): &(usize, usize)| -> (usize, usize, Span) {
        let (used, span) = book.uses[index][followed - 1];
        (index, used, span)
    };
    let mut links: Vec<_> = path.iter().rev().take(MOST_LINKS_SHOWN).map(link).collect();
    // The link in the latest file is the one that closed the circle.
    links.sort_by_key(|&(_, _, span)| std::cmp::Reverse((book.family.position(span.file), span.start)));
    let name = |index: usize| &book.declared[index].name.text;
    let label = |&(user, used, _): &(usize, usize, Span)| format!("`{}` uses `{}`", name(user), name(used));
    let (user, used, span) = links[0];
    let help = if user == used && book.declared[user].replaces.is_some() {
        "a replacement cannot use what it replaces: write the old meaning out"
    } else {
        "a definition is written out wherever it is used, so it cannot lead back to itself; `reach` repeats a step"
    };
    let mistake = Diagnostic::new(Code::CircularDefinition, span, format!("`{}` depends on itself", name(user)), help);
    links[1..].iter().fold(mistake.labelled(label(&links[0])), |mistake, link| mistake.also(link.2, label(link)))
}
