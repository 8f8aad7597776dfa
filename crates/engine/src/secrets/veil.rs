//! What is hidden from a viewer in one position, and the view that this leaves.

use houserules_rules::{
    Counter, EntryKind, Figure, Mark, MoveId, Num, PlaceId, Places, PlayerId, Rules, Scope, Set, Slot, Subject,
};

use crate::{Piece, Position, Unseen};

/// It holds the secrets themselves, so it is never handed to a seat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Veil {
    /// False in a game that has no secrets, or is over.
    pub is_drawn: bool,
    /// In rising order, each as often as it is there; and so are those that lie face down, which are not among these.
    pub unseen: Vec<(PlaceId, Piece)>,
    pub face_down: Vec<(PlaceId, Piece)>,
    pub fog: Places,
    pub cards: Places,
    /// In rising order.
    pub counters: Vec<Slot>,
    pub marks: Vec<Slot>,
    pub moves: Vec<(PlayerId, MoveId)>,
    /// One bit for each player whose throws are hidden.
    pub throwers: u8,
    /// Whether that goes for the dice in play.
    pub hides_dice: bool,
}

/// The counters and marks that players are told of, each with its natural value if that is always the same.
///
/// The others only keep the books, and may give away anything: the square that a pawn has passed, say.
pub(crate) struct Telling {
    pub counters: Vec<(Slot, Option<i32>)>,
    /// With whether it is `per piece`.
    pub marks: Vec<(Slot, Option<Places>, bool)>,
}

fn is_told(rules: &Rules, counter: &Counter) -> bool {
    let Some(entry) = counter.entry.map(|id| rules.entry(id)) else {
        let (course, shifts) = (&rules.course, rules.board.disc_shift.unzip());
        return [course.turn_number, course.game_number, course.sides_changed, shifts.0, shifts.1]
            .contains(&Some(counter.first_slot));
    };
    let is_fen_field = counter.spelling.as_ref().is_some_and(|field| !field.contains(char::is_alphabetic));
    entry.kind == EntryKind::Counter && !entry.is_aside() && !is_fen_field
}

fn is_mark_told(rules: &Rules, mark: &Mark) -> bool {
    let draws_it = |figure: &Figure| matches!(figure, Figure::Marked(slots) if slots.contains(&mark.first_slot));
    let entry = rules.entry(mark.entry);
    rules.board.drawings.iter().any(|drawing| draws_it(&drawing.figure))
        || entry.kind == EntryKind::Mark && !entry.is_aside() && mark.spelling.is_none()
}

impl Telling {
    pub fn of(rules: &Rules) -> Self {
        let mut telling = Self { counters: Vec::new(), marks: Vec::new() };
        if !rules.has_secrets() {
            return telling;
        }
        for counter in rules.counters.iter().filter(|counter| is_told(rules, counter)) {
            let fixed = |natural: &Num| if let Num::Const(value) = natural { Some(*value) } else { None };
            telling.counters.extend(counter.natural.iter().enumerate().map(|(at, it)| (counter.slot(at), fixed(it))));
        }
        for mark in rules.marks.iter().filter(|mark| is_mark_told(rules, mark)) {
            let fixed = |natural: &Set| if let Set::Const(places) = natural { Some(**places) } else { None };
            let slots = mark.natural.iter().enumerate();
            telling.marks.extend(slots.map(|(at, it)| (mark.slot(at), fixed(it), mark.per_piece)));
        }
        telling
    }
}

fn join(known: &mut Vec<(PlaceId, Piece)>, mut more: Vec<(PlaceId, Piece)>) {
    more.retain(|piece| known.binary_search(piece).is_err());
    known.append(&mut more);
    known.sort_unstable();
}

