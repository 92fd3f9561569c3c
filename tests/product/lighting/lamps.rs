//! Each way of finding a pixel's lights, against a plain loop over all of them.

use std::f32::consts::PI;

use diptych::assets::{Field, Image, Light, LightKind};
use diptych::glam::{Vec3, Vec4};
use diptych::renderer::{Crowding, Diagnostic, LightFunction, Output};
use diptych::world::{LoadedScene, World};

use super::*;
use crate::support::*;

const GLOSSY: &str =
    "models.ground={ shape.plane.size = [40, 40], material = { color = [0.5, 0.5, 0.5], roughness = 0.4 } }";
const CROWD: &str = "lights.crowd={ position = [0, 0.8, 0], color = '#ff9040', intensity = 0.4, range = 2.5, vary.hue = 180, \
    copies = { count = 150, scatter = [9, 0.8, 9] } }";
const SPOTS: &str = "lights.spots={ kind = 'spot', position = [0, 2, 0], direction = [0.4, -1, 0], range = 4, min_roughness = 0.7, \
    copies = { count = 6, scatter = [8, 0, 8], spin = 360, seed = 3 } }";

fn arriving(light: &Light, point: Vec3) -> (Vec3, Vec3) {
    let (toward, distance) = (light.position - point).normalize_and_length();
    let [inner, outer] = light.cone.map(|own| own.to_radians().cos());
    let ramp = ((-toward.dot(light.direction.normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0);
    let cone = if light.kind == LightKind::Spot { ramp * ramp } else { 1.0 };
    let window = (1.0 - (distance / light.range.unwrap()).powi(4)).max(0.0);
    (toward, light.color.0 * light.intensity * window * cone / (distance * distance))
}

/// Lambert and GGX on level ground that is seen from above, with Schlick's Fresnel or none.
fn looped(scene: &LoadedScene, has_fresnel: bool) -> impl Iterator<Item = Vec3> {
    let lights = scene.lights_at_start().unwrap();
    (0..SIDE * SIDE).map(move |index| {
        let each = lights.iter().map(|light| {
            let (toward, lux) = arriving(light, under(index));
            let (half, squared) = ((toward + Vec3::Y).normalize(), light.min_roughness.max(0.4).powi(4));
            let spread = squared / (PI * (half.y * half.y * (squared - 1.0) + 1.0).powi(2));
            let masking = 0.5 / (toward.y + (toward.y * toward.y * (1.0 - squared) + squared).sqrt());
            let fresnel = 0.04 + if has_fresnel { 0.96 * (1.0 - half.y).powi(5) } else { 0.0 };
            lux * toward.y * (0.5 / PI * (1.0 - fresnel) + fresnel * spread * masking)
        });
        each.sum()
    })
}

fn worst(found: &Field, expected: impl Iterator<Item = Vec3>) -> f32 {
    let errors =
        pixels(found).zip(expected).map(|(found, own)| (found - own).abs().max_element() / (own.max_element() + 0.01));
    errors.fold(0.0, f32::max)
}

#[test]
fn the_pre_pass_and_the_table_match_a_loop_over_156_lights_and_the_tiles_cannot() {
    let [prepass, table, tiles] = ["prepass", "loop", "tiles"]
        .map(|method| scene(&[SIZE, FROM_ABOVE, GLOSSY, CROWD, SPOTS, &format!("lighting.method={method}")]));
    on_each_device(|gpu| {
        // The pre-pass adds up in FP16, and some drivers round each sum down.
        let errors = [(&prepass, false), (&table, true), (&tiles, true)]
            .map(|own| worst(&light_of(gpu, own.0), looped(own.0, own.1)));
        assert!(errors[0] < 0.02 && errors[1] < 0.003 && errors[2] > 0.3, "{errors:?}");
    });
}

#[test]
fn the_tiles_match_that_loop_while_no_more_than_four_lights_overlap() {
    let rows = (0..7).map(|row| {
        let z = 2 * row - 6;
        format!("lights.row{row}={{ position = [-6, 0.6, {z}], range = 1.9, vary.hue = 90, copies = {{ count = 7, step = [2, 0, 0], seed = {row} }} }}")
    });
    let rows = Vec::from_iter(rows);
    let all = [SIZE, FROM_ABOVE, GLOSSY, "lighting.method=tiles"].into_iter().chain(rows.iter().map(String::as_str));
    let scene = scene(&Vec::from_iter(all));
    let mut lights = scene.lights_at_start().unwrap();
    assert_eq!((lights.len(), Crowding::of(&lights)), (49, None));
    on_each_device(|gpu| {
        assert!(worst(&light_of(gpu, &scene), looped(&scene, true)) < 0.003);
        let mut world = World::new(gpu, &scene).unwrap();
        let counts = world.diagnose(gpu, Diagnostic::Tiles, Output::Linear).unwrap();
        assert!(gpu.read_floats(counts).unwrap().chunks(4).all(|own| own[0] == 4.0));
    });
    lights.push(Light { position: Vec3::new(3.0, 1.0, -1.0), range: Some(0.5), ..Light::default() });
    assert_eq!(Crowding::of(&lights).map(|own| (own.tiles, own.most, own.worst)), Some((1, 5, [3.0, -1.0].into())));
}

#[test]
fn another_material_stays_on_the_tiles_unless_its_lights_treat_it_as_standard() {
    let with = |more: &[&str]| {
        scene(&[&[SIZE, FROM_ABOVE, GLOSSY, CROWD, "models.ground.material.backlight=0.001"], more].concat())
    };
    let [plain, tiled, flagged] = [&[][..], &["lighting.method=tiles"], &["lights.crowd.standard=true"]].map(with);
    on_each_device(|gpu| {
        assert!(worst(&light_of(gpu, &plain), pixels(&light_of(gpu, &tiled))) < 1e-3);
        assert!(worst(&light_of(gpu, &flagged), looped(&flagged, false)) < 0.02);
    });
}

#[test]
fn a_projected_picture_masks_the_light_and_what_shines_through_an_outline() {
    let spot = "lights.spot={ kind = 'spot', position = [0, 4, 0], cone = [40, 45], range = 100 }";
    let show = |changes: &[&str], frames: [Vec4; 2]| {
        let mut scene = scene(&[&[SIZE, spot], changes].concat());
        for (name, color) in ["a", "b"].into_iter().zip(frames) {
            scene.slides.provide(name, Image::from_fn([16, 16].into(), |at| if at.x < 8 { color } else { Vec4::W }));
        }
        let function = LightFunction { pictures: vec!["a".into(), "b".into()], rate: 1.0, ..LightFunction::default() };
        scene.lights.get_mut("spot").unwrap().function = Some(function);
        scene
    };
    let colors = [Vec4::X + Vec4::W, Vec4::Z + Vec4::W];
    let ball =
        "models.ball={ shape.sphere.radius = 0.8, material = { color = '#000000', specular = 0, backlight = 2 } }";
    let against = [ball, "lights.spot.position=[0, 0, -4]", "lights.spot.direction=[0, 0, 1]"];
    on_each_device(|gpu| {
        for method in ["loop", "tiles", "prepass"].map(|own| format!("lighting.method={own}")) {
            let mut world = World::new(gpu, &show(&[FROM_ABOVE, GROUND, &method], colors)).unwrap();
            let point = under(32 * SIDE + 19);
            let (toward, lux) = arriving(&world.lights["spot"].lights(0.0, Default::default()).next().unwrap(), point);
            for (frame, tint) in [(0, Vec3::X), (15, Vec3::new(0.75, 0.0, 0.25))] {
                world.seek(gpu, frame).unwrap();
                let light = world.linear_picture(gpu).unwrap();
                assert_close(at(&light, point.x, point.z), tint * lux * toward.y * 0.5 / PI, 0.01);
                assert_eq!(at(&light, -point.x, point.z), Vec3::ZERO);
            }
        }
        for shading in ["shading=physical", "shading=simple"] {
            let light = light_of(gpu, &show(&[&against[..], &[shading]].concat(), colors));
            let half = |columns: std::ops::Range<usize>| columns.map(|x| pixel(&light, x, 32)).sum::<Vec3>();
            // Its left is the camera's right.
            assert!(
                half(0..28) == Vec3::ZERO && half(36..64).x > 0.01 && half(36..64).y == 0.0,
                "{} {}",
                half(0..28),
                half(36..64)
            );
        }
    });
}

#[test]
fn the_shadows_of_clouds_drift_at_their_speed() {
    let sun = "sun={ elevation = 60, illuminance = 3, function = { kind = 'clouds', size = 8, velocity = [2, 0] } }";
    let scene = scene(&[SIZE, FROM_ABOVE, GROUND, sun, "lighting.picture_size=64"]);
    on_each_device(|gpu| {
        let mut world = World::new(gpu, &scene).unwrap();
        let first = world.linear_picture(gpu).unwrap();
        world.seek(gpu, 30).unwrap();
        let (later, most) = (world.linear_picture(gpu).unwrap(), pixels(&first).fold(0.0, |most, own| own.x.max(most)));
        assert!(pixels(&first).any(|own| own.x < 0.3 * most));
        assert!((0..56 * SIDE).all(|own| {
            pixel(&first, own % 56, own / 56).abs_diff_eq(pixel(&later, own % 56 + 8, own / 56), 0.01 * most)
        }));
    });
}

#[test]
fn a_rig_turns_and_brightens_the_sun_the_sky_and_the_dome_together_or_each_alone() {
    let ball = "models.ball={ shape.sphere.radius = 0.6, material.specular = 0 }";
    let with = |more: &[&str]| scene(&[&[ball, "environment.intensity=1"], more].concat());
    on_each_device(|gpu| {
        let mut light = |more: &[&str]| light_of(gpu, &with(more));
        let (all, no_sun, no_sky) =
            (light(&[]), light(&["lighting.rig={ sun = 0, dome = 3 }"]), light(&["lighting.rig.sky_light=0"]));
        assert_close(middle(&no_sun) + middle(&no_sky), middle(&all), 0.01);
        assert_close(pixel(&no_sun, 0, 0), 3.0 * pixel(&no_sky, 0, 0), 0.01);
        assert!(worst(&light(&["lighting.rig.stops=1"]), pixels(&all).map(|own| 2.0 * own)) < 0.01);
        let turned = light(&["lighting.rig={ turn = 90, sky_light = 0 }", "camera.position=[4, 0, 0]"]);
        assert_close(middle(&turned), middle(&no_sky), 0.02);
    });
}
