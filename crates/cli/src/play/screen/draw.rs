//! Laying out the screen: a title bar, the board with a column beside it, a few lines of news, and the line being typed.

use houserules_table::{Aimed, Wait, wording};
use houserules_view::{Line, Paint, Picture, Room, Scene};
use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::paint::{self, BAR, Column, FAINT, HIGHLIGHT, RESULT, paragraphs, rect};
use super::{Page, Screen, Spot, move_list};

/// The least and the most columns beside the board.
const SIDE: (usize, usize) = (20, 44);
const NEWS_LINES: usize = 2;
/// With so many columns beside the board, the news can go there.
const ROOMY_SIDE: usize = 28;
const COVER_WIDTH: usize = 48;
/// Between the dots that show the aim of a flick, in squares.
const DOT_SPACING: f64 = 0.5;

/// Where things were drawn, for the mouse and the cursor keys.
#[derive(Default)]
pub struct Drawn {
    pub(super) spots: Vec<(Rect, Spot)>,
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

    pub(super) fn spot_at(&self, at: Position) -> Option<Spot> {
        match self.on_board(at) {
            Some((x, y)) => (self.board.card_at(x, y).map(Spot::Card))
                .or_else(|| self.board.pile_at(x, y).map(Spot::Pile))
                .or_else(|| self.board.cell_at(x, y).map(Spot::Cell)),
            None => self
                .spots
                .iter()
                .find(|(area, spot)| area.contains(at) && !matches!(spot, Spot::Cell(_) | Spot::Card(_)))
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
        let cells = board.patches.iter().enumerate().map(|(index, at)| (at, Spot::Cell(index)));
        let cards = board.cards().iter().map(|(card, at)| (at, Spot::Card(*card)));
        self.spots =
            cells.chain(cards).map(|(at, spot)| (rect(left + at.x, top + at.y, at.width, at.height), spot)).collect();
        (self.board, self.window) = (board, window);
    }
}

impl Screen<'_> {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let (width, height) = (usize::from(frame.area().width), usize::from(frame.area().height));
        if self.page.is_none() && self.view.cover.is_some() {
            self.draw_cover(frame, width, height);
        } else if self.page.is_none() {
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
        self.draw_title(frame, width);
    }

    /// The title bar, with the buttons of the sitting.
    fn draw_title(&mut self, frame: &mut Frame, width: usize) {
        let elapsed = self.view.elapsed.map(|time| format!("{}   ", wording::clock_face(time))).unwrap_or_default();
        let labels: Vec<String> = self.view.controls.iter().map(|label| format!(" {label} ")).collect();
        let right = format!("{elapsed}{}  ? help", labels.concat());
        let mut title = self.session.table.rules().title.clone();
        while Line::plain(&title).width() + right.len() + 3 > width && title.pop().is_some() {}
        paint::show(frame.buffer_mut(), rect(0, 0, width, 1), &[paint::bar(&title, &right, width)], self.style);
        let mut x = width.saturating_sub(right.len() + 1) + elapsed.len();
        for (index, label) in labels.iter().map(String::as_str).chain(["  ? help"]).enumerate() {
            self.drawn.spots.push((rect(x, 0, label.len(), 1), Spot::Control(index)));
            x += label.len();
        }
    }

    /// What to do now, for the empty line.
    fn aid(&self) -> String {
        let view = &self.view;
        let Some(prompt) =
            view.prompt.as_ref().filter(|_| view.question.is_none() && !self.session.asks_to_overwrite())
        else {
            return match view.wait {
                _ if view.question.is_some() || self.session.asks_to_overwrite() => "yes or no".into(),
                _ if view.browsing.is_some() => "Left and Right step through the game; Esc comes back".into(),
                _ if !self.pending.is_empty() => format!("next: {}", Vec::from(self.pending.clone()).join("; ")),
                Wait::Look => "the board is shown only once: press Enter when you have seen enough".into(),
                _ if view.cover.is_some() => "press Enter when nobody else is looking".into(),
                _ if self.session.is_handing_over() => "press Enter to cover the screen".into(),
                Wait::Nobody => "Tab chooses a button; Left steps back through the game; `save` keeps it".into(),
                Wait::Computer(_) | Wait::Person(_) => String::new(),
            };
        };
        match (&prompt.formality, &prompt.example) {
            _ if prompt.aimed.is_some() => {
                "Left, Right or the mouse aim (finely: , and .); Up, Down set the power".into()
            }
            _ if prompt.kept.is_some() => {
                "pick the dice to keep and then a button, or type `keep` and their faces".into()
            }
            _ if self.notice.as_ref().is_some_and(|notice| notice.rule.is_some()) => "`why` quotes the rules".into(),
            _ if prompt.wants_dice => "type what came up".into(),
            _ if prompt.wants_cards > 0 => prompt.deal_aid(),
            (Some(word), _) if word == "roll" || word == "pass" => format!("press Enter to {word}"),
            (Some(only), _) => format!("press Enter to play {only}"),
            (None, Some(example)) if prompt.points_at_board => {
                format!("click, use the arrows and Enter, or type a move such as {example}")
            }
            (None, Some(example)) if !prompt.choices.is_empty() => {
                format!("click, choose with Tab and Enter, or type a move such as {example}")
            }
            (None, _) => "click, choose with Tab and Enter, or type it".into(),
        }
    }

