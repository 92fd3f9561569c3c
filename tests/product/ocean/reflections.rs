//! What a calm sea mirrors, against Fresnel's share.

use diptych::assets::Field;
use diptych::glam::Vec3;
use diptych::hal::Gpu;
use diptych::world::World;

use crate::support::{assert_close, light_of, middle, on_each_device, scene};

/// The eye looks at the origin, and the mirrored ray meets a red panel at z = -4.
const SCENE: [&str; 4] = [
    "ocean={ cells = 32, grid = 32, wind = [0, 0], color = [0, 0, 0], clarity = 0.01 }",
    "camera={ position = [0, 1, 4], look_at = [0, 0, 0], fov = 50 }",
    "models.panel={ shape.box.size = [2, 1, 0.1], position = [0, 1, -4], material = { unlit = true, color = [1, 0, 0] } }",
    "size=[65, 65]",
];
/// Schlick's, at 14° over the water.
const MIRRORED: f32 = 0.24;

fn seen(gpu: &mut Gpu, changes: &[&str]) -> Vec3 {
    middle(&light_of(gpu, &scene(&[&SCENE, changes].concat())))
}

#[test]
fn it_mirrors_this_very_frame_and_nothing_that_is_in_front_of_it() {
    let near = "models.near={ shape.box.size = [2, 0.6, 0.02], position = [0, 0.95, 2], material = { unlit = true, color = [0, 1, 0] } }";
    on_each_device(|gpu| {
        assert_close(seen(gpu, &[]), Vec3::X * MIRRORED, 0.05);
        assert_close(seen(gpu, &["ocean.reflection=0.5"]), Vec3::X * MIRRORED / 2.0, 0.05);
        assert!(seen(gpu, &[near]).y < 1e-3);

        let mut world = World::new(gpu, &scene(&SCENE)).unwrap();
        let first = world.linear_picture(gpu).unwrap();
        world.camera.position.z = -9.0;
        assert!(world.linear_picture(gpu).unwrap() != first);
        world.camera.position.z = 4.0;
        assert!(world.linear_picture(gpu).unwrap() == first, "a cut leaves a trace");
    });
}

#[test]
fn a_capture_mirrors_what_is_out_of_sight_within_its_limits() {
    let sunken = "models.sunken={ shape.box.size = [2, 0.4, 0.1], position = [0, -0.5, 2], material = { unlit = true, color = [0, 1, 0] } }";
    let nearer = "models.nearer={ shape.box.size = [0.05, 0.05, 0.05], position = [0.3, 0.3, -1] }";
    on_each_device(|gpu| {
        assert!(seen(gpu, &["camera.fov=10"]).x < 1e-3);
        let mut captured =
            |changes: &[&str]| seen(gpu, &[&["camera.fov=10", "ocean.capture={}", sunken, nearer], changes].concat());
        assert_close(captured(&[]), Vec3::X * MIRRORED, 0.05);
        assert_close(
            captured(&["ocean.capture={ models = ['panel'], most = 1, size = 0.2 }"]),
            Vec3::X * MIRRORED,
            0.05,
        );
        for limit in ["ocean.capture.most=1", "ocean.capture.models=['nearer']", "ocean.capture.passes=['translucent']"]
        {
            assert!(captured(&[limit]).length() < 1e-3, "{limit}");
        }
    });
}

#[test]
fn it_falls_back_on_the_artist_s_map_which_can_cancel_the_exposure() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blue.exr");
    Field { shape: vec![4, 8, 3], values: [0.0, 0.0, 2.0].repeat(32) }.save_exr(&path).unwrap();
    let map = format!("ocean.reflection_map={path:?}");
    on_each_device(|gpu| {
        assert_close(seen(gpu, &[&map]), Vec3::X * MIRRORED, 0.05);
        let mut clear =
            |changes: &[&str]| seen(gpu, &[&[map.as_str(), "models.panel.position=[9, 1, -4]"], changes].concat());
        assert_close(clear(&["post.exposure=-3"]), Vec3::Z * MIRRORED / 4.0, 0.05);
        for exposure in ["post.exposure=-3", "post.exposure=5", "post.exposure='auto'"] {
            assert_close(clear(&["ocean.cancel_exposure=true", exposure]), Vec3::Z * MIRRORED * 2.0, 0.05);
        }
    });
}
