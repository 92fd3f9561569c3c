//! Long runs, failing devices, settings at their ends and features together.
//!
//! Tests that are ignored are the full sizes of others, which `scripts/gpu-check` runs.

mod extremes;
mod failures;
mod mutation;
mod pairs;
mod soak;

use diptych::world::SceneSource;

/// A little of most simulations.
const BUSY: &str = r##"
size = [64, 40]
camera = { position = [0, 2, 5], look_at = [0, 0.6, 0] }
environment.resolution = 32
sun.shadow_size = 64
post = { exposure = 0, bloom = {} }
geometry.bricks = [8, 8, 8]
wind = { cells = [16, 8, 16], velocity = [3, 0, 0] }
grass = { position = [-2, 0, 0], size = [3, 3], density = 20, detail = 3, trample = 4 }
fire = { flames = 64, smoke = 32 }
water.pond = { position = [1.5, 0.2, 0], size = [2, 2], cells = 16, grid = 4, spray = 32 }
fog = { cells = 16, vertices = 60 }
particles.smoke.count = 16
debris.stones = { count = 16, emitter.rate = 8, life = 2 }
models.ground.shape.plane.size = [20, 20]
models.pillar = { shape.box.size = [0.4, 2, 0.4], position = [0, 1, -1] }
destruction.pillar = { pieces = 4, time = 0.1, life = 3 }
models.pole = { shape.box.size = [0.1, 2, 0.1], position = [1, 1, 1], garments.flag.bones = [3, 3] }
"##;

fn busy() -> SceneSource {
    SceneSource::new("busy", BUSY, "")
}
