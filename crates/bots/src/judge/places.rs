//! Features of pieces by their kind and place, and how far on the game is.

use houserules_rules::{Holding, PlaceId, Shape};

use super::tables::{Bundle, Feature, Tables, Weight};
use super::weights::OPENING;
use crate::hashed::mix;
use crate::study::{Material, Study, Troop, UNIT, centrality};

/// A higher pile counts as one of so many, and a larger number of pieces of one kind as so many.
pub(super) const PILE: usize = 4;
const NUMBER: usize = 5;

pub(super) struct Places {
    pub count: usize,
    /// For each troop, each place.
    pub squares: Vec<Square>,
    /// For each troop: the features of having none, one, two and so on.
    numbers: Vec<Option<Feature>>,
    /// The sum of the pieces' `progress` at the start of a game, and at its end.
    course: Option<(i32, i32)>,
}

/// What one piece on one place adds.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub bundle: Bundle,
    /// Where pieces share the place: the features of being one, two and so on.
    pub pile: Option<Feature>,
    pub progress: i32,
    /// Its derived worth, or nothing where it is out of play or royal.
    pub force: i32,
}

impl Places {
    pub fn new(study: &Study, tables: &mut Tables) -> Self {
        let (rules, army) = (study.rules, &study.army);
        let (count, mut squares, mut numbers) = (rules.board.places.len(), Vec::new(), Vec::new());
        for troop in &army.troops {
            let (name, signature) = (study.name(troop), study.signature(troop));
            squares.extend(self::squares(study, troop, signature, tables));
            let is_counted = army.material != Material::Idle && !troop.is_royal;
            numbers.push(is_counted.then(|| tables.blank(&format!("number.{name}"), signature, 1, NUMBER + 1)));
        }
        let placed = rules.setup.iter().map(|&(place, owner, kind)| {
            squares[army.index(houserules_engine::Piece { owner, kind }) * count + place.index()].progress
        });
        let end = if study.traits.has_puts { rules.board.on_board.len() as i32 } else { 0 };
        let course = Some((placed.fold(0, i32::saturating_add), end)).filter(|(start, end)| start != end);
        Self { count, squares, numbers, course }
    }

    /// `None` if the pieces do not tell.
    #[inline]
    pub fn stage(&self, progress: i32) -> Option<i32> {
        let left = |(start, end)| i64::from(OPENING) * (i64::from(progress) - i64::from(end)) / i64::from(start - end);
        self.course.map(|course: (i32, i32)| left(course).clamp(0, OPENING.into()) as i32)
    }

    #[inline]
    pub fn number(&self, troop: usize, pieces: i32) -> Option<Feature> {
        self.numbers[troop].map(|first| first + (pieces as usize).min(NUMBER))
    }
}

fn squares(study: &Study, troop: &Troop, signature: u64, tables: &mut Tables) -> Vec<Square> {
    let (rules, name, view) = (study.rules, study.name(troop), &study.views[troop.piece.owner.index()]);
    let (board, material) = (&rules.board, study.army.material);
    let worth = match material {
        Material::Good => troop.worth,
        Material::Bad => -UNIT,
        Material::Idle => 0,
    };
    let worth = tables.add(&format!("worth.{name}"), signature, 1, &[[worth; 2]]);
    let (indices, mut signature) = (indices(study, troop), mix(signature, view.files as u64));
    if !matches!(board.shape, Shape::Grid { .. }) && troop.to_go.is_none() {
        signature = mix(signature, troop.piece.owner.0.into());
    }
    let (centre, mut derived) = (centrality(rules), vec![[0; 2]; indices.iter().max().map_or(0, |last| last + 1)]);
    for place in (board.on_board | board.areas).iter().map(|place| place.index()) {
        // A royal piece hides while there is much to attack it, and takes the middle afterwards.
        let boldness: Weight = if troop.is_royal { [-2 * centre[place], centre[place]] } else { [0; 2] };
        derived[indices[place]] = boldness.map(|boldness| boldness + troop.table[place]);
    }
    let places = tables.add(&format!("place.{name}"), signature, 1, &derived);
    // A rank, and the squares that lie alike from the edges, learn faster than each square can.
    let ranks = tables.blank(&format!("rank.{name}"), signature, 1, view.ranks as usize);
    let ring = |(near, far): (i32, i32)| (far * (far + 1) / 2 + near) as usize;
    let rings = tables.blank(&format!("ring.{name}"), signature, 1, ring((0, (view.files.max(view.ranks) + 1) / 2)));
    let is_shared = |place| board.holding == Holding::Shared || board.areas.contains(place);
    let first_shared =
        (0..indices.len()).filter(|&place| is_shared(PlaceId::new(place))).map(|place| indices[place]).min();
    let piled = first_shared.map_or(0, |first| derived.len() - first);
    let piles = tables.blank(&format!("pile.{name}"), signature, 1, PILE * piled);
    let square = |(place, &index): (usize, &usize)| {
        let (place, at) = (PlaceId::new(place), view.at(PlaceId::new(place)));
        let is_in_play = troop.is_in_play(rules, place);
        let groups = at.into_iter().flat_map(|at| [ranks + at.1 as usize, rings + ring(view.inset(at))]);
        let has_worth = is_in_play && material != Material::Idle;
        let force = if is_in_play && !troop.is_royal { troop.worth } else { 0 };
        let progress = match &troop.to_go {
            _ if study.traits.has_puts => i32::from(board.on_board.contains(place)),
            Some(to_go) => to_go[place.index()],
            // Pieces that have yet to enter mark an earlier stage.
            None if has_worth => force / UNIT * if board.areas.contains(place) { 2 } else { 1 },
            None => 0,
        };
        Square {
            bundle: tables.bundle(groups.chain([places + index]).chain(has_worth.then_some(worth))),
            pile: first_shared.filter(|_| is_shared(place)).map(|first| piles + PILE * (index - first)),
            progress,
            force,
        }
    };
    indices.iter().enumerate().map(square).collect()
}

/// For each place, its index in the troop's table. Places that are alike to the owner have the same.
fn indices(study: &Study, troop: &Troop) -> Vec<usize> {
    let (places, view) = (study.rules.board.places.len(), &study.views[troop.piece.owner.index()]);
    if let Some(to_go) = troop.to_go.as_ref().filter(|_| view.files == 0) {
        return to_go.iter().map(|&left| left as usize).collect();
    }
    let is_even = |place: usize| {
        let mirrored = view.at(PlaceId::new(place)).map(|at| view.mirrored(at));
        let twin = (0..places).find(|&other| mirrored.is_some() && view.at(PlaceId::new(other)) == mirrored);
        twin.is_none_or(|twin| troop.table[twin] == troop.table[place])
    };
    let is_folded = view.is_symmetric && (0..places).all(is_even);
    let width = if is_folded { (view.files + 1) / 2 } else { view.files };
    let index = |place| match view.at(PlaceId::new(place)) {
        Some(at) => (at.1 * width + if is_folded { at.0.min(view.mirrored(at).0) } else { at.0 }) as usize,
        None => place - ((view.files - width) * view.ranks) as usize,
    };
    (0..places).map(index).collect()
}
