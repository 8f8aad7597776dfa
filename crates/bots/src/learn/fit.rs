//! Fits the weights to the chances that play gave, by gradient descent on the cross-entropy.

use std::collections::VecDeque;

use houserules_engine::Rng;
use houserules_rules::limits;

use crate::judge::{HIDDEN, LEAK, Learned, Model, Network, ODDS_STEP, OPENING, Prospects, Term, shares};

/// Older positions are forgotten once those kept have so many features together.
const MOST_TERMS: usize = 12_000_000;
/// How often a position is learned from, on average.
const REPLAYS: usize = 4;
const RATE: f32 = 0.03;
const NETWORK_RATE: f32 = 0.02;
/// The sum of squared errors that a weight counts as having seen already, so that a rare one moves slowly.
const INERTIA: f32 = 4.0;
/// How strongly a weight is drawn back to the derived one.
const PULL: f32 = 0.004;

pub(super) struct Sample {
    pub terms: Box<[Term]>,
    pub stage: i32,
    pub mover: u8,
    /// Each player's share of a win.
    pub target: Prospects,
}

/// Its weights are logarithms of odds.
pub(super) struct Fit {
    players: usize,
    features: Vec<Slot>,
    network: Option<Network>,
    samples: VecDeque<Sample>,
    terms: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    /// One over its span.
    scale: f32,
    derived: [f32; 2],
    change: [f32; 2],
    seen: [f32; 2],
}

impl Fit {
    pub fn new(model: &Model, start: Option<&Learned>, has_network: bool, rng: &mut Rng) -> Self {
        let odds = |weight: [i32; 2]| weight.map(|weight| weight as f32 / ODDS_STEP as f32);
        let slot = |(feature, span)| Slot {
            scale: 1.0 / span as f32,
            derived: odds(model.tables.derived[feature]),
            change: start.map_or([0.0; 2], |start: &Learned| odds(start.changes[feature])),
            seen: [INERTIA; 2],
        };
        let features: Vec<Slot> = model.tables.spans().enumerate().map(slot).collect();
        let fresh = || Network {
            rows: vec![[0.0; HIDDEN]; 2 * features.len()],
            output: std::array::from_fn(|_| 0.3 * noise(rng)),
        };
        let network = start.and_then(|start| start.network.clone()).or_else(|| has_network.then(fresh));
        Self { players: model.players, features, network, samples: VecDeque::new(), terms: 0 }
    }

    pub fn learned(&self) -> Learned {
        let change = |slot: &Slot| slot.change.map(|change| (change * ODDS_STEP as f32).round() as i32);
        Learned { changes: self.features.iter().map(change).collect(), network: self.network.clone() }
    }

    /// Learns from new positions and from old ones, the more gently the nearer `done` is to 1. Gives the work it took.
    pub fn learn(&mut self, samples: Vec<Sample>, done: f64, rng: &mut Rng) -> u64 {
        let (steps, mut work) = (REPLAYS * samples.len(), 0);
        for sample in samples {
            self.wake(&sample, rng);
            self.terms += sample.terms.len();
            self.samples.push_back(sample);
        }
        while self.terms > MOST_TERMS
            && let Some(oldest) = self.samples.pop_front()
        {
            self.terms -= oldest.terms.len();
        }
        let samples = std::mem::take(&mut self.samples);
        for _ in 0..steps {
            // The later of two, since later play is better.
            let sample = &samples[rng.below(samples.len()).max(rng.below(samples.len()))];
            self.step(sample, (1.03 - done.min(1.0)) as f32);
            work += sample.terms.len() as u64 * if self.network.is_some() { 30 } else { 10 };
        }
        self.samples = samples;
        work
    }

    /// Gives a feature random weights in the network when it is first seen. One that is never seen takes no room.
    fn wake(&mut self, sample: &Sample, rng: &mut Rng) {
        let Some(network) = &mut self.network else { return };
        for term in &sample.terms {
            let (row, scale) =
                (&mut network.rows[Network::row_of(term, sample.mover)], self.features[term.feature as usize].scale);
            if *row == [0.0; HIDDEN] {
                *row = std::array::from_fn(|_| 0.04 * scale * noise(rng));
            }
        }
    }

    fn step(&mut self, sample: &Sample, pace: f32) {
        let early = sample.stage as f32 / OPENING as f32;
        let (mix, mut odds) = ([early, 1.0 - early], [0.0f32; limits::PLAYERS]);
        for term in &sample.terms {
            let slot = &self.features[term.feature as usize];
            let weight = (slot.derived[0] + slot.change[0]) * mix[0] + (slot.derived[1] + slot.change[1]) * mix[1];
            odds[usize::from(term.owner)] += weight * f32::from(term.value) * slot.scale;
        }
        let units = self.network.as_ref().map(|network| network.units(&sample.terms, sample.mover));
        if let Some((network, units)) = self.network.as_ref().zip(units) {
            odds[usize::from(sample.mover)] += network.log_odds(&units);
        }
        let chances = shares(&odds.map(f64::from)[..self.players.max(2)]);
        let errors: [f32; limits::PLAYERS] =
            std::array::from_fn(|player| (sample.target[player] - chances[player]) as f32);
        for term in &sample.terms {
            let slot = &mut self.features[term.feature as usize];
            let push = errors[usize::from(term.owner)] * f32::from(term.value) * slot.scale;
            for ((change, seen), share) in slot.change.iter_mut().zip(&mut slot.seen).zip(mix) {
                let push = share * (push - PULL * *change);
                *seen += push * push;
                *change += pace * RATE * push / seen.sqrt();
            }
        }
        let Some((network, units)) = self.network.as_mut().zip(units) else { return };
        // Features of great size would make the steps overshoot, more and more.
        let values = sample.terms.iter().map(|term| f32::from(term.value) * self.features[term.feature as usize].scale);
        let size: f32 = values.map(|value| value * value).sum();
        let push = pace * NETWORK_RATE * errors[usize::from(sample.mover)] / (size / 200.0).max(1.0);
        let back: [f32; HIDDEN] =
            std::array::from_fn(|unit| push * network.output[unit] * if units[unit] > 0.0 { 1.0 } else { LEAK });
        network.output.iter_mut().zip(units).for_each(|(weight, unit)| *weight += push * unit);
        for term in &sample.terms {
            let scale = self.features[term.feature as usize].scale;
            let (row, value) =
                (&mut network.rows[Network::row_of(term, sample.mover)], f32::from(term.value) * scale * scale);
            row.iter_mut().zip(back).for_each(|(weight, back)| *weight += back * value);
        }
    }
}

/// From -1 to 1.
fn noise(rng: &mut Rng) -> f32 {
    rng.below(2001) as f32 / 1000.0 - 1.0
}
