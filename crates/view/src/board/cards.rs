//! Piles of cards and tiles as text, as large as there is room for.

use houserules_rules::{Face, PlaceId};

use super::{Patch, Picture, Room};
use crate::scene::TEXT_WIDTH;
use crate::spread::{Band, Item, Laid, MOST_IN_HEAP};
use crate::{Accent, Line, Paint, Scene, palette};

/// Cards keep so many columns, so that what is beside them stays where it is as they come and go.
const USUAL_WIDTH: usize = 52;
/// The columns between piles that lie side by side.
const GAP: usize = 3;
/// A hand shows a back for each unseen card, up to so many.
const MOST_BACKS: usize = 8;

/// How much room the cards take.
#[derive(Clone, Copy)]
struct Size {
    /// This band and the nearer ones have cards three lines high.
    large_from: Option<Band>,
    /// Each band starts a line, and with `is_airy` follows an empty one.
    is_banded: bool,
    is_airy: bool,
    most_in_heap: usize,
}

impl Size {
    const fn banded(large_from: Option<Band>, is_airy: bool, most_in_heap: usize) -> Self {
        Self { large_from, is_banded: true, is_airy, most_in_heap }
    }

    const RUNNING: Self = Self::banded(None, false, MOST_IN_HEAP);
    const TIGHTEST: Self = Self { is_banded: false, ..Self::banded(None, false, 2) };
    /// The best first.
    const ALL: [Self; 8] = [
        Self::banded(Some(Band::Middle), true, 8),
        Self::banded(Some(Band::Middle), false, 8),
        Self::banded(Some(Band::Own), true, MOST_IN_HEAP),
        Self::banded(Some(Band::Own), false, MOST_IN_HEAP),
        Self::banded(None, true, MOST_IN_HEAP),
        Self::RUNNING,
        Self::banded(None, false, 4),
        Self::TIGHTEST,
    ];
}

/// Some lines, with the items on them and the pile of each.
#[derive(Default)]
struct Block {
    lines: Vec<Line>,
    items: Vec<(usize, Item, Patch)>,
}

impl Block {
    fn of(lines: Vec<Line>) -> Self {
        Self { lines, items: Vec::new() }
    }

    fn item(pile: usize, item: Item, lines: Vec<Line>) -> Self {
        let block = Self::of(lines);
        Self { items: vec![(pile, item, Patch::at(0, 0, block.width(), block.lines.len()))], ..block }
    }

    fn width(&self) -> usize {
        self.lines.iter().map(Line::width).max().unwrap_or(0)
    }

    /// It must lie to the right of all that is on its lines.
    fn paste(&mut self, x: usize, y: usize, other: Self) {
        self.lines.resize(self.lines.len().max(y + other.lines.len()), Line::default());
        for (line, more) in self.lines[y..].iter_mut().zip(other.lines) {
            *line = std::mem::take(line).padded(x).then(more);
        }
        let moved = |(pile, item, at): (usize, Item, Patch)| (pile, item, Patch { x: x + at.x, y: y + at.y, ..at });
        self.items.extend(other.items.into_iter().map(moved));
    }

    /// Side by side, in as many rows as they need.
    fn flow(blocks: impl IntoIterator<Item = Self>, gap: usize, width: usize) -> Self {
        let (mut all, mut x, mut y) = (Self::default(), 0, 0);
        for block in blocks {
            let own = block.width();
            if x > 0 && x + own > width {
                (x, y) = (0, all.lines.len());
            }
            all.paste(x, y, block);
            x += own + gap;
        }
        all
    }
}

impl Picture {
    fn above(mut self, table: Block) -> Self {
        for (pile, item, at) in table.items {
            let patch = Patch { y: self.lines.len() + at.y, ..at };
            match item {
                Item::Face(card) => self.cards.push((card, patch)),
                Item::Backs(_) => self.backs.push((pile, patch)),
            }
        }
        self.lines.extend(table.lines);
        self
    }
}