    /// The largest board that leaves room for the news, under it or else beside it.
    fn board(scene: &Scene, width: usize, height: usize) -> Picture {
        let within = |side: usize, news: usize| {
            scene.board(Room::Within(width.saturating_sub(side + 3), height.saturating_sub(2 + news)))
        };
        let (usual, tall) = (within(SIDE.0, NEWS_LINES), within(ROOMY_SIDE, 0));
        let fits = tall.lines.len() + 2 <= height && tall.width() + ROOMY_SIDE + 3 <= width;
        if fits && 2 * tall.lines.len() >= 3 * usual.lines.len() { tall } else { usual }
    }

    /// What anybody may see while the screen goes to the next player.
    fn draw_cover(&mut self, frame: &mut Frame, width: usize, height: usize) {
        let inner = width.saturating_sub(2).min(COVER_WIDTH);
        let mut column = Column::from(paragraphs(&format!(" {} ", self.view.status), inner, HIGHLIGHT));
        column.append(self.button_rows(inner), true);
        column.append(self.news(inner, height / 3).lines.into(), true);
        let area = rect((width - inner) / 2, height / 3, inner, (height - height / 3).saturating_sub(1));
        self.drawn = Drawn { spots: column.show(frame.buffer_mut(), area, self.style), ..Drawn::default() };
    }

    fn draw_table(&mut self, frame: &mut Frame, width: usize, height: usize) {
        let rules = self.session.table.rules();
        let position = self.slide.front().unwrap_or(&self.view.board).to_position(rules);
        let mut scene = self.session.scene(&self.view, &position, self.style);
        self.mark(&mut scene);

        let board = Self::board(&scene, width, height);
        let has_board = !board.lines.is_empty();
        let main_width = if has_board { board.width() } else { (width * 3 / 5).min(64) };
        let beside = width.saturating_sub(main_width + 3).min(SIDE.1);
        let is_narrow = beside < SIDE.0 - 4;
        let is_tall =
            beside >= ROOMY_SIDE && (height.saturating_sub(3)..=height.saturating_sub(2)).contains(&board.lines.len());
        let news_lines = if is_tall {
            0
        } else if has_board {
            NEWS_LINES
        } else {
            (height / 5).max(NEWS_LINES)
        };
        let room = height.saturating_sub(2 + news_lines);
        let side_width = if is_narrow { width.saturating_sub(1) } else { beside };
        let board_height = board.lines.len().min(room);
        let side_area = if is_narrow {
            rect(1, 1 + board_height, side_width, room - board_height)
        } else {
            rect(main_width + 3, 1, side_width, room)
        };

        let mut side = Column::from(self.status(side_width));
        side.append(self.panel(&scene, side_width), true);
        let mut main = Column::default();
        if has_board || is_narrow {
            let is_roomy = usize::from(side_area.height) >= side.lines.len() + if is_tall { 20 } else { 12 };
            side.append(self.dice(&mut scene, side_width, is_roomy), true);
            side.append(self.button_rows(side_width), true);
            side.append(scene.keys(side_width).into(), true);
        } else {
            main = self.dice_table(&mut scene, main_width, room);
        }

        // The news goes under the board, or where there is more room for it, in place of some of the list of moves.
        let news_top =
            1 + if has_board && !is_narrow { (board_height + 1).max(side.lines.len() + 6).min(room) } else { room };
        let (news_room, side_area) =
            (height.saturating_sub(news_top + 1), side_area.intersection(rect(0, 0, width, news_top)));
        let list_room = usize::from(side_area.height).saturating_sub(side.lines.len() + 1);
        let (mut under, mut aside) = (self.news(width.saturating_sub(2), news_room), self.news(side_width, list_room));
        let is_urgent = self.notice.is_some() || self.view.question.is_some();
        let goes_aside =
            !under.is_whole && (news_room == 0 || aside.is_whole && (is_urgent || aside.lines.len() + 4 < list_room));
        if !under.is_whole
            && !aside.is_whole
            && let Some(notice) = self.notice.take_if(|notice| !notice.is_warning)
        {
            self.page = Some(Page { text: notice.text, top: 0 });
        }
        if goes_aside { &mut under } else { &mut aside }.lines.clear();
        let list_room = list_room.saturating_sub(aside.lines.len() + usize::from(goes_aside));
        side.append(move_list::lines(rules, &self.view, side_width, list_room).into(), true);
        side.append(aside.lines.into(), true);

        let last_cell = self.view.accents.first().and_then(|&(place, _)| self.session.layout.cell_of(place));
        let (follow, window) =
            (scene.cursor.or(last_cell), rect(1, 1, board.width().min(width.saturating_sub(1)), board_height));
        self.drawn.place_board(board, window, follow);
        let (left, top) = self.drawn.scroll;
        let visible: Vec<Line> = self.drawn.board.lines.iter().skip(top).map(|line| line.without_first(left)).collect();
        let buffer = frame.buffer_mut();
        paint::show(buffer, window, &visible, self.style);
        self.drawn.spots.extend(main.show(buffer, rect(1, 1, main_width, room), self.style));
        self.drawn.spots.extend(side.show(buffer, side_area, self.style));
        paint::show(buffer, rect(1, news_top, width, news_room), &under.lines, self.style);
    }

