//! Holds a game's own frames to the arcade board's budget, on whatever device there is.

use diptych::DeviceOptions;
use diptych::hal::Target;
use diptych::profile::Profiler;
use diptych::renderer::Output;
use diptych::world::{SceneSource, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = Target::find("arcade")?;
    let scene = SceneSource::find("pool")?.for_target(&target).load()?;
    let mut gpu = DeviceOptions::default().open(target)?;
    let (mut world, mut profiler) = (World::new(&mut gpu, &scene)?, Profiler::default());
    for frame in 1..=5 {
        profiler.begin_frame(&mut gpu, frame)?;
        world.step(&mut gpu)?;
        let picture = world.draw(&mut gpu, Output::Display)?;
        profiler.end_frame(&mut gpu, Some(picture))?;
    }
    println!("{}", profiler.finish(&mut gpu)?);
    Ok(())
}
