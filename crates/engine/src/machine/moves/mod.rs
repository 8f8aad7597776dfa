//! Finding, judging and making moves.

mod attacks;
mod generate;
mod legal;
mod make;
mod offer;
mod pattern;

pub use generate::{Batch, Narrowing};
pub use legal::Lot;
pub use offer::{OfferCode, Offered, SieveCode};
pub use pattern::{LegCode, Pattern, Shape, TestCode};
