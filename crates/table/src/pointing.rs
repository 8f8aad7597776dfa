//! Making moves by pointing. All of it follows from the legal decisions, so it serves any game.

mod aim;
mod buttons;
mod cards;
mod flick;
mod naming;
mod skipping;

use houserules_analysis::figures;
use houserules_engine::{Action, Move, Next, Sketch};
use houserules_rules::{KindId, PlaceId, Places, PlayerId};
use houserules_view::{Accent, Layout, grid_of};

pub(crate) use flick::Flicks;

use crate::table::Answer;
use crate::{Party, Prompt, Refusal, Spot, Steer, Table, Wait};
use aim::Aim;

/// More choices than this are typed.
const MOST_BUTTONS: usize = 24;

/// How far the person who is to move has got with pointing.
#[derive(Default)]
pub(crate) struct Pointing {
    /// The piece in the player's hand: where it stands, and its kind if that place holds several.
    chosen: Option<(PlaceId, Option<KindId>)>,
    aim: Option<Aim>,
    /// The indices of the dice that are to be kept.
    kept: Vec<usize>,
    /// The moves that all fit what was pointed at, with their labels.
    menu: Vec<(String, Move)>,
    pub suggested: Option<Move>,
}

impl Table {
    /// Starts the pointing afresh. A piece that has to go on stays in the hand.
    pub(crate) fn put_back(&mut self) {
        let first = self.legal_moves().next().and_then(|made| made.from());
        let only_source = first.filter(|&from| self.legal_moves().all(|made| made.from == from));
        let is_held = self.game().turn_begun() || self.touched().is_some();
        let chosen = only_source.filter(|_| is_held).map(|place| (place, None));
        self.pointing = Pointing { chosen, ..Pointing::default() };
    }

    pub(crate) fn choose(&mut self, place: PlaceId, kind: Option<KindId>) {
        self.touch(place);
        self.pointing.chosen = Some((place, kind));
    }

    fn legal_moves(&self) -> impl Iterator<Item = Move> + Clone {
        self.decisions().filter_map(|action| action.as_move())
    }

    /// The places that are drawn as cells, and not beside the board.
    fn drawn(&self) -> Places {
        Layout::of(self.rules()).drawn()
    }

    /// The moves of the chosen piece, or with none chosen those that take no piece from a cell.
    fn open_moves(&self) -> impl Iterator<Item = Move> + Clone {
        let drawn = self.drawn();
        self.legal_moves().filter(move |made| match self.pointing.chosen {
            Some((place, kind)) => made.from == place && kind.is_none_or(|kind| kind == made.piece),
            None => !drawn.contains(made.from),
        })
    }

    /// The places on which they end.
    fn targets(&self) -> Places {
        self.open_moves().filter_map(|made| made.to()).collect::<Places>() - self.rules().board.cards
    }

    fn grid(&self) -> Option<PlayerId> {
        let Wait::Person(player) = self.wait() else { return None };
        let first = self.legal_moves().find(|made| self.rules().board.on_board.contains(made.to))?;
        Some(grid_of(self.rules(), player, first.rule))
    }

    fn may_keep(&self) -> bool {
        self.decisions().any(|action| matches!(action, Action::Keep(_)))
    }

    /// The legal moves that choose a place by a number, each with that place.
    pub(crate) fn numbered_moves(&self) -> Vec<(PlaceId, Action)> {
        let Wait::Person(player) = self.wait() else { return Vec::new() };
        let placeless = self.legal_moves().filter(|made| made.to().is_none());
        placeless
            .filter_map(|made| Some((figures::subject(self.rules(), player, &made)?, Action::Move(made))))
            .collect()
    }

    pub(crate) fn pointed_accents(&self) -> Vec<(PlaceId, Accent)> {
        let Pointing { chosen, aim, suggested, menu, .. } = &self.pointing;
        let mut accents = Vec::new();
        let mut mark = |places: Places, accent| accents.extend(places.iter().map(|place| (place, accent)));
        let all_capture = self.legal_moves().all(|made| made.victim().is_some());
        if all_capture && self.decisions().all(|action| action.as_move().is_some()) {
            mark(self.legal_moves().filter_map(|made| made.from()).collect(), Accent::Compulsory);
        }
        let targets = self.targets();
        let board = &self.rules().board;
        let free = || board.on_board.iter().filter(|&place| self.game().top(place).is_none()).count();
        // Where nearly any place will do, marking them all says nothing.
        let is_telling = || {
            self.open_moves().count() == self.legal_moves().count()
                && board.disc_shift.is_none()
                && !self.rules().has_secrets()
                && (2 * targets.len() < free() || all_capture)
        };
        if chosen.is_some_and(|(place, kind)| kind.is_some() || self.drawn().contains(place)) || is_telling() {
            mark(targets, Accent::Target);
        }
        mark(self.playable_cards(), Accent::Target);
        let is_marked = |made: &&Move| self.is_card(made.to) || self.rules().has_secrets();
        let meant = suggested.iter().chain(menu.iter().map(|it| &it.1).filter(is_marked));
        let ends = meant.flat_map(|made| [made.from(), made.to()]).flatten();
        mark(ends.map(|place| self.rules().cards.first_copy(place)).collect(), Accent::Chosen);
        mark(chosen.map(|(place, _)| place).or(aim.as_ref().map(Aim::disc)).into_iter().collect(), Accent::Chosen);
        accents
    }

