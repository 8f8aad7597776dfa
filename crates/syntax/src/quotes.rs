//! Where a quoted text ends and what it says, with straight quotes, curly ones or a mixture.

use crate::token::{is_blank, is_line_end, width};
use crate::words::is_invisible;

/// Without a limit, a file of unclosed quotes would be read to its end once for each.
const MOST_LINES: usize = 100;

pub(crate) fn opens(sign: char) -> bool {
    matches!(sign, '"' | '“' | '”' | '„' | '«')
}

/// The length of the text that `rest` begins with, quotes included. It may go on over lines indented beyond `indent`.
pub(crate) fn length(rest: &str, indent: u16) -> Option<usize> {
    let mut signs = rest.char_indices();
    let (_, outer) = signs.next()?;
    let (mut inner, mut before, mut lines) = (0_usize, outer, 1);
    // Where a straight quote's text ends, if its line has no second straight quote.
    let mut curly_end = None;
    for (at, sign) in signs {
        let end = at + sign.len_utf8();
        match sign {
            // On a later line, a quote that stands like an opening one is one.
            '"' if lines > 1 && (is_blank(before) || before == '[') && rest[end..].starts_with(is_content) => break,
            '"' => return Some(end),
            '«' | '„' => inner += 1,
            '“' if is_blank(before) && !rest[end..].starts_with([' ', ':']) || before == '(' => inner += 1,
            '“' | '”' | '»' if inner > 0 => inner -= 1,
            '“' | '”' | '»' if outer != '"' => return Some(end),
            '“' | '”' => curly_end = curly_end.or(Some(end)),
            '\r' if rest[end..].starts_with('\n') => {}
            _ if is_line_end(sign)
                && (curly_end.is_some() || lines == MOST_LINES || !goes_on(&rest[end..], indent)) =>
            {
                break;
            }
            _ => lines += usize::from(is_line_end(sign)),
        }
        before = sign;
    }
    curly_end
}

fn is_content(sign: char) -> bool {
    !sign.is_whitespace() && !matches!(sign, ':' | ',' | ';' | ']' | '}')
}

fn goes_on(line: &str, indent: u16) -> bool {
    line.chars().take_while(|&sign| is_blank(sign)).map(width).fold(0, u16::saturating_add) > indent
}

/// What stands between the quotes, as it was written.
pub(crate) fn inside(quoted: &str) -> &str {
    let mut signs = quoted.chars();
    signs.next();
    signs.next_back();
    signs.as_str()
}

/// What a quoted text says: its lines joined, and every blank a plain space.
pub(crate) fn content(quoted: &str) -> String {
    let mut content = String::with_capacity(quoted.len());
    let mut is_indent = false;
    for sign in inside(quoted).chars().filter(|&sign| !is_invisible(sign)) {
        if is_line_end(sign) {
            content.truncate(content.trim_end().len());
            content.push(' ');
            is_indent = true;
        } else if !is_blank(sign) {
            content.push(sign);
            is_indent = false;
        } else if !is_indent {
            content.push(' ');
        }
    }
    content
}

/// Whether a sign could give orders to a terminal, or turn the text after it round.
pub(crate) fn is_control(sign: char) -> bool {
    sign.is_control() && !is_blank(sign) && !is_line_end(sign)
        || matches!(sign, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
