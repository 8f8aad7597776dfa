//! The answers to an editor's questions. `None` means that there is nothing to say.

use houserules_rules::Span;
use serde_json::{Value, json};

use crate::documents::{Loaded, OWN};
use crate::lines::Lines;
use crate::names::{Meaning, Names, inner_names, keyword_of};
use crate::{completion, hover};

pub type Handler = fn(&Loaded, &Value) -> Option<Value>;

pub fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
        "completionProvider": {},
        "hoverProvider": true,
        "definitionProvider": true,
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    })
}

pub fn handler(method: &str) -> Option<Handler> {
    Some(match method.strip_prefix("textDocument/")? {
        "completion" => complete,
        "hover" => describe,
        "definition" => definition,
        "documentSymbol" => outline,
        "formatting" => format,
        _ => return None,
    })
}

fn cursor<'a>(loaded: &'a Loaded, params: &Value) -> Option<(Names<'a>, Lines<'a>, usize)> {
    let lines = Lines::new(loaded.text(OWN));
    let offset = lines.offset(&params["position"])?;
    Some((Names::new(&loaded.program), lines, offset))
}

fn complete(loaded: &Loaded, params: &Value) -> Option<Value> {
    let (names, lines, offset) = cursor(loaded, params)?;
    Some(completion::complete(&names, &lines, offset))
}

fn describe(loaded: &Loaded, params: &Value) -> Option<Value> {
    let (names, lines, offset) = cursor(loaded, params)?;
    let token = names.token_at(offset)?;
    let text = hover::describe(&names, token)?;
    Some(json!({ "contents": { "kind": "markdown", "value": text }, "range": lines.range(token.span) }))
}

fn definition(loaded: &Loaded, params: &Value) -> Option<Value> {
    let (names, _, offset) = cursor(loaded, params)?;
    let token = names.token_at(offset)?;
    loaded.location(match names.meaning(token)? {
        Meaning::Declared(_, span) | Meaning::Local(span) => span,
        Meaning::Parent(file) => Span::new(file, 0..0),
    })
}

fn outline(loaded: &Loaded, _: &Value) -> Option<Value> {
    const PROPERTY: u8 = 7;
    let (names, lines) = (Names::new(&loaded.program), Lines::new(loaded.text(OWN)));
    let mut symbols = Vec::new();
    for (declaration, version) in names.own() {
        let symbol = |name: &str, detail: &str, name_span| {
            let (range, selection) = (lines.range(version.span), lines.range(name_span));
            json!({ "name": name, "detail": detail, "kind": PROPERTY, "range": range, "selectionRange": selection })
        };
        let detail = if *version == declaration.versions[0] { keyword_of(declaration.kind) } else { "replace" };
        symbols.push(symbol(&declaration.name, detail, version.name_span));
        symbols.extend(
            inner_names(declaration)
                .filter(|(_, span, _)| version.span.holds(*span))
                .map(|(name, span, what)| symbol(name, what, span)),
        );
    }
    Some(symbols.into())
}

fn format(loaded: &Loaded, _: &Value) -> Option<Value> {
    let text = &loaded.documents.open[loaded.uri].text;
    let formatted = houserules_syntax::format(OWN, text).ok()?;
    let whole = Lines::new(text).range(Span::new(OWN, 0..text.len()));
    Some(if formatted == *text { json!([]) } else { json!([{ "range": whole, "newText": formatted }]) })
}
