//! Tags, like `[White "Petrov, A."]`.

const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

/// The name and the value of the tag that a line starts with, and its length in bytes.
pub(super) fn read(line: &str) -> Option<(String, String, usize)> {
    let inside = line.strip_prefix('[')?.trim_start();
    let (name, rest) = inside.split_at(inside.find(|sign: char| !sign.is_alphanumeric() && sign != '_')?);
    let quoted = rest.trim_start().strip_prefix(QUOTES).filter(|_| !name.is_empty())?;
    let closers: &[char] = if rest.trim_start().starts_with('"') { &['"'] } else { &QUOTES };

    // People leave quotes inside a value unescaped, so only one before the bracket ends it.
    let mut value = String::new();
    let mut signs = quoted.chars();
    while let Some(sign) = signs.next() {
        let after = signs.as_str();
        if sign == '\\' && after.starts_with(['"', '\\']) {
            value.extend(signs.next());
        } else if closers.contains(&sign)
            && let Some(after) = after.trim_start().strip_prefix(']')
        {
            return Some((name.to_owned(), value, line.len() - after.len()));
        } else {
            value.push(sign);
        }
    }
    // The bracket is missing, or the value ends in a lone backslash.
    let (value, _) = quoted.rsplit_once(closers)?;
    Some((name.to_owned(), value.to_owned(), line.len()))
}

pub(super) fn write(name: &str, value: &str) -> String {
    let name: String = name.chars().map(|sign| if sign.is_alphanumeric() { sign } else { '_' }).collect();
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{} \"{value}\"]\n", if name.is_empty() { "_" } else { &name })
}
