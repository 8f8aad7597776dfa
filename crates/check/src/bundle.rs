//! A rule file that encloses the files that it extends.
//!
//! Where one file ends and the next begins bears on play: a later file's endings are tried first, and `remove` takes
//! along only what is inherited. So the files are not merged. Each is quoted whole, and is read as the file that it was.

use std::cell::RefCell;
use std::collections::HashMap;

use houserules_rules::{FileId, Source};
use houserules_syntax::ast::DeclarationKind;

use crate::files::{Family, ROOT};

const HEADING: &str = "#enclosed ";
const MARGIN: &str = "#|";

/// Finds enclosed files while a family is read.
#[derive(Default)]
pub struct Enclosures {
    /// For each enclosed file that has been read, the file that holds it.
    holders: RefCell<HashMap<String, Source>>,
}

impl Enclosures {
    /// The name and the text of what `child` means by `parent`, if that is enclosed in it or beside it.
    pub fn find(&self, child: &Source, parent: &str) -> Option<(String, String)> {
        let mut holders = self.holders.borrow_mut();
        let holder = holders.get(&child.name).unwrap_or(child).clone();
        let mut lines = holder.text.lines().map(str::trim_start);
        lines.find(|line| heading(line) == Some(parent))?;
        let quoted = lines.take_while(|line| heading(line).is_none()).filter_map(|line| line.strip_prefix(MARGIN));
        let text = quoted.map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line))).collect();
        let name = format!("{parent} (in {})", holder.name);
        holders.insert(name.clone(), holder);
        Some((name, text))
    }

    /// An enclosed file has no folder in which to look for others.
    pub fn holds(&self, child: &Source) -> bool {
        self.holders.borrow().contains_key(&child.name)
    }
}

fn heading(line: &str) -> Option<&str> {
    line.trim().strip_prefix(HEADING)?.strip_prefix('"')?.strip_suffix('"')
}

/// The first file of the family, with the user's others enclosed in it.
pub fn bundle(family: &Family) -> String {
    let own = family.order.iter().rev().copied().filter(|&file| file != ROOT && !family.source(file).built_in);
    let mut names: Vec<(FileId, String)> = Vec::new();
    for file in own {
        let stem = stem(&family.source(file).name);
        let choices = std::iter::once(format!("{stem}.game")).chain((2..).map(|count| format!("{stem}-{count}.game")));
        let name = choices.into_iter().find(|name| names.iter().all(|(_, taken)| taken != name));
        names.push((file, name.unwrap_or_default()));
    }
    let mut text = renamed(family, ROOT, &names);
    for (file, name) in &names {
        text = format!("{}\n\n{HEADING}\"{name}\"\n", text.trim_end());
        for line in renamed(family, *file, &names).trim_end().lines() {
            text += format!("{MARGIN} {line}").trim_end();
            text.push('\n');
        }
    }
    text
}

/// Without folders, which are nobody else's business.
fn stem(name: &str) -> String {
    let name = name.split(" (in ").next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    let stem = name.split('.').next().unwrap_or_default();
    stem.chars().map(|sign| if sign.is_alphanumeric() || sign == '_' { sign } else { '-' }).collect()
}

/// A file's own text, in which `extends` calls the user's files by their new names.
fn renamed(family: &Family, file: FileId, names: &[(FileId, String)]) -> String {
    let source = family.source(file);
    let parents = family.declarations(file).iter().flat_map(|declaration| match &declaration.kind {
        DeclarationKind::Extends(parents) => parents.as_slice(),
        _ => &[],
    });
    let mut text = source.text.clone();
    for parent in parents.rev() {
        let link = source.parents.iter().find(|link| link.0 == parent.text);
        if let Some((_, name)) = link.and_then(|link| names.iter().find(|(other, _)| *other == link.1)) {
            text.replace_range(parent.span.range(), &format!("\"{name}\""));
        }
    }
    let mut is_past_heading = false;
    let is_own = |line: &&str| {
        is_past_heading |= heading(line).is_some();
        !is_past_heading || heading(line).is_none() && !line.trim_start().starts_with(MARGIN)
    };
    text.split_inclusive('\n').filter(is_own).collect()
}
