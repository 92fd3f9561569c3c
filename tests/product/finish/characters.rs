use diptych::world::RigPush;

use super::*;
use crate::effects::vectors;

const BALL: &str = "models.ball={ shape.sphere.radius = 0.5, position = [0, 0, 1], character = true, material = { color = [0.5, 0.5, 0.5], specular = 0 } }";
/// A square of skin that fills a flat picture. Its texture coordinates start in its middle.
const SKIN: [&str; 4] =
    [WALL, "models.wall.shape.plane.size=[1, 1]", "models.wall.scale=2", "models.wall.skin.subsurface=0"];

fn under_rig(gpu: &mut Gpu, rig: &str, more: &[&str]) -> Field {
    light_of(gpu, &flat(&[&[WALL, BALL, "characters.rig=a", &format!("rigs.a={rig}")], more].concat()))
}

#[test]
fn a_rig_lights_characters_alone_and_keeps_the_suns_direction() {
    on_each_device(|gpu| {
        let plain = light_of(gpu, &flat(&[WALL, BALL, SUN, "sun.azimuth=40"]));
        let rigged = under_rig(gpu, "{ sun_color = [1, 0.5, 0], sun_illuminance = 6.28318 }", &[SUN, "sun.azimuth=40"]);
        for x in [-0.2, 0.0, 0.3] {
            assert_close(at(&rigged, x, 0.0), at(&plain, x, 0.0) * Vec3::new(2.0, 1.0, 0.0), 0.01);
        }
        assert_close(at(&rigged, 0.8, 0.8), at(&plain, 0.8, 0.8), 0.002);
    });
}

#[test]
fn a_rig_has_a_probe_two_local_lights_and_a_rim_that_nothing_shadows() {
    let gpu = &mut device();
    let probed =
        under_rig(gpu, "{ probe = { above = [1, 0, 0], around = [0, 1, 0], below = [0, 0, 1], brightness = 1 } }", &[]);
    assert_close(middle(&probed), Vec3::Y * 0.5, 0.02);
    assert!(at(&probed, 0.0, 0.47).x > 0.35 && at(&probed, 0.0, -0.47).z > 0.35);
    let lamps = "{ key = { color = [1, 0, 0], illuminance = 3.14159, offset = [0, 0, 10] }, fill = { color = [0, 0, 1], offset = [10, 0, 0] } }";
    let lit = under_rig(gpu, lamps, &[]);
    assert!((middle(&lit).x - 0.5 * (10.0f32 / 9.5).powi(2)).abs() < 0.02, "{}", middle(&lit));
    assert!(at(&lit, 0.4, 0.0).z > 0.1 && at(&lit, -0.4, 0.0).z == 0.0 && at(&lit, 0.8, 0.0) == Vec3::ZERO);
    // The wall stands between it and the rim's light.
    let rimmed = under_rig(gpu, "{ rim = { from = [120, 0], illuminance = 10 } }", &[]);
    assert!(at(&rimmed, 0.48, 0.0).x > 0.1 && at(&rimmed, -0.48, 0.0).x == 0.0 && middle(&rimmed).x == 0.0);
}

#[test]
fn two_of_a_tiles_four_lights_give_way_to_a_characters_own() {
    let lamp = |index: usize| format!("lights.a{index}={{ position = [0, 0, 3.5], intensity = 2, range = 50 }}");
    let lamps = Vec::from_iter((0..4).map(lamp));
    let more = Vec::from_iter(lamps.iter().map(String::as_str).chain(["lighting.method=tiles"]));
    let gpu = &mut device();
    let plain = light_of(gpu, &flat(&[&[WALL, BALL][..], &more].concat()));
    let rigged = under_rig(gpu, "{ key.illuminance = 0 }", &more);
    assert_close(middle(&rigged), middle(&plain) / 2.0, 0.02);
    assert_close(at(&rigged, 0.8, 0.0), at(&plain, 0.8, 0.0), 0.002);
}

#[test]
fn rigs_blend_as_they_are_pushed_and_popped_and_in_volumes() {
    let changes = [
        BALL,
        SUN,
        "rigs={ red.sun_color = [1, 0, 0], green.sun_color = [0, 1, 0], blue.sun_color = [0, 0, 1] }",
        "characters.rig=red",
    ];
    let gpu = &mut device();
    with_world(gpu, &flat(&changes), |world, gpu| {
        let mut after = |world: &mut World, frames: u32, expected: [f32; 3]| {
            world.seek(gpu, world.frame() + frames).unwrap();
            assert_close(middle(&world.linear_picture(gpu).unwrap()), Vec3::from(expected) * 0.5, 0.02);
        };
        world.push_rig(RigPush::of("green")).unwrap();
        after(world, 15, [0.5, 0.5, 0.0]);
        world.push_rig(RigPush::of("blue")).unwrap();
        after(world, 30, [0.0, 0.0, 1.0]);
        assert_eq!(world.pop_rig().as_deref(), Some("blue"));
        after(world, 15, [0.0, 0.5, 0.5]);
        assert_eq!([world.pop_rig(), world.pop_rig()], [Some("green".into()), None]);
        after(world, 30, [1.0, 0.0, 0.0]);
        assert!(world.push_rig(RigPush::of("grey")).unwrap_err().to_string().contains("green"));
    });
    let volume = "volumes.a={ position = [2, 0, 1], size = [2, 9, 9], blend = 4, rig = 'blue' }";
    assert_close(
        middle(&light_of(gpu, &flat(&[&changes[..], &[volume]].concat()))),
        Vec3::new(0.125, 0.0, 0.375),
        0.02,
    );
}

