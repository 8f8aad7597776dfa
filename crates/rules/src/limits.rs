//! The sizes that a game may have. `docs/limits.md` explains them.

/// Of a file together with the user's files that it extends.
pub const FILE_BYTES: usize = 1 << 20;
pub const NESTING: usize = 48;
pub const FILES: usize = 64;
pub const EXTENDS_DEPTH: usize = 16;
pub const DECLARATIONS: usize = 20_000;
/// Parts of expressions, once definitions and loops are written out for every player.
pub const EXPANSION: usize = 1_000_000;
/// Levels of expressions and steps, once definitions are written out.
pub const DEPTH: usize = 256;
pub const PARAMETERS: usize = 16;
/// Mistakes reported by one check.
pub const MISTAKES: usize = 200;
/// Numbers in a range that is gone through one by one.
pub const RANGE: usize = 10_000;
/// Steps that wait for a move or a throw, in the opening and one player's turn together.
pub const STEPS: usize = 10_000;
/// The `over`, `via` and `take` parts of one move.
pub const PATH: usize = 32;
/// Rows, and columns, of a `show` layout.
pub const LAYOUT: usize = 200;
/// Cards count as places.
pub const PLACES: usize = 512;
pub const FILES_ON_GRID: usize = 26;
pub const PLAYERS: usize = 8;
pub const KINDS: usize = 31;
pub const DIRECTIONS: usize = 255;
pub const MOVE_RULES: usize = 255;
/// Pieces of one player and kind on one shared place.
pub const PILE: usize = 1000;
pub const COLUMN: usize = 64;
pub const DICE_IN_A_THROW: usize = 10;
/// Dice in play at once, counting those that rules add.
pub const DICE: usize = 100;
pub const FACES: usize = 100;
pub const HIGHEST_FACE: i32 = 100;
pub const SLOTS: usize = 8192;
/// No number, whether stored or on its way, is further from zero.
pub const NUMBER: i32 = 1_000_000_000;
/// Decisions and throws in one turn.
pub const TURN_STEPS: usize = 10_000;
/// Legal moves, or outcomes of a throw, at one decision.
pub const ACTIONS: usize = 200_000;
/// Rounds of loops and moves tried, to list one position's moves or to make one.
pub const WORK: usize = 5_000_000;
/// Marks, counting one that is kept per player once for each player.
pub const MARK_SLOTS: usize = 240;
/// Ways to deal out a `random` setup, up to which chance picks a whole one and not piece by piece.
pub const ARRANGEMENTS: usize = 5040;
/// `most` and `fewest` rules.
pub const MOST_RULES: usize = 8;
