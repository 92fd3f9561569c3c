use super::*;

const BARS: &str = "models.bars={ shape.box = { size = [0.09, 3, 0.01], bevel = 0 }, position = [-1.5, 0, 0], rotation = [0, 0, 17], copies = { count = 9, step = [0.37, 0, 0] }, material = { color = [0.5, 0.5, 0.5], unlit = true } }";
const CARD: &str =
    "models.card={ shape.box = { size = [1, 1, 0.01], bevel = 0 }, material = { color = [1, 1, 1], unlit = true } }";

fn shown(gpu: &mut Gpu, scene: &LoadedScene, frame: u32) -> Vec<Vec3> {
    let picture =
        with_world(gpu, scene, |world, gpu| world.seek(gpu, frame).and_then(|()| world.picture(gpu)).unwrap());
    picture
        .pixels
        .iter()
        .map(|own| Vec3::from_array([0, 1, 2].map(|channel| f32::from(own[channel]) / 255.0)))
        .collect()
}

#[test]
fn each_kind_of_antialiasing_comes_nearer_to_a_supersampled_picture() {
    on_each_device(|gpu| {
        for velocity in ["models.bars.velocity=[0, 0, 0]", "models.bars.velocity=[0.7, 0, 0]"] {
            let mut linear = |more: &str| {
                let colors = shown(gpu, &flat(&[BARS, velocity, more]), 20);
                Vec::from_iter(colors.iter().map(|own| diptych::assets::srgb_to_linear(own.y)))
            };
            let fine = linear("size=[512, 512]");
            let texels =
                |index: usize| (0..64).map(move |own| (index / SIDE * 8 + own / 8) * 512 + index % SIDE * 8 + own % 8);
            let [none, fxaa, taa] = ["none", "fxaa", "taa"].map(|kind| {
                let found = linear(&format!("post.antialias={kind}"));
                mean(
                    found
                        .iter()
                        .enumerate()
                        .map(|(index, own)| (own - mean(texels(index).map(|own| fine[own]))).powi(2)),
                )
                .sqrt()
            });
            println!("{velocity}: none {none}, FXAA {fxaa}, TAA {taa}");
            assert!(fxaa < 0.95 * none && taa < 0.85 * fxaa);
        }
    });
}

#[test]
fn a_cut_leaves_no_ghost_and_switches_the_kind() {
    let shots = [
        BARS,
        "shots.a={ time = 0.1, camera = { position = [0.02, 0, 4], look_at = [0.02, 0, 0], height = 2 }, set.post.antialias = 'taa' }",
        "shots.b={ time = 0.4, camera = { position = [0, 0, 4], look_at = [0, 0, 0], height = 2 }, set.post.antialias = 'taa' }",
        "shots.c={ time = 0.7, camera = { position = [0, 0, 4], look_at = [0, 0, 0], height = 2 } }",
        "post.antialias=fxaa",
    ];
    let pictures = with_world(&mut device(), &flat(&shots), |world, gpu| {
        Vec::from_iter((0..43).map(|_| {
            let picture = world.picture(gpu).unwrap();
            world.step(gpu).unwrap();
            picture.pixels
        }))
    });
    assert!(pictures[24] == pictures[0], "the first frame of a shot holds something of the last shot");
    assert!(pictures[41] != pictures[0] && pictures[42] == pictures[0]);
}

#[test]
fn motion_is_stored_in_four_bytes_and_what_is_still_leaves_red_and_green_empty() {
    let changes =
        [WALL, "models.wall.position=[0, 0, -1]", CARD, "models.card.velocity=[3, -6, 0]", "post.motion_blur={}"];
    on_each_device(|gpu| {
        let stored = with_world(gpu, &flat(&changes), |world, gpu| {
            world.seek(gpu, 1).unwrap();
            captured(world, gpu, "prepass.depth.2")
        });
        assert_eq!(stored.format, diptych::hal::Format::Rgba8);
        let bytes =
            |x: usize, y: usize| [0, 1, 2, 3].map(|own| (stored.values[(y * SIDE + x) * 4 + own] * 255.0).round());
        let [red, green, blue, alpha] = bytes(32, 32);
        let back = (Vec2::new(red, green) * 256.0 + Vec2::new(blue, alpha) - 32768.0) / 60000.0;
        assert!(back.abs_diff_eq(Vec2::new(-3.0, -6.0) / 120.0, 1e-4), "{back}");
        assert_eq!(bytes(2, 2)[..2], [0.0; 2]);
    });
}

