//! Large scenes: groups, culling, levels of detail and streamed maps.

mod culling;
mod groups;
mod levels;
mod streaming;

use diptych::assets::Image;
use diptych::hal::Gpu;
use diptych::world::World;

/// A picture, and the triangles that were drawn into the sun's map and into the scene for it.
fn counted(gpu: &mut Gpu, world: &mut World) -> (Image, [u64; 2]) {
    gpu.set_surveying(true);
    let (picture, survey) = (world.picture(gpu).unwrap(), gpu.take_survey());
    gpu.end_surveys();
    let triangles = |name: &str| {
        let batches = survey.passes.iter().filter(|own| own.name == name).flat_map(|own| &own.batches);
        batches.flat_map(|own| &own.calls).map(|own| own.primitives).sum()
    };
    (picture, ["shadow.map", "scene.opaque"].map(triangles))
}

/// The pixels that differ by more than so many levels.
fn differing(first: &Image, second: &Image, levels: u8) -> usize {
    let differs = |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > levels);
    first.pixels.iter().zip(&second.pixels).filter(differs).count()
}
