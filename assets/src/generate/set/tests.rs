//! Holds every set to the frame budget, and to what the scenes rely on.

use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles};

use super::places::shrine::BARE;
use super::stage::{EYE, facing, polar, spread};
use super::{Place, set};
use crate::{Model, Vertex};

static SETS: LazyLock<[(Place, Model); 5]> = LazyLock::new(|| {
    [Place::Dojo, Place::Bath, Place::Street, Place::Shrine, Place::Grove].map(|place| (place, set(place)))
});

fn model(place: Place) -> &'static Model {
    &SETS.iter().find(|(own, _)| *own == place).unwrap().1
}

fn vertices(model: &Model) -> impl Iterator<Item = &Vertex> {
    model.parts().flat_map(|part| &part.primitive.vertices)
}

fn triangles(model: &Model) -> impl Iterator<Item = [Vec3; 3]> {
    model.parts().map(|part| part.primitive).flat_map(|own| {
        own.indices.as_chunks().0.iter().map(|corners| corners.map(|corner| own.vertices[corner as usize].position))
    })
}

fn main_eye(place: Place) -> Vec3 {
    if place == Place::Bath { EYE.with_y(2.0) } else { EYE }
}

/// Where a segment first meets the set, as a share of its length.
fn first_hit(model: &Model, from: Vec3, to: Vec3) -> Option<f32> {
    let hit = |corners @ [a, b, c]: [Vec3; 3]| {
        let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (p - from).cross(q - from).dot(to - from));
        let is_inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let share = facing(corners).dot(a - from) / facing(corners).dot(to - from);
        (is_inside && (0.0..=1.0).contains(&share)).then_some(share)
    };
    triangles(model).filter_map(hit).min_by(f32::total_cmp)
}

#[test]
fn sets_keep_to_their_budgets() {
    for (place, model) in &*SETS {
        model.validate().unwrap();
        let (eye, slope) = (main_eye(*place), (37.5f32 / 2.0).to_radians().tan());
        let ahead = (Vec3::Y - eye).normalize();
        let is_in_view = |point: &Vec3| {
            let (seen, depth) = (point - eye, (point - eye).dot(ahead));
            seen.x.abs() < depth * slope * 1280.0 / 768.0 && seen.dot(Vec3::X.cross(ahead)).abs() < depth * slope
        };
        let in_view = triangles(model).filter(|corners| corners.iter().any(is_in_view));
        for (what, count, allowed) in [
            ("triangles", triangles(model).count(), 110_000..=170_000),
            ("triangles in view", in_view.count(), 85_000..=170_000),
            ("vertices", vertices(model).count(), 0..=153_000),
            ("nodes", model.nodes.len(), 15..=40),
            ("primitives", model.parts().count(), 0..=150),
            ("materials", model.materials.len(), 0..=12),
        ] {
            assert!(allowed.contains(&count), "{place:?} has {count} {what}");
        }
    }
}

#[test]
fn scenes_find_the_names_and_tangents_that_they_need() {
    for (place, model) in &*SETS {
        for name in ["ground", "stone"] {
            assert!(model.materials.iter().any(|material| material.name == name), "{place:?} has no {name}");
        }
        assert!(model.nodes.iter().any(|node| node.tags == ["prop"]), "{place:?} has no props");
        for part in model.parts().filter(|part| model.materials[part.primitive.material].needs_tangents()) {
            let is_square = |own: &Vertex| own.tangent.truncate().cross(own.normal).is_normalized();
            assert!(part.primitive.vertices.iter().all(is_square), "{place:?} has a skewed tangent");
        }
    }
}

#[test]
fn nothing_stands_in_the_ring_or_between_it_and_the_cameras() {
    for (place, model) in &*SETS {
        let intruder =
            vertices(model).find(|own| own.position.xz().length() < 3.2 && (0.2..3.5).contains(&own.position.y));
        assert_eq!(intruder, None, "{place:?}");
        for eye in spread(145.0, 215.0, 5).map(|degrees| polar(degrees, 5.0).with_y(main_eye(*place).y)) {
            for x in spread(-2.2, 2.2, 3) {
                assert_eq!(first_hit(model, eye, Vec3::new(x, 0.4, 1.2)), None, "{place:?} from {eye}");
            }
        }
    }
}

#[test]
fn fighters_stand_at_zero_except_where_snow_is_to_lie() {
    for (place, model) in &*SETS {
        for foot in spread(0.0, 330.0, 12).map(|degrees| polar(degrees + 7.0, 2.1)) {
            let height = first_hit(model, foot + Vec3::Y, foot - Vec3::Y).map(|share| 1.0 - 2.0 * share);
            let expected = (*place != Place::Shrine).then_some(true);
            assert_eq!(height.map(|height| height.abs() < 0.04), expected, "{place:?} at {foot}");
        }
    }
    assert!(vertices(model(Place::Shrine)).all(|own| own.position.xz().abs().max_element() > BARE - 1e-3));
}

#[test]
fn about_half_of_the_street_ring_is_hollow() {
    let ring = vertices(model(Place::Street)).filter(|own| own.position.x.abs() < 2.5 && own.position.z.abs() < 1.5);
    let (hollow, high): (Vec<&Vertex>, Vec<_>) = ring.partition(|own| own.color.w < 0.55);
    let share = hollow.len() as f32 / (hollow.len() + high.len()) as f32;
    assert!((0.4..0.6).contains(&share), "{share}");
}

#[test]
fn a_set_is_the_same_every_time() {
    assert!(set(Place::Street).meshes == model(Place::Street).meshes);
}
