//! The little grammar that readings need.

/// A name as words: `far_rank` is "far rank".
pub fn spoken(name: &str) -> String {
    name.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn capitalised(text: &str) -> String {
    let mut signs = text.chars();
    signs.next().map(|first| first.to_uppercase().chain(signs).collect()).unwrap_or_default()
}

pub fn uncapitalised(text: &str) -> String {
    let mut signs = text.chars();
    signs.next().map(|first| first.to_lowercase().chain(signs).collect()).unwrap_or_default()
}

pub fn sentence(clause: &str) -> String {
    let stop = if [".”", "!”", "?”"].iter().any(|end| clause.ends_with(end)) { "" } else { "." };
    format!(
        "{}{stop}",
        capitalised(clause.trim_end_matches([',', ' '])).replace(",,", ",").replace(",)", ")").replace(",;", ";")
    )
}

/// Like `a rook` or `an archbishop`.
pub fn indefinite(noun: &str) -> String {
    if noun.starts_with("other ") {
        return format!("an{noun}");
    }
    let sounds_open =
        noun.starts_with(['a', 'e', 'i', 'o', 'u']) && !["uni", "eu", "one"].iter().any(|s| noun.starts_with(s));
    format!("{} {noun}", if sounds_open { "an" } else { "a" })
}

pub fn plural(noun: &str) -> String {
    let irregular = [("man", "men"), ("wolf", "wolves"), ("die", "dice"), ("goose", "geese"), ("mouse", "mice")];
    let ends = |endings: &[&str]| endings.iter().any(|ending| noun.ends_with(ending));
    if let Some(plural) = irregular.iter().find_map(|(one, many)| Some(noun.strip_suffix(one)?.to_owned() + many)) {
        plural
    } else if !noun.ends_with(|last: char| last.is_ascii_alphabetic()) {
        format!("{noun} pieces")
    } else if ends(&["sheep", "deer", "fish"]) {
        noun.to_owned()
    } else if ends(&["s", "x", "z", "ch", "sh"]) {
        format!("{noun}es")
    } else if let Some(stem) = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        format!("{stem}ies")
    } else {
        format!("{noun}s")
    }
}

pub fn is_plural(word: &str) -> bool {
    word.len() > 2 && word.ends_with('s') && !["ss", "us", "is", "'s"].iter().any(|ending| word.ends_with(ending))
        || matches!(word, "men" | "dice")
}

pub fn cardinal(number: i32) -> String {
    match number {
        1..=9 => houserules_rules::words::in_words(number as usize),
        10..=12 => ["ten", "eleven", "twelve"][number as usize - 10].into(),
        _ => number.to_string(),
    }
}

/// Like `no men`, `one man` or `12 men`.
pub fn so_many(number: i32, noun: &str) -> String {
    match number {
        0 => format!("no {}", plural(noun)),
        1 => format!("one {noun}"),
        _ => format!("{} {}", cardinal(number), plural(noun)),
    }
}

pub fn ordinal(number: i32) -> String {
    let words = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    let word = usize::try_from(number).ok().and_then(|number| words.get(number.checked_sub(1)?));
    word.map_or_else(|| format!("{number}{ending}"), |&word| word.to_owned())
}

/// Like `a, b or c`. Long items get a comma before the last one too.
pub fn series(items: &[String], word: &str) -> String {
    let is_long = |item: &String| item.contains(',') || item.contains(" and ") || item.contains(" or ");
    match items {
        [rest @ .., last] if !rest.is_empty() && items.iter().any(is_long) => {
            format!("{}, {word} {last}", rest.join(", "))
        }
        _ => houserules_rules::words::joined(items, word),
    }
}

/// Joins a clause about `that` to the noun before it: "who has no king", "whose score is 0".
pub fn relative(that: &str, clause: &str) -> String {
    let is_person = that.ends_with("player");
    match clause.strip_prefix(that) {
        Some(rest) if rest.starts_with("'s ") => format!("whose{}", &rest[2..]),
        Some(rest) if rest.starts_with(' ') && is_person => format!("who{rest}"),
        _ => format!("for {} {clause}", if is_person { "whom" } else { "which" }),
    }
}

/// A clause about "the move", for a sentence that has just named it.
pub fn of_it(clause: &str) -> String {
    let verbs = ["is", "captures", "ends", "starts", "goes", "does"];
    verbs.iter().fold(clause.to_owned(), |text, verb| text.replace(&format!("the move {verb}"), &format!("it {verb}")))
}

/// The same, for a move that is over.
pub fn of_the_last(clause: &str) -> String {
    let verbs = [
        ("is", "was"),
        ("captures", "captured"),
        ("ends", "ended"),
        ("starts", "started"),
        ("goes", "went"),
        ("does", "did"),
    ];
    let past = |text: String, (now, then): &(&str, &str)| {
        text.replace(&format!("the move {now}"), &format!("the last move {then}"))
    };
    verbs.iter().fold(clause.to_owned(), past)
}

/// A clause with "not" in it.
pub fn denied(clause: &str) -> String {
    if let Some(rest) = clause.strip_prefix("nobody ") {
        return format!("somebody {rest}");
    }
    let words: Vec<_> = clause.split(' ').collect();
    let verb =
        words.iter().position(|word| matches!(*word, "is" | "are" | "was" | "were" | "has" | "have" | "may" | "can"));
    let takes_not = |&at: &usize| match words.get(at + 1) {
        Some(&"a" | &"an" | &"the") => !words[at].starts_with("ha"),
        next => !matches!(next, Some(&"yet" | &"still" | &"not" | &"no") | None),
    };
    match verb
        .filter(takes_not)
        .filter(|&at| !words[..at].iter().any(|word| matches!(*word, "who" | "that" | "which") && at > 2))
    {
        Some(at) => [&words[..=at], &["not"], &words[at + 1..]].concat().join(" "),
        None => format!("it is not so that {clause}"),
    }
}
