//! Geometry, wind and fire with no renderer: a fire runs along a fuse, slowly while a wall shelters it.

use diptych::glam::{Quat, UVec3, Vec3};
use diptych::sims::fire::{FirePoint, Heat};
use diptych::sims::geometry::{Collider, Solid, Surface};
use diptych::sims::{Fire, FireSettings, Geometry, GeometrySettings, Situation, Surroundings, Wind, WindSettings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = &mut diptych::open("auto".parse()?)?;
    let mut geometry = Geometry::new(gpu, GeometrySettings::default())?;
    let ground = [Vec3::new(-90.0, 0.0, -60.0), Vec3::new(0.0, 0.0, 90.0), Vec3::new(90.0, 0.0, -60.0)];
    geometry.add(Solid::from(Surface::new([ground])))?;
    geometry.colliders.push(Collider::cuboid(Vec3::new(-6.0, 2.0, 0.0), Quat::IDENTITY, Vec3::new(0.2, 4.0, 8.0)));

    let mut wind = Wind::new(gpu, &geometry, WindSettings { cells: UVec3::new(48, 16, 32), ..Default::default() })?;
    wind.watch(&[Vec3::new(-4.0, 1.5, 0.0), Vec3::new(-4.0, 1.5, 9.0)])?;

    let fuse =
        (0..30).map(|index| FirePoint::new(Vec3::new(-4.0, 0.0, 0.0) + Vec3::new(0.35, 0.0, 0.35) * index as f32, 0.4));
    let mut fire =
        Fire::new(gpu, FireSettings { ignite: 0.5, heat: Some([].into()), ..Default::default() }, fuse.collect())?;
    fire.spawn(&Heat { position: Vec3::X * -4.0, radius: 0.05, life: Some(0.1), ..Default::default() })?;
    fire.listen(gpu)?;

    let situation = Situation::at(Vec3::ZERO);
    geometry.start(gpu, &situation)?;
    wind.start(gpu, &geometry, &situation)?;
    for _ in 0..360 {
        geometry.step(gpu, &situation)?;
        fire.step(gpu, Some(Surroundings::new(&geometry, Some(&wind))), &situation)?;
        wind.step(gpu, &geometry, &situation)?;
        for ignition in fire.news().map(|news| news.take_ignitions()).unwrap_or_default() {
            println!("step {}: point {} catches", ignition.step, ignition.point);
        }
    }
    for (point, breeze) in wind.readings().points.iter().zip(&wind.readings().values) {
        println!("the wind at {point} is {:.1} m/s", breeze.velocity);
    }
    Ok(())
}