#[test]
fn a_material_mirrors_its_own_cube_map_as_it_would_that_environment() {
    let mirror =
        "models.ball={ shape.sphere.radius = 0.9, material = { color = [1, 1, 1], metallic = 1, roughness = 0.3 } }";
    let (gpu, folder) = (&mut device(), tempfile::tempdir().unwrap());
    let (map, texel) =
        (folder.path().join("map.exr"), |own: usize| [(own % 64) as f32 / 64.0, (own / 64) as f32 / 32.0, 0.5, 1.0]);
    Field { shape: vec![32, 64, 4], values: (0..32 * 64).flat_map(texel).collect() }.save_exr(&map).unwrap();
    let [cube, environment] =
        ["cubes.a", "environment"].map(|own| format!("{own}={{ map = {map:?}, resolution = 32 }}"));
    // It is made as bright as the light around it, so that is the map's own mean.
    let own = light_of(gpu, &under_sky(flat(&[mirror, &cube, "models.ball.material.cube=a"]), 0.5));
    let around = light_of(gpu, &flat(&[mirror, &environment]));
    for (x, y) in [(0.1, -0.6), (0.6, 0.1), (-0.3, 0.6)] {
        assert_close(at(&own, x, y), at(&around, x, y), 0.04);
    }
}

fn mask(folder: &tempfile::TempDir, key: &str, columns: [[u8; 4]; 4]) -> String {
    let (path, pixels) = (folder.path().join("mask.png"), (0..64).map(|own| columns[own / 16]).collect());
    diptych::assets::Image { size: [64, 1].into(), pixels }.save(&path).unwrap();
    format!("models.wall.skin.{key}={path:?}")
}

#[test]
fn ears_cheeks_and_nose_blush_in_their_order() {
    let folder = tempfile::tempdir().unwrap();
    let mask = mask(&folder, "blush_mask", [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]]);
    let order = "models.wall.skin.onset={ ears = 0.4, cheeks = 0, nose = 0.2 }";
    let changes = [&SKIN[..], &[SUN, &mask, order, "models.wall.skin.blush_color=[1, 0, 0]"]].concat();
    with_world(&mut device(), &flat(&changes), |world, gpu| {
        for (blush, expected) in [(0.1, [0.0, 0.2, 0.0, 0.0]), (0.5, [0.2, 1.0, 0.6, 0.0]), (1.0, [1.0, 1.0, 1.0, 0.0])]
        {
            let id = world.actors.find("wall").unwrap();
            world.actors.get_mut(id).unwrap().skin_mut().unwrap().blush = blush;
            let light = world.linear_picture(gpu).unwrap();
            let found = [0.25, 0.75, -0.75, -0.25].map(|x| 1.0 - at(&light, x, 0.0).y / at(&light, x, 0.0).x);
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.02), "{found:?} at {blush}");
        }
    });
}

#[test]
fn sweat_beads_where_its_mask_says_and_runs_down() {
    let folder = tempfile::tempdir().unwrap();
    let mask = mask(&folder, "sweat_mask", [[255; 4], [255; 4], [255; 4], [0, 0, 0, 255]]);
    let changes =
        [&SKIN[..], &[SUN, &mask, "size=[256, 256]", "models.wall.skin.sweat=1", "models.wall.skin.bead_size=0.02"]]
            .concat();
    let [first, next] = [60, 66].map(|frame| light_at(&mut device(), &flat(&changes), frame));
    let roughness = |columns: std::ops::Range<usize>| {
        mean(
            (0..255 * 256)
                .filter(|own| columns.contains(&(own % 256)))
                .map(|own| (first.values[4 * own] - first.values[4 * own + 1024]).abs()),
        )
    };
    assert!(
        roughness(136..248) > 1e-3 && roughness(72..120) < 1e-5,
        "{} and {}",
        roughness(136..248),
        roughness(72..120)
    );
    // What has changed is best explained by a shift downward.
    let changed = || (8 * 256..248 * 256).filter(|&own| (first.values[4 * own] - next.values[4 * own]).abs() > 0.02);
    let misfit = |rows: &isize| {
        mean(changed().map(|own| (next.values[4 * own] - first.values[4 * own.wrapping_add_signed(-256 * rows)]).abs()))
    };
    assert!((-7..=7).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap() > 0);
}

#[test]
fn the_same_value_sets_how_many_drops_fall() {
    let gpu = &mut device();
    let [dry, damp, wet] = [0.0, 0.7, 1.0].map(|sweat| {
        let skin = format!(
            "models.hero={{ shape.sphere = {{}}, position = [0, 50, 0], skin = {{ sweat = {sweat}, drops = 200 }} }}"
        );
        with_world(gpu, &scene(&[&skin]), |world, gpu| {
            world.seek(gpu, 30).unwrap();
            vectors(gpu, world, "particles.hero_sweat.position").iter().filter(|own| own.y > 40.0).count()
        })
    });
    assert!(dry == 0 && (10..80).contains(&damp) && (90..=105).contains(&wet), "{dry}, {damp} and {wet}");
}
