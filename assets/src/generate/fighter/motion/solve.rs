//! Turns a moment of the choreography into the place of every bone in the ring.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};

use super::limb::{Limb, carry};
use super::script::{Anchor, Key, Moment, euler};
use crate::generate::fighter::rig::Bone::{self, *};
use crate::generate::fighter::rig::Rig;
use crate::generate::fighter::sculpt::ramp;
use crate::generate::figure::Side;

/// From the wrist to the middle of the fist, on the grappler.
const FIST: f32 = 8.0;

#[derive(Clone, Copy, Default)]
pub struct Joint {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Joint {
    pub fn point(&self, offset: Vec3) -> Vec3 {
        self.position + self.rotation * offset
    }
}

#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub rig: &'a Rig,
    pub joints: [Joint; Bone::COUNT],
}

impl<'a> Body<'a> {
    pub fn at_rest(rig: &'a Rig) -> Self {
        Self { rig, joints: [Joint::default(); Bone::COUNT] }
    }

    pub fn joint(&self, bone: Bone) -> Joint {
        self.joints[bone.index()]
    }

    /// Where a bone starts, once its parent is placed.
    fn start(&self, bone: Bone) -> Vec3 {
        let parent = bone.parent().unwrap_or(Root);
        self.joint(parent).point(self.rig.position(bone) - self.rig.position(parent))
    }

    fn turn(&mut self, bone: Bone, rotation: Quat) {
        self.joints[bone.index()] = Joint { position: self.start(bone), rotation };
    }

    /// Turns a bone, and its helper half as far from their parent.
    fn bend(&mut self, helper: Bone, bone: Bone, rotation: Quat) {
        self.turn(helper, self.joint(bone.parent().unwrap_or(Root)).rotation.slerp(rotation, 0.5));
        self.turn(bone, rotation);
    }

    pub fn posed(rig: &'a Rig, keys: &[Key], time: f32, rival: &Body) -> Self {
        let (mut body, now) = (Self::at_rest(rig), Moment::at(keys, time));
        // Both periods divide the lengths of the clips.
        let beat = TAU * time / rig.build.pick(1.25 / 2.0, 1.25 / 3.0);
        let bounce = now.number(|key| key.bounce);
        let facing = Quat::from_vec4(now.blend(|key| key.facing.into())).normalize();
        let position = now.point(|key| key.hips) - Vec3::Y * bounce * 0.5 * (1.0 - beat.cos());
        body.joints[Hips.index()] = Joint { position, rotation: facing };
        let steps = Side::BOTH.map(|side| body.step(&now, side));
        body.joints[Hips.index()].position.y -= steps.iter().map(|step| body.shortfall(step)).fold(0.0, f32::max);

        let bend = now.point(|key| key.bend) + Vec3::Y * 0.008 * bounce * (beat - 2.2).sin();
        body.turn(Spine, facing * euler(bend * 0.5));
        body.turn(Chest, facing * euler(bend));
        body.look(&now, rival);
        for step in steps {
            body.leg(&step);
            let lag = Vec3::Y * 0.45 * bounce * (beat - 1.2 - 0.4 * step.side.sign()).cos();
            body.arm(&now, step.side, lag, rival);
        }
        body
    }

    fn look(&mut self, now: &Moment, rival: &Body) {
        let chest = self.joint(Chest).rotation;
        let toward = (chest.inverse() * (rival.joint(Neck).position - self.start(Neck))).normalize_or(Vec3::Z);
        // It lets go of a rival who passes behind, and so never whips from one shoulder to the other.
        let heading = toward.x.atan2(toward.z);
        let hold = now.number(|key| key.gaze) * ramp(PI, 0.6 * PI, heading.abs());
        let gaze = vec3(heading.clamp(-1.25, 1.25), (-toward.y.asin()).clamp(-0.8, 0.6), 0.0) * hold;
        let turn = euler(gaze + now.point(|key| key.nod));
        self.turn(Neck, chest * Quat::IDENTITY.slerp(turn, 0.45));
        self.turn(Head, chest * turn);
    }

    fn step(&self, now: &Moment, side: Side) -> Step {
        let (own, rig) = (side as usize, self.rig);
        let [(from_anchor, from), (to_anchor, to)] = [1, 2].map(|key| now.keys[key].feet[own]);
        let stride = if [from_anchor, to_anchor] == [Anchor::Ground; 2] { from.distance(to) } else { 0.0 };
        let lift = (0.3 * stride).min(9.0) * (PI * now.share).sin().max(0.0).powf(0.7);
        let flat = Quat::from_rotation_y(now.number(|key| key.headings[own]));
        let sole = flat * Quat::from_rotation_x(now.number(|key| key.heels[own]) + 0.03 * lift);
        let ball = rig.position(Toe(side));
        let ankle = now.point(|key| match key.feet[own] {
            (Anchor::Ground, at) => at.with_y(ball.y + lift) + sole * (rig.position(Foot(side)) - ball),
            (Anchor::Body, offset) => self.start(Thigh(side)) + self.joint(Hips).rotation * offset,
            (_, at) => at,
        });
        let loose = now.number(|key| f32::from(u8::from(key.feet[own].0 != Anchor::Ground)));
        Step { side, ankle: ankle.with_y(ankle.y.max(loose * 10.0)), flat, sole, loose }
    }

