//! Finds the built-in files by any of their names.

use houserules_games::File;
use houserules_rules::{FileId, Source};
use houserules_syntax::ast::DeclarationKind;
use houserules_syntax::{fold_name, parse};

pub const STANDARD: &str = "standard";

/// The file with this id, title or other name. Capitals, spaces and signs do not matter, and neither does a remark in
/// brackets after it, such as the number of players in a book's heading.
pub fn find(name: &str) -> Option<Source> {
    named(name).or_else(|| named(name.trim_end().strip_suffix(')')?.rsplit_once('(')?.0))
}

fn named(name: &str) -> Option<Source> {
    let wanted = key(name);
    let by_id = || houserules_games::files().iter().find(|file| key(file.id) == wanted);
    let by_title = || houserules_games::games().find(|file| titles(file).iter().any(|title| key(title) == wanted));
    let file = houserules_games::find(name).or_else(by_id).or_else(by_title)?;
    let name = format!("{}/{}.game", file.folder, file.id);
    Some(Source { name, text: file.text.to_owned(), built_in: true, parents: Vec::new() })
}

/// Every name that a built-in game answers to, with its id.
pub fn built_in_names() -> impl Iterator<Item = (String, &'static str)> {
    houserules_games::games()
        .flat_map(|file| std::iter::once(file.id.to_owned()).chain(titles(file)).map(|name| (name, file.id)))
}

/// Reads the `game` line alone, which is far quicker than reading the file.
fn titles(file: &File) -> Vec<String> {
    let mut lines = file.text.lines().skip_while(|line| !line.starts_with("game "));
    let first = lines.next();
    let heading: Vec<&str> = first.into_iter().chain(lines.take_while(|line| line.starts_with(' '))).collect();
    let (tree, _) = parse(FileId(0), &heading.join("\n"));
    match tree.declarations.into_iter().next().map(|declaration| declaration.kind) {
        Some(DeclarationKind::Game(titles)) => titles.into_iter().map(|title| title.text).collect(),
        _ => Vec::new(),
    }
}

fn key(name: &str) -> String {
    name.split(|sign: char| !sign.is_alphanumeric()).map(fold_name).collect::<String>().replace('ё', "е")
}
