//! A material of your own: it changes a surface before that is lit. Writes `custom_material.png`.

use diptych::assets::generate::Shape;
use diptych::assets::{MaterialSettings, Transform};
use diptych::glam::Vec3;
use diptych::renderer::UserMaterial;
use diptych::world::{Actor, SceneSource, World};

const INLAY: &str = "
import package::look::Look;

fn paint(plain: Look) -> Look {
    var look = plain;
    let gold = smoothstep(0.5, 0.6, sin(34.0 * look.position.y + 2.0 * sin(9.0 * look.position.x) + look.time));
    look.color = mix(vec3f(0.02, 0.08, 0.2), vec3f(1.0, 0.72, 0.3), gold);
    look.metallic = gold;
    look.roughness = 0.25;
    return look;
}";

const COURT: &str = "
    models.court.shape.set.place = 'forum'
    camera = { position = [0.6, 0.9, 2.6], look_at = [0, 0.6, 0] }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = &mut diptych::open("auto".parse()?)?;
    let mut world = World::new(gpu, &SceneSource::new("court", COURT, "").load()?)?;
    world.shaders.insert("inlay".into(), UserMaterial { code: Some(INLAY.into()), ..Default::default() });

    let mut ball = Shape::Sphere { radius: 0.6 }.build()?;
    ball.restyle(None, &MaterialSettings { shader: Some("inlay".into()), ..Default::default() })?;
    let mut ball = Actor::new(ball)?;
    ball.transform = Transform::at(Vec3::Y * 0.6);
    world.actors.spawn(ball);
    Ok(world.picture(gpu)?.save("custom_material.png")?)
}