    /// The part of a prompt that is about pointing.
    pub(crate) fn pointed_prompt(&self) -> Prompt {
        let Pointing { chosen, aim, kept, menu, .. } = &self.pointing;
        let is_open = menu.is_empty() && aim.is_none();
        let (drawn, mut live) = (self.drawn(), Vec::new());
        let sources = self.legal_moves().filter(|made| chosen.is_none() && made.from().is_some()).map(|made| {
            if drawn.contains(made.from) { Spot::Place(made.from) } else { Spot::Held(made.from, made.piece) }
        });
        let (targets, piles) = (self.targets() | self.playable_cards(), self.live_piles().into_iter().map(Spot::Pile));
        let dice = (0..self.game().dice().len()).filter(|_| self.may_keep()).map(Spot::Die);
        for spot in targets.iter().map(Spot::Place).chain(sources).chain(piles).chain(dice).filter(|_| is_open) {
            live.extend((!live.contains(&spot)).then_some(spot));
        }
        Prompt {
            points_at_board: is_open && self.legal_moves().any(|made| !self.is_placeless(&made)),
            grid: self.grid(),
            live,
            chosen: chosen
                .filter(|_| menu.is_empty())
                .map(|(place, kind)| kind.map_or(Spot::Place(place), |kind| Spot::Held(place, kind))),
            kept: self.may_keep().then(|| kept.clone()),
            aimed: aim.as_ref().map(|aim| aim.to_view(self.spell(&[Action::Move(aim.made())]))),
            ..Prompt::default()
        }
    }

    pub(crate) fn steer(&mut self, party: Party, steer: Steer) {
        let is_theirs = self.turn_of(party).is_some();
        self.pointing.aim.iter_mut().filter(|_| is_theirs).for_each(|aim| aim.steer(steer));
    }

    pub(crate) fn point(&mut self, party: Party, spot: Spot) -> Answer {
        let rules = self.rules();
        let is_place = |place| (rules.board.on_board | rules.board.areas).iter().any(|known| known == place);
        let exists = match spot {
            Spot::Place(place) => is_place(place) || self.is_card(place),
            Spot::Pile(index) => index < rules.cards.piles.len(),
            Spot::Held(place, kind) => is_place(place) && kind.index() < rules.kinds.len(),
            Spot::Die(_) => true,
        };
        if !exists || self.turn_of(party).is_none() {
            return Ok(());
        }
        if let Spot::Place(place) | Spot::Held(place, _) = spot {
            self.skip_to(party, place);
        }
        match spot {
            Spot::Die(index) if self.pointing.kept.contains(&index) => self.pointing.kept.retain(|&kept| kept != index),
            Spot::Die(index) if self.may_keep() && index < self.game().dice().len() => self.pointing.kept.push(index),
            Spot::Die(_) => return self.do_the_obvious(party),
            _ if matches!(self.game().next(), Next::Throw(..)) => return Err(Refusal::ThrowFirst),
            Spot::Pile(index) => return self.point_at_pile(party, index),
            Spot::Place(card) if self.is_card(card) => return self.point_at_card(party, card),
            Spot::Held(place, kind) if self.legal_moves().any(|made| (made.from, made.piece) == (place, kind)) => {
                self.choose(place, Some(kind));
            }
            Spot::Held(place, kind) => {
                return Err(self.why_not(Sketch { from: Some(place), piece: Some(kind), ..Sketch::default() }));
            }
            Spot::Place(place) => return self.point_at(party, place),
        }
        Ok(())
    }

