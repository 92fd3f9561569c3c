//! Plays a cutscene in a game's loop: hears its events, and answers with a change of light.

use diptych::world::{RigPush, SceneSource, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gpu = diptych::open("gl".parse()?)?;
    let mut world = World::new(&mut gpu, &SceneSource::find("closeup")?.load()?)?;
    world.seek(&mut gpu, 680)?;
    for _ in 0..30 {
        world.advance(&mut gpu, 1.0 / 60.0)?;
        for fired in world.take_events().into_iter().filter(|own| !own.is_skipped) {
            println!("{}: {}", fired.name, fired.event.data);
            world.push_rig(RigPush { fade: 0.2, ..RigPush::of("lantern") })?;
        }
    }
    Ok(world.picture(&mut gpu)?.save("cutscene.png")?)
}
