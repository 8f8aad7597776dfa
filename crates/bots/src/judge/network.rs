//! One hidden layer over the features, for games with dice, where a search sees too little to make up for a plain sum.
//!
//! It only adds and multiplies, in a fixed order, so it gives the same numbers on every machine.

use houserules_engine::cpu::{Cpu, Modern};

use super::weights::Term;

pub(crate) const HIDDEN: usize = 32;
/// How much of a negative input a unit lets through.
pub(crate) const LEAK: f32 = 0.05;

pub(crate) type Row = [f32; HIDDEN];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// Two for each feature: as the mover's, and as a rival's. They are for a value of 1, whatever the span.
    pub rows: Vec<Row>,
    /// The weight of each unit in the logarithm of the mover's odds.
    pub output: Row,
}

impl Network {
    pub fn row_of(term: &Term, mover: u8) -> usize {
        2 * term.feature as usize + usize::from(term.owner != mover)
    }

    pub fn units(&self, terms: &[Term], mover: u8) -> Row {
        match Modern::detect() {
            Some(cpu) => cpu.run(
                #[inline(always)]
                || self.add_up(terms, mover),
            ),
            None => self.add_up(terms, mover),
        }
    }

    #[inline(always)]
    fn add_up(&self, terms: &[Term], mover: u8) -> Row {
        let mut units = [0.0; HIDDEN];
        for term in terms {
            let (row, value) = (&self.rows[Self::row_of(term, mover)], f32::from(term.value));
            units.iter_mut().zip(row).for_each(|(unit, weight)| *unit += weight * value);
        }
        units.map(|unit| if unit > 0.0 { unit } else { LEAK * unit })
    }

    pub fn log_odds(&self, units: &Row) -> f32 {
        units.iter().zip(&self.output).map(|(unit, weight)| unit * weight).sum()
    }
}
