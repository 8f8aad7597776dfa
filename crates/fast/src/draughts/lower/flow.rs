//! Where a turn goes after a move, as far as the move's rule and kind decide it.

use houserules_engine::plan::Facts;
use houserules_rules::{Cond, Node, Offer, StepId, Stmt};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// On to what follows the block.
    Through,
    Stops,
    Waits(StepId),
    /// It depends on the position, or something happens on the way.
    Unknown,
}

impl Flow {
    /// After a move that was made at this step of the turn.
    pub fn after(turn: &[Stmt], step: StepId, facts: Facts) -> Self {
        resume(turn, step, facts).unwrap_or(Self::Unknown).then(|| Self::Stops)
    }

    fn then(self, rest: impl FnOnce() -> Self) -> Self {
        if self == Self::Through { rest() } else { self }
    }
}

pub fn offer_at(turn: &[Stmt], wanted: StepId) -> Option<&Offer> {
    let mut found = None;
    for stmt in turn {
        Node::Stmt(stmt).contains(&mut |node| {
            if let Node::Stmt(Stmt::Move { step, offer, .. }) = node
                && *step == wanted
            {
                found = Some(offer);
            }
            found.is_some()
        });
    }
    found
}

fn run(block: &[Stmt], facts: Facts) -> Flow {
    block.iter().fold(Flow::Through, |flow, stmt| flow.then(|| run_one(stmt, facts)))
}

fn run_one(stmt: &Stmt, facts: Facts) -> Flow {
    match stmt {
        Stmt::Rule(_, body) => run(body, facts),
        Stmt::If(cond, yes, no) => match facts.cond(cond) {
            Cond::Const(holds) => run(if holds { yes } else { no }, facts),
            _ => Flow::Unknown,
        },
        Stmt::While(cond, body) => match facts.cond(cond) {
            Cond::Const(true) => run(body, facts).then(|| Flow::Unknown),
            Cond::Const(false) => Flow::Through,
            _ => Flow::Unknown,
        },
        Stmt::Move { step, .. } => Flow::Waits(*step),
        Stmt::Stop => Flow::Stops,
        _ => Flow::Unknown,
    }
}

/// `None` if the step is not in the block.
fn resume(block: &[Stmt], at: StepId, facts: Facts) -> Option<Flow> {
    block.iter().enumerate().find_map(|(index, stmt)| {
        let flow = match stmt {
            Stmt::Move { step, .. } if *step == at => Flow::Through,
            Stmt::Rule(_, body) => resume(body, at, facts)?,
            Stmt::If(_, yes, no) => resume(yes, at, facts).or_else(|| resume(no, at, facts))?,
            Stmt::While(_, body) => resume(body, at, facts)?.then(|| run_one(stmt, facts)),
            _ => return None,
        };
        Some(flow.then(|| run(&block[index + 1..], facts)))
    })
}
