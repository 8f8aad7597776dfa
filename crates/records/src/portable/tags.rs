//! Tags, like `[White "Petrov, A."]`.

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

/// The name and the value of the tag that a text starts with, and its length in bytes. It may go on for a few lines.
pub(crate) fn read(text: &str) -> Option<(String, String, usize)> {
    const MOST_LINES: usize = 8;
    let mut lines = text.split_inclusive('\n');
    let first = lines.next()?;
    let further =
        lines.take(MOST_LINES - 1).take_while(|line| !line.trim().is_empty() && !line.trim_start().starts_with('['));
    let mut ends = [first].into_iter().chain(further).scan(0, |end, line| {
        *end += line.len();
        Some(*end)
    });
    ends.find_map(|end| closed(&text[..end])).or_else(|| {
        // The bracket is missing, or the value ends in a lone backslash.
        let (name, quoted, closers) = opening(first)?;
        Some((name.to_owned(), quoted.rsplit_once(closers)?.0.to_owned(), first.trim_end().len()))
    })
}

/// The name, what follows the opening quote, and the quotes that may close it.
fn opening(text: &str) -> Option<(&str, &str, &'static [char])> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inside.split_at(inside.find(|sign: char| !sign.is_alphanumeric() && sign != '_')?);
    let quoted = rest.trim_start().strip_prefix(QUOTES).filter(|_| !name.is_empty())?;
    Some((name, quoted, if rest.trim_start().starts_with('"') { &['"'] } else { &QUOTES }))
}

/// People leave quotes inside a value unescaped, so only one before the bracket ends it.
fn closed(text: &str) -> Option<(String, String, usize)> {
    let (name, quoted, closers) = opening(text)?;
    let mut value = String::new();
    let mut signs = quoted.chars();
    while let Some(sign) = signs.next() {
        let after = signs.as_str();
        if sign == '\\' && after.starts_with(['"', '\\']) {
            value.extend(signs.next());
        } else if closers.contains(&sign)
            && let Some(after) = after.trim_start().strip_prefix(']')
        {
            return Some((name.to_owned(), value, text.len() - after.len()));
        } else if sign == '\n' {
            value = format!("{} ", value.trim_end());
            signs = after.trim_start().chars();
        } else {
            value.push(sign);
        }
    }
    None
}

pub(crate) fn write(name: &str, value: &str) -> String {
    let name: String = name.chars().map(|sign| if sign.is_alphanumeric() { sign } else { '_' }).collect();
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{} \"{value}\"]\n", if name.is_empty() { "_" } else { &name })
}
