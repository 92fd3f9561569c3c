use std::f32::consts::PI;

use super::rays::{Eye, Solid, trace};
use super::*;

const EYE: Eye = Eye { position: Vec3::new(0.0, 2.0, 10.0), look_at: Vec3::new(0.0, 2.0, 0.0), side: 48 };
const BLACK: &str = "{ color = [0, 0, 0], metallic = 1, roughness = 1 }";
const BACK: Solid = Solid::Box(Vec3::new(0.0, 0.0, -1.0), Vec3::new(40.0, 40.0, 2.0));

fn before(eye: &Eye, solids: &[Solid], more: &[&str]) -> LoadedScene {
    let own =
        Vec::from_iter(solids.iter().enumerate().map(|(index, own)| own.setting(index, BLACK)).chain(eye.settings()));
    scene(&Vec::from_iter(own.iter().map(String::as_str).chain(more.iter().copied())))
}

/// The middles of 2,000 steps to what a way meets, and their length.
fn steps(solids: &[Solid], way: Vec3) -> (impl Iterator<Item = Vec3>, f32) {
    let step = trace(solids, EYE.position, way).unwrap().distance / 2000.0;
    ((0..2000).map(move |own| EYE.position + way * step * (own as f32 + 0.5)), step)
}

#[test]
fn height_fog_is_the_integral_of_its_density() {
    let fog = "height_fog={ density = 0.1, vertical_density = 0.6, direction = [0.3, 1, 0.1], height = 1.5, falloff = 2, band = [0.5, 4.5], start = 2, gamma = 1.5, opacity = 0.9, color = [1, 1, 1], glow = 1 }";
    let up = Vec3::new(0.3, 1.0, 0.1).normalize();
    let expected = Vec::from_iter(EYE.ways().map(|way| {
        let (points, step) = steps(&[BACK], way);
        let inside = points
            .filter(|own| own.distance(EYE.position) > 2.0)
            .map(|own| own.dot(up))
            .filter(|own| (0.5..4.5).contains(own));
        let density = (0.1 * way.reject_from(up).length()).hypot(0.6 * way.dot(up));
        0.9 * (1.0 - (-density * step * inside.map(|own| (-(own - 1.5).max(0.0) / 2.0).exp()).sum::<f32>()).exp())
            .powf(1.5)
    }));
    on_each_device(|gpu| {
        // What is see-through is fogged by its own shader, and all else by a pass.
        for opacity in ["models.solid0.material.opacity=1", "models.solid0.material.opacity=0.9999"] {
            let light = light_of(gpu, &before(&EYE, &[BACK], &[fog, opacity]));
            let worst = pixels(&light).zip(&expected).map(|(found, own)| (found.x - own).abs()).fold(0.0, f32::max);
            println!("height fog: {worst}");
            assert!(worst < 0.004, "{opacity}");
        }
    });
}

#[test]
fn volumetric_fog_scatters_the_light_that_reaches_it() {
    let eye = Eye { side: 192, ..EYE };
    let solids = [BACK, Solid::Box(Vec3::new(-10.0, 9.0, 5.0), Vec3::new(20.0, 0.2, 20.0))];
    let fog = "volumetric_fog={ density = 0.08, height = 99, distance = 12, anisotropy = 0.3 }";
    let phase = |cosine: f32| 0.91 / (4.0 * PI * (1.09 - 0.6 * cosine).powf(1.5));
    let lamp = Vec3::new(5.0, 2.0, 6.0);
    type Arriving<'a> = &'a dyn Fn(Vec3, Vec3) -> f32;
    let lights: [(&str, Arriving); 3] = [
        ("post.exposure=0", &|_, _| 1.0),
        (
            "sun={ elevation = 90, illuminance = 20, color = [1, 1, 1], shadow_size = 512, shadow_distance = 14 }",
            &|point, way| 20.0 * phase(way.y) * f32::from(point.x > 0.0),
        ),
        ("lights.a={ position = [5, 2, 6], intensity = 300, range = 200 }", &|point, way| {
            300.0 / point.distance_squared(lamp) * phase(way.dot((lamp - point).normalize()))
        }),
    ];
    on_each_device(|gpu| {
        for (index, (light, arriving)) in lights.iter().enumerate() {
            let found = light_of(gpu, &under_sky(before(&eye, &solids, &[fog, light]), f32::from(index == 0)));
            // A cell on each side of the shadow's edge blurs it.
            let some = pixels(&found).zip(eye.ways()).step_by(97).filter(|own| own.1.x.abs() > 0.07);
            let pairs = Vec::from_iter(some.map(|(found, way)| {
                let (points, step) = steps(&solids, way);
                (
                    found.y,
                    points
                        .map(|own| arriving(own, way) * 0.08 * step * (-0.08 * own.distance(EYE.position)).exp())
                        .sum::<f32>(),
                )
            }));
            let error = mean(pairs.iter().map(|own| (own.0 - own.1).abs())) / mean(pairs.iter().map(|own| own.1));
            println!("volumetric fog: {error} under {light}");
            assert!(error < 0.05);
        }
    });
}

#[test]
fn volumes_override_settings_by_priority_and_blend_at_their_edges() {
    let changes = [
        WALL,
        SUN,
        "volumes.a={ position = [0, 0, 4], size = [2, 9, 9], blend = 1, set.post.compensation = 2 }",
        "volumes.b={ position = [-1, 0, 4], size = [1, 9, 9], blend = 0, priority = 1, set.sun.illuminance = 0.785398 }",
        "volumes.c={ position = [-3, 0, 4], size = [1, 9, 9], set.height_fog = { density = 9, height = 99, color = [0, 1, 0], sun = 0, glow = 1 } }",
    ];
    with_world(&mut device(), &flat(&changes), |world, gpu| {
        let mut seen_from = |x: f32| {
            world.is_directed = false;
            (world.camera.position.x, world.camera.look_at.x) = (x, x);
            middle(&world.linear_picture(gpu).unwrap())
        };
        let outside = seen_from(2.5);
        for (x, gain) in [(0.0, 4.0), (1.5, 2.0), (1.75, 2f32.sqrt()), (-0.9, 1.0)] {
            assert_close(seen_from(x), outside * gain, 0.01);
        }
        assert_close(seen_from(-3.0), Vec3::Y, 0.01);
    });
}

#[test]
fn a_volume_changes_shadows() {
    let post = "models.post={ shape.box.size = [9, 0.6, 0.1], position = [0, 1.6, 1.6] }";
    let gpu = &mut device();
    let [outside, inside] = ["volumes.a.position=[9, 0, 4]", "volumes.a.position=[0, 0, 4]"].map(|own| {
        middle(&light_of(gpu, &flat(&[WALL, SUN, "sun.elevation=45", post, "volumes.a.set.sun.shadows=false", own]))).x
    });
    assert!(outside < 0.01 && inside > 0.3, "{outside} and {inside}");
}

#[test]
fn what_only_a_volume_gives_blends_from_what_it_stood_for() {
    let gpu = &mut device();
    let [outside, edge, inside] = [9.0, 2.75, 0.0].map(|x| {
        let volume = format!("volumes.a={{ position = [{x}, 0, 4], set.sun.color = [1, 0, 0] }}");
        middle(&light_of(
            gpu,
            &flat(&[WALL, "sun={ azimuth = 0, elevation = 0, illuminance = 3, shadow_size = 64 }", &volume]),
        ))
    });
    assert!(outside.y > 0.2 && inside.y == 0.0);
    assert_close(edge, outside.lerp(inside, 0.25), 0.01);
}
