//! Diptych's proof that backends agree.
//!
//! A [`Case`] is a scene, a game, or any [`Subject`] of your own, with the frames to look at. A [`Lineup`] runs it on each of
//! its [`Contender`]s and holds every one to the first, and to a stored [`Snapshot`]. Where they differ, the
//! [`Report`] names the first pass whose output does. [`hal::CHECKS`] test one backend alone, against computed values.

mod blame;
mod case;
mod difference;
mod game;
pub mod hal;
mod lineup;
mod play;
mod report;
mod snapshot;
mod subject;
mod suite;

pub use case::Case;
pub use difference::{Limit, PictureDifference, state_difference, state_limit};
pub use diptych_world::Error;
pub use lineup::{Contender, Lineup};
pub use report::{CaseReport, Comparison, Exhibit, Finding, Measure, Report};
pub use snapshot::{Snapshot, Snapshots};
pub use subject::{State, Subject};
pub use suite::Chaos;

/// The result of running a case.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;
