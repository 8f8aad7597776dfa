//! Looking for a short line of play that leads to something.
//!
//! All effort is counted in positions and never in time, so that a search always gives the same line.

use std::collections::HashSet;

use houserules_engine::Rng;

/// No line is followed further.
const LONGEST_WALK: usize = 1500;
/// The size of a game is guessed from so many positions.
const SAMPLE: usize = 3000;
/// When a line is cut, a step may be played this many places early.
const REORDERING: usize = 4;
/// A sweep tries every order of so many cards, and only one order of more.
const SMALL_PILE: usize = 4;

/// One game, or two side by side, in which something is sought.
pub(crate) trait Trail {
    type Step: Copy + Eq;

    fn restart(&mut self);

    /// Whether it is here. If not, `steps` is replaced with the ways on, in an order that is the same on every engine.
    fn look(&mut self, steps: &mut Vec<Self::Step>) -> bool;

    fn apply(&mut self, step: Self::Step);

    fn undo(&mut self);

    /// Whether it names one card of a shuffle.
    fn is_shuffle(&self, step: Self::Step) -> bool;

    /// Equal for positions that are the same.
    fn hash(&self) -> u64;

    /// As [`Game::heavy_work`](houserules_engine::Game::heavy_work).
    fn heavy_work(&self) -> usize {
        0
    }
}

pub(crate) enum Sweep<S> {
    /// No line has fewer steps, unless [`Hunt::has_sampled`].
    Found(Vec<S>),
    /// Every position that can arise has been seen.
    Nowhere,
    /// The effort ran out.
    Unsure,
}

pub(crate) struct Hunt<'t, T: Trail> {
    trail: &'t mut T,
    rng: Rng,
    /// How many more positions may be looked at.
    effort: usize,
    /// The heavy work that has been taken from the effort.
    charged: usize,
    steps: Vec<T::Step>,
    /// Whether a sweep has let one order of a shuffled pile stand for all.
    pub has_sampled: bool,
}

impl<'t, T: Trail> Hunt<'t, T> {
    pub fn new(trail: &'t mut T, seed: u64) -> Self {
        Self {
            charged: trail.heavy_work(),
            trail,
            rng: Rng::new(seed),
            effort: 0,
            steps: Vec::new(),
            has_sampled: false,
        }
    }

    fn look(&mut self) -> bool {
        let is_here = self.trail.look(&mut self.steps);
        let heavy_work = self.trail.heavy_work().saturating_sub(self.charged);
        self.charged += heavy_work;
        self.effort = self.effort.saturating_sub(1 + self.steps.len() / 32 + heavy_work);
        is_here
    }

    /// Tries every line, the shortest first.
    pub fn sweep(&mut self, effort: usize) -> Sweep<T::Step> {
        self.effort = effort;
        self.trail.restart();
        if self.look() {
            return Sweep::Found(Vec::new());
        }
        let mut seen = HashSet::from([self.trail.hash()]);
        let (mut lines, mut standing): (Vec<Vec<T::Step>>, _) = (vec![Vec::new()], Vec::new());
        while !lines.is_empty() {
            for line in std::mem::take(&mut lines) {
                let shared = standing.iter().zip(&line).take_while(|(one, other)| one == other).count();
                standing.drain(shared..).for_each(|_| self.trail.undo());
                line[shared..].iter().for_each(|&step| self.trail.apply(step));
                standing = line;
                self.look();
                let is_shuffling = self.steps.first().is_some_and(|&step| self.trail.is_shuffle(step));
                if is_shuffling && (self.has_sampled || self.steps.len() > SMALL_PILE) {
                    (self.steps, self.has_sampled) = (vec![self.steps[self.rng.below(self.steps.len())]], true);
                }
                for step in self.steps.clone() {
                    if self.effort == 0 {
                        return Sweep::Unsure;
                    }
                    self.trail.apply(step);
                    if self.look() {
                        return Sweep::Found([&standing[..], &[step]].concat());
                    }
                    if !self.steps.is_empty() && seen.insert(self.trail.hash()) {
                        lines.push([&standing[..], &[step]].concat());
                    }
                    self.trail.undo();
                }
            }
        }
        if self.has_sampled { Sweep::Unsure } else { Sweep::Nowhere }
    }

