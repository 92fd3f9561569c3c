//! The compositions. Each spends most of its triangles where the main camera looks.

pub mod dojo;
