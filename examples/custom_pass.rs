//! A pass of your own: it hatches whatever the sun does not reach. Writes `custom_pass.png`.

use diptych::renderer::UserPass;
use diptych::world::{SceneSource, World};

const HATCH: &str = "
import package::{ledger::lit_at, stage::Pixel};

fn shade(pixel: Pixel) -> vec4f {
    let lit = lit_at(pixel.at);
    let line = f32((pixel.at.x + pixel.at.y) % 5 < 2) * (1.0 - lit.attenuation);
    return vec4f(pixel.color.rgb - 0.8 * line * lit.indirect, pixel.color.a);
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = &mut diptych::open("auto".parse()?)?;
    let mut world = World::new(gpu, &SceneSource::find("cloak")?.load()?)?;
    world.treatment.passes.insert("hatch".into(), UserPass { code: Some(HATCH.into()), ..Default::default() });
    Ok(world.picture(gpu)?.save("custom_pass.png")?)
}
