//! The sky and its clouds.

mod clouds;
mod daylight;
