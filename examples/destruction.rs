//! Breaks a model from Rust: one blow chips it, and the next shatters it.

use diptych::glam::Vec3;
use diptych::sims::Hit;
use diptych::world::{DestructionSettings, SceneSource, World};

const SCENE: &str = "
    floor = {}
    geometry = { preload = true }
    camera = { position = [2, 1.6, 4], look_at = [0, 0.7, 0] }
    particles.sparks.emitter.bursts = []
    models.pillar = { shape.box.size = [0.5, 2, 0.5], position = [0, 1, 0], material.pattern = 'stone' }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = &mut diptych::open("auto".parse()?)?;
    let mut world = World::new(gpu, &SceneSource::new("pillar", SCENE, "").load()?)?;
    let (pillar, settings) =
        (world.actors.find("pillar")?, DestructionSettings { health: Some(2.0), ..Default::default() });
    world.destruction.add(&mut world.actors, pillar, settings, None)?;

    let blow = Hit { position: Vec3::new(0.0, 1.4, 0.25), velocity: Vec3::NEG_Z * 3.0, ..Hit::default() };
    for frame in 0..60 {
        if frame % 40 == 0 {
            world.destruction.hit(blow)?;
            let sparks = world.effects.particles_mut("sparks")?;
            _ = sparks.emit(&diptych::sims::source::Burst { count: 200, origin: blow.position, ..sparks.burst() });
        }
        world.step(gpu)?;
        if world.destruction.just_broken().contains(&pillar) {
            println!("frame {}: it breaks into {} shards", world.frame(), world.destruction.pieces(pillar).len());
        }
    }
    Ok(world.picture(gpu)?.save("destruction.png")?)
}