    /// Whether random games keep coming to the same positions, as they do if there are few.
    pub fn seems_small(&mut self) -> bool {
        let mut seen = HashSet::new();
        self.effort = 4 * SAMPLE;
        self.trail.restart();
        for _ in 0..SAMPLE {
            if self.look() || self.effort == 0 {
                return false;
            } else if self.steps.is_empty() {
                self.trail.restart();
            } else {
                self.trail.apply(self.steps[self.rng.below(self.steps.len())]);
                seen.insert(self.trail.hash());
            }
        }
        seen.len() < SAMPLE * 3 / 4
    }

    /// Plays at random until it is found.
    pub fn wander(&mut self, effort: usize) -> Option<Vec<T::Step>> {
        self.effort = effort;
        while self.effort > 0 {
            if let Some(line) = self.walk(&[], LONGEST_WALK) {
                return Some(line);
            }
        }
        None
    }

    /// A line that leads to the same, and is no longer.
    pub fn shorten(&mut self, mut line: Vec<T::Step>, effort: usize) -> Vec<T::Step> {
        self.effort = effort;
        while self.effort > 0 && line.len() > 1 {
            line = self.cut(line);
            let (longest, until) = (line.len(), self.effort.saturating_sub(effort / 8));
            while self.effort > until && line.len() > 1 {
                let kept = self.rng.below(2) * self.rng.below(line.len() - 1);
                if let Some(shorter) = self.walk(&line[..kept], line.len() - 1) {
                    line = shorter;
                }
                // A fresh line of the same length may have parts that can be cut, where this one has none.
                if let Some(other) = self.walk(&[], 2 * longest).map(|other| self.cut(other)) {
                    line = if other.len() < line.len() { other } else { line };
                }
            }
        }
        line
    }

    fn begin(&mut self, start: &[T::Step]) -> Vec<T::Step> {
        self.trail.restart();
        start.iter().for_each(|&step| self.trail.apply(step));
        self.effort = self.effort.saturating_sub(start.len() / 8);
        start.to_vec()
    }

    fn walk(&mut self, start: &[T::Step], longest: usize) -> Option<Vec<T::Step>> {
        let mut line = self.begin(start);
        while !self.look() {
            if self.steps.is_empty() || line.len() >= longest || self.effort == 0 {
                return None;
            }
            let step = self.steps[self.rng.below(self.steps.len())];
            self.trail.apply(step);
            line.push(step);
        }
        Some(line)
    }

    /// Leaves out every stretch that the line can do without, long ones first.
    fn cut(&mut self, mut line: Vec<T::Step>) -> Vec<T::Step> {
        let mut stretch = line.len() / 2;
        while stretch > 0 {
            let mut end = line.len().saturating_sub(1);
            while end >= stretch && self.effort > 0 {
                let start = end - stretch;
                if line[start..end].iter().any(|&step| self.trail.is_shuffle(step)) {
                    end = start;
                    continue;
                }
                // Of two players' steps, one alone cannot go without the other having to move twice.
                let partners = (1..=if stretch == 1 { start.min(15) } else { 0 }).step_by(2);
                let mut tries = std::iter::once(None).chain(partners.map(|back| Some(start - back)));
                let shorter = tries.find_map(|partner| {
                    let gap = partner.unwrap_or(start);
                    self.follow(&line[..gap], [line.get(gap + 1..start).unwrap_or(&[]), &line[end..]].concat())
                });
                line = shorter.unwrap_or(line);
                end = start.min(line.len().saturating_sub(1));
            }
            stretch /= 2;
        }
        line
    }

    /// Plays as many of the wanted steps as are still legal, in about their order.
    fn follow(&mut self, start: &[T::Step], mut wanted: Vec<T::Step>) -> Option<Vec<T::Step>> {
        let mut line = self.begin(start);
        while !self.look() {
            let index = wanted.iter().position(|step| self.steps.contains(step))?;
            let step = wanted.remove(index);
            wanted.drain(..index.saturating_sub(REORDERING));
            self.trail.apply(step);
            line.push(step);
        }
        Some(line)
    }
}
