//! The few lines that say what has just happened.

use houserules_table::{Deed, Told};
use houserules_view::{Line, Paint};

use super::Screen;
use super::paint::{FAINT, WARNING, paragraphs};

/// News that is cut to fit. What matters least is dropped first.
#[derive(Default)]
pub struct News {
    pub lines: Vec<Line>,
    pub is_whole: bool,
}

/// A paragraph, with how much it matters: 0 for a rule's sentence, 1 for what was played, and 2 for what is so now.
type Item = (String, Paint, u8);

impl Screen<'_> {
    pub(super) fn news(&self, width: usize, room: usize) -> News {
        let mut items: Vec<(Vec<Line>, u8)> =
            self.items().into_iter().map(|(text, paint, weight)| (paragraphs(&text, width, paint), weight)).collect();
        let height = |items: &[(Vec<Line>, u8)]| items.iter().map(|(lines, _)| lines.len()).sum::<usize>();
        let is_whole = height(&items) <= room || self.notice.is_some() && height(&items[..items.len().min(1)]) <= room;
        while height(&items) > room && items.len() > 1 {
            let least = (0..items.len()).min_by_key(|&index| items[index].1);
            items.remove(least.unwrap_or(0));
        }
        News { lines: items.into_iter().flat_map(|(lines, _)| lines).take(room).collect(), is_whole }
    }

    fn items(&self) -> Vec<Item> {
        let view = &self.view;
        let quoted = |sentence: &String, weight| (format!("\"{sentence}\""), FAINT, weight);
        let story = |told: &Told| {
            let lessons = told.lessons.iter().map(|lesson| quoted(lesson, 0));
            std::iter::once((told.sentence(), Paint::PLAIN, 1)).chain(lessons).collect::<Vec<Item>>()
        };
        match (&view.question, &self.notice, &view.browsing) {
            (Some(question), ..) => vec![(question.to_string(), Paint::BOLD, 2)],
            (_, Some(notice), _) => {
                let text = (notice.text.clone(), if notice.is_warning { WARNING } else { Paint::PLAIN }, 2);
                std::iter::once(text).chain(notice.rule.iter().map(|rule| quoted(rule, 0))).collect()
            }
            _ if !self.slide.is_empty() => Vec::new(),
            (.., Some(browsing)) => {
                let lapse = browsing.lapse.iter().map(|lapse| (format!("Next, {lapse}"), Paint::BOLD, 2));
                browsing.told.iter().flat_map(story).chain(lapse).collect()
            }
            _ => {
                let under_way = view.latest.iter().filter(|(_, is_open)| *is_open).map(|(told, _)| told);
                let latest = &self.news[self.news.len().saturating_sub(24)..];
                let retold = |alike: &[Told]| {
                    let mut items = story(&alike[0]);
                    items[0].0.extend((alike.len() > 1).then(|| format!(" ({} times)", alike.len())));
                    items
                };
                let runs = latest.chunk_by(|one, next| one == next && matches!(one.deed, Deed::MovesUnseen { .. }));
                let mut items: Vec<Item> = runs.flat_map(retold).chain(under_way.flat_map(story)).collect();
                // The latest move is never dropped for a rule's sentence.
                items.iter_mut().rfind(|item| item.2 == 1).into_iter().for_each(|item| item.2 = 2);
                items.extend(view.prompt.iter().flat_map(|prompt| &prompt.obligations).map(|it| quoted(it, 1)));
                items.extend(view.ending.iter().map(|ending| (ending.cause.clone(), Paint::BOLD, 2)));
                items
            }
        }
    }
}
