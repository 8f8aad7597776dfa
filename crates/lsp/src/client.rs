//! Answers are written for an editor that can show anything, and cut down here to what this one says that it can.

use serde_json::{Value, json};

/// The `textDocument` part of the editor's capabilities.
pub struct Client(Value);

impl Client {
    pub fn new(initialize: &Value) -> Self {
        Self(initialize["capabilities"]["textDocument"].clone())
    }

    /// Fits the result of a request about a document.
    pub fn fit_result(&self, method: &str, uri: &str, result: &mut Value) {
        match method.strip_prefix("textDocument/").unwrap_or(method) {
            "hover" => fit_markup(&self.0["hover"]["contentFormat"], result.get_mut("contents")),
            "completion" => {
                let formats = &self.0["completion"]["completionItem"]["documentationFormat"];
                items(Some(result)).for_each(|item| fit_markup(formats, item.get_mut("documentation")));
            }
            "documentSymbol" if self.0["documentSymbol"]["hierarchicalDocumentSymbolSupport"] != true => {
                for symbol in items(Some(result)) {
                    let location = json!({ "uri": uri, "range": symbol["range"] });
                    *symbol = json!({ "name": symbol["name"], "kind": symbol["kind"], "location": location });
                }
            }
            _ => {}
        }
    }

    pub fn fit_diagnostics(&self, published: &mut Value) {
        if self.0["publishDiagnostics"]["relatedInformation"] != true {
            let diagnostics = items(published.get_mut("diagnostics")).filter_map(Value::as_object_mut);
            diagnostics.for_each(|diagnostic| drop(diagnostic.remove("relatedInformation")));
        }
    }
}

fn items(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

/// The editor lists the formats that it takes, the one that it likes best first.
fn fit_markup(formats: &Value, markup: Option<&mut Value>) {
    let mut known = formats.as_array().into_iter().flatten().filter(|it| *it == "markdown" || *it == "plaintext");
    if known.next().is_none_or(|best| best != "markdown")
        && let Some(markup) = markup
    {
        *markup = json!({ "kind": "plaintext", "value": plain_text(markup["value"].as_str().unwrap_or_default()) });
    }
}

/// Takes out the fences around code, and the escapes elsewhere.
fn plain_text(markdown: &str) -> String {
    let (mut lines, mut fence) = (Vec::new(), None);
    for line in markdown.lines() {
        match fence {
            Some(opening) if line == opening => fence = None,
            Some(_) => lines.push(line.to_owned()),
            None if line.starts_with("```") => fence = Some(line.trim_end_matches(char::is_alphabetic)),
            None => {
                let mut signs = line.chars();
                let unescaped =
                    std::iter::from_fn(|| signs.next().and_then(|it| if it == '\\' { signs.next() } else { Some(it) }));
                lines.push(unescaped.collect());
            }
        }
    }
    lines.join("\n")
}
