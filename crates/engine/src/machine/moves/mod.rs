//! Finding, judging and making moves.

mod attacks;
mod bearing;
mod census;
mod draw;
mod generate;
mod legal;
mod make;
mod offer;
mod pattern;
mod preview;
mod rivals;
mod sift;
mod sources;
mod sourcing;
mod survey;
mod tiers;
mod urn;

pub(super) use attacks::CheckCode;
pub(super) use bearing::Bearing;
pub(crate) use draw::Drawn;
pub use generate::{Batch, Narrowing};
pub use offer::{Clause, Foresight, OfferCode, Offered, SieveCode};
pub use pattern::{LegCode, Pattern, Shape, TestCode};
pub(super) use preview::Preview;
pub(super) use tiers::Tier;
pub(crate) use urn::Urn;
