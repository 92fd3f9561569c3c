use diptych::renderer::{AfterLight, CharacterRig, Outline, UserPass};
use diptych::world::{Presets, SceneSource};

use super::*;

const BALL: &str = "models.ball={ shape.sphere.radius = 0.5, position = [0, 0, 1], character = true, id = 9, material = { color = [0.5, 0.5, 0.5], specular = 0, value = 0.4 } }";

#[test]
fn a_pass_from_rust_reads_the_id_the_attenuation_the_indirect_light_and_the_value() {
    let code = "import package::ledger::lit_at;
        import package::stage::Pixel;
        fn shade(pixel: Pixel) -> vec4f {
            let lit = lit_at(pixel.at);
            return vec4f(f32(lit.id) + lit.value, lit.attenuation, lit.indirect.g, 1.0);
        }";
    let changes = [WALL, "models.wall.id=300", BALL, SUN, "sun.azimuth=35"];
    let scene = under_sky(flat(&changes), 0.6);
    on_each_device(|gpu| {
        let light = with_world(gpu, &scene, |world, gpu| {
            world.treatment.passes.insert("read".into(), UserPass { code: Some(code.into()), ..Default::default() });
            world.linear_picture(gpu).unwrap()
        });
        for (x, expected) in [(0.0, [9.4, 1.0, 0.3]), (0.8, [300.0, 1.0, 0.3]), (-0.8, [300.0, 0.0, 0.3])] {
            assert!(at(&light, x, 0.0).abs_diff_eq(expected.into(), 0.02), "{} at {x}", at(&light, x, 0.0));
        }
    });
}

#[test]
fn an_outline_is_a_ring_of_its_width_around_its_subjects() {
    let outline = "after_light.outline={ of = 'characters', color = [1, 0, 0], width = 16 }";
    let crate_ = "models.crate={ shape.box.size = [0.2, 0.2, 0.2], position = [0.8, 0.8, 1] }";
    let light = light_of(&mut device(), &flat(&[WALL, BALL, crate_, "size=[192, 192]", outline]));
    for (index, found) in pixels(&light).enumerate() {
        let outside = (Vec2::new((index % 192) as f32, (index / 192) as f32) - 95.5).length() - 48.0;
        assert!(
            if found.x > 0.5 { (-1.0..5.0).contains(&outside) } else { !(0.7..2.5).contains(&outside) },
            "{found} at {outside}"
        );
    }
}

#[test]
fn a_cheap_light_is_a_real_one_on_a_matte_surface() {
    let gpu = &mut device();
    let [real, cheap] = ["lights", "after_light.lights"].map(|own| {
        light_of(gpu, &flat(&[WALL, &format!("{own}.a={{ position = [0.3, 0.2, 0.8], intensity = 3, range = 3 }}")]))
    });
    assert!(middle(&real).x > 0.3 && apart(&real, &cheap) < 0.01, "{}", apart(&real, &cheap));
}

#[test]
fn characters_stay_visible_in_the_dark_and_behind_walls() {
    let screen = "models.screen={ shape.box.size = [1, 3, 0.1], position = [0.6, 0, 2] }";
    let visible = "after_light.visibility={ least = 0.4, hidden = [0, 0, 1] }";
    let light = light_of(&mut device(), &flat(&[WALL, BALL, screen, visible]));
    assert_close(at(&light, -0.02, 0.0), Vec3::splat(0.2), 0.03);
    assert!(at(&light, 0.3, 0.0).z > 0.2 && at(&light, 0.3, 0.0).x == 0.0);
    assert_eq!([at(&light, -0.8, 0.0), at(&light, 0.8, 0.0)], [Vec3::ZERO; 2]);
}

