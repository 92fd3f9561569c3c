//! Clouds that are placed one by one, against Beer's law. There is no light, so they only dim.

use std::path::Path;

use diptych::assets::Field;
use diptych::glam::Vec3;
use diptych::hal::Gpu;

use crate::support::{assert_close, light_of, middle, on_each_device, pixel, pixels, scene, source};

const WALL: &str = "models.wall={ shape.box.size = [40, 40, 1], position = [0, 0, -9], material = { unlit = true, color = [1, 1, 1] } }";

fn seen(gpu: &mut Gpu, changes: &[&str]) -> Field {
    light_of(gpu, &scene(&[&["sky={ style = 'dome', cloud_cells = 32 }", WALL, "size=[36, 36]"], changes].concat()))
}

/// An even cloud 2 m deep, with an optical depth of 1.
fn block(folder: &Path, name: &str, z: f32) -> String {
    let path = folder.join("even.npy");
    Field { shape: vec![2, 2, 2], values: vec![1.0; 8] }.save_npy(&path).unwrap();
    format!(
        "sky.clouds.{name}={{ texture = {path:?}, position = [0, 0, {z}], size = [8, 8, 2], density = 0.5, erosion = 0 }}"
    )
}

#[test]
fn a_cloud_dims_by_the_length_of_the_way_through_it_with_the_eye_or_a_model_inside() {
    let folder = tempfile::tempdir().unwrap();
    let [ahead, around] = [0.0, 4.5].map(|z| block(folder.path(), "block", z));
    // It is one pixel wide, and lies half a metre into the cloud.
    let pole = "models.pole={ shape.box.size = [0.045, 9, 0.01], position = [0.0243, 0, 0.5], material = { unlit = true, color = [1, 0, 0] } }";
    on_each_device(|gpu| {
        assert_close(middle(&seen(gpu, &[&around])), Vec3::splat((-0.25f32).exp()), 0.01);
        let light = seen(gpu, &[&ahead, pole]);
        assert_close(middle(&light), Vec3::X * (-0.25f32).exp(), 0.02);
        for beside in [15, 17, 19, 21] {
            assert_close(pixel(&light, beside, 18), Vec3::splat((-1f32).exp()), 0.02);
        }
    });
}

#[test]
fn thin_clouds_leave_steps_for_one_behind_them() {
    let folder = tempfile::tempdir().unwrap();
    let all = [("a", 2.0), ("b", 0.0), ("c", -2.0), ("d", -4.0)].map(|(name, z)| block(folder.path(), name, z));
    let changes = [
        &all.each_ref().map(String::as_str)[..],
        &["sky.march_steps=16", "sky.clouds.a.density=0.1", "sky.clouds.b.density=0.1", "sky.clouds.c.density=0.1"],
    ]
    .concat();
    on_each_device(|gpu| assert_close(middle(&seen(gpu, &changes)), Vec3::splat((-1.6f32).exp()), 0.02));
}

#[test]
fn what_is_translucent_lies_between_two_clouds() {
    let folder = tempfile::tempdir().unwrap();
    let [near, far] = [("near", 1.5), ("far", -3.0)].map(|(name, z)| block(folder.path(), name, z));
    on_each_device(|gpu| {
        for (z, clouds_before) in [(3.0, 0.0f32), (-1.0, 1.0), (-6.0, 2.0)] {
            let pane = format!(
                "models.pane={{ shape.box.size = [9, 9, 0.01], position = [0, 0, {z}], material = {{ unlit = true, color = [1, 0, 0], opacity = 0.5 }} }}"
            );
            let wanted = Vec3::splat(0.5 * (-2f32).exp()) + Vec3::X * 0.5 * (-clouds_before).exp();
            assert_close(middle(&seen(gpu, &[&near, &far, &pane])), wanted, 0.02);
        }
    });
}

#[test]
fn a_picture_of_slices_stands_upright_and_a_spiral_winds_its_middle() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slices.png");
    // The upper half of the side toward +x is cloud.
    image::GrayImage::from_fn(32, 32, |x, y| image::Luma([255 * u8::from(x % 16 >= 8 && y % 16 < 8)]))
        .save(&path)
        .unwrap();
    let cloud = format!(
        "sky.clouds.half={{ texture = {path:?}, slices = [2, 2], position = [0, 0, 0], size = [2, 2, 2], erosion = 0 }}"
    );
    on_each_device(|gpu| {
        let mut covered = |changes: &[&str], places: [[usize; 2]; 4]| {
            let light = seen(gpu, &[&[cloud.as_str(), "camera.height=2", "sky.march_size=1"], changes].concat());
            places.map(|[x, y]| pixel(&light, x, y).x < 0.5)
        };
        assert_eq!(covered(&[], [[27, 9], [9, 9], [27, 27], [9, 27]]), [true, false, false, false]);
        let (above, floor) = (
            "camera.position=[0, 4, 0]",
            "models.wall={ shape.plane.size = [9, 9], position = [0, -2, 0], material.unlit = true }",
        );
        let places = [[34, 18], [1, 18], [21, 18], [14, 18]];
        assert_eq!(covered(&[above, floor], places), [true, false, true, false]);
        assert_eq!(covered(&[above, floor, "sky.clouds.half.spiral=220"], places), [true, false, false, true]);
    });
    for (change, cause) in
        [("sky.clouds.half.slices=[3, 2]", "does not divide"), ("sky.clouds.half.slices=[0, 2]", "from 1")]
    {
        assert!(source(&[&cloud, change]).load().expect_err(change).to_string().contains(cause));
    }
}

#[test]
fn a_billboard_covers_what_the_marched_cloud_of_its_seed_does_or_shows_a_user_s_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puff.png");
    image::RgbaImage::from_pixel(4, 4, image::Rgba([255, 255, 255, 102])).save(&path).unwrap();
    let cloud = [
        "sky.clouds.puff={ position = [0, 0, 0], size = [2, 1.6, 1.6] }",
        "camera.height=2",
        "sky.march_size=1",
        "sky.cloud_cells=48",
    ];
    let flat = [&cloud[..], &["sky.clouds.puff.kind='billboard'"]].concat();
    on_each_device(|gpu| {
        let [marched, billboard] =
            [&cloud[..], &flat].map(|own| pixels(&seen(gpu, own)).map(|own| own.x < 0.5).collect::<Vec<_>>());
        let count =
            |join: fn(bool, bool) -> bool| marched.iter().zip(&billboard).filter(|own| join(*own.0, *own.1)).count();
        assert!(
            count(|a, b| a && b) > 250 && count(|a, b| a != b) < 60,
            "{} and {}",
            count(|a, b| a && b),
            count(|a, b| a != b)
        );
        let light = seen(gpu, &[&flat[..], &[&format!("sky.clouds.puff.texture={path:?}")]].concat());
        assert_close(middle(&light), Vec3::splat(0.6), 0.01);
    });
}
