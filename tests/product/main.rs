//! Tests of the whole product. They share one binary, because each one takes long to link.

mod cli;
mod cloth;
mod cost;
mod devices;
mod effects;
mod faults;
mod fixtures;
mod game;
mod hal;
mod layers;
mod light;
mod meshes;
mod motion;
mod mutation;
mod ocean;
mod outdoors;
mod overlay;
mod post;
mod scenery;
mod shaders;
mod sky;
mod snapshots;
mod stage;
mod support;
mod targets;
mod water;