    /// What stands in place of a board: the dice, the buttons and the score sheet.
    fn dice_table(&self, scene: &mut Scene, width: usize, room: usize) -> Column {
        let mut main = self.dice(scene, width, true);
        // The buttons stay where they are, whether or not dice show.
        let dice_lines = if self.session.table.rules().has_chance() { 7 } else { 1 };
        main.lines.resize(main.lines.len().max(dice_lines), Line::default());
        main.append(self.button_rows(width), false);
        main.lines.resize(main.lines.len().max(dice_lines + 1), Line::default());
        let rounds = room.saturating_sub(main.lines.len() + 5).max(1);
        let sheet = self.view.sheet.as_ref().map(|sheet| sheet.lines(width, rounds, self.style));
        main.append(sheet.unwrap_or_default().into(), true);
        main
    }

    fn mark(&self, scene: &mut Scene) {
        if !self.slide.is_empty() {
            return;
        }
        scene.accents.clone_from(&self.view.accents);
        if let (Wait::Person(player) | Wait::Computer(player), None) = (self.view.wait, &self.view.browsing) {
            scene.decider = player;
        }
        let Some(prompt) = &self.view.prompt else { return };
        match self.default_spot() {
            Some(Spot::Cell(index)) => scene.cursor = Some(index),
            Some(Spot::Card(card)) => scene.card_cursor = Some(card),
            _ => {}
        }
        scene.held = match (self.focus, prompt.chosen) {
            (Some(Spot::Held(place, kind)), _) | (None, Some(houserules_table::Spot::Held(place, kind))) => {
                Some((place, kind))
            }
            _ => None,
        };
        if let Some((aimed, centre)) = prompt.aimed.as_ref().and_then(|it| Some((it, scene.disc_centre(it.disc)?))) {
            scene.aim = dots(aimed, centre);
        }
    }

    fn status(&self, width: usize) -> Vec<Line> {
        let view = &self.view;
        let is_thinking = self.jobs.iter().any(|job| job.purpose == houserules_table::Purpose::Move);
        let mut lines = match (view.wait, view.prompt.as_ref().and_then(|prompt| prompt.aimed.as_ref())) {
            _ if !self.slide.is_empty() => vec![Line::default()],
            _ if view.browsing.is_some() => paragraphs(&format!(" {} ", view.status), width, HIGHLIGHT),
            (Wait::Nobody, _) => paragraphs(&format!(" {} ", view.status), width, RESULT),
            (Wait::Computer(player), _) if is_thinking => {
                paragraphs(&format!("{} is thinking", view.sitters[player.index()].name), width, FAINT)
            }
            (_, Some(aimed)) => paragraphs(&format!("aiming {}", aimed.text), width, Paint::BOLD),
            _ => paragraphs(&view.status, width, Paint::BOLD),
        };
        lines.extend(
            view.match_line().iter().chain(&view.tally_line()).flat_map(|tally| paragraphs(tally, width, FAINT)),
        );
        lines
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
        let Some(houserules_table::Dice { faces, thrown_by }) = self.view.dice.clone() else {
            return Column::default();
        };
        let in_play = if faces.len() == 1 { "die in play" } else { "dice in play" };
        let caption = thrown_by.map_or(in_play.into(), |name| format!("{name} threw"));
        let kept = self.view.prompt.as_ref().and_then(|prompt| prompt.kept.as_ref());
        let mut column = Column::from(vec![Line::new(&caption, FAINT)]);
        scene.dice = faces;
        let picture = scene.dice(width, is_roomy);
        let mut marks = Line::default();
        for (index, patch) in picture.patches.iter().enumerate() {
            column.spot(Spot::Die(index), patch.x, patch.y, patch.width, patch.height);
            let (is_kept, has_focus) =
                (kept.is_some_and(|kept| kept.contains(&index)), self.focus == Some(Spot::Die(index)));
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
        column.lines.extend(kept.map(|_| marks));
        column
    }

    fn button_rows(&self, width: usize) -> Column {
        let (mut column, mut line) = (Column::default(), Line::default());
        for (index, label) in self.buttons().into_iter().enumerate().filter(|_| self.slide.is_empty()) {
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
}

/// Points along the way that a disc would slide alone.
fn dots(aimed: &Aimed, (x, y): (f64, f64)) -> Vec<(f64, f64)> {
    let (sine, cosine) = f64::from(aimed.angle).to_radians().sin_cos();
    let lengths = (1..200).map(|dot| f64::from(dot) * DOT_SPACING);
    let lengths = lengths.take_while(|&length| length <= f64::from(aimed.distance) / 100.0);
    lengths.map(|length| (x + length * cosine, y + length * sine)).collect()
}
