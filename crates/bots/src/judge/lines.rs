//! Features of short lines of places: those that an ending asks for, and otherwise every three in a row.
//!
//! A line's state is a number to which each piece on it adds, so it is kept up as pieces come and go.

use std::collections::BTreeMap;

use houserules_rules::{Board, DirectionId, Holding, PlaceId, PlayerId};

use super::tables::{Bundle, Tables};
use crate::hashed::mix;
use crate::study::{Aim, Material, Study, View};

/// With more states in all its lines, a game only counts the pieces on each.
const MOST_STATES: usize = 40_000;
/// The length of a line that no ending asks for.
const PATTERN: usize = 3;

#[derive(Default)]
pub(super) struct Lines {
    /// For each line: whose it is, and the bundle of its empty state, which those of the others follow.
    pub all: Vec<(usize, Bundle)>,
    /// For each place.
    pub crossing: Vec<Vec<Crossing>>,
    /// Whether an ending asks for a line.
    pub is_wished: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub line: u32,
    pub owner: u8,
    /// What a piece here adds to the state: a rival's, and one of the line's owner.
    pub steps: [u16; 2],
}

/// One player's lines of one length. An open one is worth `sign` times its promise.
struct Family {
    player: PlayerId,
    sign: i32,
    lines: Vec<Vec<PlaceId>>,
}

impl Lines {
    pub fn new(study: &Study, tables: &mut Tables) -> Self {
        let board = &study.rules.board;
        let mut lines = Self { crossing: vec![Vec::new(); board.places.len()], ..Self::default() };
        let wished = study.wishes.iter().filter_map(|wish| match &wish.aim {
            Aim::Line { ways, length } if board.holding != Holding::Shared => {
                let sign = if wish.wanted { 1 } else { -1 };
                Some(Family { player: wish.player, sign, lines: lines_along(board, ways, *length) })
            }
            _ => None,
        });
        let mut families: Vec<Family> = wished.collect();
        lines.is_wished = !families.is_empty();
        if families.is_empty() {
            families = patterns(study);
        }
        let states = |line: &Vec<PlaceId>| 3usize.saturating_pow(line.len() as u32);
        let all = families.iter().flat_map(|family| &family.lines).map(states).fold(0, usize::saturating_add);
        if all <= MOST_STATES || lines.is_wished {
            for family in families.iter().filter(|family| !family.lines.is_empty()) {
                lines.add(family, &study.views[family.player.index()], all <= MOST_STATES, tables);
            }
        }
        lines
    }

    fn add(&mut self, family: &Family, view: &View, is_exact: bool, tables: &mut Tables) {
        let (length, owner) = (family.lines[0].len(), family.player.index());
        // Each piece more makes an open line worth four times as much.
        let full = if self.is_wished { 256 } else { 64 };
        let promise = |own: usize| family.sign * (full >> (2 * (length - own)).min(8));
        let counted = |state: usize| [if (1..=length).contains(&state) { promise(state) } else { 0 }; 2];
        let derived: Vec<_> = (0..(length + 1).pow(2)).map(counted).collect();
        let counts = tables.add("line", length as u64, 1, &derived);
        if !is_exact {
            let first = tables.bundles();
            (0..derived.len()).for_each(|state| _ = tables.bundle([counts + state]));
            return family.lines.iter().for_each(|line| self.cross(owner, first, line, |_| [length + 1, 1]));
        }
        let seen: Vec<_> = family.lines.iter().map(|line| as_seen(line, view)).collect();
        let mut sorts: BTreeMap<_, usize> = seen.iter().map(|(_, sort)| (sort, 0)).collect();
        sorts.values_mut().zip(0..).for_each(|(index, counted)| *index = counted);
        let signature = sorts.keys().copied().flatten().fold(0, |hash, at| mix(mix(hash, at.0 as u64), at.1 as u64));
        let states = 3usize.pow(length as u32);
        let patterns = tables.blank("pattern", signature, 1, sorts.len() * states);
        // Where pieces fall, who moved first decides on which ranks a threat tells.
        let gaps = tables.blank("gap", mix(length as u64, owner as u64), 1, view.ranks.max(1) as usize);
        for (line, sort) in &seen {
            let first = tables.bundles();
            for state in 0..states {
                let cells = || (0..length).map(|cell| state / 3usize.pow(cell as u32) % 3);
                let [own, rivals] = [1, 2].map(|holder| cells().filter(|&cell| cell == holder).count());
                let gap = cells().position(|cell| cell == 0).filter(|_| self.is_wished && own + 1 == length);
                let gap = gap.map(|cell| gaps + view.at(line[cell]).map_or(0, |at| at.1 as usize));
                let features = [counts + own + rivals * (length + 1), patterns + sorts[sort] * states + state];
                tables.bundle(features.into_iter().filter(|_| state != 0).chain(gap));
            }
            self.cross(owner, first, line, |cell| [2, 1].map(|holder| holder * 3usize.pow(cell as u32)));
        }
    }

