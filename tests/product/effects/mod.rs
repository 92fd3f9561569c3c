//! Particles, debris and destruction against closed forms and a rigid-body engine; then in scenes.

mod debris;
mod destruction;
mod particles;

use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::world::World;

use crate::support::{scene, source};

/// 28 m along each axis, with level ground at 0.
const GROUND: [&str; 2] =
    ["geometry={ bricks = [8, 8, 8], preload = true }", "models.ground.shape.plane.size=[60, 60]"];

fn world(gpu: &mut Gpu, changes: &[&[&str]]) -> World {
    World::new(gpu, &scene(&changes.concat())).unwrap()
}

pub fn vectors(gpu: &mut Gpu, world: &World, field: &str) -> Vec<Vec3> {
    world.effects.field(gpu, field).unwrap().values.chunks(3).map(Vec3::from_slice).collect()
}

fn mean(all: &[Vec3]) -> Vec3 {
    all.iter().sum::<Vec3>() / all.len() as f32
}

#[test]
fn a_mistake_is_refused_by_its_key() {
    let mistakes = [
        ("particles.a.count=3000000", "particles.a.count"),
        ("particles.a.flipbook.frames=[2, 2]", "needs a `texture`"),
        ("particles.a.texture=missing.png", "particles.a.texture` cannot be read"),
        ("particles.a.sizes=[1, -1]", "particles.a.sizes"),
        ("particles.a.emitter.model=nobody", "particles.a.emitter.model"),
        ("particles.a.emitter={ start = 2, stop = 1 }", "particles.a.emitter.stop"),
        ("debris.a.radius=0.6", "at most one voxel"),
        ("debris.a.emitter.attach={ model = 'nobody', bone = 'head' }", "debris.a.emitter.attach"),
        ("debris.a={ shape = 'sphere', proportions = [1, 2, 1] }", "debris.a.proportions"),
        ("destruction.nobody={}", "destruction.nobody.model"),
        ("models.a.shape.box={};destruction.a.pieces=1", "destruction.a.pieces"),
        ("models.a.shape.box={};destruction.a={ kind = 'prop', pieces = 9 }", "means nothing for the kind"),
        ("models.a.shape.box={};destruction.a.debris=chips", "destruction.a.debris"),
        ("models.a.shape.box={};destruction.a.linked=['b']", "destruction.a.linked"),
        ("models.a.shape.box={};destruction.a={ kind = 'baked', clip = 'fall' }", "destruction.a.clip"),
        ("models.a.shape.box={};destruction.a={};destruction.b.model=a", "breaks already"),
        ("hits.a.radius=0", "hits.a.radius"),
    ];
    for (change, cause) in mistakes {
        let error = source(&change.split(';').collect::<Vec<_>>()).load().expect_err(change).to_string();
        assert!(error.contains(cause), "{change}: {error}");
    }
}