    /// How far the hips must sink for a foot to reach the ground.
    fn shortfall(&self, step: &Step) -> f32 {
        let reach = self.start(Thigh(step.side)) - step.ankle;
        let highest = ((1.99 * self.rig.leg_bone).powi(2) - reach.with_y(0.0).length_squared()).max(0.0).sqrt();
        (reach.y - highest).max(0.0) * ramp(0.3, 0.0, step.loose)
    }

    fn leg(&mut self, step: &Step) {
        self.reach_with_leg(step, step.ankle);
        // A loose foot drags its toes over the ground, and not through it.
        let tip = self.joint(Toe(step.side)).point(Vec3::Z * 7.0 * self.rig.size);
        self.reach_with_leg(step, step.ankle + Vec3::Y * (1.5 * self.rig.size - tip.y).max(0.0));
    }

    fn reach_with_leg(&mut self, &Step { side, flat, sole, loose, .. }: &Step, ankle: Vec3) {
        let (hips, start) = (self.joint(Hips).rotation, self.start(Thigh(side)));
        // Swung from between down and ahead, so that it has no singularity within a high kick's reach.
        let carried = |frame: Quat| carry(frame, vec3(0.0, -0.8, 0.6), vec3(0.0, 0.6, 0.8), ankle - start);
        let knee = carried(hips).lerp(carried(flat), 0.65 * (1.0 - loose));
        let rest = (self.rig.position(Shin(side)) - self.rig.position(Thigh(side))).normalize();
        let limb = Limb { lengths: [self.rig.leg_bone; 2], rest, rest_pole: Vec3::Z };
        let [thigh, shin] = limb.span(ankle - start, knee, 9.5 * self.rig.size - start.y);
        self.bend(Hip(side), Thigh(side), thigh);
        self.bend(Knee(side), Shin(side), shin);
        let foot = sole.slerp(shin * Quat::from_rotation_x(0.75), loose);
        self.turn(Foot(side), foot);
        self.turn(Toe(side), flat.slerp(foot, loose));
    }

    fn arm(&mut self, now: &Moment, side: Side, lag: Vec3, rival: &Body) {
        let (own, rig, chest) = (side as usize, self.rig, self.joint(Chest).rotation);
        self.turn(Clavicle(side), chest);
        let shoulder = self.start(Arm(side));
        let fist = now.point(|key| match key.fists[own] {
            (Anchor::Body, offset) => shoulder + chest * offset + lag,
            (Anchor::Rival(bone), offset) => rival.joint(bone).point(offset),
            (_, at) => at,
        });
        let lengths = [rig.upper_arm, rig.forearm + FIST * rig.size];
        // The shoulder follows the hand up and forward.
        let pull = chest.inverse() * (fist - shoulder) / (lengths[0] + lengths[1]);
        let shrug = vec3(-0.3 * pull.z.clamp(-0.6, 1.0), 0.0, 0.4 * (pull.y - 0.1).clamp(-0.25, 1.0));
        self.turn(Clavicle(side), chest * euler(shrug * side.sign()));

        let reach = fist - self.start(Arm(side));
        let elbow = carry(chest, side.point(0.3, -0.3, 0.9), side.point(0.3, -0.87, -0.39), reach);
        let elbow = Quat::from_axis_angle(reach.normalize(), now.number(|key| key.flares[own]) * side.sign()) * elbow;
        let rest = (rig.position(Forearm(side)) - rig.position(Arm(side))).normalize();
        let limb = Limb { lengths, rest, rest_pole: Vec3::NEG_Z };
        let [upper, fore] = limb.span(reach, elbow, 6.5 * rig.size - self.start(Arm(side)).y);
        self.bend(Shoulder(side), Arm(side), upper);
        self.bend(Elbow(side), Forearm(side), fore);
        // A fist turns palm down as it goes out.
        let roll = 0.25 + 0.85 * ramp(0.6, 0.95, pull.length());
        self.bend(Wrist(side), Hand(side), fore * Quat::from_axis_angle(rest, roll * side.sign()));
    }
}

struct Step {
    side: Side,
    ankle: Vec3,
    /// The foot's heading alone, and with its heel raised.
    flat: Quat,
    sole: Quat,
    /// 0 on the ground, and 1 in the air.
    loose: f32,
}
