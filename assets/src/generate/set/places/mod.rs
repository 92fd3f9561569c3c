//! The compositions. Each spends most of its triangles where the main camera looks.

pub mod bath;
pub mod dojo;
pub mod grove;
pub mod shrine;
pub mod street;
