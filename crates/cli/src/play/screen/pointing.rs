//! Making moves by pointing. All of it follows from the legal decisions, so it serves any game.

use houserules_engine::{Action, Dice, Move, Next, Sketch};
use houserules_rules::{KindId, PlaceId, Places};
use houserules_view::Accent;

use super::aim::Aim;
use crate::play::session::Session;
use crate::play::table::{Table, Wait};

/// More choices than this are typed.
const MOST_BUTTONS: usize = 24;

/// Something on the screen that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// By its index in the layout.
    Cell(usize),
    /// Pieces of one kind in an area beside the board.
    Held(PlaceId, KindId),
    Die(usize),
    Button(usize),
}

#[derive(Clone)]
pub struct Button {
    pub label: String,
    pub deed: Deed,
}

/// What pointing has come to.
#[derive(Clone)]
pub enum Deed {
    Nothing,
    Play(Action),
    /// As if this had been typed.
    Type(String),
    Refuse(String),
    EndLook,
    Cancel,
}

#[derive(Default)]
pub struct Pointing {
    pub focus: Option<Spot>,
    pub aim: Option<Aim>,
    /// The indices of the dice that are to be kept.
    pub kept: Vec<usize>,
    /// The moves among the legal decisions, and the others.
    moves: Vec<Move>,
    words: Vec<Action>,
    /// The piece in the player's hand: where it stands, and its kind if that place holds several.
    chosen: Option<(PlaceId, Option<KindId>)>,
    /// The moves that all fit what was pointed at.
    menu: Vec<Button>,
    suggested: Option<Move>,
}

fn button(label: &str, deed: Deed) -> Button {
    Button { label: label.to_owned(), deed }
}

impl Pointing {
    /// Starts afresh for a new position.
    pub fn reset(&mut self, table: &mut Table) {
        *self = Self { focus: self.focus.filter(|spot| matches!(spot, Spot::Cell(_))), ..Self::default() };
        for &action in table.decisions().iter() {
            match action {
                Action::Move(made) => self.moves.push(made),
                word => self.words.push(word),
            }
        }
        // A piece that has to go on stays in the hand.
        let only_source =
            self.moves.first().and_then(Move::from).filter(|&from| self.moves.iter().all(|made| made.from == from));
        let is_held = table.game().turn_begun() || table.touched().is_some();
        self.chosen = only_source.filter(|_| is_held).map(|place| (place, None));
    }

    /// Takes up the piece that the touch-move rule has come to hold the player to.
    pub fn hold(&mut self, table: &mut Table) {
        if table.touched().is_some() {
            self.reset(table);
        }
    }

    pub fn choose(&mut self, table: &mut Table, place: PlaceId, kind: Option<KindId>) {
        table.touch(place);
        self.hold(table);
        self.chosen = Some((place, kind));
    }

    pub fn suggest(&mut self, line: &[Action]) {
        self.suggested = if let [Action::Move(made), ..] = line { Some(*made) } else { None };
    }

    /// The chosen piece, if it is one from beside the board.
    pub fn held(&self) -> Option<Spot> {
        self.chosen.and_then(|(place, kind)| Some(Spot::Held(place, kind?)))
    }

    pub fn may_keep(&self) -> bool {
        self.words.iter().any(|word| matches!(word, Action::Keep(_)))
    }

