//! A renderer and effects simulations that give the same picture on OpenGL-class and compute GPUs.
//!
//! This crate opens a backend by name, and gathers the others under one roof. Nothing below it knows which backend it
//! is on.
//!
//! ```no_run
//! use diptych::world::{SceneSource, World};
//!
//! let mut gpu = diptych::open("gl".parse()?)?;
//! let mut world = World::new(&mut gpu, &SceneSource::find("pool")?.load()?)?;
//! world.seek(&mut gpu, 120)?;
//! world.picture(&mut gpu)?.save("pool.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
mod device;
mod driver;

pub use budget::profile_game;
#[cfg(feature = "conformance")]
pub use device::lineup;
pub use device::{BackendName, DeviceOptions, GlApi, open};
#[cfg(feature = "gl")]
pub use diptych_backend_gl as backend_gl;
#[cfg(feature = "wgpu")]
pub use diptych_backend_wgpu as backend_wgpu;
#[cfg(feature = "bake")]
pub use diptych_bake as bake;
#[cfg(feature = "conformance")]
pub use diptych_conformance as conformance;
#[cfg(feature = "viewer")]
pub use diptych_viewer as viewer;
pub use {
    diptych_assets as assets, diptych_hal as hal, diptych_profile as profile, diptych_renderer as renderer,
    diptych_sims as sims, diptych_world as world, glam,
};
