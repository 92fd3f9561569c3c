use diptych_assets::generate::Shape;
use diptych_assets::{Material, Primitive, Selection, Vertex};
use glam::{Quat, UVec2, Vec2};

use super::*;

fn meeting(obstacle: Obstacle) -> ClothSettings {
    ClothSettings { colliders: [("thing".into(), obstacle)].into(), ..ClothSettings::default() }
}

fn cape_over(settings: ClothSettings) -> Trial {
    Trial::new(post(&[("cape", &awning(1.0))]), attire(&[("cape", Part::default())]), settings)
}

#[test]
fn a_sheet_lies_on_each_form() {
    let (position, size) = (Vec3::new(0.4, 0.7, 0.0), Vec3::new(0.4, 1.2, 0.4));
    let boxed = |out: Vec3| out.max(Vec3::ZERO).length() + out.max_element().min(0.0);
    let forms: [(ObstacleShape, &dyn Fn(Vec3) -> f32); 5] = [
        (ObstacleShape::Plane, &|at| at.y),
        (ObstacleShape::Sphere, &|at| at.length() - 0.2),
        (ObstacleShape::Capsule, &|at| at.with_z((at.z.abs() - 0.4).max(0.0)).length() - 0.2),
        (ObstacleShape::Cylinder, &|at| boxed(Vec3::new(at.truncate().length() - 0.2, at.z.abs() - 0.6, -1.0))),
        (ObstacleShape::Box, &|at| boxed(at.abs() - Vec3::new(0.2, 0.2, 0.6))),
    ];
    for (shape, distance) in forms {
        let rotation = Vec3::X * if shape == ObstacleShape::Plane { 0.0 } else { 90.0 };
        let mut trial = cape_over(meeting(Obstacle { shape, position, rotation, size, ..Obstacle::default() }));
        let all = trial.run(120);
        let edges = all.chunks(11).flat_map(|own| own.windows(2)).flat_map(|own| line(own[0], own[1], 4));
        let least = edges.map(|own| distance(own - position)).fold(f32::MAX, f32::min);
        assert!((least - 0.025).abs() < 0.006 && all[49].x > 0.15, "{shape:?}: {least}, {}", all[49]);
        // It may still slide, but smoothly.
        let [first, middle, last] = [300, 1, 1].map(|steps| trial.run(steps));
        let jolt =
            farthest(&middle, &first.iter().zip(last).map(|(first, last)| first.midpoint(last)).collect::<Vec<_>>());
        assert!(jolt < 3e-4, "{shape:?} trembles by {jolt}");
    }
}

#[test]
fn a_thin_bar_is_caught_by_edges_between_particles() {
    let bar = Obstacle {
        shape: ObstacleShape::Capsule,
        position: Vec3::new(0.3, 0.9, 0.0),
        rotation: Vec3::X * 90.0,
        size: Vec3::new(0.02, 1.0, 0.02),
        ..Obstacle::default()
    };
    let model = post(&[("belt", &[line(Vec3::Y, Vec3::new(0.8, 1.0, 0.0), 4)])]);
    assert!(Trial::new(model, attire(&[("belt", Part::default())]), meeting(bar)).tip(200).x > 0.3);
}

#[test]
fn a_belt_lies_on_a_slope_and_floats_on_water() {
    let belt = || {
        Trial::new(
            post(&[("belt", &[line(Vec3::Y * 0.5, Vec3::new(1.0, 0.5, 0.0), 12)])]),
            attire(&[("belt", Part::default())]),
            ClothSettings::default(),
        )
    };
    let ground =
        HeightField::from_fn(Vec2::splat(-2.0), Vec2::splat(4.0), UVec2::splat(9), |at| Some(0.3 - 0.2 * at.x));
    let tip = Trial { ground: Some(ground), ..belt() }.tip(200);
    assert!((tip.y - (0.3 - 0.2 * tip.x) - 0.012).abs() < 0.005 && tip.x > 0.5, "{tip}");
    let tip = Trial { water: Some(0.3), ..belt() }.tip(400);
    assert!((tip.y - 0.3).abs() < 0.02 && belt().tip(200).y < -0.4, "{tip}");
}

/// An open bowl of 0.5 m, with its bottom at 0.5 m.
fn bowl() -> Model {
    let point = |index: u32| Vec2::new((index % 17) as f32, (index / 17) as f32) / 16.0 - 0.5;
    let vertex = |at: Vec2| Vertex::new(Vec3::new(at.x, 0.5 + at.length_squared(), at.y), Vec3::Y, at);
    let indices =
        (0..16 * 17).filter(|own| own % 17 < 16).flat_map(|at| [at, at + 17, at + 18, at, at + 18, at + 1]).collect();
    Model::single(
        Primitive { vertices: (0..17 * 17).map(point).map(vertex).collect(), indices, ..Primitive::default() },
        Material::default(),
    )
}