    fn cross(&mut self, owner: usize, first: Bundle, line: &[PlaceId], steps: impl Fn(usize) -> [usize; 2]) {
        for (cell, place) in line.iter().enumerate() {
            let (line, steps) = (self.all.len() as u32, steps(cell).map(|step| step as u16));
            self.crossing[place.index()].push(Crossing { line, owner: owner as u8, steps });
        }
        self.all.push((owner, first));
    }
}

/// The line in the order that makes it the same as its mirror image, with the coordinates that the two then share.
fn as_seen(line: &[PlaceId], view: &View) -> (Vec<PlaceId>, Vec<(i32, i32)>) {
    let seen = |is_mirrored: bool| {
        let at = |place: PlaceId| match view.at(place) {
            Some(at) if is_mirrored && view.is_symmetric => view.mirrored(at),
            at => at.unwrap_or((place.index() as i32, 0)),
        };
        let mut cells: Vec<_> = line.iter().map(|&place| (at(place), place)).collect();
        cells.sort_unstable();
        cells.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let (sort, line) = seen(false).min(seen(true));
    (line, sort)
}

/// Where two sides have pieces that are much alike, how those stand side by side says a lot.
fn patterns(study: &Study) -> Vec<Family> {
    let (rules, army) = (study.rules, &study.army);
    let is_alike = rules.kinds.len() <= 2 && army.troops.iter().all(|troop| !troop.is_royal);
    let is_contested = army.material != Material::Idle || study.traits.fills_board;
    if !study.traits.is_duel || rules.board.holding == Holding::Shared || !is_alike || !is_contested {
        return Vec::new();
    }
    let is_short = |offset: &(i32, i32)| offset.0.abs().max(offset.1.abs()) == 1;
    let directions = || (0..).map(DirectionId::new).zip(&rules.board.directions);
    let routes: Vec<_> = directions().filter(|(_, way)| way.offset.is_none()).map(|(id, _)| id).collect();
    let steps: Vec<_> =
        directions().filter(|(_, way)| way.offset.filter(is_short).is_some()).map(|(id, _)| id).collect();
    // A line that is drawn on a board where men are taken off is likely to earn that.
    let (ways, sign) = if routes.is_empty() { (steps, 0) } else { (routes, study.traits.has_removals.into()) };
    let lines = lines_along(&rules.board, &ways, PATTERN);
    let sign = if army.material == Material::Good { sign } else { 0 };
    rules.player_ids().map(|player| Family { player, sign, lines: lines.clone() }).collect()
}

fn lines_along(board: &Board, ways: &[DirectionId], length: usize) -> Vec<Vec<PlaceId>> {
    let mut lines = Vec::new();
    for start in board.on_board.iter() {
        for &way in ways {
            let on = board.ray(start, way).take_while(|&place| board.on_board.contains(place));
            let mut line: Vec<PlaceId> = [start].into_iter().chain(on).take(length).collect();
            line.sort_unstable();
            lines.extend((line.len() == length).then_some(line));
        }
    }
    lines.sort_unstable();
    lines.dedup();
    lines
}
