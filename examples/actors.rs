//! Drives a world from code: a figure comes into the pool with a lantern, stops, and waves. Writes `actors.png`.

use diptych::BackendName;
use diptych::assets::generate::Shape;
use diptych::assets::{Color, MaterialSettings, Transform};
use diptych::glam::Vec3;
use diptych::world::{Actor, Lamp, Playback, SceneSource, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gpu = diptych::open(BackendName::Auto)?;
    let mut world = World::new(&mut gpu, &SceneSource::find("pool")?.load()?)?;

    // `Model::load("hero.glb")?` serves as well as a generated shape.
    let mut figure = Shape::Figure {}.build()?;
    figure.restyle(Some("tunic"), &MaterialSettings { color: Some(Color::srgb(0xb8452f)), ..Default::default() })?;
    let mut guest = Actor::new(figure)?;
    guest.transform = Transform::at(Vec3::new(-1.6, 0.0, -2.6));
    guest.animator.play(&Playback::of("wade"))?;
    guest.animator.enable_root_motion(None)?;
    let guest = world.actors.spawn(guest);

    let (color, mut globe) = (Color::srgb(0xffb060), Shape::Sphere { radius: 0.06 }.build()?);
    globe.restyle(None, &MaterialSettings { color: Some(color), glow: Some(12.0), ..Default::default() })?;
    let mut lantern = Actor::new(globe)?;
    lantern.transform = Transform::at(Vec3::new(0.04, -0.14, 0.0));
    let lantern = world.actors.spawn(lantern);
    world.actors.attach(lantern, guest, "hand_left")?;

    while world.frame() < 180 {
        if world.frame() == 120 {
            let animator = &mut world.actors.get_mut(guest)?.animator;
            animator.play(&Playback { fade: 0.4, ..Playback::of("idle") })?;
            animator.play(&Playback {
                fade: 0.4,
                layer: 1,
                bones: vec!["arm_right".into()],
                ..Playback::of("wave")
            })?;
        }
        world.step(&mut gpu)?;
        let position = world.actors.bone(guest, "hand_left")?.transform_point3(Vec3::NEG_Y * 0.14);
        world.lights.insert("lantern".into(), Lamp { position, color, intensity: 0.2, ..Lamp::default() });
    }
    Ok(world.picture(&mut gpu)?.save("actors.png")?)
}
