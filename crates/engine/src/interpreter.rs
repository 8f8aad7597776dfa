//! The machine behind the [`Game`] interface.

use std::sync::Arc;

use houserules_rules::{PlaceId, Places, PlayerId, Rules, Slot};

use crate::bits::Bits;
use crate::explain::Observed;
use crate::machine::layout::Layout;
use crate::machine::{Code, State, Urn, weight};
use crate::{Action, Check, Fault, Game, Inquiry, Next, Piece, Position, Rng, Showing, Veil, Viewer};

/// Ordinary rules take less than this to list the moves of a position, or to make one.
pub(crate) const ORDINARY_WORK: usize = 512;

/// Evaluates an expression with `$bits` as the narrowest [`Bits`] that holds every place of the rules.
macro_rules! with_width {
    ($rules:expr, $bits:ident => $body:expr) => {
        match $rules.board.places.len() {
            ..=64 => {
                type $bits = u64;
                $body
            }
            ..=128 => {
                type $bits = u128;
                $body
            }
            // Each width is a copy of the whole machine, and the one-file page has no room for this one.
            #[cfg(not(target_family = "wasm"))]
            ..=256 => {
                type $bits = $crate::bits::Quad;
                $body
            }
            _ => {
                type $bits = $crate::bits::Wide;
                $body
            }
        }
    };
}

/// Starts a game on the interpreter.
pub fn interpreter(rules: Arc<Rules>) -> Box<dyn Game> {
    with_width!(rules, B => start(Code::<B>::new(rules)))
}

/// Starts a game on a machine, which counts as compiled if it has an accelerator.
#[inline(never)]
pub fn start<B: Bits>(code: Code<B>) -> Box<dyn Game> {
    let mut state = State::new(&code.layout, code.rules.locals);
    code.restart(&mut state);
    Box::new(Machine { code: Arc::new(code), state, urn: Urn::default(), heavy_work: 0 })
}

struct Machine<B> {
    code: Arc<Code<B>>,
    state: Box<State<B>>,
    urn: Urn<B>,
    heavy_work: usize,
}

impl<B: Bits> Machine<B> {
    /// After a call that began with no work done.
    #[inline(always)]
    fn note_work(&mut self) {
        self.heavy_work += self.state.work / ORDINARY_WORK;
    }
}

impl<B: Bits> Game for Machine<B> {
    fn rules(&self) -> &Arc<Rules> {
        &self.code.rules
    }

    fn engine(&self) -> &'static str {
        if self.code.accelerator.is_some() { "compiled" } else { "interpreter" }
    }

    fn next(&self) -> Next {
        self.state.head.status
    }

    fn actions(&mut self, out: &mut Vec<Action>) {
        self.code.list_choices(&mut self.state, out);
        self.note_work();
    }

    fn weight(&self, action: &Action) -> u64 {
        if let Action::Throw(thrown) = action { weight(&self.code.rules.faces, thrown) } else { 1 }
    }

    fn random_action(&mut self, rng: &mut Rng) -> Option<Action> {
        let action = self.code.random_action(&mut self.state, &mut self.urn, rng);
        self.note_work();
        action
    }

    fn apply(&mut self, action: Action) {
        let changes = self.state.cell_changes();
        self.state.save();
        self.code.apply(&mut self.state, action);
        self.state.shorten_changes(changes);
        self.note_work();
    }

    fn play_out(&mut self, last_turn: u32, rng: &mut Rng, note: &mut dyn FnMut(Action)) {
        let work = self.state.unnoted(|state| self.code.play_out(state, &mut self.urn, last_turn, rng, note));
        self.heavy_work += work;
    }

    fn undo(&mut self) -> bool {
        let undone = self.state.take_back();
        if undone && self.state.head.status != Next::Broken {
            self.state.fault = None;
        }
        undone
    }

    fn restart(&mut self) {
        self.code.restart(&mut self.state);
        self.note_work();
    }

    fn load(&mut self, position: &Position) -> Result<(), Fault> {
        let loaded = self.code.load(&mut self.state, position);
        self.note_work();
        loaded.inspect_err(|_| self.restart())
    }

    fn position(&self) -> Position {
        self.code.position(&self.state)
    }

    fn hash(&self) -> u64 {
        self.code.hash(&self.state)
    }

    fn turns(&self) -> u32 {
        self.state.head.turns
    }

    fn turn_begun(&self) -> bool {
        self.state.head.begun
    }

    fn in_opening(&self) -> bool {
        self.code.in_opening(&self.state)
    }

    fn mover(&self) -> PlayerId {
        self.state.head.mover
    }

    fn top(&self, place: PlaceId) -> Option<Piece> {
        self.state.top(&self.code.layout, place)
    }

    fn places_of(&self, piece: Piece) -> Places {
        self.state.set(self.code.layout.piece(piece)).to_places()
    }

    fn places_of_each(&self, pieces: &[Piece], width: usize, words: &mut [u64]) {
        for index in 0..width {
            for (at, &piece) in pieces.iter().enumerate() {
                words[at * width + index] = self.state.set(self.code.layout.piece(piece)).word(index);
            }
        }
    }

    fn count(&self, place: PlaceId, piece: Piece) -> usize {
        self.state.count(&self.code.layout, place, piece)
    }

    fn counter(&self, slot: Slot) -> i32 {
        self.state.cell(Layout::<B>::counter(slot))
    }

    fn mark(&self, slot: Slot) -> Places {
        self.state.set(self.code.layout.mark(slot)).to_places()
    }

    fn dice(&self) -> Vec<u8> {
        self.state.dice()
    }

    fn veil(&mut self, viewer: Viewer) -> Veil {
        self.code.veil(&mut self.state, viewer)
    }

    fn view_through(&self, veil: &Veil) -> Position {
        self.code.view(&self.state, veil)
    }

    fn apply_showing(&mut self, action: Action) -> Vec<Showing> {
        self.state.showings = Some(Vec::new());
        self.apply(action);
        self.state.showings.take().unwrap_or_default()
    }

    fn restart_showing(&mut self) -> Vec<Showing> {
        self.state.showings = Some(Vec::new());
        self.restart();
        self.state.showings.take().unwrap_or_default()
    }

    fn check(&mut self, player: PlayerId) -> Option<Check> {
        self.code.in_check(&mut self.state, player)
    }

    fn inquiry(&self) -> Box<dyn Inquiry> {
        Box::new(Observed::new(self.code.rules.clone(), self.state.clone()))
    }

    fn set_adjudication(&mut self, on: bool) {
        if std::mem::replace(&mut self.state.adjudicates, on) != on {
            self.state.work = 0;
            self.code.judge_again(&mut self.state);
        }
    }

    fn set_single_game(&mut self, on: bool) {
        self.state.is_single_game = on;
    }

    fn fault(&self) -> Option<Fault> {
        self.state.fault
    }

    fn heavy_work(&self) -> usize {
        self.heavy_work
    }

    fn fork(&self) -> Box<dyn Game> {
        Box::new(Self {
            code: self.code.clone(),
            state: self.state.clone(),
            urn: Urn::default(),
            heavy_work: self.heavy_work,
        })
    }

    fn count_turns(&mut self, depth: u32) -> Option<u64> {
        (!self.state.adjudicates && self.state.fault.is_none())
            .then(|| self.code.count_turns(&mut self.state, &mut self.urn, depth))?
    }
}
