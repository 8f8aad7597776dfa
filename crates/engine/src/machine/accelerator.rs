use houserules_rules::PlayerId;

use super::{Code, MoveStep, OfferCode, State};
use crate::Action;

/// Quicker answers to the machine's costliest questions. Each method may decline, and the machine then works the answer
/// out itself.
pub trait Accelerator<B>: Send + Sync {
    /// As [`Code::list_moves`]. False if it declines.
    fn list_moves(&self, code: &Code<B>, state: &mut State<B>, offer: &OfferCode<B>, out: &mut Vec<Action>) -> bool;

    /// As [`Code::list_step`]. False if it declines, and the list is then still empty.
    fn list_step(&self, _code: &Code<B>, _state: &mut State<B>, _step: &MoveStep<B>, _out: &mut Vec<Action>) -> bool {
        false
    }

    /// Those of the places from which the offer has a move that is not forbidden, whatever its own `from` says.
    fn movers(&self, _code: &Code<B>, _state: &mut State<B>, _offer: &OfferCode<B>, _places: B) -> Option<B> {
        None
    }

    /// As [`Code::attacked`].
    fn attacked(&self, code: &Code<B>, state: &mut State<B>, player: PlayerId, places: B) -> Option<bool>;

    /// In how many ways the turn can be finished from this step, or 0 if it has no move or this declines.
    fn count_last_moves(&self, code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>) -> u64;
}
