//! Laying out the screen: a title bar, the board with a column beside it, a few lines of news, and the line being typed.

use houserules_engine::{Action, Next};
use houserules_view::{Accent, Line, Paint, Picture, Room, Scene};
use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::paint::{self, BAR, Column, FAINT, HIGHLIGHT, RESULT, WARNING, paragraphs, rect};
use super::pointing::{Button, Spot};
use super::{Page, Screen, move_list};
use crate::play::table::Wait;

/// The least and the most columns beside the board.
const SIDE: (usize, usize) = (20, 44);
const NEWS_LINES: usize = 2;

/// Where things were drawn, for the mouse and the cursor keys.
#[derive(Default)]
pub struct Drawn {
    pub spots: Vec<(Rect, Spot)>,
    board: Picture,
    /// The part of the screen that shows the board, and the column and line of the picture at its corner.
    window: Rect,
    scroll: (usize, usize),
}

impl Drawn {
    fn on_board(&self, at: Position) -> Option<(usize, usize)> {
        let within = |at: u16, start: u16, scroll: usize| usize::from(at - start) + scroll;
        self.window
            .contains(at)
            .then(|| (within(at.x, self.window.x, self.scroll.0), within(at.y, self.window.y, self.scroll.1)))
    }

    pub fn spot_at(&self, at: Position) -> Option<Spot> {
        match self.on_board(at) {
            Some((x, y)) => self.board.cell_at(x, y).map(Spot::Cell),
            None => self
                .spots
                .iter()
                .find(|(area, spot)| area.contains(at) && !matches!(spot, Spot::Cell(_)))
                .map(|&(_, spot)| spot),
        }
    }

    pub fn point_at(&self, at: Position) -> Option<(f64, f64)> {
        self.on_board(at).map(|(x, y)| self.board.point_at(x, y))
    }

    /// A board that is larger than its window scrolls to keep a cell in sight.
    fn place_board(&mut self, board: Picture, window: Rect, follow: Option<usize>) {
        let spare =
            (board.width().saturating_sub(window.width.into()), board.lines.len().saturating_sub(window.height.into()));
        if let Some(patch) = follow.and_then(|cell| board.patches.get(cell)) {
            let keep = |scroll: usize, start: usize, length: usize, room: u16| {
                scroll.max((start + length + 1).saturating_sub(room.into())).min(start.saturating_sub(3))
            };
            self.scroll = (
                keep(self.scroll.0, patch.x, patch.width, window.width),
                keep(self.scroll.1, patch.y, patch.height, window.height),
            );
        }
        self.scroll = (self.scroll.0.min(spare.0), self.scroll.1.min(spare.1));
        let (left, top) = (usize::from(window.x), usize::from(window.y));
        let cells = board.patches.iter().enumerate();
        self.spots =
            cells.map(|(index, at)| (rect(left + at.x, top + at.y, at.width, at.height), Spot::Cell(index))).collect();
        (self.board, self.window) = (board, window);
    }
}

