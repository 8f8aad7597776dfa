//! Finding, judging and making moves.

mod attacks;
mod draw;
mod generate;
mod legal;
mod make;
mod offer;
mod pattern;

pub(super) use attacks::CheckCode;
pub(super) use draw::Lot;
pub use generate::{Batch, Narrowing};
pub use offer::{Clause, OfferCode, Offered, SieveCode};
pub use pattern::{LegCode, Pattern, Shape, TestCode};
