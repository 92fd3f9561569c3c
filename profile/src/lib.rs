//! Diptych's frame profiler. It holds any frames that run through the HAL to their target's budget.
//!
//! If the target gives the [rates](diptych_hal::Rates) of its GPU, each pass's time there is predicted from what the
//! pass really does, so any device will do, a software driver included. [`calibrate`] measures a device's own rates.
//! [`profile`] runs frames itself, and a game wraps its own in a [`Profiler`].

mod calibrate;
mod model;
mod profiler;
mod report;
mod run;
mod shader;

pub use calibrate::calibrate;
pub use model::Bottleneck;
pub use profiler::{FrameProfile, PassProfile, Profiler, Share};
pub use report::{Check, Measure, Moment, Profile, Spread};
pub use run::profile;
