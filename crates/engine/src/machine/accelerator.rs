use houserules_rules::PlayerId;

use super::layout::Register;
use super::{Code, MoveStep, OfferCode, State};
use crate::bits::Bits;
use crate::{Action, Move};

/// Registers share the slots of an [`Exposure`], which only makes it cautious.
const POSTS: usize = 16;

/// The places that a piece must leave or reach to change some attacks, by a move that promotes nothing, and
/// captures only where it lands.
pub struct Exposure<B> {
    /// For any piece.
    lines: B,
    attackers: B,
    /// For the pieces of one register.
    posts: [B; POSTS],
}

impl<B: Bits> Exposure<B> {
    pub const NONE: Self = Self { lines: B::NONE, attackers: B::NONE, posts: [B::NONE; POSTS] };

    #[inline(always)]
    pub fn add_lines(&mut self, places: B) {
        self.lines |= places;
    }

    #[inline(always)]
    pub fn add_attackers(&mut self, places: B) {
        self.lines |= places;
        self.attackers |= places;
    }

    /// It means nothing if the exposure [is total](Self::is_total).
    #[inline(always)]
    pub fn is_attacked(&self) -> bool {
        self.attackers.any()
    }

    #[inline(always)]
    pub fn add_posts(&mut self, piece: Register, places: B) {
        self.posts[usize::from(piece) % POSTS] |= places;
    }

    #[inline(always)]
    pub fn of(&self, piece: Register) -> B {
        self.lines | self.posts[usize::from(piece) % POSTS]
    }

    /// Whether any move may change the attacks.
    #[inline(always)]
    pub fn is_total(&self) -> bool {
        self.lines == B::ALL
    }
}

/// What has been counted of the replies to some moves.
pub struct Replies {
    pub count: u64,
    /// So many moves were left out, and now stand first.
    pub left: usize,
}

impl Replies {
    /// Leaves out the moves for which `count` gives 0.
    #[inline(always)]
    pub fn sum(moves: &mut [Action], mut count: impl FnMut(&Move) -> u64) -> Self {
        let mut replies = Self { count: 0, left: 0 };
        for index in 0..moves.len() {
            let count = if let Action::Move(made) = &moves[index] { count(made) } else { 0 };
            if count == 0 {
                std::hint::cold_path();
                moves.swap(index, replies.left);
                replies.left += 1;
            }
            replies.count += count;
        }
        replies
    }
}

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

    /// Whether a glance shows that [`Code::can_move`].
    fn sees_a_move(&self, _code: &Code<B>, _state: &mut State<B>, _offer: &OfferCode<B>) -> bool {
        false
    }

    /// Adds what it hangs on whether a player is attacked on some places.
    fn expose(&self, code: &Code<B>, state: &State<B>, attacked: (PlayerId, B), exposure: &mut Exposure<B>);

    /// As [`Code::attacked`].
    fn attacked(&self, code: &Code<B>, state: &mut State<B>, player: PlayerId, places: B) -> Option<bool>;

    /// Of some places: those on which the player is surely attacked, and those of which only the machine can tell.
    fn attacked_among(&self, _code: &Code<B>, _state: &State<B>, _player: PlayerId, places: B) -> [B; 2]
    where
        B: Bits,
    {
        [B::NONE, places]
    }

    /// In how many ways the turn can be finished from this step, or 0 if it has no move or this declines.
    fn count_last_moves(&self, code: &Code<B>, state: &mut State<B>, step: &MoveStep<B>) -> u64;

    /// Sums [`Self::count_last_moves`] over the positions that differ from this one by one of a player's moves. Each
    /// of those only shifts or puts a piece on the board.
    fn count_replies(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        player: PlayerId,
        moves: &mut [Action],
    ) -> Option<Replies>;
}