impl Scene<'_> {
    pub(super) fn board_with_cards(&self, room: Room) -> Picture {
        let Room::Within(columns, lines) = room else {
            return self.bare_board(room).above(self.card_table(Size::RUNNING, TEXT_WIDTH));
        };
        let width = columns.min(USUAL_WIDTH.max(columns * 3 / 4));
        let needed = self.card_table(Size::RUNNING, width).lines.len().max(lines / 3);
        let board = self.bare_board(Room::Within(columns, lines.saturating_sub(needed)));
        let fits = |table: &Block| board.lines.len() + table.lines.len() <= lines;
        let best = Size::ALL.into_iter().map(|size| self.card_table(size, width)).find(fits);
        let mut table = best.unwrap_or_else(|| self.card_table(Size::TIGHTEST, columns));
        table.lines[0] = std::mem::take(&mut table.lines[0]).padded(width);
        board.above(table)
    }

    fn card_table(&self, size: Size, width: usize) -> Block {
        let (spread, mut table) = (self.spread(), Block::default());
        let width = width.saturating_sub(2);
        for band in spread.chunk_by(|one, other| !size.is_banded || one.band == other.band) {
            let piles = band.iter().map(|laid| self.pile_block(laid, size, width));
            let gap = usize::from(size.is_airy && !table.lines.is_empty());
            table.paste(2, table.lines.len() + gap, Block::flow(piles, GAP, width));
        }
        table
    }

    fn pile_block(&self, laid: &Laid, size: Size, width: usize) -> Block {
        let is_large = size.large_from.is_some_and(|band| laid.band >= band) && laid.line.is_none();
        let is_to_move = laid.is_hand() && laid.owner == Some(self.decider);
        let paint = if is_to_move { Paint::BOLD } else { Paint::ink(palette::MARGIN) };
        let label = Line::new(&format!("{}:", crate::text::clip(&laid.label, width / 2)), paint);
        let (items, left_out) = laid.shown(size.most_in_heap);
        let under = (left_out > 0).then(|| Block::of(vec![Line::plain(&format!("{left_out}+"))]));
        let item = |(index, &item): (usize, &Item)| {
            let lines = match item {
                Item::Face(card) => self.card(laid, card, laid.line.as_ref().map(|line| line[index]), is_large),
                Item::Backs(count) => self.backs(count, laid.is_hand() && size.is_banded, is_large),
            };
            Block::item(laid.pile, item, lines)
        };
        let mut blocks: Vec<Block> = under.into_iter().chain(items.iter().enumerate().map(item)).collect();
        if blocks.is_empty() {
            let dash = Line::new(self.pick("-", "–"), Paint::ink(palette::MARGIN));
            blocks.push(Block::of(if is_large { vec![Line::default(), dash, Line::default()] } else { vec![dash] }));
        }
        let (x, y) = if is_large { (0, 1) } else { (label.width() + 1, 0) };
        let mut block = Block::of(vec![label]);
        let gap = usize::from(self.painted() || !is_large && laid.line.is_none());
        block.paste(x, y, Block::flow(blocks, gap, width.saturating_sub(x)));
        block
    }

    fn backs(&self, count: usize, is_fanned: bool, is_large: bool) -> Vec<Line> {
        let paint = Paint { ground: Some(palette::BACK[0]), ..Paint::ink(palette::BACK[1]) };
        let back = |columns: usize| Line::new(&self.pick("#", "▒").repeat(columns), paint);
        let times = format!("{}{count}", self.pick("*", "×"));
        match (is_large, count) {
            (true, 1) => vec![back(4); 3],
            (true, _) => vec![back(4), back(4).with(&times, Paint::BOLD), back(4)],
            (false, 1) => vec![back(2)],
            (false, _) => vec![back(if is_fanned { count.min(MOST_BACKS) } else { 2 }).with(&times, Paint::BOLD)],
        }
    }

    fn card(&self, laid: &Laid, card: PlaceId, ends: Option<(i32, i32)>, is_large: bool) -> Vec<Line> {
        let (face, accent) = (self.face_of(card), self.card_accent(laid, card));
        let has_cursor = self.card_cursor == Some(card) && self.is_meant(laid, card, true);
        let ground = match accent {
            _ if has_cursor => palette::CARD_CURSOR,
            Some(Accent::Chosen) => palette::CHOSEN,
            Some(Accent::Target | Accent::Compulsory) => palette::CARD_TARGET,
            Some(_) => palette::CARD_LAST,
            None => palette::WHITE,
        };
        let signs = match accent {
            _ if has_cursor => Some(["[", "]"]),
            _ if self.painted() => None,
            Some(Accent::Chosen) => Some(["<", ">"]),
            Some(Accent::Target | Accent::Compulsory) => Some(["(", ")"]),
            _ => None,
        };
        let paint = Paint { ink: Some(palette::of_face(self.rules, face)), ground: Some(ground), bold: true };
        let name = match ends {
            Some((left, right)) => format!("{left}{}{right}", self.pick("|", "│")),
            None => self.rules.cards.written(face, self.style.unicode),
        };
        let rows = match (is_large, self.painted()) {
            (false, true) => vec![signs.map_or(format!("{name:>3}"), |[left, right]| format!("{left}{name}{right}"))],
            (false, false) => {
                let [left, right] = signs.or(ends.map(|_| ["[", "]"])).unwrap_or_default();
                vec![format!("{left}{name}{right}")]
            }
            (true, _) => self.large_card(face, &name, signs),
        };
        rows.iter().map(|row| Line::new(row, paint)).collect()
    }

    /// Three rows that are alike in width.
    fn large_card(&self, face: Face, name: &str, signs: Option<[&str; 2]>) -> Vec<String> {
        let padded = |text: &str, width: usize| text.to_owned() + &" ".repeat(width - Line::plain(text).width());
        let width = Line::plain(name).width().max(if self.painted() { 3 } else { 2 });
        if !self.painted() {
            let edge = |left, right| [left, self.pick("-", "─").repeat(width).as_str(), right].concat();
            let [left, right] = signs.unwrap_or([self.pick("|", "│"); 2]);
            let (top, foot) =
                (edge(self.pick(".", "╭"), self.pick(".", "╮")), edge(self.pick("'", "╰"), self.pick("'", "╯")));
            return vec![top, format!("{left}{}{right}", padded(name, width)), foot];
        }
        let [left, right] = signs.unwrap_or([" "; 2]);
        match face {
            Face::Tile { high, low } => {
                let bar = self.pick("-", "─").repeat(width - 2);
                vec![format!("{high:^width$}"), format!("{left}{bar}{right}"), format!("{low:^width$}")]
            }
            Face::Card { suit, .. } => {
                let symbol = self.rules.cards.suit(suit).and_then(|suit| suit.symbol.as_deref());
                let symbol = crate::text::clip(symbol.filter(|_| self.style.unicode).unwrap_or_default(), 2);
                let corner = " ".repeat(width + 1 - Line::plain(&symbol).width()) + &symbol;
                vec![padded(name, width + 1), format!("{left}{}{right}", " ".repeat(width - 1)), corner]
            }
        }
    }
}
