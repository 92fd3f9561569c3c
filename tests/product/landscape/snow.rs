//! Snow over open country.

use diptych::glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::support::*;

const SNOW: &str = "snow={ open = { window = 16, cells = 256 }, depth = 0.3, drifts = 0 }";
/// It sinks to 10 cm above the ground, and goes a metre in each step.
const BALL: &str =
    "models.ball={ shape.sphere.radius = 0.4, grounded = true, position = [36, 0.5, 20], velocity = [60, 0, 0] }";
const VIEW: [&str; 3] =
    ["size=[192, 64]", "focus='ball'", "camera={ position = [39, 16, 20.01], look_at = [39, 0, 20], fov = 8 }"];
const GENTLE: &str = "terrains.land.noise.feature=120";

/// Of the snow that is drawn, above the ground, along a line of z.
fn depths(gpu: &mut Gpu, world: &mut World, z: f32) -> Vec<f32> {
    let on_line = seen(gpu, world)
        .into_iter()
        .filter_map(|own| own.1)
        .filter(|own| (own.z - z).abs() < 0.03 && (37.2..40.5).contains(&own.x));
    let all: Vec<_> = on_line.map(|own| own.y - world.actors.ground(own.xz()).unwrap().0).collect();
    assert!(all.len() > 50);
    all
}

#[test]
fn a_fast_ball_leaves_an_unbroken_furrow_in_the_same_frame_and_a_cut_clears_it() {
    let cut = [
        "snow.clear_at_cuts=true",
        "shots.again={ time = 0.13, camera = { position = [39, 16, 20.01], look_at = [39, 0, 20], fov = 8 } }",
    ];
    let scene = scene(&[&[HILLS, GENTLE, SNOW, BALL], &VIEW[..], &cut].concat());
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let mut at = |frame, z, expected: f32| {
                world.seek(gpu, frame).unwrap();
                let found = depths(gpu, world, z);
                assert!(
                    found.iter().all(|own| (own - expected).abs() < 0.025),
                    "frame {frame}, {expected} m: {found:?}"
                );
            };
            at(0, 20.0, 0.3);
            at(5, 20.0, 0.1);
            at(5, 20.6, 0.3);
            // The window has moved on by two more metres.
            at(7, 20.0, 0.1);
            at(8, 20.0, 0.3);
        })
    });
}

#[test]
fn prints_fade_at_the_window_s_edge_and_come_back_from_a_saved_state() {
    let scene = scene(&[&[PLAIN, SNOW, BALL], &VIEW[..]].concat());
    let (saved, found) = with_world(&mut open(DEVICES[0]), &scene, |gpu, world| {
        world.seek(gpu, 10).unwrap();
        (world.save(gpu).unwrap(), depths(gpu, world, 20.0))
    });
    assert!(found.iter().any(|&own| own > 0.29) && found.iter().any(|&own| own < 0.12));
    assert!(found.iter().filter(|own| (0.13..0.27).contains(*own)).count() > found.len() / 6, "{found:?}");
    with_world(&mut open(DEVICES[2]), &scene, |gpu, world| {
        world.restore(gpu, &saved).unwrap();
        assert!((mean(depths(gpu, world, 20.0)) - mean(found)).abs() < 1e-3);
    });
}

#[test]
fn glints_stay_on_their_crystals_as_the_camera_moves() {
    let sunny = [
        "sun={ azimuth = 180, elevation = 40, illuminance = 1, shadows = false }",
        "size=[192, 192]",
        "snow.sparkle=4",
    ];
    let scene =
        scene(&[&[PLAIN, SNOW, "camera={ position = [0, 3, 3], look_at = [0, 0, 0], fov = 20 }"], &sunny[..]].concat());
    on_each_device(|gpu| {
        with_world(gpu, &scene, |gpu, world| {
            let [first, second] = [0.0, 0.11].map(|x| {
                (world.camera.position.x, world.camera.look_at.x) = (x, x);
                let (points, light) = (seen(gpu, world), world.linear_picture(gpu).unwrap());
                let plain = mean(pixels(&light).map(|own| own.x));
                let glints =
                    points.iter().zip(pixels(&light)).map(|(point, own)| (point.1.unwrap().xz(), own.x / plain));
                glints.filter(|own| own.1 > 1.2).collect::<Vec<(Vec2, f32)>>()
            });
            let bright: Vec<_> = first.iter().filter(|own| own.1 > 8.0 && own.0.x.abs() < 0.5).collect();
            let kept = bright.iter().filter(|own| second.iter().any(|other| other.0.distance(own.0) < 0.015)).count();
            assert!(
                bright.len() > 10 && kept * 10 >= bright.len() * 9 && second.len() < 1500,
                "{kept} of {}",
                bright.len()
            );
        })
    });
}

#[test]
fn overhangs_are_warned_of() {
    let warnings = |height: f32| {
        scene(&[PLAIN, SNOW, &format!("models.bridge={{ shape.box.size = [6, 0.4, 2], position = [0, {height}, 0] }}")])
            .warnings
            .join("\n")
    };
    assert!(warnings(3.0).contains("`bridge` overhangs") && warnings(0.1).is_empty());
    let roof = "models.roof={ shape.plane.size = [900, 900], position = [0, 3, 0] }";
    assert!(scene(&[PLAIN, SNOW, roof]).warnings.join("\n").contains("`roof` overhangs"));
    assert!(source(&[SNOW]).load().map(drop).unwrap_err().to_string().contains("terrains"));
}
