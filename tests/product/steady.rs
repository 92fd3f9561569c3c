//! Steady frames leave the heap alone.

use diptych::hal::{Gpu, Target};
use diptych::renderer::Output;
use diptych::world::{BUILT_IN, LoadedScene, SceneSource, World};

use crate::support::*;

/// A list may grow in a frame that needs more of it than any before, so two of twelve are let off.
fn assert_steady(gpu: &mut Gpu, name: &str, scene: &LoadedScene, start: u32) {
    let mut world = World::new(gpu, scene).unwrap();
    let mut frame = || _ = world.advance(gpu, 1.0 / 60.0).and_then(|_| world.draw(gpu, Output::Display)).unwrap();
    (0..start).for_each(|_| frame());
    let counts = [(); 12].map(|()| allocation_counter::measure(&mut frame).count_total);
    assert!(counts.iter().filter(|&&own| own > 0).count() <= 2, "`{name}` allocates {counts:?}");
}

#[test]
fn built_in_scenes_allocate_nothing() {
    on_one_thread(|| {
        // The boat of `ocean` needs true answers from a device.
        for name in BUILT_IN.iter().map(|own| own.name).filter(|&own| own != "ocean") {
            let source = SceneSource::find(name).unwrap();
            let scene = if name == "clouds" { source.unset("keys").unwrap() } else { source }.load().unwrap();
            // Nothing has broken by then.
            let start = if name == "ruin" { 20 } else { 60 };
            for target in ["native", "portable"] {
                assert_steady(&mut Gpu::dry_run(Target::find(target).unwrap()), name, &scene, start);
            }
        }
    });
}

#[test]
fn readbacks_and_mirrors_allocate_nothing_on_a_device() {
    let scene = scene(&[
        "camera.position=[0, 2, 4]",
        "ocean={ cells = 32, grid = 32, floats = ['crate'], capture = {} }",
        "models.crate={ shape.box = {} }",
        "water.left={ position = [-1, 0.5, 0], size = [1, 1], cells = 32 }",
        "water.right={ position = [1, 0.5, 0], size = [1, 1], cells = 32 }",
    ]);
    // wgpu itself allocates.
    on_one_thread(|| assert_steady(&mut open(DEVICES[0]), "a float", &scene, 12));
}
