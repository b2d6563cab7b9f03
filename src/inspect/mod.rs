//! Looking at single faces and vertices, and choosing faces by hand.

mod pick;
mod report;
mod selection;
#[cfg(test)]
mod tests;

pub use pick::{Hit, Pick, Sight};
pub use report::{CornerReport, Report};
pub use selection::{Reach, Selection};