impl Veil {
    pub(crate) fn add(&mut self, subject: &Subject, pieces: Vec<(PlaceId, Piece)>, places: Places, makes_fog: bool) {
        match *subject {
            Subject::Pieces(_) => join(&mut self.unseen, pieces),
            Subject::Kinds(_) => join(&mut self.face_down, pieces),
            Subject::Cards(_) => self.cards = self.cards | places,
            Subject::Counter(slot) => self.counters.push(slot),
            Subject::Mark(slot) => self.marks.push(slot),
            Subject::PlaceCounter(first, _) => self.counters.extend(places.iter().map(|place| Slot(first.0 + place.0))),
            Subject::Dice(thrower) => self.throwers |= 1 << thrower.0,
            Subject::Move(player, rule) => self.moves.push((player, rule)),
            Subject::Words(_) => {}
        }
        if makes_fog {
            self.fog = self.fog | places;
        }
        self.face_down.retain(|piece| self.unseen.binary_search(piece).is_err());
        self.counters.sort_unstable();
        self.counters.dedup();
    }

    pub(crate) fn hide_everything(&mut self, rules: &Rules, position: &Position) {
        let places = (0..).map(PlaceId).zip(&position.pieces);
        self.unseen = places.flat_map(|(place, pieces)| pieces.iter().map(move |&piece| (place, piece))).collect();
        self.unseen.sort_unstable();
        self.face_down.clear();
        self.counters = (0..rules.counter_slots()).map(Slot::new).collect();
        self.marks = (0..rules.mark_slots()).map(Slot::new).collect();
        (self.fog, self.cards, self.throwers) = (rules.board.on_board, rules.board.cards, u8::MAX);
    }

    pub fn hides(&self, place: PlaceId, piece: Piece) -> bool {
        self.unseen.binary_search(&(place, piece)).is_ok()
    }

    /// Whether the piece is unseen or face down.
    pub fn hides_kind(&self, place: PlaceId, piece: Piece) -> bool {
        self.hides(place, piece) || self.face_down.binary_search(&(place, piece)).is_ok()
    }

    pub fn hides_counter(&self, slot: Slot) -> bool {
        self.counters.binary_search(&slot).is_ok()
    }

    /// What is seen of a mark: not the cards that are hidden, nor the pieces if it travels with them.
    pub(crate) fn of_mark(&self, rules: &Rules, places: Places, per_piece: bool) -> Places {
        let pieces = self.unseen.iter().chain(&self.face_down).filter(|_| per_piece).map(|&(place, _)| place);
        let seen = places - self.cards - pieces.collect();
        if rules.cards.is_empty() { seen } else { seen.iter().map(|place| rules.cards.first_copy(place)).collect() }
    }

    pub(crate) fn cover(&self, rules: &Rules, mut view: Position) -> Position {
        for &(place, piece) in self.unseen.iter().chain(&self.face_down) {
            view.pieces[place.index()].retain(|&other| other != piece);
        }
        let mut face_down: Vec<_> = self.face_down.iter().map(|&(place, piece)| (place, piece.owner)).collect();
        face_down.sort_unstable();
        let is_taken = |place: &PlaceId| {
            !view.pieces[place.index()].is_empty() || face_down.iter().any(|(taken, _)| taken == place)
        };
        let fog = (self.fog & rules.board.on_board).iter().filter(|place| !is_taken(place)).collect();

        for (pile, cards) in rules.cards.piles.iter().zip(&mut view.piles) {
            for card in cards.iter_mut() {
                *card = card.filter(|&card| !self.cards.contains(card)).map(|card| rules.cards.first_copy(card));
            }
            // Where a known card lies in a hand would tell which of the others came before it.
            if pile.owner.is_some() {
                cards.sort_by_key(Option::is_none);
            }
        }
        self.counters.iter().for_each(|slot| view.counters[slot.index()] = None);
        self.marks.iter().for_each(|slot| view.marks[slot.index()] = None);
        for counter in rules.counters.iter().filter(|counter| counter.scope == Scope::Place && counter.entry.is_some())
        {
            self.cards.iter().for_each(|card| view.counters[counter.slot(card.index()).index()] = None);
        }
        let hidden_dice = view.progress.take_if(|_| self.hides_dice).map_or(0, |progress| progress.dice.len());
        let (counters, marks) = (self.counters.clone(), self.marks.clone());
        view.unseen = Some(Box::new(Unseen { face_down, fog, counters, marks, dice: hidden_dice }));
        view
    }
}
