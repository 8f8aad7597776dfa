use std::sync::Arc;

use houserules_rules::Rules;

use crate::{Action, Game, Refusal, Wish};

pub fn interpreter(_rules: Arc<Rules>) -> Box<dyn Game> {
    unimplemented!()
}

pub fn refusal(_game: &dyn Game, _wish: Wish) -> Option<Refusal> {
    unimplemented!()
}

pub struct Tally;

impl Tally {
    pub fn new(_game: &dyn Game) -> Self {
        unimplemented!()
    }

    pub fn count(&mut self, _actions: &[Action]) -> &[u32] {
        unimplemented!()
    }
}