#[test]
fn presets_come_back_as_they_were_saved_and_a_scene_can_include_them() {
    let folder = tempfile::tempdir().unwrap();
    let outline = Some(Outline { width: 3.5, id: Some(4), ..Default::default() });
    let rig = CharacterRig {
        sun_illuminance: Some(2.0),
        rim: Some(Default::default()),
        key: Some(Default::default()),
        ..Default::default()
    };
    let after_light =
        Some(AfterLight { outline, lights: [("a \"b\"".into(), Default::default())].into(), ..Default::default() });
    let presets = Presets { rigs: [("night".into(), rig)].into(), after_light, ..Default::default() };
    presets.save(folder.path().join("look.toml")).unwrap();
    assert_eq!(Presets::load(folder.path().join("look.toml")).unwrap(), presets);
    let scene = SceneSource::new("test", "include = ['look.toml']", folder.path()).parse().unwrap();
    assert_eq!((scene.rigs, scene.after_light), (presets.rigs, presets.after_light));
}

#[test]
fn users_files_import_each_other_follow_keys_and_have_their_mistakes_found_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap()
    };
    write("maths.wgsl", "fn double(value: f32) -> f32 {\n    return 2.0 * value;\n}");
    write(
        "tint.wesl",
        "import package::{maths::double, stage::Pixel};\nfn shade(pixel: Pixel) -> vec4f {\n    return pixel.color + vec4f(0.0, double(0.125), 0.0, 0.0);\n}",
    );
    write(
        "glow.wesl",
        "import package::{look::Look, maths::double, params::heat};\nfn paint(plain: Look) -> Look {\n    var look = plain;\n    look.glow.r = double(heat());\n    return look;\n}",
    );
    let changes = [
        WALL,
        "models.wall.material.shader=glow",
        &format!("shaders.glow={{ file = {:?}, params.heat = 0 }}", folder.path().join("glow.wesl")),
        &format!("passes.tint.file={:?}", folder.path().join("tint.wesl")),
        "keys.shaders.glow.params.heat=[{ time = 0, value = 0 }, { time = 1, value = 1 }]",
    ];
    on_each_device(|gpu| assert_close(middle(&light_at(gpu, &flat(&changes), 15)), Vec3::new(0.5, 0.25, 0.0), 0.01));
    write("maths.wgsl", "fn double(value: f32) -> f32 {\n    return 2.0 * valeu;\n}");
    let error = World::new(&mut dry(), &flat(&changes)).map(drop).unwrap_err().to_string();
    assert!(error.contains("maths.wgsl:2"), "{error}");
}

#[test]
fn a_late_pass_that_reads_the_ledger_is_told_to_ask_for_it() {
    let pass = "passes.a={ at = 'display', code = 'import package::{ledger::lit_at, stage::Pixel}; fn shade(pixel: Pixel) -> vec4f { return vec4f(lit_at(pixel.at).value); }' }";
    let error = World::new(&mut dry(), &flat(&[pass])).map(drop).unwrap_err().to_string();
    assert!(error.contains("passes.a.ledger = true"), "{error}");
    with_world(&mut dry(), &flat(&[pass, "passes.a.ledger=true"]), |world, gpu| world.draw(gpu, Output::Display))
        .unwrap();
}

#[test]
fn a_material_moves_vertices_no_further_than_it_says() {
    let code = "import package::look::{Corner, Look}; fn paint(look: Look) -> Look { return look; } fn displace(corner: Corner) -> vec3f { return 0.3 * corner.normal; }";
    let gpu = &mut device();
    for (most, radius) in [(1.0, 0.8), (0.1, 0.6)] {
        let shader = format!("shaders.a={{ displacement = {most}, code = '{code}' }}");
        let light = light_of(
            gpu,
            &under_sky(
                flat(&[BALL, &shader, "models.ball.material={ shader = 'a', color = [0, 0, 0], specular = 0 }"]),
                1.0,
            ),
        );
        let area = 4.0 * mean(pixels(&light).map(|own| f32::from(own.x < 0.5)));
        assert!(((area / std::f32::consts::PI).sqrt() - radius).abs() < 0.02, "{area} at {most}");
    }
}