impl Screen<'_> {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let (width, height) = (usize::from(frame.area().width), usize::from(frame.area().height));
        if self.page.is_none() {
            self.draw_table(frame, width, height);
        }
        let foot = rect(0, height.saturating_sub(1), width, 1);
        if let Some(page) = &mut self.page {
            let (lines, room) =
                (paragraphs(&page.text, width.saturating_sub(2), Paint::PLAIN), height.saturating_sub(2));
            page.top = page.top.min(lines.len().saturating_sub(room));
            frame.buffer_mut().reset();
            paint::show(frame.buffer_mut(), rect(1, 1, width, room), &lines[page.top..], self.style);
            let part = format!("lines {}-{} of {}", page.top + 1, lines.len().min(page.top + room), lines.len());
            let keys = if lines.len() > room {
                paint::bar("Arrows scroll, Esc closes", &part, width)
            } else {
                paint::bar("Esc closes", "", width)
            };
            paint::show(frame.buffer_mut(), foot, &[keys], self.style);
        } else {
            let aid = self.aid();
            let (line, cursor) = paint::typing(&self.typed, &aid, width);
            paint::show(frame.buffer_mut(), foot, &[line], self.style);
            frame.set_cursor_position(rect(cursor, foot.y.into(), 0, 0));
        }
        let clock = self.session.elapsed().map(|time| format!("{}:{:02}   ", time.as_secs() / 60, time.as_secs() % 60));
        let title = paint::bar(
            &self.session.table.rules().title,
            &format!("{}{}? help", self.opponents(width), clock.unwrap_or_default()),
            width,
        );
        paint::show(frame.buffer_mut(), rect(0, 0, width, 1), &[title], self.style);
    }

    /// Who the computers are, if the title bar has room for it.
    fn opponents(&self, width: usize) -> String {
        let table = &self.session.table;
        let seats =
            table.rules().player_ids().zip(table.terms().seat_words()).filter(|&(player, _)| !table.is_person(player));
        let text: String = seats.map(|(player, seat)| format!("{} is {seat}   ", table.name(player))).collect();
        if Line::plain(&text).width() + Line::plain(&table.rules().title).width() + 20 <= width {
            text
        } else {
            String::new()
        }
    }

    /// What to do now, for the empty line.
    fn aid(&mut self) -> String {
        // Touching a piece narrows the moves, though the position stays the same.
        if self.session.table.touched().is_some() {
            self.example = self.session.example();
        }
        let table = &mut self.session.table;
        match (table.wait(), table.game().next()) {
            _ if self.session.is_asking() => "yes or no".into(),
            _ if !self.pending.is_empty() => format!("next: {}", Vec::from(self.pending.clone()).join("; ")),
            (Wait::Look, _) => "the board is shown only once: press Enter when you have seen enough".into(),
            (Wait::Nobody, _) => "Enter leaves; `undo`, `history` and `save` still work".into(),
            (Wait::Computer(_), _) => String::new(),
            _ if self.pointing.aim.is_some() => {
                "Left, Right or the mouse aim (finely: , and .); Up, Down set the power".into()
            }
            _ if self.pointing.may_keep() => "pick the dice to keep, or type `keep` and their faces".into(),
            (_, Next::Throw(..)) if self.session.table.terms().real_dice => "type what came up".into(),
            _ => match (self.session.table.formality(), &self.example) {
                (Some(word), _) => format!("press Enter to {word}"),
                (None, Some(_)) if self.pointing.prefers_buttons() => {
                    "click, use the arrows and Enter, or type it".into()
                }
                (None, Some(example)) => format!("click, use the arrows and Enter, or type a move such as {example}"),
                (None, None) => String::new(),
            },
        }
    }

    fn draw_table(&mut self, frame: &mut Frame, width: usize, height: usize) {
        let buttons = self.pointing.buttons(self.session);
        let aimed = self.pointing.aim.as_ref().map(|aim| self.session.table.spell(&[Action::Move(aim.made())]));
        let labels = self.session.table.labels();
        let position = self.slide.front().cloned().unwrap_or_else(|| self.session.table.visible_in_full());
        let mut scene = Scene::new(self.session.table.rules(), &self.session.layout, &position, self.style);
        scene.labels = labels;
        self.mark(&mut scene);

        let room = height.saturating_sub(2 + NEWS_LINES);
        let board = scene.board(Room::Within(width.saturating_sub(SIDE.0 + 3), room));
        let has_board = !board.lines.is_empty();
        let main_width = if has_board { board.width() } else { (width * 3 / 5).min(64) };
        let beside = width.saturating_sub(main_width + 3).min(SIDE.1);
        let is_narrow = beside < SIDE.0 - 4;
        let side_width = if is_narrow { width.saturating_sub(1) } else { beside };
        let board_height = board.lines.len().min(room);
        let side_area = if is_narrow {
            rect(1, 1 + board_height, side_width, room - board_height)
        } else {
            rect(main_width + 3, 1, side_width, room)
        };

        let mut side = Column::from(self.status(side_width, aimed));
        side.append(self.panel(&scene, side_width), true);
        let mut main = Column::default();
        if has_board || is_narrow {
            let is_roomy = usize::from(side_area.height) >= side.lines.len() + 12;
            side.append(self.dice(&mut scene, side_width, is_roomy), true);
            side.append(self.buttons(&buttons, side_width), true);
            side.append(scene.keys(side_width).into(), true);
        } else {
            main = self.dice(&mut scene, main_width, true);
            // The buttons stay where they are, whether or not dice show.
            let dice_lines = if self.session.table.rules().has_chance() { 7 } else { 1 };
            main.lines.resize(main.lines.len().max(dice_lines), Line::default());
            main.append(self.buttons(&buttons, main_width), false);
            main.lines.resize(main.lines.len().max(dice_lines + 1), Line::default());
            let rounds = room.saturating_sub(main.lines.len() + 5).max(1);
            main.append(
                self.session
                    .table
                    .sheet()
                    .map(|sheet| sheet.lines(main_width, rounds, self.style))
                    .unwrap_or_default()
                    .into(),
                true,
            );
        }

        // The news goes under the board if it fits there, else in place of the list of moves, else on a page.
        let news_top =
            1 + if has_board && !is_narrow { (board_height + 1).max(side.lines.len() + 6).min(room) } else { room };
        let (news_room, side_area) =
            (height.saturating_sub(news_top + 1), side_area.intersection(rect(0, 0, width, news_top)));
        let list_room = usize::from(side_area.height).saturating_sub(side.lines.len() + 1);
        let mut news = self.news(width.saturating_sub(2), news_room);
        let mut list = move_list::lines(&self.session.table, side_width, list_room);
        if news.len() > news_room {
            let narrow = self.news(side_width, news_room);
            let spare = usize::from(side_area.height).saturating_sub(2);
            if narrow.len() <= list_room {
                (news, list) = (Vec::new(), narrow);
            } else if narrow.len() <= spare && !self.session.is_asking() && self.notice.is_some() {
                side = Column::from(self.status(side_width, None));
                (news, list) = (Vec::new(), narrow);
            } else if let Some(notice) = self.notice.take() {
                self.page = Some(Page { text: notice.text, top: 0 });
            }
        }
        side.append(list.into(), true);

        let last_cell = self.session.table.last_move().first().and_then(|place| self.session.layout.cell_of(place));
        let (follow, window) =
            (scene.cursor.or(last_cell), rect(1, 1, board.width().min(width.saturating_sub(1)), board_height));
        self.drawn.place_board(board, window, follow);
        let (left, top) = self.drawn.scroll;
        let visible: Vec<Line> = self.drawn.board.lines.iter().skip(top).map(|line| line.without_first(left)).collect();
        let buffer = frame.buffer_mut();
        paint::show(buffer, window, &visible, self.style);
        self.drawn.spots.extend(main.show(buffer, rect(1, 1, main_width, room), self.style));
        self.drawn.spots.extend(side.show(buffer, side_area, self.style));
        paint::show(buffer, rect(1, news_top, width, news_room), &news, self.style);
    }

    fn mark(&self, scene: &mut Scene) {
        if !self.slide.is_empty() {
            return;
        }
        let table = &self.session.table;
        scene.accents = table.last_move().iter().map(|place| (place, Accent::LastMove)).collect();
        scene.accents.extend(self.pointing.accents(self.session));
        if let Wait::Person(player) | Wait::Computer(player) = table.wait() {
            scene.decider = player;
        }
        if let Some(Spot::Cell(index)) = self.default_spot() {
            scene.cursor = Some(index);
        }
        if let Some(Spot::Held(place, kind)) = self.pointing.focus.or(self.pointing.held()) {
            scene.held = Some((place, kind));
        }
        if let Some(aim) = &self.pointing.aim {
            scene.aim = scene.disc_centre(aim.disc()).map(|centre| aim.dots(centre)).unwrap_or_default();
        }
    }

    fn status(&self, width: usize, aimed: Option<String>) -> Vec<Line> {
        let table = &self.session.table;
        match (table.wait(), table.game().next(), aimed) {
            _ if !self.slide.is_empty() => vec![Line::default()],
            (Wait::Nobody, ..) => paragraphs(&format!(" {} ", table.status()), width, RESULT),
            (Wait::Computer(player), Next::Choose(_), _) => {
                paragraphs(&format!("{} is thinking", table.name(player)), width, FAINT)
            }
            (.., Some(aimed)) => paragraphs(&format!("aiming {aimed}"), width, Paint::BOLD),
            _ => paragraphs(&table.status(), width, Paint::BOLD),
        }
    }

    fn panel(&self, scene: &Scene, width: usize) -> Column {
        let (panel, mut column) = (scene.panel(width), Column::default());
        for patch in &panel.patches {
            if let Some((place, piece)) = patch.heap.filter(|(_, piece)| piece.owner == scene.decider) {
                column.spot(Spot::Held(place, piece.kind), patch.x, patch.y, patch.width, patch.height);
            }
        }
        column.lines = panel.lines;
        column
    }

    fn dice(&self, scene: &mut Scene, width: usize, is_roomy: bool) -> Column {
        let Some((caption, faces)) = self.session.table.dice() else { return Column::default() };
        let mut column = Column::from(vec![Line::new(&caption, FAINT)]);
        scene.dice = faces;
        let picture = scene.dice(width, is_roomy);
        let mut marks = Line::default();
        for (index, patch) in picture.patches.iter().enumerate() {
            column.spot(Spot::Die(index), patch.x, patch.y, patch.width, patch.height);
            let (is_kept, has_focus) =
                (self.pointing.kept.contains(&index), self.pointing.focus == Some(Spot::Die(index)));
            let mark = match (is_kept, has_focus, patch.width >= 6) {
                (true, true, true) => "[keep]",
                (true, false, true) => "keep",
                (true, true, false) => "[k]",
                (true, false, false) => "k",
                (false, true, _) => "[ ]",
                (false, false, _) => continue,
            };
            marks = marks.padded(patch.x + (patch.width - mark.len()).div_ceil(2)).with(mark, Paint::BOLD);
        }
        column.lines.extend(picture.lines);
        column.lines.extend(self.pointing.may_keep().then_some(marks));
        column
    }

    fn buttons(&self, buttons: &[Button], width: usize) -> Column {
        let (mut column, mut line) = (Column::default(), Line::default());
        for (index, Button { label, .. }) in buttons.iter().enumerate().filter(|_| self.slide.is_empty()) {
            let face = match (self.default_spot() == Some(Spot::Button(index)), self.style.colour) {
                (true, true) => Line::new(&format!(" {label} "), HIGHLIGHT),
                (false, true) => Line::new(&format!(" {label} "), BAR),
                (true, false) => Line::new(&format!("[{label}]"), Paint::BOLD),
                (false, false) => Line::plain(&format!("({label})")),
            };
            if line.width() > 0 && line.width() + face.width() > width {
                column.lines.push(std::mem::take(&mut line));
            }
            column.spot(Spot::Button(index), line.width(), 0, face.width(), 1);
            line = line.then(face).with(" ", Paint::PLAIN);
        }
        column.lines.extend((line.width() > 0).then_some(line));
        column
    }

    /// The notice, or the rule that ended the game, or else as many of the latest moves as there is room for.
    fn news(&self, width: usize, room: usize) -> Vec<Line> {
        let table = &self.session.table;
        if let Some(notice) = &self.notice {
            return paragraphs(&notice.text, width, if notice.is_warning { WARNING } else { Paint::PLAIN });
        }
        if !self.slide.is_empty() {
            return Vec::new();
        }
        let ending = table.ending().map(|ending| paragraphs(&ending.cause, width, Paint::BOLD)).unwrap_or_default();
        let first = self.fresh.max(table.log().len().saturating_sub(room));
        let latest = table.log().iter().skip(first).filter(|entry| !entry.unseen);
        let mut lines: Vec<Line> =
            latest.flat_map(|entry| paragraphs(&entry.story(table.rules()), width, Paint::PLAIN)).collect();
        [lines.split_off(lines.len().saturating_sub(room.saturating_sub(ending.len()))), ending].concat()
    }
}
