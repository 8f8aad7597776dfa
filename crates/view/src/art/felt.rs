//! The cloth on which piles, held dice and named suits lie: above and below the board, or in place of one.

use houserules_rules::{Counter, PlaceId, Scope, Unit};

use super::cards::{self, CARD, EDGE, TILE};
use super::colours::{self, DEEP_FELT, FELT, GOLD};
use super::svg::{Point, Rect, badge, breadth, circle, edged, fitted, placed, rect, stroke, tint};
use super::{Artwork, Hotspot, Painter, glyphs};
use crate::Accent;
use crate::spread::{Band, Item, Laid, MOST_IN_HEAP};

/// On a phone this makes the edge of a card as wide as a finger needs.
const WIDTH: f64 = 820.0;
const MARGIN: f64 = 22.0;
const ROOM: f64 = WIDTH - 2.0 * MARGIN;
const GAP: f64 = 24.0;
const HEADING: f64 = 42.0;
const LETTERS: f64 = 27.0;
/// How far a card that may be played stands out of a hand.
const LIFT: f64 = 16.0;
/// The scale of what lies at the far side.
const SMALL: f64 = 0.62;
const MOST_BACKS: usize = 8;
/// A line of tiles turns a corner after so many, and each half of a tile is so long.
const IN_LINE: (usize, f64) = (6, 59.0);

/// One look, placed from the top left corner of its group.
struct Thing {
    look: String,
    at: Point,
    scale: f64,
    size: (f64, f64),
    card: Option<(PlaceId, Option<Accent>)>,
    /// How many cards it stands for, if that is to be said.
    count: Option<usize>,
}

impl Thing {
    fn new(look: String, at: Point, scale: f64, (width, height): (f64, f64)) -> Self {
        Self { look, at, scale, size: (width * scale, height * scale), card: None, count: None }
    }
}

/// A pile or a counter, under its heading.
struct Group {
    band: Band,
    label: String,
    /// What a listener is told.
    words: String,
    /// A number that no place has, which the page knows the group by.
    id: PlaceId,
    /// Only of a pile that shows a back, since that is what one draws from.
    pile: Option<usize>,
    is_to_move: bool,
    /// The most that its label may take.
    room: f64,
    things: Vec<Thing>,
    size: (f64, f64),
}

impl Group {
    fn width(&self) -> f64 {
        self.size.0.max((LETTERS * breadth(&self.label)).min(self.room))
    }
}

