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

mod device;

pub use device::{BackendName, DeviceOptions, lineup, open};
pub use diptych_backend_gl::GlApi;
pub use {
    diptych_assets as assets, diptych_backend_gl as backend_gl, diptych_backend_wgpu as backend_wgpu,
    diptych_bake as bake, diptych_conformance as conformance, diptych_hal as hal, diptych_profile as profile,
    diptych_renderer as renderer, diptych_sims as sims, diptych_viewer as viewer, diptych_world as world, glam,
};
