use std::f32::consts::{PI, TAU};

use diptych::assets::{AlphaMode, HdrImage, Image, Map, MapKind, Material, Model, MorphTarget, Shading, Skin};
use diptych::glam::{UVec2, Vec4};
use diptych::renderer::Role;
use diptych::world::{Actor, World};

use super::*;
use crate::support::*;

const SUN: [&str; 2] = [WHITE_SUN, "sun.shadows=false"];
const FLAT: &str = "camera.height=2";

fn panel(material: &str) -> String {
    format!("models.it={{ shape.box.size = [3, 3, 0.01], position = [0, 0, -0.005], material = {{ {material} }} }}")
}

fn sphere(material: &str) -> String {
    format!("models.it={{ shape.sphere.radius = 0.95, material = {{ {material} }} }}")
}

fn under_white_sky(gpu: &mut Gpu, mut scene: diptych::world::LoadedScene) -> Field {
    scene.environment = uniform_light(Vec3::ONE);
    light_of(gpu, &scene)
}

#[test]
fn plain_is_lambert_with_a_normalised_highlight_and_stone_stays_bright_toward_its_shadow() {
    on_each_device(|gpu| {
        for degrees in [0f32, 25.0, 70.0] {
            let (angle, sun) = (degrees.to_radians(), format!("sun.azimuth={degrees}"));
            let mut lit = |material| middle(&shot(gpu, &[&SUN, &[FLAT, &sun, &panel(material)]]));
            let highlight = 0.04 * 16.0 / 4.0 * (angle / 2.0).cos().powi(30);
            assert_close(
                lit("color = [0.5, 0.2, 0.1], roughness = 0.5"),
                (Vec3::new(0.5, 0.2, 0.1) + highlight) * angle.cos(),
                0.005,
            );
            let stone = lit("shading = 'stone', color = [1, 1, 1], roughness = 1, specular = 0");
            assert_close(stone, Vec3::splat(angle.cos() / (0.6 + 0.4 * angle.cos())), 0.005);
        }
    });
}

#[test]
fn a_converted_material_keeps_its_brightness() {
    let materials = [
        "color = '#c08060', roughness = 0.9",
        "color = '#4080c0', roughness = 0.3",
        "color = '#f0c060', metallic = 1, roughness = 0.4",
        "color = '#b0b0b0', pattern = 'blocks'",
    ];
    let setting = [
        "size=[64, 64]",
        "environment.intensity=1",
        "environment.background=transparent",
        "lights.lamp.position=[-2, 1, 2]",
    ];
    on_each_device(|gpu| {
        for material in materials {
            let total = |shading| pixels(&shot(gpu, &[&setting, &[shading, &sphere(material)]])).sum::<Vec3>();
            let [simple, physical] = ["shading=simple", "shading=physical"].map(total);
            assert_close(simple, physical, 0.08);
        }
    });
}

#[test]
fn the_target_chooses_the_model_unless_the_scene_or_the_material_does() {
    let ball = sphere("roughness = 0.3");
    let picture = |target, changes: &[&str]| {
        greens(&light_of(&mut open_under(DEVICES[0], target), &scene(&[&SUN, &[&*ball][..], changes].concat())))
    };
    let (simple, physical) = (picture("portable", &["shading=simple"]), picture("portable", &[]));
    assert!(simple != physical && picture("arcade", &[]) == simple);
    assert!(picture("arcade", &["shading=physical"]) == physical);
    assert!(picture("arcade", &["models.it.material.shading=physical"]) == physical);
    assert!(picture("portable", &["models.it.material.shading=simple"]) == simple);
}

#[test]
fn metal_mirrors_the_environment_in_its_own_colour() {
    let sky =
        environment(HdrImage::from_fn(
            [128, 64].into(),
            |at| if at.y < 32 { Vec3::splat(2.0) } else { Vec3::splat(0.5) },
        ));
    on_each_device(|gpu| {
        let mut scene =
            scene(&["shading=simple", FLAT, &sphere("color = [0.9, 0.6, 0.3], metallic = 1, roughness = 0")]);
        scene.environment = sky.clone();
        let light = light_of(gpu, &scene);
        assert_close(pixel(&light, 16, 11), Vec3::new(0.9, 0.6, 0.3) * 2.0, 0.02);
        assert_close(pixel(&light, 16, 21), Vec3::new(0.9, 0.6, 0.3) * 0.5, 0.02);
    });
}

#[test]
fn a_film_reflects_the_sum_of_its_echoes_at_each_wavelength() {
    // A film of index 2 on glass, echo by echo.
    let reflectance = |nanometres: f32, wavelength: f32| {
        let (top, bottom, phase) = (-1.0f32 / 3.0, 0.5f32 / 3.5, TAU * 4.0 * nanometres / wavelength);
        let echo = |count: i32| {
            diptych::glam::Vec2::from_angle(phase * count as f32)
                * (1.0 - top * top)
                * bottom
                * (-top * bottom).powi(count - 1)
        };
        ((1..20).map(echo).sum::<diptych::glam::Vec2>() + diptych::glam::Vec2::X * top).length_squared()
    };
    on_each_device(|gpu| {
        for nanometres in [66.5, 200.0, 390.0] {
            let film = format!(
                "color = [0, 0, 0], roughness = 0, iridescence = 1, iridescence_ior = 2, iridescence_thickness = {nanometres}"
            );
            let light = under_white_sky(gpu, scene(&["shading=simple", FLAT, &panel(&film)]));
            assert_close(middle(&light), Vec3::new(630.0, 532.0, 465.0).map(|own| reflectance(nanometres, own)), 0.02);
        }
    });
}

