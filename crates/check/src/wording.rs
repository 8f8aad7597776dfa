//! Phrases that many messages share.

use std::fmt::Display;

pub use houserules_rules::words::counted;
use houserules_rules::{Code, Diagnostic, Span};
use houserules_syntax::nearest;

const MOST_LISTED: usize = 12;

/// Like "`a`, `b` or `c`". A long list is cut short.
pub fn listed(items: impl IntoIterator<Item = impl Display>, joint: &str) -> String {
    let mut items: Vec<String> = items.into_iter().take(MOST_LISTED + 1).map(|item| format!("`{item}`")).collect();
    if items.len() > MOST_LISTED {
        items[MOST_LISTED] = "more".into();
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {joint} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(typed, candidates).map(|near| format!("did you mean `{near}`?"))
}

/// The refusal past one of the limits. `what` is a plural.
pub fn too_many(span: Span, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::new(Code::TooLarge, span, format!("there are too many {what}"), format!("the limit is {limit}"))
        .labelled("this goes past the limit")
}