impl Painter<'_> {
    pub(super) fn put_felt(&self, artwork: &mut Artwork) {
        let spread = self.scene.spread();
        let share = |laid: &Laid| spread.iter().filter(|other| other.band == laid.band).count();
        let mut groups: Vec<Group> = spread.iter().map(|laid| self.pile_group(laid, share(laid))).collect();
        groups.extend(self.counter_groups());
        groups.sort_by_key(|group| group.band);
        if groups.is_empty() {
            return;
        }
        let board = self.plan.frame;
        let scale = (board.width / WIDTH).max(0.6);
        if board.width == 0.0 {
            artwork.frame = self.put_cloth(artwork, rows(groups), |_| (0.0, 0.0), 1.0);
            return;
        }
        let left = board.middle().0 - WIDTH * scale / 2.0;
        let near = groups.split_off(groups.partition_point(|group| group.band < Band::Middle));
        let above = self.put_cloth(artwork, rows(groups), |height| (left, board.y - 14.0 - height), scale);
        let below = self.put_cloth(artwork, rows(near), |_| (left, board.bottom() + 14.0), scale);
        artwork.frame = board.joined(above).joined(below);
    }

    /// `corner` gives the top left of a cloth of some height.
    fn put_cloth(&self, art: &mut Artwork, rows: Vec<Vec<Group>>, corner: impl Fn(f64) -> Point, scale: f64) -> Rect {
        let height_of = |row: &[Group]| HEADING + row.iter().map(|group| group.size.1).fold(0.0, f64::max) + GAP;
        if rows.is_empty() {
            return self.plan.frame;
        }
        let height = rows.iter().map(|row| height_of(row)).sum::<f64>() + MARGIN;
        let (left, top) = corner(height * scale);
        let cloth = Rect::new(left, top, WIDTH * scale, height * scale);
        art.under += &rect(cloth.grown(-3.0), 30.0 * scale, &edged(FELT, DEEP_FELT, 6.0));
        let mut y = MARGIN - 6.0;
        for row in rows {
            let spare = (ROOM - row.iter().map(Group::width).sum::<f64>()) / row.len() as f64;
            let (mut x, height) = (MARGIN + spare / 2.0, height_of(&row));
            for group in row {
                let width = group.width();
                self.put_group(art, group, (left + (x + width / 2.0) * scale, top + y * scale), scale);
                x += width + spare;
            }
            y += height;
        }
        cloth
    }

    /// From the middle of its upper edge.
    fn put_group(&self, artwork: &mut Artwork, group: Group, (x, y): Point, scale: f64) {
        let ink = if group.is_to_move { GOLD } else { "#e6f2ea" };
        artwork.under += &placed((x, y), scale, &fitted((0.0, 17.0), LETTERS, group.width(), ink, &group.label));
        let (width, height) = (group.size.0 * scale, group.size.1 * scale);
        let area = Rect::new(x - width / 2.0, y + HEADING * scale, width, height);
        if group.things.is_empty() {
            artwork.under += &rect(area, 12.0 * scale, &tint("#000", 0.13));
        }
        let hotspot = |place, name, area| Hotspot {
            place,
            kind: None,
            pile: None,
            is_card: true,
            is_open: true,
            name,
            area,
            radius: 12.0,
        };
        let whole = hotspot(group.id, group.words, area.grown(6.0 * scale));
        artwork.hotspots.push(Hotspot { pile: group.pile, is_card: false, is_open: group.pile.is_some(), ..whole });
        let may_be_played = |accent| matches!(accent, Some(Accent::Target | Accent::Compulsory | Accent::Chosen));
        let is_chosen_from = group.things.iter().any(|thing| may_be_played(thing.card.and_then(|card| card.1)));
        for Thing { look, at, scale: own, size, card, count } in group.things {
            let at = (area.x + at.0 * scale, area.y + at.1 * scale);
            let reach = Rect::round(at, size.0 * scale, size.1 * scale);
            let outline = Rect::round((0.0, 0.0), size.0 / own, size.1 / own);
            let ring = match card.and_then(|(_, accent)| accent) {
                Some(Accent::Chosen) => {
                    rect(outline, 12.0, &format!(r#"{} fill-opacity=".35""#, edged(GOLD, GOLD, 9.0)))
                }
                Some(Accent::Target | Accent::Compulsory) => String::new(),
                _ if is_chosen_from && card.is_some() => rect(outline, 12.0, &tint("#1d3a2b", 0.28)),
                Some(_) => rect(outline, 12.0, &stroke(GOLD, 6.0)),
                None => String::new(),
            };
            artwork.pieces.add(look + &ring, at, own * scale, card.map_or(group.id, |card| card.0), None);
            let count = count.map(|count| badge((0.0, 0.0), &count.to_string()));
            artwork.over.extend(count.map(|count| placed(at, 1.1 * scale, &count)));
            if let Some((card, _)) = card {
                let name = format!("{}, {}", self.rules.cards.spoken(self.scene.face_of(card)), group.label);
                artwork.hotspots.push(hotspot(card, crate::text::spoken(&name), reach));
            }
        }
    }

    /// So many piles share its band.
    fn pile_group(&self, laid: &Laid, share: usize) -> Group {
        let (things, size) = match &laid.line {
            Some(line) => self.line_of_tiles(laid, line),
            None => self.fan(laid, share),
        };
        let is_counted = laid.may_shorten && laid.items.len() > 4 || laid.is_hand() && laid.items.len() > 9;
        Group {
            band: laid.band,
            label: if is_counted { format!("{} · {}", laid.label, laid.count) } else { laid.label.clone() },
            words: self.scene.spoken_pile(laid),
            id: PlaceId::new(self.rules.board.places.len() + laid.pile),
            pile: laid.items.iter().any(|item| matches!(item, Item::Backs(_))).then_some(laid.pile),
            room: (ROOM / share as f64 - GAP).min(if laid.band == Band::Own { ROOM } else { 260.0 }),
            is_to_move: laid.is_hand() && laid.owner == Some(self.scene.decider),
            things,
            size,
        }
    }

    /// Cards overlap as far as they must and can, and go on in further rows.
    fn fan(&self, laid: &Laid, share: usize) -> (Vec<Thing>, (f64, f64)) {
        let is_tiles = self.scene.has_tiles(laid);
        let has_board = !self.layout.cells.is_empty();
        let scale = match laid.band {
            Band::Rivals | Band::Aside => SMALL,
            Band::Before(_) if self.layout.piles[laid.pile].is_hidden => SMALL,
            Band::Own if !has_board && laid.count <= 8 => 1.16,
            Band::Own if !has_board => 1.0,
            Band::Before(_) if share > 5 => 0.8,
            _ if has_board => 0.8,
            _ => 0.92,
        };
        let (room, most) = match laid.band {
            Band::Own | Band::Middle => (ROOM, MOST_IN_HEAP),
            Band::Aside => (ROOM / 2.0, 4),
            _ if laid.may_shorten => (ROOM / share.min(3) as f64 - GAP, 3),
            _ => (ROOM, MOST_IN_HEAP),
        };
        let usual = if is_tiles { TILE } else { CARD };
        // Each with how much of it must show.
        let mut things: Vec<(Thing, f64)> = Vec::new();
        for &item in laid.shown(most).0 {
            match item {
                Item::Face(card) => {
                    let (face, accent) = (self.scene.face_of(card), self.scene.card_accent(laid, card));
                    let size = cards::size_of(face);
                    let thing = Thing::new(cards::face(self.rules, face), (0.0, 0.0), scale, size);
                    let edge = if size == TILE { TILE.0 + 8.0 } else { EDGE };
                    things.push((Thing { card: Some((card, accent)), ..thing }, edge * scale));
                }
                Item::Backs(count) => {
                    let (shown, edge) =
                        if laid.is_hand() { (MOST_BACKS, if share > 3 { 10.0 } else { 16.0 }) } else { (3, 6.0) };
                    let backs = (1..=count.min(shown)).map(|at| {
                        let (thing, is_top) =
                            (Thing::new(cards::back(is_tiles), (0.0, 0.0), scale, usual), at == count.min(shown));
                        let edge = if is_top { usual.0 + 8.0 } else { edge };
                        (Thing { count: (is_top && count > 1).then_some(count), ..thing }, edge * scale)
                    });
                    things.extend(backs);
                }
            }
        }
        let lift = if laid.band == Band::Own { LIFT } else { 0.0 };
        let (width, height) = (usual.0 * scale, CARD.1.min(usual.1) * scale);
        let least: f64 = things.iter().rev().skip(1).map(|(_, edge)| edge).sum();
        let rows = (least / (room - CARD.0 * scale)).ceil().max(1.0);
        let in_row = (things.len() as f64 / rows).ceil().max(1.0) as usize;
        let pitch = if is_tiles { height + 10.0 } else { 0.62 * height } + lift;
        let mut size = (if things.is_empty() { width } else { 0.0 }, height + lift);
        for (row, chunk) in things.chunks_mut(in_row).enumerate() {
            let is_loose = laid.band == Band::Own || !laid.may_shorten && laid.band == Band::Middle;
            let even = if is_loose { (room - CARD.0 * scale) / (in_row.max(2) - 1) as f64 } else { 0.0 };
            let mut x = 0.0;
            for (thing, edge) in chunk {
                let raised = match thing.card {
                    Some((_, Some(Accent::Target | Accent::Compulsory | Accent::Chosen))) => lift,
                    _ => 0.0,
                };
                let top = lift + pitch * row as f64;
                thing.at = (x + thing.size.0 / 2.0, top - raised + thing.size.1 / 2.0);
                size = (size.0.max(x + thing.size.0), size.1.max(top + thing.size.1));
                x += if thing.card.is_some() { even.min(thing.size.0 + 10.0).max(*edge) } else { *edge };
            }
        }
        (things.into_iter().map(|(thing, _)| thing).collect(), size)
    }

    /// It winds down the table, with an upright tile at each corner.
    fn line_of_tiles(&self, laid: &Laid, line: &[(i32, i32)]) -> (Vec<Thing>, (f64, f64)) {
        let (straight, mut size) = (IN_LINE.0, (0.0_f64, TILE.1 * 0.92));
        let half = (ROOM / (2 * line.len()) as f64).clamp(IN_LINE.1, TILE.0);
        let scale = half / (TILE.0 + 4.0);
        let mut things = Vec::new();
        for (index, (&(first, second), item)) in line.iter().zip(&laid.items).enumerate() {
            let (row, along) = (index / (straight + 1), index % (straight + 1));
            let (is_corner, is_back) = (along == straight, row % 2 == 1);
            let x = (2 * along) as f64 + if is_corner { 0.5 } else { 1.0 };
            let x = if is_back { (2 * straight + 1) as f64 - x } else { x };
            let at = (x * half, ((2 * row) as f64 + if is_corner { 1.0 } else { 0.5 }) * half + 12.0);
            let (tile, degrees) = (cards::tile(first, second), if is_back { 90 } else { -90 });
            let mut thing = match is_corner {
                true => Thing::new(tile, at, scale, TILE),
                false => {
                    Thing::new(format!(r#"<g transform="rotate({degrees})">{tile}</g>"#), at, scale, (TILE.1, TILE.0))
                }
            };
            if let &Item::Face(card) = item {
                thing.card = Some((card, self.scene.card_accent(laid, card)));
            }
            size = (size.0.max(at.0 + thing.size.0 / 2.0), size.1.max(at.1 + thing.size.1 / 2.0));
            things.push(thing);
        }
        (things, size)
    }

    /// The dice that counters hold, and the suits that the game's own counters name.
    fn counter_groups(&self) -> Vec<Group> {
        let (scene, mut groups) = (self.scene, Vec::new());
        for counter in self.rules.counters.iter().filter(|it| lies_on_felt(it) && scene.is_told(it)) {
            for index in 0..counter.natural.len() {
                let owner = self.rules.player_ids().nth(index).filter(|_| counter.scope == Scope::Player);
                let band = match owner {
                    None if counter.unit == Unit::Suit => Band::Aside,
                    None => Band::Middle,
                    Some(owner) if owner == scene.viewer => Band::Own,
                    Some(_) => Band::Rivals,
                };
                let is_out = owner.is_some_and(|owner| scene.fate(owner).is_some());
                let (value, is_hidden) = (scene.value(counter, index), scene.hides(counter.slot(index)) && !is_out);
                let looks: Vec<String> = match counter.unit {
                    Unit::Dice if is_hidden => vec![cards::cup()],
                    Unit::Dice => {
                        self.rules.dice_held(value).into_iter().rev().map(|it| glyphs::die(Some(it))).collect()
                    }
                    _ if is_hidden => vec![glyphs::die(None)],
                    _ if value == 0 => Vec::new(),
                    _ => {
                        let spot = circle((0.0, 0.0), 46.0, &edged("#fffdf7", colours::DEEP_FELT, 3.0));
                        vec![spot + &placed((0.0, 0.0), 0.58, &cards::suit_sign(self.rules, value))]
                    }
                };
                let scale = if band == Band::Own {
                    1.2
                } else if looks.len() > 1 {
                    SMALL
                } else {
                    1.0
                };
                let (pitch, columns) = (100.0 * scale, looks.len().clamp(1, 6));
                let size = (pitch * columns as f64, pitch * looks.len().div_ceil(columns).max(1) as f64);
                let thing = |(at, look): (usize, String)| {
                    let middle = (pitch * ((at % columns) as f64 + 0.5), pitch * ((at / columns) as f64 + 0.5));
                    Thing::new(look, middle, scale, (100.0, 100.0))
                };
                let name = owner.map(|owner| format!("{} ", self.rules.players[owner.index()].name));
                let label = name.unwrap_or_default() + &counter.label();
                let told = houserules_notation::write_value(self.rules, counter.unit, value);
                groups.push(Group {
                    band,
                    words: format!("{label}: {}", if is_hidden { "hidden" } else { &told }),
                    label,
                    id: PlaceId::new(self.rules.board.places.len() + self.layout.piles.len() + groups.len()),
                    pile: None,
                    room: 260.0,
                    is_to_move: owner == Some(scene.decider),
                    things: looks.into_iter().enumerate().map(thing).collect(),
                    size,
                });
            }
        }
        groups
    }
}

pub(super) fn lies_on_felt(counter: &Counter) -> bool {
    matches!((counter.unit, counter.scope), (Unit::Dice, Scope::Game | Scope::Player) | (Unit::Suit, Scope::Game))
}

/// Each band starts a row, but what lies aside joins the other hands if all of it fits there.
fn rows(groups: Vec<Group>) -> Vec<Vec<Group>> {
    let aside: f64 = groups.iter().filter(|group| group.band == Band::Aside).map(|group| group.width() + GAP).sum();
    let mut rows: Vec<Vec<Group>> = Vec::new();
    for group in groups {
        let fits = |row: &&mut Vec<Group>| {
            let used: f64 = row.iter().map(|other| other.width() + GAP).sum();
            match (row.last().map(|last| last.band), group.band) {
                (Some(Band::Rivals), Band::Aside) => used + aside <= ROOM + GAP,
                (last, band) => last == Some(band) && used + group.width() <= ROOM,
            }
        };
        match rows.last_mut().filter(fits) {
            Some(row) => row.push(group),
            None => rows.push(vec![group]),
        }
    }
    rows
}
