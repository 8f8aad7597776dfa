//! Finding, judging and making moves.

mod attacks;
mod draw;
mod generate;
mod legal;
mod make;
mod offer;
mod pattern;
mod preview;
mod rivals;
mod sources;
mod sourcing;
mod tiers;

pub(super) use attacks::CheckCode;
pub(crate) use draw::{Drawn, Urn};
pub use generate::{Batch, Narrowing};
pub use offer::{Clause, Foresight, OfferCode, Offered, SieveCode};
pub use pattern::{LegCode, Pattern, Shape, TestCode};
pub(super) use preview::Preview;
pub(super) use tiers::Tier;
