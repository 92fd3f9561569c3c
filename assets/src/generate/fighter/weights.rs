//! Which bones move a point. It is one function for skin and clothes, so that their layers move together.

use glam::{Vec3, Vec4};

use super::rig::Bone::{self, *};
use super::rig::{Rig, Tail};
use super::sculpt::{Surface, left, ramp};
use crate::generate::figure::Side;

type Influences = ([u16; 4], Vec4);

type Shares = [f32; Bone::COUNT];

/// Shares out `whole` along bones. Each but the last hands on a part of what it gets.
fn chain(shares: &mut Shares, mut whole: f32, bones: &[Bone], onward: &[f32]) {
    for (bone, onward) in bones.iter().zip(onward.iter().chain(&[0.0])) {
        if whole > 0.0 && *onward < 1.0 {
            shares[bone.index()] += whole * (1.0 - onward);
        }
        whole *= onward;
    }
}

/// The parts handed on to a joint's half-turning bone, and from that to the next.
fn halves(past: f32) -> [f32; 2] {
    [(2.0 * past).min(1.0), (2.0 * past - 1.0).max(0.0)]
}

pub fn influences(rig: &Rig, point: Vec3) -> Influences {
    let (mut shares, at, size) = ([0.0; Bone::COUNT], left(point), rig.size);
    let frames = [rig.arm(), rig.leg(), rig.head(), rig.foot()];
    let [arm, leg, head, foot] = frames.map(|frame| frame.inverse().transform_point3(at));
    let past = |start: f32, width: f32, at: f32| ramp(start - width * size, start + width * size, at);

    let clear_of_ribs = ramp(-13.0 * size, -6.5 * size, arm.x);
    let in_arm = past(1.0, 8.0, -arm.y) * clear_of_ribs;
    let in_neck = past(rig.position(Neck).y + 2.0, 4.0, at.y + 0.35 * at.z - 0.6 * (at.x - 6.0).max(0.0));
    let in_head = ramp(-12.0, -8.2, head.y + 0.55 * head.z);
    let in_shoulder = past(10.0 * size, 8.0, at.x) * past(rig.shoulder.y - 13.0, 9.0, at.y) * (1.0 - in_neck);
    let in_shoulder = in_shoulder.max(in_arm) * (1.0 - in_head);
    // Cloth that spans the legs follows both, but mostly hangs from the hips.
    let spanning = ramp(rig.hip.y - 27.0, rig.hip.y - 14.0, at.y);
    let below_groin = rig.hip.y - at.y + 0.45 * (at.x - rig.hip.x).min(4.0) + 0.1 * at.z;
    let in_legs = past(3.0, 12.0, below_groin) * (1.0 - 0.4 * spanning * ramp(9.0, 0.0, at.x)) * (1.0 - clear_of_ribs);
    let [hip, thigh] = halves(in_legs);

    let [spine, chest] = [Spine, Chest].map(|bone| past(rig.position(bone).y, 10.0, at.y));
    let onward = [spine, chest, in_neck.max(in_head), in_head];
    chain(&mut shares, (1.0 - hip) * (1.0 - in_shoulder), &[Hips, Spine, Chest, Neck, Head], &onward);

    let side = if point.x < 0.0 { Side::Right } else { Side::Left };
    let bones = [Clavicle, Shoulder, Arm, Elbow, Forearm, Wrist, Hand].map(|bone| bone(side));
    let twist = ramp(rig.upper_arm + 3.0, rig.upper_arm + rig.forearm, -arm.y);
    let onward = [in_arm / in_shoulder.max(1e-6), past(rig.upper_arm, 6.0, -arm.y), twist].map(halves);
    chain(&mut shares, (1.0 - hip) * in_shoulder, &bones, onward.as_flattened());

    let [knee, shin] = halves(past(rig.leg_bone, 9.0, -leg.y));
    let ankle = past(2.0 * rig.leg_bone - 0.5, 3.5, -leg.y + 0.35 * leg.z.max(0.0));
    let (onward, span) = ([thigh, knee, shin, ankle, ramp(11.0, 15.0, foot.z)], 0.1 + 6.0 * spanning);
    for side in Side::BOTH {
        let bones = [Hip, Thigh, Knee, Shin, Foot, Toe].map(|bone| bone(side));
        chain(&mut shares, hip * ramp(-span, span, point.x * side.sign()), &bones, &onward);
    }
    strongest(shares)
}

fn strongest(shares: Shares) -> Influences {
    let mut ranked: [usize; Bone::COUNT] = std::array::from_fn(|bone| bone);
    ranked.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    // Less the first that is left out, so that a weight reaches zero before its bone is dropped.
    let weights = Vec4::from(std::array::from_fn(|rank| shares[ranked[rank]] - shares[ranked[4]])) + Vec4::X * 1e-6;
    (std::array::from_fn(|rank| ranked[rank] as u16), weights / weights.element_sum())
}

impl Surface {
    pub fn fixed_to(self, bone: Bone) -> Self {
        let joints = [bone.index() as u16, 0, 0, 0];
        self.each(|vertex| (vertex.joints, vertex.weights) = (joints, Vec4::X))
    }

    /// Makes it follow a new tail, whose bones come after all others.
    pub fn swinging(self, tail: Tail, tails: &mut Vec<Tail>) -> Self {
        let first = Bone::COUNT + tails.iter().map(|tail| tail.points.len() - 1).sum::<usize>();
        let bones = tail.points.len() - 1;
        let joint = |link: usize| if link == 0 { tail.parent.index() } else { first + link.min(bones) - 1 } as u16;
        let bound = self.each(|vertex| {
            let progress = |ends: &[Vec3]| {
                let axis = ends[1] - ends[0];
                ((vertex.position - ends[0]).dot(axis) / axis.length_squared()).clamp(0.0, 1.0)
            };
            let along: f32 = tail.points.windows(2).map(progress).sum();
            let link = (2.0 * along).min(along + 0.5);
            vertex.joints = [joint(link as usize), joint(link as usize + 1), 0, 0];
            vertex.weights = Vec4::new(1.0 - link.fract(), link.fract(), 0.0, 0.0);
        });
        tails.push(tail);
        bound
    }
}