    fn point_at(&mut self, party: Party, place: PlaceId) -> Answer {
        self.pointing.menu.clear();
        let numbered = self.numbered_moves().into_iter().find(|(subject, _)| *subject == place).map(|it| it.1);
        let forced = self.forced().filter(|only| only.as_move().is_some_and(|made| made.to == place));
        if let Some(action) = numbered.or(forced) {
            self.play(party, &[action]);
            return Ok(());
        }
        if self.legal_moves().all(|made| made.to().is_none()) {
            return Ok(());
        }
        let (board, chosen) = (&self.rules().board, self.pointing.chosen);
        let is_chosen = chosen.is_some_and(|(chosen, _)| chosen == place);
        let fitting = self.fitting(place, is_chosen);
        let is_source = self.legal_moves().any(|made| made.from == place);
        let holds_own = || {
            let top = self.visible(self.game().fork().as_mut(), party).top(place);
            top.is_some_and(|piece| self.wait() == Wait::Person(piece.owner))
        };
        match chosen {
            _ if !fitting.is_empty() && (chosen.is_some() || !is_source) => return self.offer(party, &fitting),
            Some(_) if is_chosen => self.put_back(),
            _ if is_source => self.choose(place, None),
            // Typed, this may prove to be several steps in one; if not, the answer says why.
            Some((from, None)) if board.on_board.contains(from) && (!holds_own() || !self.game().dice().is_empty()) => {
                return self.take_move(party, &format!("{}-{}", self.name_for_mover(from), self.name_for_mover(place)));
            }
            _ => {
                let (from, piece) = chosen.map_or((None, None), |(from, kind)| (Some(from), kind));
                let travels = self.legal_moves().any(|made| board.on_board.contains(made.from));
                return Err(self.why_not(if travels && (chosen.is_none() || holds_own()) {
                    Sketch { from: Some(place), ..Sketch::default() }
                } else {
                    Sketch { from, piece, to: Some(place), ..Sketch::default() }
                }));
            }
        }
        Ok(())
    }

    /// The open moves that pointing at a place may mean.
    fn fitting(&self, place: PlaceId, is_chosen: bool) -> Vec<Move> {
        let rules = self.rules();
        let by_file = |made: &Move| rules.moves[made.rule.index()].spelling.as_deref() == Some("{file}");
        let file = |place| rules.board.coordinates(place).map(|(file, _)| file);
        // With dice there is often just one way to go, and a second click takes it.
        let is_only_way = is_chosen && !self.game().dice().is_empty() && self.open_moves().count() == 1;
        let fits = |made: &Move| is_only_way || made.to == place || by_file(made) && file(made.to) == file(place);
        let fitting: Vec<Move> = self.open_moves().filter(fits).collect();
        if fitting.is_empty() && !is_chosen { self.taking_along(place) } else { fitting }
    }

    /// The moves of the chosen piece that also move the player's own piece on a place, as castling does.
    fn taking_along(&self, place: PlaceId) -> Vec<Move> {
        let partner = self.game().top(place).filter(|piece| self.wait() == Wait::Person(piece.owner));
        let (Some(partner), Some(_), false) = (partner, self.pointing.chosen, self.rules().has_secrets()) else {
            return Vec::new();
        };
        let (mut game, before) = (self.game().fork(), self.game().places_of(partner));
        let moves_it = |made: &Move| {
            game.apply(Action::Move(*made));
            let after = game.places_of(partner);
            game.undo();
            !after.contains(place) && after.len() == before.len()
        };
        self.open_moves().take(MOST_BUTTONS).filter(moves_it).collect()
    }

    /// Plays the one move that was pointed at, or lets the player aim it or choose among several.
    fn offer(&mut self, party: Party, fitting: &[Move]) -> Answer {
        self.pointing.aim = Aim::new(self, fitting);
        if self.pointing.aim.is_some() {
            return Ok(());
        }
        if fitting.len() > MOST_BUTTONS {
            return Err(Refusal::TooManyWays {
                count: fitting.len(),
                example: self.spell(&[Action::Move(fitting[0])]),
            });
        }
        let differ_in_kind = fitting.len() > 1 && fitting.windows(2).all(|pair| pair[0].becomes != pair[1].becomes);
        let mut menu: Vec<(String, Move)> = Vec::new();
        for &made in fitting {
            let kind =
                made.becomes().filter(|_| differ_in_kind).map(|kind| self.rules().kinds[kind.index()].name.clone());
            let label = kind.unwrap_or_else(|| self.spell(&[Action::Move(made)]));
            menu.extend(menu.iter().all(|other| other.0 != label).then_some((label, made)));
        }
        // A stray click on an empty square must not drop a piece.
        let moves_on_board = fitting.iter().all(|made| !self.is_card(made.to))
            && self.legal_moves().any(|made| self.rules().board.on_board.contains(made.from));
        let needs_confirming = self.pointing.chosen.is_none() && moves_on_board && self.game().dice().is_empty();
        match menu[..] {
            [(_, only)] if !needs_confirming => self.play(party, &[Action::Move(only)]),
            _ => self.pointing.menu = menu,
        }
        Ok(())
    }
}