#[test]
fn glass_shifts_the_current_frame_by_snell_s_law() {
    let things = [
        "size=[129, 129]",
        FLAT,
        "models.bar={ shape.box.size = [0.1, 3, 0.01], position = [0, 0, -2], material.unlit = true }",
        "models.it.rotation=[0, 45, 0]",
    ];
    let slab = panel("color = [1, 1, 1], roughness = 0, transmission = 1, thickness = 0.8");
    on_each_device(|gpu| {
        let row = row(&shot(gpu, &[&[&slab], &things]), 64);
        let middle = row.iter().zip(0..).map(|(own, x)| own * (x as f32 - 64.0)).sum::<f32>() / row.iter().sum::<f32>();
        let expected = 0.8 * (PI / 4.0 - ((PI / 4.0).sin() / 1.5).asin()).sin() * 64.5;
        assert!((middle - expected).abs() < 0.5, "{middle}, not {expected}");
    });
}

#[test]
fn hair_shines_in_a_band_across_its_strands() {
    let hair = panel("shading = 'hair', color = [0.2, 0.2, 0.2], roughness = 1, specular = 0");
    on_each_device(|gpu| {
        let mut shine = |turn: &str, angle: f32| {
            middle(&shot(gpu, &[&SUN, &[FLAT, &hair, &format!("sun.{turn}={angle}")]])).y / angle.to_radians().cos()
                - 0.2
        };
        // Strands run up the panel, so a light may swing round them and keep its highlight, but not along them.
        let (ahead, round, along) = (shine("azimuth", 0.0), shine("azimuth", 60.0), shine("elevation", 70.0));
        let expected = PI * (0.07 * (1.0 - 0.06f32 * 0.06).powi(70) + 0.2 * 0.55 * (1.0 - 0.14f32 * 0.14).powi(18));
        assert!(
            (ahead / expected - 1.0).abs() < 0.01 && round > ahead && along < 0.1 * ahead,
            "{ahead} {round} {along}"
        );
    });
}

#[test]
fn satin_mirrors_only_where_its_mask_says() {
    let mut satin = Material {
        shading: Some(Shading::Satin),
        base_color: Vec4::new(0.4, 0.4, 0.4, 1.0),
        roughness: 0.0,
        ..Material::default()
    };
    satin.maps[MapKind::Specular as usize] =
        Some(Map::new(Image::from_fn(UVec2::new(16, 1), |at| Vec4::splat(f32::from(at.x >= 8)))));
    on_each_device(|gpu| {
        let mut scene = with_model(scene(&[FLAT]), Model::single(square(2.0), satin.clone()));
        // Light only from behind the camera's lens: a mirror shows all of it, and a matt surface little.
        scene.environment = environment(HdrImage::from_fn([128, 64].into(), |at| {
            Vec3::splat(f32::from(at.x.abs_diff(96) < 8 && at.y.abs_diff(32) < 8))
        }));
        let light = light_of(gpu, &scene);
        let (dull, thread, share) = (pixel(&light, 8, 16).y, pixel(&light, 24, 16).y, 0.04 + 0.4 / 2.0);
        assert!(dull < 0.08 && (thread / (dull * (1.0 - share) + share) - 1.0).abs() < 0.04, "{dull} {thread}");
    });
}

#[test]
fn an_outline_takes_the_colour_of_a_light_behind_it_and_of_no_other() {
    let ball = sphere("color = [0, 0, 0], roughness = 1, specular = 0, backlight = 2");
    on_each_device(|gpu| {
        for shading in ["shading=simple", "shading=physical"] {
            let mut lit = |z: i32| {
                let light = format!(
                    "lights.it={{ kind = 'directional', direction = [0, 0, {z}], color = [1, 0.5, 0], intensity = 3.14159 }}"
                );
                shot(gpu, &[&["size=[129, 129]", FLAT, shading, &ball, &light]])
            };
            let (behind, before) = (lit(1), lit(-1));
            let facing = (1.0 - (59.0f32 / 64.5 / 0.95).powi(2)).sqrt();
            assert_close(
                pixel(&behind, 64 + 59, 64),
                Vec3::new(1.0, 0.5, 0.0) * 2.0 * (1.0 - 1.5 * facing).powi(2) * (0.7 - facing),
                0.12,
            );
            assert!(middle(&behind) == Vec3::ZERO && pixels(&before).all(|own| own == Vec3::ZERO));
        }
    });
}