    /// The moves of the chosen piece, or with none chosen those that take no piece from a cell.
    fn open_moves<'a>(&'a self, session: &Session) -> impl Iterator<Item = &'a Move> + Clone + use<'a> {
        let drawn = session.layout.drawn();
        self.moves.iter().filter(move |made| match self.chosen {
            Some((place, kind)) => made.from == place && kind.is_none_or(|kind| kind == made.piece),
            None => !drawn.contains(made.from),
        })
    }

    pub fn accents(&self, session: &Session) -> Vec<(PlaceId, Accent)> {
        let mut accents = Vec::new();
        let mut mark = |places: Places, accent| accents.extend(places.iter().map(|place| (place, accent)));
        if self.words.is_empty() && self.moves.iter().all(|made| made.victim().is_some()) {
            mark(self.moves.iter().filter_map(Move::from).collect(), Accent::Compulsory);
        }
        let targets: Places = self.open_moves(session).filter_map(Move::to).collect();
        let (board, game) = (&session.table.rules().board, session.table.game());
        let free = || board.on_board.iter().filter(|&place| game.top(place).is_none()).count();
        // Where nearly any place will do, marking them all says nothing.
        let is_telling = || {
            self.open_moves(session).count() == self.moves.len()
                && board.disc_shift.is_none()
                && !session.table.rules().has_secrets()
                && (2 * targets.len() < free() || self.moves.iter().all(|made| made.victim().is_some()))
        };
        if self.chosen.is_some_and(|(place, kind)| kind.is_some() || session.layout.drawn().contains(place))
            || is_telling()
        {
            mark(targets, Accent::Target);
        }
        mark(self.suggested.iter().flat_map(|made| [made.from(), made.to()]).flatten().collect(), Accent::Chosen);
        mark(
            self.chosen.map(|(place, _)| place).or(self.aim.as_ref().map(Aim::disc)).into_iter().collect(),
            Accent::Chosen,
        );
        accents
    }

    pub fn buttons(&self, session: &mut Session) -> Vec<Button> {
        let typed = |word: &str| button(word, Deed::Type(word.to_owned()));
        if session.is_asking() {
            return vec![typed("no"), typed("yes")];
        }
        let table = &mut session.table;
        match (table.wait(), &self.aim) {
            (Wait::Look, _) => return vec![button("hide the pieces", Deed::EndLook)],
            (Wait::Nobody, _) => return vec![typed("quit")],
            (Wait::Computer(_), _) => return Vec::new(),
            (_, Some(aim)) => {
                return vec![button("flick", Deed::Play(Action::Move(aim.made()))), button("cancel", Deed::Cancel)];
            }
            _ if !self.menu.is_empty() => return self.menu.clone(),
            _ => {}
        }
        if let Some(word) = table.formality() {
            return vec![typed(word)];
        }
        let dice = table.game().dice();
        let kept: Vec<u8> = self.kept.iter().filter_map(|&index| dice.get(index).copied()).collect();
        let throw = Dice::new(&kept).filter(|_| !kept.is_empty()).map_or(Action::Roll, Action::Keep);
        let placeless: Vec<Action> =
            self.moves.iter().filter(|made| made.to().is_none()).map(|&made| Action::Move(made)).collect();
        let words = [throw, Action::Stop, Action::Pass].into_iter().filter(|word| self.words.contains(word));
        let actions = placeless.iter().copied().filter(|_| placeless.len() <= MOST_BUTTONS).chain(words);
        actions.map(|action| button(&table.spell(&[action]), Deed::Play(action))).collect()
    }

    /// The spots that lead somewhere, which Tab goes round.
    pub fn is_live(&self, session: &Session, spot: Spot) -> bool {
        match spot {
            Spot::Button(_) => true,
            _ if !self.menu.is_empty() || self.aim.is_some() => false,
            Spot::Die(_) => self.may_keep(),
            Spot::Held(place, kind) => {
                self.chosen.is_none() && self.moves.iter().any(|made| (made.from, made.piece) == (place, kind))
            }
            Spot::Cell(index) => own_place(session, index).is_some_and(|place| {
                self.open_moves(session).any(|made| made.to == place)
                    || self.chosen.is_none() && self.moves.iter().any(|made| made.from == place)
            }),
        }
    }

    /// Whether Enter goes to the first button when the cursor is not on another.
    pub fn prefers_buttons(&self) -> bool {
        !self.menu.is_empty() || self.aim.is_some() || self.moves.iter().all(|made| made.to().is_none())
    }

    pub fn is_carrying(&self) -> bool {
        self.chosen.is_some() && self.menu.is_empty()
    }

    pub fn pick(&mut self, session: &mut Session, spot: Spot) -> Deed {
        match spot {
            Spot::Button(index) => self.buttons(session).get(index).map_or(Deed::Nothing, |button| button.deed.clone()),
            Spot::Die(index) if self.kept.contains(&index) => {
                self.kept.retain(|&kept| kept != index);
                Deed::Nothing
            }
            Spot::Die(index) if self.may_keep() => {
                self.kept.push(index);
                Deed::Nothing
            }
            Spot::Die(_) => session.table.formality().map_or(Deed::Nothing, |word| Deed::Type(word.into())),
            _ if !matches!(session.table.wait(), Wait::Person(_)) => Deed::Nothing,
            _ if matches!(session.table.game().next(), Next::Throw(..)) => {
                Deed::Refuse("The dice must be thrown first.".into())
            }
            Spot::Held(place, kind) if self.moves.iter().any(|made| (made.from, made.piece) == (place, kind)) => {
                self.choose(&mut session.table, place, Some(kind));
                Deed::Nothing
            }
            Spot::Held(place, kind) => Deed::Refuse(session.table.why_not(Sketch {
                from: Some(place),
                piece: Some(kind),
                ..Sketch::default()
            })),
            Spot::Cell(index) => {
                own_place(session, index).map_or(Deed::Nothing, |place| self.pick_place(session, place))
            }
        }
    }

    fn pick_place(&mut self, session: &mut Session, place: PlaceId) -> Deed {
        self.menu.clear();
        if let Some((_, action)) = session.table.numbered_moves().into_iter().find(|(subject, _)| *subject == place) {
            return Deed::Play(action);
        }
        if self.moves.iter().all(|made| made.to().is_none()) {
            return Deed::Nothing;
        }
        let rules = std::sync::Arc::clone(session.table.rules());
        let by_file = |made: &Move| rules.moves[made.rule.index()].spelling.as_deref() == Some("{file}");
        let file = |place| rules.board.coordinates(place).map(|(file, _)| file);
        let is_chosen = self.chosen.is_some_and(|(chosen, _)| chosen == place);
        // With dice there is often just one way to go, and a second click takes it.
        let is_only_way = is_chosen && !session.table.game().dice().is_empty() && self.open_moves(session).count() == 1;
        let fits = |made: &&Move| is_only_way || made.to == place || by_file(made) && file(made.to) == file(place);
        let fitting: Vec<Move> = self.open_moves(session).filter(fits).copied().collect();
        let is_source = self.moves.iter().any(|made| made.from == place);
        let table = &mut session.table;
        match self.chosen {
            _ if !fitting.is_empty() && (self.chosen.is_some() || !is_source) => self.offer(table, &fitting),
            Some(_) if is_chosen => Deed::Cancel,
            _ if is_source => {
                self.choose(table, place, None);
                Deed::Nothing
            }
            // Typed, this may prove to be several steps in one; if not, the answer says why.
            Some((from, None)) if rules.board.on_board.contains(from) && !holds_own(table, place) => {
                Deed::Type(format!("{}-{}", rules.board.name(from), rules.board.name(place)))
            }
            chosen => {
                let (from, piece) = chosen.map_or((None, None), |(from, kind)| (Some(from), kind));
                let travels = self.moves.iter().any(|made| rules.board.on_board.contains(made.from));
                let is_about_piece = travels && (chosen.is_none() || holds_own(table, place));
                Deed::Refuse(table.why_not(if is_about_piece {
                    Sketch { from: Some(place), ..Sketch::default() }
                } else {
                    Sketch { from, piece, to: Some(place), ..Sketch::default() }
                }))
            }
        }
    }

    /// Plays the one move that was pointed at, or lets the player aim it or choose among several.
    fn offer(&mut self, table: &mut Table, fitting: &[Move]) -> Deed {
        self.aim = Aim::new(table, fitting);
        if self.aim.is_some() {
            return Deed::Nothing;
        }
        let moves_on_board = self.moves.iter().any(|made| table.rules().board.on_board.contains(made.from));
        // A stray click on an empty square must not drop a piece.
        let needs_confirming = self.chosen.is_none() && moves_on_board && table.game().dice().is_empty();
        match fitting {
            [only] if !needs_confirming => return Deed::Play(Action::Move(*only)),
            [first, ..] if fitting.len() > MOST_BUTTONS => {
                let example = table.spell(&[Action::Move(*first)]);
                return Deed::Refuse(format!("{} moves end there. Type one, such as `{example}`.", fitting.len()));
            }
            _ => {}
        }
        let rules = std::sync::Arc::clone(table.rules());
        let differ_in_kind = fitting.windows(2).all(|pair| pair[0].becomes != pair[1].becomes);
        for &made in fitting {
            let kind = made.becomes().filter(|_| differ_in_kind).map(|kind| rules.kinds[kind.index()].name.clone());
            let label = kind.unwrap_or_else(|| table.spell(&[Action::Move(made)]));
            if self.menu.iter().all(|other| other.label != label) {
                self.menu.push(Button { label, deed: Deed::Play(Action::Move(made)) });
            }
        }
        if self.menu.len() == 1 && !needs_confirming {
            return self.menu.remove(0).deed;
        }
        self.menu.push(button("cancel", Deed::Cancel));
        Deed::Nothing
    }
}

/// The place of a cell, unless the cell is another player's share of it.
fn own_place(session: &Session, index: usize) -> Option<PlaceId> {
    let cell = session.layout.cells().get(index)?;
    cell.share.is_none_or(|share| session.table.wait() == Wait::Person(share)).then_some(cell.place)
}

fn holds_own(table: &mut Table, place: PlaceId) -> bool {
    table.visible().top(place).is_some_and(|piece| table.wait() == Wait::Person(piece.owner))
}
