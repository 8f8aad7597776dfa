//! Quotes that are never closed, and signs that mean nothing here.

use houserules_rules::{Code, Diagnostic, Span};

use super::{Site, quoted};
use crate::quotes;
use crate::token::{Token, TokenKind};
use crate::words::is_invisible;

pub(crate) fn control(span: Span, sign: char) -> Diagnostic {
    let message = format!("there is a control character here, U+{:04X}", u32::from(sign));
    let help = "delete it, or type this part of the line again. A rule file must be saved as plain text";
    Diagnostic::new(Code::Syntax, span, message, help).labelled("it cannot be seen in most editors")
}

/// A character with no width inside a word or a sign. A soft hyphen belongs there, and is passed over.
pub(crate) fn invisible(span: Span, written: &str) -> Option<Diagnostic> {
    let sign = written.chars().find(|&sign| is_invisible(sign) && sign != '\u{ad}')?;
    let what = if matches!(sign, '\u{200b}' | '\u{feff}') { "a zero-width space" } else { "an invisible character" };
    let message = format!("there is {what} here, U+{:04X}", u32::from(sign));
    let help =
        "delete this part of the line and type it again. Such characters come with text that is copied from the web";
    Some(Diagnostic::new(Code::Syntax, span, message, help).labelled("it cannot be seen in most editors"))
}

pub(super) fn open_quote(open: &Token, clause: &[Token]) -> Diagnostic {
    let quote = |token: &Token| {
        let length = token.text.chars().next().map_or(0, char::len_utf8);
        Span { end: token.span.start + length as u32, ..token.span }
    };
    // In `"King as "K"` the second quote closed the first text, and it is the first that is really open.
    let took_next_quote = |pair: &&[Token]| {
        pair[0].kind == TokenKind::Text
            && quotes::inside(&pair[0].text).ends_with(' ')
            && pair[0].span.end == pair[1].span.start
    };
    let culprit = clause.windows(2).find(took_next_quote).map(|pair| &pair[0]);
    let before = clause.iter().take_while(|token| token.span != open.span).last();
    let ends_words = before.is_some_and(|before| before.span.end == open.span.start && !before.opens());
    if ends_words && culprit.is_none() {
        let help = "put a `\"` where the text begins";
        return Diagnostic::new(Code::Unclosed, quote(open), "this quote closes a text that was never opened", help)
            .labelled("it has no partner");
    }
    let help = "end the text with `\"`. A text may go on over more lines if they are indented";
    Diagnostic::new(Code::Unclosed, quote(culprit.unwrap_or(open)), "this quote is never closed", help)
        .labelled("the text begins here")
}

/// The sign at which the grammar got stuck, if it has no meaning or has one only in other languages.
pub(super) fn stray(site: &Site) -> Option<Diagnostic> {
    let at = site.stuck.at;
    let token = site.found()?;
    let touches =
        |left: usize| site.tokens.get(left + 1).is_some_and(|right| site.tokens[left].span.end == right.span.start);
    let previous = site.before().filter(|_| touches(at - 1));
    let next = site.tokens.get(at + 1).filter(|_| touches(at));
    let mistake = |span, message: &str, help: &str| Some(Diagnostic::new(Code::Syntax, span, message, help));
    if token.is("/") && (previous.is_some_and(|sign| sign.is("/")) || next.is_some_and(|sign| sign.is_any(&["/", "*"])))
    {
        return mistake(token.span, "a comment does not begin like this", "begin each line of a comment with `#`");
    }
    if let (true, Some(first), Some(second)) = (token.is("-"), previous, next)
        && first.is_word()
        && second.is_word()
    {
        let help = format!("join the words with `_`: `{}_{}`", first.text, second.text);
        return mistake(first.span.to(second.span), "a name cannot have a dash in it", &help);
    }
    if token.kind != TokenKind::Stray {
        return None;
    }
    let first = token.text.chars().next()?;
    if quotes::is_control(first) {
        return Some(control(Span { end: token.span.start + first.len_utf8() as u32, ..token.span }, first));
    }
    if let Some(mistake) = invisible(token.span, &token.text) {
        return Some(mistake);
    }
    if first.is_numeric() {
        let is_size = token.text.split_once(['x', 'X', 'х']).filter(|(_, ranks)| ranks.parse::<u8>().is_ok());
        let help = match is_size {
            Some((files, ranks)) => format!("a size is written `{files} by {ranks}`"),
            None => "a name begins with a letter, and a number has only digits. Is a space missing?".into(),
        };
        return mistake(token.span, &format!("{} is neither a number nor a name", quoted(token)), &help);
    }
    let is_after_number = previous.is_some_and(|token| token.kind == TokenKind::Number);
    let help = match first {
        '\'' | '‘' | '’' | '`' | '»' => "a text stands between double quotes: `\"like this\"`",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`, or `!=` for \"is not\"",
        '.' if is_after_number && next.is_some_and(|token| token.kind == TokenKind::Number) => {
            "numbers are whole. A range has two dots, as in `1..6`"
        }
        '.' if next.is_some_and(Token::is_word) => {
            "what belongs to a player is written with `of`, as in `score of white`"
        }
        '.' => "only the sentence, inside its quotes, ends in a full stop",
        _ => "delete it, or put it in quotes if it is part of a sentence",
    };
    let code = if first.is_ascii() { String::new() } else { format!(" (U+{:04X})", u32::from(first)) };
    let message = format!("{}{code} has no meaning here", quoted(token));
    Some(mistake(token.span, &message, help)?.labelled("not part of the language"))
}
