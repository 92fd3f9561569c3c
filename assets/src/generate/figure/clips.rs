//! The figure's animations. Legs are solved from where the feet should be, so a planted foot does not slide.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec3, Vec4, vec3};

use super::skeleton::Bone::{self, *};
use super::skeleton::Side;
use crate::{Channel, ChannelTarget, Clip, Interpolation, Property};

const KEYS: usize = 40;
/// The distance that one cycle of two steps covers.
const STRIDE: f32 = 1.0;
/// The share of a cycle for which a foot is down.
const STANCE: f32 = 0.58;

#[derive(Default)]
struct Pose {
    travel: Vec3,
    hips: Vec3,
    rotations: Vec<(Bone, Quat)>,
}

impl Pose {
    /// In radians: forward about x, left about y, and toward the figure's right about z.
    fn turn(&mut self, bone: Bone, pitch: f32, yaw: f32, roll: f32) {
        self.rotations.push((bone, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)));
    }

    /// Bends a leg so that its ankle is `offset` from its place at rest.
    fn plant(&mut self, side: Side, offset: Vec3, foot_pitch: f32) {
        let [hip, knee, ankle] = [Thigh(side), Shin(side), Foot(side)].map(|bone| bone.position().with_x(0.0));
        let (thigh, shin, reach) = (knee - hip, ankle - knee, ankle + offset - hip - self.hips.with_x(0.0));
        let pitch = |limb: Vec3| (-limb.z).atan2(-limb.y);
        let opening = |near: Vec3, far: Vec3| {
            let cosine = (near.length_squared() + reach.length_squared() - far.length_squared())
                / (2.0 * near.length() * reach.length());
            cosine.min(1.0).acos()
        };
        let upper = pitch(reach) - opening(thigh, shin) - pitch(thigh);
        let lower = pitch(reach) + opening(shin, thigh) - pitch(shin);
        let inward = Quat::from_rotation_z(-self.hips.x / reach.length() - 0.02 * side.sign());
        self.rotations.push((Thigh(side), inward * Quat::from_rotation_x(upper)));
        self.turn(Shin(side), lower - upper, 0.0, 0.0);
        self.turn(Foot(side), foot_pitch - lower, 0.0, 0.0);
    }

    fn arm(&mut self, side: Side, swing: f32, spread: f32, bend: f32) {
        self.turn(Arm(side), -swing, 0.0, side.sign() * (spread - 0.52));
        let hinge = (Forearm(side).position() - Arm(side).position()).cross(Vec3::Z).normalize();
        self.rotations.push((Forearm(side), Quat::from_axis_angle(hinge, bend)));
    }
}

pub fn all() -> Vec<Clip> {
    vec![record("idle", 4.0, idle), record("wade", 1.4, wade), record("wave", 1.0, wave), record("run", 0.72, run)]
}

fn record(name: &str, duration: f32, pose_at: fn(f32) -> Pose) -> Clip {
    let poses: Vec<_> = (0..=KEYS).map(|key| pose_at(key as f32 / KEYS as f32)).collect();
    let channel = |bone: Bone, property, value: &dyn Fn(&Pose) -> Vec4| Channel {
        target: ChannelTarget::Node(bone.index(), property),
        interpolation: Interpolation::Linear,
        times: (0..=KEYS).map(|key| key as f32 / KEYS as f32 * duration).collect(),
        values: poses.iter().map(value).collect(),
    };
    let mut channels = vec![
        channel(Root, Property::Translation, &|pose| pose.travel.extend(0.0)),
        channel(Hips, Property::Translation, &|pose| (Hips.position() + pose.hips).extend(0.0)),
    ];
    let turned = poses[0].rotations.iter().enumerate();
    channels
        .extend(turned.map(|(i, &(bone, _))| channel(bone, Property::Rotation, &|pose| pose.rotations[i].1.into())));
    Clip { name: name.into(), channels, _more: () }
}

fn standing(breath: f32) -> Pose {
    let mut pose = Pose { hips: vec3(0.008 * breath, -0.008, 0.0), ..Pose::default() };
    pose.turn(Chest, 0.015 * breath, 0.0, 0.0);
    pose.turn(Head, 0.0, 0.1 * breath, 0.0);
    Side::BOTH.into_iter().for_each(|side| pose.plant(side, Vec3::Z * 0.03 * side.sign(), 0.0));
    pose.arm(Side::Left, 0.0, 0.22, 0.25);
    pose
}

