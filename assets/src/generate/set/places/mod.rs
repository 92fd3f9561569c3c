//! The compositions. Each spends most of its triangles where the main camera looks.

pub mod atrium;
pub mod bath;
pub mod canyon;
pub mod dojo;
pub mod forum;
pub mod grove;
pub mod island;
pub mod prairie;
pub mod shrine;
pub mod street;
