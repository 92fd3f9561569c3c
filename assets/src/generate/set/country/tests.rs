//! Holds open country to its budgets, and to what collision relies on.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles, vec3};

use crate::generate::set::stage::{facing, polar, spread};
use crate::generate::set::{Place, set};
use crate::{Model, Selection};

static CANYON: LazyLock<Model> = LazyLock::new(|| set(Place::Canyon));
static PRAIRIE: LazyLock<Model> = LazyLock::new(|| set(Place::Prairie));

fn triangles(model: &Model, terms: &[&str]) -> Vec<[Vec3; 3]> {
    let picked = model.select(&Selection::Many(terms.iter().map(|&term| term.into()).collect())).unwrap();
    let primitives = model.parts().filter(|part| picked[part.node]).map(|part| part.primitive);
    let all = primitives.flat_map(|own| {
        own.indices.as_chunks().0.iter().map(|corners| corners.map(|corner| own.vertices[corner as usize].position))
    });
    all.collect()
}

/// Each distance at which a ray meets a triangle, nearest first, and whether it meets its front.
fn hits(triangles: &[[Vec3; 3]], from: Vec3, along: Vec3) -> Vec<(f32, bool)> {
    let hit = |&corners @ [a, b, c]: &[Vec3; 3]| {
        let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (p - from).cross(q - p).dot(along));
        let is_inside = sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
        let distance = facing(corners).dot(a - from) / facing(corners).dot(along);
        (is_inside && distance > 0.0).then_some((distance, facing(corners).dot(along) < 0.0))
    };
    let mut found: Vec<_> = triangles.iter().filter_map(hit).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

fn solids() -> [Vec<[Vec3; 3]>; 2] {
    [
        triangles(&CANYON, &["!porous", "!thin", "!ground"]),
        triangles(&PRAIRIE, &["!porous", "!thin", "!ground", "!track"]),
    ]
}

#[test]
fn country_keeps_to_its_budgets() {
    for (model, most, most_solid) in [(&*CANYON, 150_000, 60_000), (&*PRAIRIE, 70_000, 30_000)] {
        model.validate().unwrap();
        let [porous, solid] = ["porous", "!porous"].map(|term| triangles(model, &[term]).len());
        assert!(porous + solid <= most && solid <= most_solid, "{porous} porous and {solid} solid");
        assert!((20..=70).contains(&model.nodes.len()), "{} nodes", model.nodes.len());
        assert!(model.parts().count() <= 150 && model.materials.len() <= 12);
    }
}

#[test]
fn solids_have_no_cracks() {
    for solid in solids() {
        let mut unpaired = BTreeMap::new();
        for [a, b, c] in solid.iter().map(|corners| corners.map(|at| (at * 4096.0).round().as_ivec3().to_array())) {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *unpaired.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
        }
        assert_eq!(unpaired.into_iter().find(|&(_, count)| count != 0), None);
    }
}

#[test]
fn solids_show_only_their_fronts() {
    for solid in solids() {
        for (index, corners) in solid.iter().enumerate().step_by(61) {
            let back = (polar(137.5 * index as f32, 1.0) + Vec3::Y * (0.1 + 0.2 * (index % 7) as f32)).normalize();
            let from = corners.iter().sum::<Vec3>() / 3.0 + 400.0 * back;
            assert!(hits(&solid, from, -back).first().is_none_or(|&(_, is_front)| is_front), "toward {corners:?}");
        }
    }
}

#[test]
fn ground_faces_up_and_lies_near_zero() {
    for model in [&*CANYON, &*PRAIRIE] {
        let ground = triangles(model, &["ground"]);
        assert!(ground.iter().all(|&corners| facing(corners).normalize().y > 0.9));
        assert!(ground.as_flattened().iter().all(|corner| corner.y.abs() < 2.5));
        for at in spread(3.0, 353.0, 36).map(|degrees| polar(degrees, 108.0)) {
            assert_eq!(hits(&ground, at + 9.0 * Vec3::Y, Vec3::NEG_Y).len(), 1, "at {at}");
        }
    }
}

#[test]
fn scenery_closes_the_horizon() {
    for model in [&*CANYON, &*PRAIRIE] {
        let land = triangles(model, &["far"]).into_iter().chain(triangles(model, &["!porous"])).collect::<Vec<_>>();
        for degrees in spread(1.0, 356.0, 72) {
            assert!(!hits(&land, vec3(0.0, 12.0, 20.0), polar(degrees, 1.0)).is_empty(), "at {degrees}°");
        }
    }
}

#[test]
fn the_white_house_has_a_room_with_thick_walls_and_an_open_door() {
    let (village, room) = (triangles(&CANYON, &["village"]), vec3(6.03, 0.91, -1.1));
    assert_eq!(hits(&village, room, Vec3::Z), []);
    for along in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z] {
        let found = hits(&village, room, along);
        assert!(matches!(found[..], [(inner, true), (outer, false), ..] if outer - inner > 0.5), "{found:?}");
    }
}

#[test]
fn each_thin_roof_is_a_flat_node() {
    for model in [&*CANYON, &*PRAIRIE] {
        assert!(!triangles(model, &["thin"]).is_empty());
        for node in model.nodes.iter().filter(|node| node.tags == ["thin"]) {
            let heights: Vec<_> = triangles(model, &[&node.name]).as_flattened().iter().map(|at| at.y).collect();
            assert!(heights.iter().all(|y| (y - heights[0]).abs() < 0.5), "{}", node.name);
        }
    }
}

#[test]
fn the_track_lies_just_over_the_ground() {
    let ground = triangles(&PRAIRIE, &["ground"]);
    for corners in triangles(&PRAIRIE, &["track"]).into_iter().step_by(5) {
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        assert!(facing(corners).y > 0.0, "at {middle}");
        if middle.xz().length() < 100.0 {
            let found = hits(&ground, middle, Vec3::NEG_Y);
            assert!(matches!(found[..], [(0.015..0.06, true)]), "{found:?} at {middle}");
        }
    }
}

#[test]
fn country_is_the_same_every_time() {
    assert!(set(Place::Canyon).meshes == CANYON.meshes && set(Place::Prairie).meshes == PRAIRIE.meshes);
}