fn idle(phase: f32) -> Pose {
    let mut pose = standing((TAU * phase).sin());
    pose.arm(Side::Right, 0.0, 0.22, 0.25);
    pose
}

fn wave(phase: f32) -> Pose {
    let mut pose = standing(0.0);
    pose.turn(Arm(Side::Right), -0.3, 0.0, -1.1);
    pose.turn(Forearm(Side::Right), 0.0, 0.0, -1.3 + 0.35 * (TAU * phase).sin());
    pose
}

fn wade(phase: f32) -> Pose {
    let (sway, swing) = ((TAU * phase).sin(), (TAU * phase).cos());
    let hips = vec3(0.02 * sway, -0.048 - 0.016 * (2.0 * TAU * (phase - 0.03)).cos(), 0.0);
    let mut pose = Pose { travel: Vec3::Z * STRIDE * phase, hips, ..Pose::default() };
    pose.turn(Spine, 0.09, 0.07 * swing, 0.025 * sway);
    pose.turn(Chest, 0.03, 0.1 * swing, 0.0);
    pose.turn(Head, -0.08, -0.14 * swing, -0.02 * sway);
    for (side, lag) in Side::BOTH.into_iter().zip([0.0, 0.5]) {
        let (own, step) = ((phase + lag).fract(), STRIDE * STANCE);
        let push = |t: f32| ((t - 0.36) / (STANCE - 0.36)).max(0.0).powi(2);
        let (ahead, lift, pitch) = if own < STANCE {
            (step / 2.0 - STRIDE * own, 0.06 * push(own), 0.5 * push(own))
        } else {
            let t = (own - STANCE) / (1.0 - STANCE);
            let eased = t * t * (3.0 - 2.0 * t);
            // The foot leaves and meets the ground at rest, and is lifted high, as in water.
            let ahead = STRIDE * (eased - (1.0 - STANCE) * t) - step / 2.0;
            (ahead, 0.06 * (1.0 - eased) + 0.17 * (PI * t).sin().powi(2), 0.5 * (1.0 - eased) + 0.3 * (PI * t).sin())
        };
        pose.plant(side, vec3(0.0, lift, ahead), pitch);
        let forward = -swing * side.sign();
        pose.arm(side, 0.38 * forward, 0.36, 0.65 + 0.22 * forward);
    }
    pose
}

fn run(phase: f32) -> Pose {
    const STRIDE: f32 = 2.3;
    const STANCE: f32 = 0.3;
    let swing = (TAU * (phase + 0.12)).cos();
    let hips = vec3(0.012 * (TAU * phase).sin(), -0.07 - 0.035 * (2.0 * TAU * (phase - STANCE / 2.0)).cos(), 0.0);
    let mut pose = Pose { travel: Vec3::Z * STRIDE * phase, hips, ..Pose::default() };
    pose.turn(Spine, 0.2, 0.1 * swing, 0.0);
    pose.turn(Chest, 0.04, 0.16 * swing, 0.0);
    pose.turn(Head, -0.18, -0.24 * swing, 0.0);
    for (side, lag) in Side::BOTH.into_iter().zip([0.0, 0.5]) {
        let (own, landing) = ((phase + lag).fract(), 0.24);
        let (ahead, lift, pitch) = if own < STANCE {
            let push = (own / STANCE).powi(3);
            (landing - STRIDE * own, 0.1 * push, 0.7 * push)
        } else {
            // The heel is kicked up behind, and the foot skims the ground to reach past where it will land.
            let t = (own - STANCE) / (1.0 - STANCE);
            let (eased, kick) = (t * t * (3.0 - 2.0 * t), (PI * t.powf(0.55)).sin());
            let ahead = landing - STRIDE * STANCE * (1.0 - eased) - 0.17 * (TAU * t).sin();
            (ahead, 0.1 * (1.0 - eased) + 0.27 * kick.max(0.0).powi(3), (0.7 + 0.9 * kick) * (1.0 - eased))
        };
        pose.plant(side, vec3(0.0, lift, ahead), pitch);
        let forward = -swing * side.sign();
        pose.arm(side, 0.65 * forward - 0.1, 0.26, 1.45 + 0.25 * forward);
    }
    pose
}
