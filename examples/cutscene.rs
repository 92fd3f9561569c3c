//! Plays a cutscene in a game's loop: hears its events, pushes a rig, and adds a pass of its own.

use diptych::renderer::{Output, PassPoint, UserPass};
use diptych::world::{RigPush, SceneSource, World};

const LETTERBOX: &str = "
import package::stage::Pixel;

fn shade(pixel: Pixel) -> vec4f {
    return select(pixel.color, vec4f(0.0, 0.0, 0.0, 1.0), abs(pixel.uv.y - 0.5) > 0.38);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gpu = diptych::open("gl".parse()?)?;
    let mut world = World::new(&mut gpu, &SceneSource::find("closeup")?.load()?)?;
    let letterbox = UserPass { code: Some(LETTERBOX.into()), at: PassPoint::Display, ..UserPass::default() };
    world.treatment.passes.insert("letterbox".into(), letterbox);
    world.seek(&mut gpu, 680)?;
    for _ in 0..30 {
        world.advance(&mut gpu, 1.0 / 60.0)?;
        for fired in world.take_events().into_iter().filter(|own| !own.is_skipped) {
            println!("{}: {}", fired.name, fired.event.data);
            world.push_rig(RigPush { fade: 0.2, ..RigPush::of("lantern") })?;
        }
        world.draw(&mut gpu, Output::Display)?;
    }
    Ok(world.picture(&mut gpu)?.save("cutscene.png")?)
}
