//! The dice in play, and what a throw can show.

use houserules_rules::limits;

use super::State;
use super::layout::{Cell, DICE_BOUND, DICE_COUNT, DICE_SUM, SHOWING};
use crate::bits::Bits;
use crate::{Action, Dice, Rng};

impl<B: Bits> State<B> {
    /// Each face that is showing with its number of dice, highest first.
    pub fn faces(&self) -> impl Iterator<Item = (u8, i32)> + '_ {
        let faces = (0..=self.cell(DICE_BOUND) as u8).rev();
        faces.map(|face| (face, self.cell(SHOWING + Cell::from(face)))).filter(|&(_, dice)| dice > 0)
    }

    pub fn dice(&self) -> Vec<u8> {
        self.faces().flat_map(|(face, dice)| std::iter::repeat_n(face, dice as usize)).collect()
    }

    #[inline]
    pub fn clear_dice(&mut self) {
        if self.cell(DICE_COUNT) > 0 {
            self.remove_all_dice();
        }
    }

    fn remove_all_dice(&mut self) {
        let highest = self.cell(DICE_BOUND).min(self.cell(DICE_SUM));
        let (mut left, mut cell) = (self.cell(DICE_COUNT), SHOWING + highest as Cell);
        while left > 0 && cell >= SHOWING {
            if self.cell(cell) != 0 {
                left -= self.cell(cell);
                self.write(cell, 0);
            }
            cell -= 1;
        }
        self.write(DICE_COUNT, 0);
        self.write(DICE_SUM, 0);
    }

    /// Takes dice away if the amount is negative. False if there is no such face, or no room for so many.
    pub fn add_dice(&mut self, face: i32, amount: i32) -> bool {
        if !(0..=limits::HIGHEST_FACE).contains(&face) {
            return amount <= 0;
        }
        let cell = SHOWING + face as Cell;
        let amount = amount.max(-self.cell(cell));
        let fits = amount <= limits::DICE as i32 - self.cell(DICE_COUNT);
        if amount != 0 && fits {
            for (cell, more) in [(cell, amount), (DICE_COUNT, amount), (DICE_SUM, amount * face)] {
                self.write(cell, self.cell(cell) + more);
            }
            if face > self.cell(DICE_BOUND) {
                self.write(DICE_BOUND, face);
            }
        }
        fits
    }
}

/// Visits each way to take so many dice, where each face has some. It is false as soon as the visit is.
fn selections(supply: impl Iterator<Item = (u8, usize)>, size: usize, visit: &mut dyn FnMut(Dice) -> bool) -> bool {
    let (mut faces, mut len) = ([(0, 0); limits::HIGHEST_FACE as usize + 1], 0);
    for (slot, face) in faces.iter_mut().zip(supply) {
        (*slot, len) = (face, len + 1);
    }
    let mut chosen = [0; limits::DICE_IN_A_THROW];
    chosen.get_mut(..size).is_some_and(|chosen| fill(&faces[..len], chosen, 0, visit))
}

fn fill(faces: &[(u8, usize)], chosen: &mut [u8], filled: usize, visit: &mut dyn FnMut(Dice) -> bool) -> bool {
    if filled == chosen.len() {
        return Dice::new(chosen).is_some_and(visit);
    }
    faces.iter().enumerate().all(|(index, &(face, most))| {
        (filled..chosen.len()).take(most).all(|last| {
            chosen[last] = face;
            fill(&faces[index + 1..], chosen, last + 1, visit)
        })
    })
}

/// Every outcome of throwing so many dice with these faces. False if there are too many.
pub fn list_throws(faces: &[u8], dice: u8, out: &mut Vec<Action>) -> bool {
    let supply = faces.chunk_by(|a, b| a == b).map(|alike| (alike[0], usize::from(dice)));
    selections(supply, dice.into(), &mut |throw| {
        out.push(Action::Throw(throw));
        out.len() <= limits::ACTIONS
    })
}

/// Every way to keep some of the dice but not all.
pub fn list_keeps<B: Bits>(state: &State<B>, out: &mut Vec<Action>) {
    out.push(Action::Roll);
    for size in 1..state.cell(DICE_COUNT) as usize {
        selections(state.faces().map(|(face, dice)| (face, dice as usize)), size, &mut |kept| {
            out.push(Action::Keep(kept));
            true
        });
    }
}

/// In how many ways dice with these faces can show this.
pub fn weight(faces: &[u8], throw: &Dice) -> u64 {
    let factorial = |n: usize| (1..=n as u64).product::<u64>();
    let orders = throw
        .faces()
        .chunk_by(|a, b| a == b)
        .fold(factorial(throw.faces().len()), |all, alike| all / factorial(alike.len()));
    let sides = |shown: &u8| faces.iter().filter(|&face| face == shown).count() as u64;
    throw.faces().iter().map(sides).fold(orders, u64::saturating_mul)
}

#[inline]
pub fn throw(faces: &[u8], dice: u8, rng: &mut Rng) -> Option<Dice> {
    let mut shown = [0; limits::DICE_IN_A_THROW];
    let shown = shown.get_mut(..dice.into())?;
    for die in shown.iter_mut() {
        *die = *faces.get(rng.below(faces.len()))?;
    }
    Dice::new(shown)
}
