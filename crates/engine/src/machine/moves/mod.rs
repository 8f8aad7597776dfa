//! Finding, judging and making moves.

mod attacks;
mod draw;
mod generate;
mod legal;
mod make;
mod offer;
mod pattern;
mod sources;

pub(super) use attacks::CheckCode;
pub(crate) use draw::Drawn;
pub(super) use draw::Tier;
pub use generate::{Batch, Narrowing};
pub use offer::{Clause, Foresight, OfferCode, Offered, SieveCode};
pub use pattern::{LegCode, Pattern, Shape, TestCode};
pub(crate) use sources::Lot;
