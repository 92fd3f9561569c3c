//! A machine of your own: holds any device to its limits, and predicts a scene's frames on it.

use diptych::DeviceOptions;
use diptych::hal::Target;
use diptych::profile::profile;
use diptych::renderer::Output;
use diptych::world::{SceneSource, World};

const HANDHELD: &str = "
    format = 1
    name = 'handheld'
    size = [480, 272]
    budget_ms = 33.3
    simple_shading = true
    limits = { compute = false, texture_side = 2048, memory_mb = 128 }
    rates = { operations = 14e9, fetches = 1.6e9, triangles = 50e6, bandwidth = 6e9, draw_us = 15 }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = Target::parse(HANDHELD)?;
    let scene = SceneSource::find("dojo")?.for_target(&target).load()?;
    let gpu = &mut DeviceOptions::default().open(target)?;
    let mut world = World::new(gpu, &scene)?;
    let report =
        profile(gpu, 0..3, |gpu, _, _| world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).map(drop))?;
    println!("{report}");
    Ok(())
}
