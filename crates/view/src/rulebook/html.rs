//! The rulebook as one page that needs no other file.

use houserules_rules::MoveId;

use super::diagrams::Diagrams;
use super::situations::{self, Situation};
use super::{Item, Row, Rulebook, TABLE_HEADINGS};
use crate::art::svg::escape;

const STYLE: &str = include_str!("page.css");

impl Rulebook {
    pub fn to_html(&self) -> String {
        let (title, body) = (escape(&self.rules.title), self.to_fragment());
        format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}</body>\n</html>\n"
        )
    }

    /// The body alone, with no style or script, for a page that has its own.
    pub fn to_fragment(&self) -> String {
        let page = Page { book: self, diagrams: Diagrams::new(&self.rules), moves: situations::of_moves(&self.rules) };
        let mut html = format!("{}<h1>{}</h1>\n", page.diagrams.shared_parts(), escape(&self.rules.title));
        html.extend(self.introduction().iter().map(|line| format!("<p class=\"about\">{}</p>\n", escape(line))));
        for section in &self.sections {
            html += &format!("<h2>{}</h2>\n", section.heading);
            let (drawn, others): (Vec<_>, Vec<_>) =
                section.items.iter().partition(|item| page.situation(item).is_some());
            let remarks = others.iter().take_while(|item| item.entry.is_none() && !drawn.is_empty()).count();
            html += &list(others[..remarks].iter().copied());
            html += &page.cards(&drawn);
            html += &list(others[remarks..].iter().copied());
            if section.shows_setup {
                html += &page.setup();
            }
        }
        html
    }
}

struct Page<'a> {
    book: &'a Rulebook,
    diagrams: Diagrams<'a>,
    /// For each move rule.
    moves: Vec<Option<Situation>>,
}

impl Page<'_> {
    fn situation(&self, item: &Item) -> Option<&Situation> {
        let rule = MoveId::new(self.book.rules.moves.iter().position(|rule| Some(rule.entry) == item.entry)?);
        self.moves[rule.index()].as_ref()
    }

    fn setup(&self) -> String {
        let start = Situation::of(situations::start(&self.book.rules), Vec::new());
        format!("<figure class=\"setup\">{}</figure>\n", self.diagrams.draw(&start, "The board at the start"))
    }

    fn cards(&self, items: &[&Item]) -> String {
        let card = |item: &&Item| {
            let diagram = self.diagrams.draw(self.situation(item)?, &item.text);
            Some(format!("<figure{}>{diagram}<figcaption>{}</figcaption></figure>\n", class(item), words(item)))
        };
        let cards: String = items.iter().filter_map(card).collect();
        let shape = if self.diagrams.is_wide() { " wide" } else { "" };
        if cards.is_empty() { cards } else { format!("<div class=\"moves{shape}\">\n{cards}</div>\n") }
    }
}

fn list<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let items: String = items.into_iter().map(|item| format!("<li{}>{}</li>\n", class(item), words(item))).collect();
    if items.is_empty() { items } else { format!("<ul>\n{items}</ul>\n") }
}

fn class(item: &Item) -> &'static str {
    if item.flag.is_some() { " class=\"house\"" } else { "" }
}

fn words(item: &Item) -> String {
    let flag = item.flag.map(|flag| format!("<mark>{flag}</mark> ")).unwrap_or_default();
    let term = item.term.as_ref().map(|term| format!("<dfn>{}</dfn>: ", escape(term))).unwrap_or_default();
    format!("{flag}{term}{}{}{}", escape(&item.text), list(&item.details), table(&item.table))
}

fn table(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let flag = row.flag.map(|flag| format!("<mark>{flag}</mark> ")).unwrap_or_default();
        format!("<tr><td>{flag}{}</td><td>{}</td></tr>\n", escape(&row.what), escape(&row.points))
    };
    let [what, points] = TABLE_HEADINGS;
    let lines: String = rows.iter().map(line).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("<table>\n<tr><th>{what}</th><th>{points}</th></tr>\n{lines}</table>\n")
    }
}
