use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use super::{Build, fighter, motion};
use crate::{AlphaMode, Bounds, Model, Pose, Primitive, Vertex};

const FRAMES: usize = 600;

struct Fighter {
    build: Build,
    model: Model,
}

static PAIR: LazyLock<[Fighter; 2]> =
    LazyLock::new(|| [Build::Grappler, Build::Striker].map(|build| Fighter { build, model: fighter(build) }));

impl Fighter {
    fn pose(&self, clip: &str, time: f32) -> Pose {
        let mut pose = self.model.rest_pose();
        self.model.clips.iter().find(|own| own.name == clip).unwrap().sample(time, &mut pose);
        pose
    }

    /// In the ring, during the bout.
    fn bone(&self, name: &str, time: f32) -> Affine3A {
        let mut placed = Vec::new();
        self.model.place_nodes(&self.pose("bout", time), motion::corner(self.build), &mut placed);
        placed[self.model.nodes.iter().position(|node| node.name == name).unwrap()]
    }

    fn place(&self, name: &str, time: f32) -> Vec3 {
        self.bone(name, time).translation.into()
    }

    fn points(&self, clip: &str, time: f32) -> Vec<Vec3> {
        self.model.points(&self.pose(clip, time), motion::corner(self.build)).collect()
    }

    fn primitives(&self) -> &[Primitive] {
        &self.model.meshes[0].primitives
    }
}

fn times() -> impl Iterator<Item = f32> {
    (0..=FRAMES).map(|frame| frame as f32 / 60.0)
}

fn triangles(primitive: &Primitive) -> impl Iterator<Item = [Vertex; 3]> {
    primitive.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| primitive.vertices[index as usize]))
}

#[test]
fn each_is_valid_and_within_its_budget() {
    let materials =
        [["skin", "eyes", "hair", "cloth", "trim", "cloth fringe"], ["skin", "eyes", "hair", "cloth", "trim", "satin"]];
    for ((own, height), materials) in PAIR.iter().zip([1.82, 1.7]).zip(materials) {
        let model = &own.model;
        model.validate().unwrap();
        let count = |size: fn(&Primitive) -> usize| own.primitives().iter().map(size).sum::<usize>();
        let (triangles, vertices) = (count(|part| part.indices.len() / 3), count(|part| part.vertices.len()));
        assert!((40_000..=41_500).contains(&triangles) && vertices < 24_500, "{triangles} and {vertices}");
        assert!(model.skins[0].joints.len() <= 64);
        let used: Vec<_> = own.primitives().iter().map(|part| &model.materials[part.material].name).collect();
        assert_eq!(used, materials);
        let is_solid = |material: &crate::Material| material.alpha == AlphaMode::Opaque && !material.double_sided;
        assert!(model.materials.iter().all(|material| is_solid(material) != material.name.ends_with("fringe")));
        let bounds = model.bounds();
        assert!(bounds.min.y.abs() < 0.005 && (bounds.max.y - height).abs() < 0.02, "{bounds:?}");
        for vertex in own.primitives().iter().flat_map(|part| &part.vertices) {
            assert!((vertex.weights.element_sum() - 1.0).abs() < 1e-4 && vertex.normal.is_normalized(), "{vertex:?}");
        }
    }
}

#[test]
fn it_is_the_same_each_time() {
    let (first, again) = (&PAIR[0].model, fighter(Build::Grappler));
    assert!(first.meshes == again.meshes && first.clips == again.clips);
}

#[test]
fn cloth_is_mapped_in_metres_with_tangents_that_follow_the_map() {
    for own in PAIR.iter() {
        let is_woven = |part: &&Primitive| ["cloth", "satin"].contains(&&*own.model.materials[part.material].name);
        let (mut whole, mut good) = (0.0, 0.0);
        for [a, b, c] in own.primitives().iter().filter(is_woven).flat_map(triangles) {
            let area = (b.position - a.position).cross(c.position - a.position).length();
            let follows = |to: &Vertex| {
                let (step, up) = (to.position - a.position, a.normal.cross(a.tangent.truncate()) * a.tangent.w);
                let expected = glam::vec2(step.dot(a.tangent.truncate()), -step.dot(up));
                expected.distance(to.uvs[0] - a.uvs[0]) < 0.3 * step.length()
            };
            whole += area;
            good += if follows(&b) && follows(&c) { area } else { 0.0 };
        }
        assert!(good > 0.85 * whole, "{good} of {whole}");
    }
}

#[test]
fn a_foot_on_the_ground_does_not_slide() {
    for own in PAIR.iter() {
        for toe in ["toe_left", "toe_right"] {
            let path: Vec<_> = times().map(|time| (time, own.place(toe, time))).collect();
            let is_down = |step: &&[(f32, Vec3)]| step.iter().all(|(_, at)| (at.y - path[0].1.y).abs() < 1e-4);
            assert!(path.windows(2).filter(is_down).count() > FRAMES / 3);
            for step in path.windows(2).filter(is_down) {
                assert!(step[0].1.distance(step[1].1) < 0.002, "{:?} {toe} {step:?}", own.build);
            }
        }
    }
}

#[test]
fn both_stay_above_the_ground_and_in_the_ring() {
    for own in PAIR.iter() {
        for time in times().step_by(3) {
            let Bounds { min, max } = Bounds::around(own.points("bout", time));
            let reach = max.max(-min);
            assert!(min.y > -0.02 && reach.x < 2.2 && reach.z < 1.2, "{:?} at {time}: {min} to {max}", own.build);
        }
    }
}

#[test]
fn the_clips_loop_from_one_stance() {
    for own in PAIR.iter() {
        let durations: Vec<_> = own.model.clips.iter().map(|clip| clip.duration()).collect();
        assert_eq!(durations, [1.25, 10.0]);
        let gap = |a: Vec<Vec3>, b: Vec<Vec3>| a.iter().zip(b).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
        for (clip, last) in [("guard", 1.25), ("bout", 10.0)] {
            assert!(gap(own.points(clip, 0.0), own.points(clip, last - 1.0 / 60.0)) < 0.02, "{:?} {clip}", own.build);
        }
        assert!(gap(own.points("guard", 0.0), own.points("guard", 0.25)) > 0.02);
    }
}

#[test]
fn heads_and_trunks_never_meet() {
    let [him, her] = &*PAIR;
    for time in times() {
        let [his, hers] = [him, her].map(|own| ["hips", "chest", "neck", "head"].map(|bone| own.place(bone, time)));
        assert!(his.iter().all(|his| hers.iter().all(|hers| his.distance(*hers) > 0.21)), "at {time}");
    }
}

#[test]
fn he_holds_her_arm_through_the_throw_and_she_lands_on_her_back() {
    let [him, her] = &*PAIR;
    for time in times().filter(|time| (6.2..=7.75).contains(time)) {
        let fist = him.bone("hand_left", time).transform_point3(Vec3::new(0.057, -0.056, 0.0));
        let (elbow, wrist) = (her.place("forearm_right", time), her.place("hand_right", time));
        let gap = (0..=10).map(|step| elbow.lerp(wrist, step as f32 / 10.0).distance(fist)).fold(1.0, f32::min);
        assert!(gap < 0.09, "{gap} at {time}");
    }
    assert!(her.place("foot_left", 0.3).y < 0.2 && her.place("foot_left", 0.75).y > 1.55);
    assert!(her.place("hips", 7.15).y > 1.4);
    let chest = her.bone("chest", 7.5);
    assert!(chest.translation.y < 0.13 && chest.z_axis.y > 0.98, "{chest}");
}
