//! Gathers sentences of the form "This scores that." into a table.

use houserules_reading::english::capitalised;

use super::items::remark;
use super::{Item, Row};

/// With fewer rows, the sentences read better as they are.
const FEWEST_ROWS: usize = 3;

/// The items, with a table in the place of the first of those that are all about scoring.
pub(super) fn tabulated(mut items: Vec<Item>) -> Vec<Item> {
    for item in &mut items {
        item.table = take_rows(&mut item.details).1;
    }
    let mut details = Vec::new();
    if items.iter().filter_map(rows).flatten().count() >= FEWEST_ROWS {
        items.iter_mut().filter(|item| rows(item).is_some()).for_each(|item| details.append(&mut item.details));
    }
    let (first, table) = take_rows(&mut items);
    if !table.is_empty() {
        items.insert(first, Item { table, details, ..remark("Points are scored as follows.".into()) });
    }
    items
}

/// Where the first of them was, and the rows.
fn take_rows(items: &mut Vec<Item>) -> (usize, Vec<Row>) {
    let table: Vec<_> = items.iter().filter_map(rows).flatten().collect();
    let first = items.iter().position(|item| rows(item).is_some());
    let Some(first) = first.filter(|_| table.len() >= FEWEST_ROWS) else { return (0, Vec::new()) };
    items.retain(|item| rows(item).is_none());
    (first, table)
}

/// One for each sentence, if every sentence has the form.
fn rows(item: &Item) -> Option<Vec<Row>> {
    let row = |sentence: &str| {
        let (what, points) = sentence.split_once(" scores ").or(sentence.split_once(" score "))?;
        // In "Your score goes up" the word is a noun, and "If you can, a pair scores 5" is more than a row.
        let is_noun = ["the", "your", "a", "any", "highest", "their", "that", "whose"]
            .iter()
            .any(|word| what.to_lowercase().rsplit(' ').next() == Some(word));
        let is_plain = !is_noun
            && !what.ends_with("'s")
            && !what.contains([':', ';'])
            && !["If ", "When ", "Once ", "After "].iter().any(|word| what.starts_with(word));
        is_plain.then(|| Row { what: capitalised(what), points: points.to_owned(), flag: item.flag })
    };
    let sentences = item.text.strip_suffix('.').filter(|_| item.term.is_none() && item.table.is_empty())?.split(". ");
    sentences.map(row).collect()
}
