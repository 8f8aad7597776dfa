//! Compiles the rules of board games to bitboards.
//!
//! The compiled engine is the interpreter's machine with an [`Accelerator`]. Movement, attacks and legality become
//! table look-ups, and whatever cannot be lowered is still run by the machine, on the same position.

mod board;
mod draughts;

use std::sync::Arc;

use houserules_engine::Game;
use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::LOW_REGISTERS;
use houserules_engine::machine::{Accelerator, Code, Foresight};
use houserules_rules::{EntryId, EntryKind, Holding, Rules, Shape};

/// The one-file page has no room for a third width of the machine.
const MOST_PLACES: usize = if cfg!(target_family = "wasm") { 128 } else { 256 };

/// Why a game is left to the interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotCompiled {
    /// The declaration that holds it back, if it is any one.
    pub rule: Option<EntryId>,
    /// A clause like "pieces share their places".
    pub reason: String,
}

pub(crate) struct Lowered<B> {
    pub accelerator: Box<dyn Accelerator<B>>,
    /// Each with its pattern, and the index of its clause among those that the pattern judges move by move.
    pub foresights: Vec<(usize, usize, Foresight<B>)>,
    /// The declarations that the interpreter still has to judge move by move.
    pub interpreted: Vec<EntryId>,
}

/// Starts a game on the compiled engine.
///
/// # Errors
/// If the rules are of a kind that only the interpreter plays.
pub fn compile(rules: &Arc<Rules>) -> Result<Box<dyn Game>, NotCompiled> {
    build(rules).map(|(game, _)| game)
}

/// The declarations that slow the compiled engine, because the interpreter has to judge them move by move.
///
/// # Errors
/// As for [`compile`].
pub fn interpreted_rules(rules: &Arc<Rules>) -> Result<Vec<EntryId>, NotCompiled> {
    let (_, mut entries) = build(rules)?;
    entries.sort_unstable();
    entries.dedup();
    Ok(entries)
}

fn build(rules: &Arc<Rules>) -> Result<(Box<dyn Game>, Vec<EntryId>), NotCompiled> {
    admit(rules)?;
    match rules.board.places.len() {
        ..=64 => build_in::<u64>(rules, accelerate),
        #[cfg(not(target_family = "wasm"))]
        129.. => build_in::<houserules_engine::bits::Quad>(rules, board::accelerate),
        _ => build_in::<u128>(rules, accelerate),
    }
}

fn accelerate<B: Bits>(code: &Code<B>) -> Option<Lowered<B>> {
    draughts::accelerate(code).or_else(|| board::accelerate(code))
}

fn build_in<B: Bits>(
    rules: &Arc<Rules>,
    accelerate: fn(&Code<B>) -> Option<Lowered<B>>,
) -> Result<(Box<dyn Game>, Vec<EntryId>), NotCompiled> {
    let mut code = Code::<B>::new(rules.clone());
    if code.layout.registers > LOW_REGISTERS {
        return Err(NotCompiled { rule: None, reason: "the game has too many kinds of piece and marks".into() });
    }
    let lowered = if code.is_too_large { None } else { accelerate(&code) };
    let Lowered { accelerator, foresights, interpreted } = lowered.ok_or_else(|| NotCompiled {
        rule: rules.moves.first().map(|rule| rule.entry),
        reason: "none of its moves is a placement, or a step, slide, leap or jump that is the same from every square"
            .into(),
    })?;
    for (pattern, clause, foresight) in foresights {
        code.patterns[pattern].legal.rest[clause].foresight = Some(foresight);
    }
    code.accelerator = Some(accelerator);
    Ok((houserules_engine::start(code), interpreted))
}

/// Turns away the games whose equipment is not that of chess or draughts.
fn admit(rules: &Rules) -> Result<(), NotCompiled> {
    let refuse = |rule, reason: String| Err(NotCompiled { rule, reason });
    let declared = |kind| rules.entries.iter().position(|entry| entry.kind == kind).map(EntryId::new);
    let (board, rule) = (&rules.board, declared(EntryKind::Board));
    if !matches!(board.shape, Shape::Grid { .. }) {
        return refuse(rule, "the game is not played on a grid".into());
    }
    if board.holding == Holding::Shared {
        return refuse(rule, "pieces share their places".into());
    }
    if board.places.len() > MOST_PLACES {
        return refuse(rule, format!("the grid and the areas have more than {MOST_PLACES} places"));
    }
    Ok(())
}