/// The width of the ramp that has the same mean slope as the left edge of a bright card, in metres at the origin.
fn ramp(light: &Field) -> f32 {
    let row = (0..light.shape[1] / 2).map(|x| pixel(light, x, light.shape[0] / 2).x);
    6.0 * row.map(|own| own * (1.0 - own)).sum::<f32>() * 2.0 / light.shape[1] as f32
}

#[test]
fn a_streak_is_as_long_as_the_way_that_is_gone_while_the_shutter_is_open() {
    let changes =
        [CARD, "size=[128, 128]", "models.card.velocity=[6, 0, 0]", "post.motion_blur={ shutter = 2, longest = 0.2 }"];
    let found = ramp(&light_at(&mut device(), &flat(&changes), 1));
    assert!((found - 0.2).abs() < 0.04, "{found}");
}

#[test]
fn a_blur_is_as_wide_as_a_thin_lens_makes_it() {
    let gpu = &mut device();
    let mut width = |focus: f32| {
        let lens = format!("post.depth_of_field={{ focus = {focus}, aperture = 0.15, largest = 0.05 }}");
        ramp(&light_of(gpu, &scene(&[CARD, "size=[256, 256]", &lens])))
    };
    assert!(width(4.0) < 0.02);
    for focus in [2.0, 40.0] {
        // An edge under a disc has the mean slope of a ramp that is 0.865 of its diameter.
        let (found, expected) = (width(focus), 0.865 * 0.15 * (4.0 / focus - 1.0).abs());
        assert!((found / expected - 1.0).abs() < 0.2, "{found} is not {expected} at {focus}");
    }
}

#[test]
fn a_cube_file_grades_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let graded = |own: Vec3| Vec3::new(own.z, 1.0 - own.x, own.y * own.x);
    let entries = (0..8).map(|own| graded(Vec3::new((own & 1) as f32, (own >> 1 & 1) as f32, (own >> 2) as f32)));
    let lines = String::from_iter(entries.map(|own| format!("{} {} {}\r\n", own.x, own.y, own.z)));
    let file = folder.path().join("turn.cube");
    std::fs::write(&file, format!("\u{feff}# Turned\r\nTITLE \"turn\"\r\nLUT_3D_SIZE 2\r\n\r\n{lines}")).unwrap();
    let changes = [
        CARD,
        "models.card.material.color=[0.7, 0.3, 0.05]",
        &format!("grades.a={{ file = {file:?}, strength = 0.75 }}"),
    ];
    on_each_device(|gpu| {
        let [plain, found] = [2, 3].map(|count| shown(gpu, &flat(&changes[..count]), 0)[32 * SIDE + 32]);
        assert_close(found, plain.lerp(graded(plain), 0.75), 0.015);
    });
}

#[test]
fn falling_debris_has_motion_of_its_own() {
    let stone = "debris.stone={ count = 1, shape = 'sphere', radius = 0.2, position = [0, 1, 0], size = [0, 0, 0], material = { color = [1, 1, 1], unlit = true } }";
    on_each_device(|gpu| {
        let [sharp, blurred] =
            ["post.motion_blur.shutter=0", "post.motion_blur={ shutter = 1, longest = 0.2 }"].map(|blur| {
                let picture = shown(gpu, &flat(&[stone, "geometry.bricks=[8, 8, 8]", blur]), 28);
                picture.chunks(SIDE).filter(|row| row.iter().any(|own| own.y > 0.1)).count()
            });
        // It falls 2.4 pixels in a frame.
        assert!(sharp > 5 && (sharp + 1..=sharp + 4).contains(&blurred), "{sharp} rows become {blurred}");
    });
}
