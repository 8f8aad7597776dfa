//! The files that are open in the editor, which count for more than their copies on disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use houserules_check::{Files, NoFiles, Program};
use houserules_rules::{FileId, Span};
use serde_json::{Value, json};

use crate::lines::Lines;
use crate::{Host, uri};

pub const OWN: FileId = FileId(0);
const ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    /// With `\n` line ends, which leaves every line and column as it was, and with no byte-order mark.
    pub text: String,
    pub version: Value,
    path: Option<PathBuf>,
    /// Whether the editor holds a byte-order mark, which it counts as the first column.
    is_marked: bool,
}

pub struct Documents<'a> {
    pub host: &'a Host,
    /// By their URIs.
    pub open: BTreeMap<String, Document>,
}

/// An open file with all that it extends.
pub struct Loaded<'a> {
    pub documents: &'a Documents<'a>,
    pub uri: &'a str,
    pub program: Program,
}

impl Documents<'_> {
    pub fn set(&mut self, uri: &str, text: &str, version: Value) {
        let is_marked = text.starts_with(ORDER_MARK);
        let text = text.strip_prefix(ORDER_MARK).unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
        self.open.insert(uri.to_owned(), Document { text, version, path: uri::to_path(uri), is_marked });
    }

    /// The server asks for whole texts, but a part must never be taken for one.
    pub fn change(&mut self, uri: &str, change: &Value, version: Value) -> Option<()> {
        let (range, mut text) = (&change["range"], change["text"].as_str()?.to_owned());
        if !range.is_null() {
            let document = self.open.get(uri)?;
            let old = format!("{}{}", if document.is_marked { ORDER_MARK } else { "" }, document.text);
            let lines = Lines::new(&old);
            text = [&old[..lines.offset(&range["start"])?], &text, &old[lines.offset(&range["end"])?..]].concat();
        }
        self.set(uri, &text, version);
        Some(())
    }

    /// Moves each position that lies behind a byte-order mark. They are in `uri`, unless they come with their own.
    pub fn shift_first_lines(&self, uri: &str, value: &mut Value, columns: i64) {
        let uri = value["uri"].as_str().unwrap_or(uri).to_owned();
        match (value["line"].as_u64(), value["character"].as_i64(), value) {
            (Some(0), Some(column), position) if self.open.get(&uri).is_some_and(|document| document.is_marked) => {
                position["character"] = column.saturating_add(columns).max(0).into();
            }
            (.., Value::Object(fields)) => fields.values_mut().for_each(|it| self.shift_first_lines(&uri, it, columns)),
            (.., Value::Array(items)) => items.iter_mut().for_each(|it| self.shift_first_lines(&uri, it, columns)),
            _ => {}
        }
    }

    pub fn load(&self, uri: &str) -> Option<Loaded<'_>> {
        let (uri, document) = self.open.get_key_value(uri)?;
        let program = match &document.path {
            Some(path) => {
                let files = Edited { documents: self, disk: (self.host.files)() };
                Program::read(&path.display().to_string(), &document.text, &files)
            }
            None => Program::read(uri, &document.text, &NoFiles),
        };
        Some(Loaded { documents: self, uri, program })
    }

    fn at(&self, path: &Path) -> Option<(&String, &Document)> {
        let real = path.canonicalize().ok()?;
        let is_it = |path: &PathBuf| path.canonicalize().is_ok_and(|path| path == real);
        self.open.iter().find(|(_, document)| document.path.as_ref().is_some_and(is_it))
    }
}

impl Loaded<'_> {
    pub fn text(&self, file: FileId) -> &str {
        &self.program.sources()[usize::from(file.0)].text
    }

    pub fn location(&self, span: Span) -> Option<Value> {
        let source = &self.program.sources()[usize::from(span.file.0)];
        let path = Path::new(&source.name);
        let uri = if span.file == OWN {
            self.uri.to_owned()
        } else if source.built_in {
            uri::of_path(&(self.documents.host.copy_built_in)(&source.name, &source.text)?)
        } else {
            self.documents.at(path).map_or_else(|| uri::of_path(path), |(uri, _)| uri.clone())
        };
        Some(json!({ "uri": uri, "range": Lines::new(&source.text).range(span) }))
    }
}

struct Edited<'a> {
    documents: &'a Documents<'a>,
    disk: Box<dyn Files>,
}

impl Files for Edited<'_> {
    fn read(&self, child: &str, parent: &str) -> Result<Option<(String, String)>, String> {
        Ok(self.disk.read(child, parent)?.map(|(name, saved)| {
            let text = self.documents.at(Path::new(&name)).map_or(saved, |(_, document)| document.text.clone());
            (name, text)
        }))
    }
}
