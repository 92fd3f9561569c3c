//! Surf on a beach from a user's height map, and hero waves from a user's picture.

use std::path::Path;

use diptych::assets::Field;
use diptych::glam::{Vec2, Vec3};
use diptych::hal::Gpu;
use diptych::renderer::{Diagnostic, Output};
use diptych::sims::Ocean;
use diptych::sims::ocean::{Sounding, Swell};
use diptych::world::{LoadedScene, World};

use crate::support::{middle, on_each_device, scene};

/// The ground rises by 1 in 20 toward -z, through the sea's level at z = 0.
fn ground(z: f32) -> f32 {
    -0.05 * z
}

fn beach(folder: &Path, changes: &[&str]) -> LoadedScene {
    let value = |row: u32| ((ground(row as f32 - 60.0) + 12.0) / 16.0 * 65535.0) as u16;
    let path = folder.join("beach.png");
    image::ImageBuffer::from_fn(2, 241, |_, row| image::Luma([value(row)])).save(&path).unwrap();
    let land = format!(
        "models.beach={{ shape.land = {{ map = {path:?}, size = [400, 16, 240] }}, position = [0, -12, 60], material = {{ unlit = true, color = [1, 1, 1] }} }}"
    );
    scene(
        &[&[land.as_str(), "ocean={ cells = 32, grid = 128, wind = [5, -6], islands = ['beach'] }"], changes].concat(),
    )
}

fn sound(gpu: &mut Gpu, ocean: &mut Ocean, places: impl IntoIterator<Item = Vec2>) -> Vec<Swell> {
    let soundings: Vec<_> = places.into_iter().map(|own| Sounding::At(Vec3::new(own.x, 0.0, own.y))).collect();
    ocean.sample(gpu, &soundings).unwrap().into_iter().flatten().collect()
}

#[test]
fn waves_turn_toward_the_beach_run_up_it_and_never_show_through_it() {
    let folder = tempfile::tempdir().unwrap();
    let scene = beach(folder.path(), &[]);
    on_each_device(|gpu| {
        let mut ocean = World::new(gpu, &scene).unwrap().effects.ocean.take().unwrap();
        let (mut headings, mut highest) = ([Vec2::ZERO; 2], f32::MIN);
        for _ in 0..30 {
            (0..11).for_each(|_| ocean.step(gpu).unwrap());
            // Water rises where the surface leans the way that waves run.
            for (heading, z) in headings.iter_mut().zip([170.0, 5.0]) {
                let row = sound(gpu, &mut ocean, (-100..100).map(|x| Vec2::new(x as f32, z)));
                *heading += row.iter().map(|own| Vec2::new(own.normal.x, own.normal.z) * own.velocity.y).sum::<Vec2>();
            }
            for own in
                sound(gpu, &mut ocean, (0..900).map(|index| Vec2::new(index as f32 % 18.0 * 7.0, -(index / 18) as f32)))
            {
                let (Vec3 { y, z, .. }, land) = (own.position, ground(own.position.z));
                highest = if y > land { highest.max(land) } else { highest };
                assert!(z > -14.0 || y.abs() < 1e-4, "the sea stirs at {own:?}, on dry land");
            }
        }
        let [open, near] = headings.map(|own| own.x.atan2(-own.y).to_degrees());
        assert!(
            (open - 39.8).abs() < 8.0 && (3.0..15.0).contains(&near),
            "{open}° in the open, and {near}° near the beach"
        );
        assert!((0.1..0.5).contains(&(highest / ocean.wave_height())), "it runs up {highest} m");
    });
}

#[test]
fn surf_and_hero_waves_are_drawn_where_soundings_find_them() {
    let folder = tempfile::tempdir().unwrap();
    let scene = beach(folder.path(), &["ocean.heroes.big={ position = [0, 130], speed = 2 }", "camera.fov=1"]);
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        for (frame, z) in [(0, 14.0), (30, 30.0), (60, 134.0)] {
            world.seek(gpu, frame).unwrap();
            let found = sound(gpu, world.effects.ocean.as_mut().unwrap(), [Vec2::new(3.0, z)])[0].position;
            (world.camera.position, world.camera.look_at) = (found + Vec3::Y * 3.0, found);
            let depths = world.diagnose(gpu, Diagnostic::Depth, Output::Linear).unwrap();
            let drawn = gpu.read_floats(depths).unwrap()[4 * (33 * 16 + 16)];
            assert!((drawn - 3.0).abs() < 0.02 && (z < 100.0 || found.y > 1.5), "{drawn} m to {found}");
        }
    });
}

#[test]
fn sand_stays_wet_where_a_wave_drew_back_and_then_dries() {
    let folder = tempfile::tempdir().unwrap();
    let from_above = "camera={ position = [0, 3, -1.5], look_at = [0, 0, -1.5], fov = 1 }";
    let scene = beach(folder.path(), &[from_above, "ocean.drying=3", "size=[3, 3]", "ocean.grid=32"]);
    on_each_device(|gpu| {
        let (mut world, mut covered_at, mut seen) = (World::new(gpu, &scene).unwrap(), None, [0; 2]);
        for frame in (0..800).step_by(20) {
            world.seek(gpu, frame).unwrap();
            let water = sound(gpu, world.effects.ocean.as_mut().unwrap(), [Vec2::new(0.0, -1.5)])[0].position.y;
            let (light, is_covered) = (middle(&world.linear_picture(gpu).unwrap()).x, water > ground(-1.5) - 0.03);
            covered_at = if water > ground(-1.5) + 0.02 { Some(frame) } else { covered_at };
            match covered_at.map(|own| frame - own).filter(|_| !is_covered) {
                Some(..=60) => seen[0] += u32::from(light < 0.7),
                Some(180..) => seen[1] += u32::from(light > 0.8),
                _ => {}
            }
        }
        assert!(seen.iter().all(|&own| own >= 2), "wet and dry at {seen:?} moments");
        (world.camera.position.z, world.camera.look_at.z) = (-15.0, -15.0);
        assert!(middle(&world.linear_picture(gpu).unwrap()).x > 0.999);
    });
}

#[test]
fn a_hero_wave_moves_water_as_its_picture_says() {
    let folder = tempfile::tempdir().unwrap();
    // It lowers the left half and raises the right, and pushes all half a metre along its way.
    let values = (0..21 * 21).flat_map(|index| [0.0, (index % 21 - 10) as f32 / 10.0, 0.25]).collect();
    let (map, paths) =
        (Field { shape: vec![21, 21, 3], values }, ["wave.exr", "wave.npy"].map(|own| folder.path().join(own)));
    map.save_exr(&paths[0]).and(map.save_npy(&paths[1])).unwrap();
    on_each_device(|gpu| {
        for path in &paths {
            let hero =
                format!("ocean.heroes.big={{ map = {path:?}, size = [20, 40], scale = 2, heading = 90, speed = 6 }}");
            let mut world = World::new(gpu, &scene(&["ocean={ cells = 32, wind = [0, 0] }", &hero])).unwrap();
            world.seek(gpu, 10).unwrap();
            // Heading along +x, its right lies toward -z. Its back edge has gone from -20 to -19.
            let places = [[1.5, -5.0], [1.5, 2.5], [-19.1, -5.0], [-16.75, -5.0]].map(Vec2::from);
            let found = sound(gpu, world.effects.ocean.as_mut().unwrap(), places);
            for (own, height) in found.iter().zip([1.0, -0.5, 0.0, 0.5]) {
                assert!((own.position.y - height).abs() < 0.01, "{own:?} is not at {height}");
            }
        }
    });
}
