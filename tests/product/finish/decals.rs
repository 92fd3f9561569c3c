use super::*;
use crate::lighting::baker::bake;

const RED: &str =
    "decals.a={ rotation = [90, 0, 0], size = [1, 1, 1.6], color = [0.5, 0.1, 0.25], roughness = 1, fade = 0 }";
const EAVE: &str = "models.eave={ shape.box.size = [6, 0.05, 3], position = [0, 1.5, 0] }";

#[test]
fn a_decal_is_lit_as_a_surface_of_its_colour_is_in_sun_in_shadow_and_in_a_bake() {
    let base = [WALL, "models.wall.shape.plane.size=[3, 3]", SUN, "sun.elevation=45", EAVE, "environment.intensity=1"];
    on_each_device(|gpu| {
        for is_baked in [false, true] {
            let statics = ["models.wall.static=true", "models.eave.static=true", "bake={}"];
            let base = [&base[..], &statics[..3 * usize::from(is_baked)]].concat();
            let [mut plain, mut painted] = [flat(&base), flat(&[&base[..], &[RED]].concat())];
            if is_baked {
                let baked = bake(&plain.level().unwrap());
                [&mut plain, &mut painted]
                    .into_iter()
                    .for_each(|own| assert_eq!(own.use_bake(baked.clone()).unwrap(), None));
            }
            let [plain, painted] = [plain, painted].map(|own| light_of(gpu, &own));
            assert!(at(&plain, 0.0, 0.5).x < 0.6 * at(&plain, 0.0, -0.5).x);
            for y in [0.5, -0.5] {
                assert_close(at(&painted, 0.0, y), at(&plain, 0.0, y) * Vec3::new(1.0, 0.2, 0.5), 0.02);
                assert_close(at(&painted, 0.7, y), at(&plain, 0.7, y), 0.002);
            }
        }
    });
}

#[test]
fn it_fades_over_its_set_width_and_can_spare_characters() {
    let ball = "models.ball={ shape.sphere.radius = 0.15, position = [0, 0.3, 0], character = true, material = { color = [0.5, 0.5, 0.5], specular = 0 } }";
    let gpu = &mut device();
    let [all, spared] = ["decals.a.characters=true", "decals.a.characters=false"]
        .map(|own| light_of(gpu, &flat(&[WALL, SUN, ball, RED, "decals.a.fade=0.25", own])));
    for (index, found) in pixels(&spared).enumerate().skip(40 * SIDE).take(SIDE) {
        let cover = ((0.5 - place_of(index).x.abs()) / 0.25).clamp(0.0, 1.0);
        assert!((found.y / found.x - (1.0 - 0.8 * cover)).abs() < 0.01, "{found} at {}", place_of(index));
    }
    let [all, spared] = [all, spared].map(|own| at(&own, 0.0, 0.3));
    assert!(all.y < 0.25 * all.x && spared.y > 0.99 * spared.x, "{all} and {spared}");
}

fn picture(folder: &tempfile::TempDir, name: &str, texel: impl Fn(u32) -> [u8; 4]) -> std::path::PathBuf {
    let (path, pixels) = (folder.path().join(name), (0..64 * 64).map(|own| texel(own % 64)).collect());
    diptych::assets::Image { size: [64, 64].into(), pixels }.save(&path).unwrap();
    path
}

#[test]
fn its_normals_turn_with_its_box_and_add_or_overwrite() {
    let folder = tempfile::tempdir().unwrap();
    // A slope of 0.75 toward the picture's right.
    let leaning = picture(&folder, "lean.png", |_| [204, 128, 230, 255]);
    let decal = |name: &str, roll: f32, mode: &str| {
        format!("decals.{name}={{ rotation = [90, {roll}, 0], dye = 0, normal_map = {leaning:?}, mode = '{mode}' }}")
    };
    let gpu = &mut device();
    let mut lit = |more: &[&str]| middle(&light_of(gpu, &flat(&[&[WALL, SUN, "sun.azimuth=50"], more].concat()))).x;
    let plain = lit(&[]);
    let facing = |slope: f32| plain * (50f32.to_radians() - slope.atan()).cos() / 50f32.to_radians().cos();
    let first = decal("a", 0.0, "blend");
    for (more, slope) in [
        ("post.exposure=0".into(), 0.75),
        ("decals.a.normal_scale=-0.5".into(), -0.375),
        (decal("b", 0.0, "overwrite"), 0.75),
    ] {
        let found = lit(&[&first, &more]);
        assert!((found / facing(slope) - 1.0).abs() < 0.03, "{more}: {found} is not {}", facing(slope));
    }
    let bumpy = ["models.wall.material.pattern=stone", &first];
    let [blended, overwritten] = ["decals.a.mode=blend", "decals.a.mode=overwrite"].map(|mode| {
        let light = light_of(
            gpu,
            &flat(&[&[WALL, SUN, "sun.azimuth=-30", bumpy[0], bumpy[1], "decals.a.dye=1", mode][..]].concat()),
        );
        mean((20..44).map(|x| (pixel(&light, x, 32).x - pixel(&light, x + 1, 32).x).abs()))
    });
    assert!(overwritten < 1e-3 && blended > 4e-3, "{overwritten} and {blended}");
}

#[test]
fn parallax_shifts_what_lies_deep_by_its_depth_and_the_angle() {
    let folder = tempfile::tempdir().unwrap();
    let ramp = picture(&folder, "ramp.png", |x| if x < 32 { [0, 0, 0, 255] } else { [255; 4] });
    let deep = picture(&folder, "deep.png", |_| [0, 0, 0, 255]);
    let decal =
        format!("decals.a={{ rotation = [90, 0, 0], size = [4, 1, 4], texture = {ramp:?}, height_map = {deep:?} }}");
    let gpu = &mut device();
    let [level, sunk] = ["decals.a.parallax=0", "decals.a.parallax=0.4"].map(|own| {
        let light = light_of(gpu, &flat(&[WALL, SUN, "camera.position=[3, 0, 4]", &decal, own]));
        2.0 * mean((0..SIDE).map(|x| pixel(&light, x, 32).x)) / pixel(&light, SIDE - 1, 32).x
    });
    // The eye is 0.6 of its distance aside, and so sees a point 0.6 of its depth away from where it enters.
    assert!((level - sunk - 0.4 * 0.6).abs() < 0.02, "{level} and {sunk}");
}
