//! The ocean.

mod reflections;
mod shores;
mod waves;