#[test]
fn a_fill_light_follows_one_face_and_lights_nothing_else() {
    let things = [
        FLAT,
        &*format!("models.face={{ shape.sphere.radius = 0.2, material = {MATT}, velocity = [0, 0.48485, 0] }}"),
        "models.face.fill={ bone = 'mesh', illuminance = 3.14159, color = [1, 1, 1], offset = [0, 0, 2] }",
        &format!("models.other={{ shape.sphere.radius = 0.2, material = {MATT}, position = [0.5, 0, 0] }}"),
        &format!(
            "models.earring={{ shape.sphere.radius = 0.2, material = {MATT}, position = [-0.5, 0, 0], attach = {{ model = 'face', bone = 'mesh' }} }}"
        ),
    ];
    on_each_device(|gpu| {
        for shading in ["shading=simple", "shading=physical"] {
            let mut world = World::new(gpu, &scene(&[&things[..], &[shading]].concat())).unwrap();
            let light = world.seek(gpu, 60).and_then(|()| world.linear_picture(gpu)).unwrap();
            assert_close(
                pixel(&light, 16, 8),
                Vec3::splat((2.0f32 / 1.8).powi(2) * (1.0 - 0.45f32.powi(4)) * 16.0 / 15.0),
                0.02,
            );
            assert!(pixel(&light, 24, 16) == Vec3::ZERO && pixel(&light, 8, 8).y > 0.8);
        }
    });
}

#[test]
fn haze_takes_things_toward_the_horizon_by_beer_s_law() {
    on_each_device(|gpu| {
        for shading in ["shading=simple", "shading=physical"] {
            let mut scene = scene(&[shading, &panel("color = [0, 0, 0], roughness = 1, specular = 0")]);
            let settings =
                diptych::renderer::EnvironmentSettings { resolution: 32, haze: Some(8.0), ..Default::default() };
            scene.environment = diptych::renderer::Environment::from_panorama(
                HdrImage::from_fn([64, 32].into(), |_| Vec3::ONE),
                &settings,
            )
            .unwrap();
            assert_close(middle(&light_of(gpu, &scene)), Vec3::splat(1.0 - (-0.5f32).exp()), 0.01);
        }
    });
}

/// Over six rows, each pair of options is met in all four combinations. The devices share the rows out.
#[test]
fn every_shading_draws_with_every_pair_of_options_within_the_arcade_board_s_limits() {
    let columns: Vec<u32> = (0..32u32).filter(|rows| rows.count_ones() == 3).collect();
    let mut gpus = DEVICES.map(|own| open_under(own, "arcade"));
    for (index, &shading) in Shading::ALL.iter().enumerate().skip(2) {
        for row in 0..6 {
            let on = |option: usize| columns[option] >> row & 1 == 1;
            let map = |kind: MapKind| {
                on(if kind == MapKind::Normal { 0 } else { 1 })
                    .then(|| Map::new(Image::from_fn(UVec2::ONE, |_| Vec4::ONE)))
            };
            let alpha = [AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend][row % 3];
            let (backlight, roughness, emissive) = (f32::from(on(2)), f32::from(on(3)), Vec3::splat(2.0));
            let material = Material {
                shading: Some(shading),
                maps: MapKind::ALL.map(map),
                alpha,
                double_sided: on(4),
                backlight,
                roughness,
                emissive,
                ..Material::default()
            };
            let mut model = Model::single(square(1.0), material);
            let primitive = &mut model.meshes[0].primitives[0];
            primitive
                .targets
                .extend(on(5).then(|| MorphTarget { positions: vec![Vec4::X; 4], ..MorphTarget::default() }));
            if on(6) {
                primitive.vertices.iter_mut().for_each(|vertex| vertex.weights = Vec4::X);
                model.skins.push(Skin {
                    joints: vec![0],
                    inverse_binds: vec![Default::default()],
                    ..Default::default()
                });
                model.nodes[0].skin = Some(0);
            }
            let mut scene = scene(&[
                "sun.stage={}",
                "puddles.cells=16",
                "models.far={ shape.box = {}, position = [5, 0, 0], role = 'fighter' }",
            ]);
            let mut actor = Actor::new(model).unwrap();
            actor.role = if on(7) { Role::Fighter } else { Role::Scenery };
            actor.transform.scale = Vec3::new(if on(8) { -1.0 } else { 1.0 }, if on(9) { 2.0 } else { 1.0 }, 1.0);
            scene.actors.spawn(actor);
            let light = light_of(&mut gpus[(index + row) % 3], &scene);
            assert!(light.values.iter().all(|own| own.is_finite()) && middle(&light).y > 1.9, "{shading:?} {row}");
        }
    }
}

#[test]
fn black_velvet_keeps_the_colour_of_its_sheen() {
    let velvet = sphere("color = [0, 0, 0], specular = 0, sheen_color = [0.1, 0.2, 0.9], sheen_roughness = 0.6");
    on_each_device(|gpu| {
        let [simple, physical] = ["shading=simple", "shading=physical"].map(|shading| {
            pixels(&under_white_sky(gpu, scene(&[shading, "environment.background=transparent", FLAT, &velvet])))
                .filter(|own| own.x < 0.9)
                .sum::<Vec3>()
        });
        assert_close(simple, physical, 0.35);
    });
}