#[test]
fn a_strand_lies_in_an_open_concave_mesh_as_that_moves() {
    let mut model = bowl();
    hang(&mut model, 0, "belt", &[line(Vec3::new(-0.35, 0.75, 0.02), Vec3::new(0.25, 0.75, 0.02), 12)]);
    let belt = attire(&[("belt", Part { radius: Some(0.01), ..Part::default() })]);
    let mut trial = Trial::new(
        model,
        Attire { body: BodySettings { meshes: Some(Selection::All(true)), ..BodySettings::default() }, ..belt },
        ClothSettings::default(),
    );
    for step in 0..200 {
        trial.origin = Affine3A::from_rotation_translation(
            Quat::from_rotation_z(0.3 * (0.05 * step as f32).sin()),
            Vec3::X * 0.01 * step as f32,
        );
        let back = trial.origin.inverse();
        let heights = trial
            .run(1)
            .into_iter()
            .map(|own| back.transform_point3(own))
            .map(|own| own.y - 0.5 - own.with_y(0.0).length_squared());
        let least = heights.fold(f32::MAX, f32::min);
        assert!((0.0..0.02).contains(&least), "{least} at step {step}");
    }
}

#[test]
fn hair_lies_on_a_face_through_its_cube_map() {
    let mut model = Shape::Sphere { radius: 0.5 }.build().unwrap();
    model.nodes[0].name = "head".into();
    let lock = |turn: u32| {
        line(Vec3::new(0.05, 0.53, 0.0), Vec3::new(0.95, 0.53, 0.0), 15)
            .into_iter()
            .map(|own| Quat::from_rotation_y(turn as f32) * own)
            .collect()
    };
    hang(&mut model, 0, "hair", &(0..6).map(lock).collect::<Vec<_>>());
    let hair = attire(&[("hair", Part { radius: Some(0.02), ..Part::default() })]);
    let all = Trial::new(
        model,
        Attire { body: BodySettings { face: Some("head".into()), ..BodySettings::default() }, ..hair },
        ClothSettings::default(),
    )
    .run(100);
    assert!(
        all.chunks(16).all(|own| (own[7].length() - 0.52).abs() < 0.006 && own.iter().all(|own| own.length() > 0.51)),
        "{all:?}"
    );
}

#[test]
fn only_a_shared_body_is_met_by_another_characters_cloth() {
    let hem = |shared: bool, is_removed: bool| {
        let (mut trial, ball, mut nodes) =
            (cape_over(ClothSettings::default()), Shape::Sphere { radius: 0.25 }.build().unwrap(), Vec::new());
        let other = trial
            .cloth
            .add(
                "ball",
                &ball,
                Vec3::ONE,
                Attire { body: BodySettings { shared, ..BodySettings::default() }, ..Attire::default() },
            )
            .unwrap();
        let (origin, pose) = (Affine3A::from_translation(Vec3::new(0.35, 0.65, 0.0)), ball.rest_pose());
        ball.place_nodes(&pose, origin, &mut nodes);
        let wearing = Wearing::new(other, WearerPose { origin, nodes: &nodes, dials: &pose.dials });
        (0..60).for_each(|_| trial.with(|cloth, own| cloth.step(&[own, wearing], &[])));
        if is_removed {
            trial.cloth.remove(other);
        }
        trial.run(if is_removed { 400 } else { 0 })[49].x
    };
    assert!(hem(true, false) > 0.25 && hem(false, false) < 0.15 && hem(true, true) < 0.15);
}

fn two_sheets(layers: [u32; 2]) -> Trial {
    let shifted: Vec<Vec<_>> = awning(1.06)[1..8]
        .iter()
        .map(|own| own[..10].iter().map(|own| *own + Vec3::new(0.0, 0.0, 0.03)).collect())
        .collect();
    let [inner, outer] = layers.map(|layer| Part { layer, ..preset(Preset::Cape) });
    // The lower is stiff enough to stand out, and the upper would fall through it.
    let parts = attire(&[("inner", Part { bend: Some([0.7; 2]), ..inner }), ("outer", outer)]);
    let mut model = post(&[("inner", &awning(1.0)), ("outer", &shifted)]);
    model.nodes.iter_mut().skip(2).filter(|own| own.parent == Some(0)).for_each(|own| own.rest.translation.x += 0.2);
    Trial::new(model, parts, ClothSettings::default())
}

#[test]
fn layers_keep_their_order_and_part_within_a_second_when_tangled() {
    let mut trial = two_sheets([1, 2]);
    assert!(trial.tip(120).x > 0.6 && trial.strain().crossed == 0, "{}, {:?}", trial.tip(0), trial.strain());
    let mut trial = two_sheets([1, 0]);
    assert!(trial.tip(200).x < 0.35);
    trial.retune("outer", |own| own.layer = 2);
    assert!(trial.strain().crossed > 30, "{:?}", trial.strain());
    trial.run(60);
    assert_eq!(trial.strain().crossed, 0);
}
