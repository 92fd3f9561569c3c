//! The fighters' clips. Both fighters are solved together, since each looks at, strikes and grips the other.

mod bout;
mod dance;
mod limb;
mod script;
mod solve;
mod sway;

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, Vec4};
use script::Script;
use solve::Body;

use super::rig::{Bone, Rig, Tail};
use super::{Build, METRES};
use crate::{Channel, ChannelTarget, Clip, Interpolation, Property};

/// Keys in a second.
const RATE: f32 = 60.0;

/// Where a scene must put a fighter for the bout, in metres.
pub fn corner(build: Build) -> Affine3A {
    let toward = build.pick(1.0, -1.0);
    Affine3A::from_rotation_translation(Quat::from_rotation_y(toward * FRAC_PI_2), Vec3::NEG_X * toward)
}

pub fn clips(build: Build, rig: &Rig, tails: &[Tail]) -> Vec<Clip> {
    let rival = Rig::of(rig.build.pick(Build::Striker, Build::Grappler));
    let [own, other] = [rig, &rival].map(|rig| rig.build.pick(bout::GRAPPLER, bout::STRIKER));
    let clip = |name: &str, seconds, scripts, corner| Clip {
        name: name.into(),
        channels: record(&perform([rig, &rival], scripts, seconds), tails, corner),
        _more: (),
    };
    if build == Build::Dancer {
        let solos = [("dance", 8.0, dance::DANCE), ("idle", 10.0, dance::IDLE)];
        return solos.map(|(name, seconds, own)| clip(name, seconds, [own, &other[..1]], Affine3A::IDENTITY)).into();
    }
    vec![clip("guard", 1.25, [&own[..1], &other[..1]], corner(build)), clip("bout", 10.0, [own, other], corner(build))]
}

/// The first fighter in each frame.
fn perform<'a>([own, other]: [&'a Rig; 2], scripts: [Script; 2], seconds: f32) -> Vec<Body<'a>> {
    let [own_keys, other_keys] = scripts.map(script::keys);
    let frame = |index: usize| {
        let time = index as f32 / RATE;
        // A hand may hold an arm that is itself reaching for the holder, which takes a second round to settle.
        (0..2).fold(Body::posed(own, &own_keys, time, &Body::at_rest(other)), |body, _| {
            Body::posed(own, &own_keys, time, &Body::posed(other, &other_keys, time, &body))
        })
    };
    (0..=(seconds * RATE).round() as usize).map(frame).collect()
}

fn record(frames: &[Body], tails: &[Tail], corner: Affine3A) -> Vec<Channel> {
    let times: Vec<_> = (0..frames.len()).map(|index| index as f32 / RATE).collect();
    let channel = |node, property, values: Vec<Vec4>| Channel {
        target: ChannelTarget::Node(node, property),
        interpolation: Interpolation::Linear,
        times: times.clone(),
        values,
    };
    let hips = frames.iter().map(|body| corner.inverse().transform_point3(body.joint(Bone::Hips).position * METRES));
    let mut channels = vec![
        channel(Bone::Root.index(), Property::Translation, hips.clone().map(|at| at.with_y(0.0).extend(0.0)).collect()),
        channel(Bone::Hips.index(), Property::Translation, hips.map(|at| Vec4::Y * at.y).collect()),
    ];
    let rotation = |body: &Body, bone| match bone {
        Bone::Root => Quat::from_affine3a(&corner),
        _ => body.joint(bone).rotation,
    };
    let relative = |parent: Quat, own: Quat| Vec4::from((parent.inverse() * own).normalize());
    for (bone, parent) in Bone::all().filter_map(|bone| Some((bone, bone.parent()?))) {
        let values = frames.iter().map(|body| relative(rotation(body, parent), rotation(body, bone)));
        channels.push(channel(bone.index(), Property::Rotation, values.collect()));
    }
    let mut nodes = Bone::COUNT..;
    for tail in tails {
        let swung = sway::swing(tail, frames);
        for (link, node) in (0..tail.points.len() - 1).zip(&mut nodes) {
            let values = frames.iter().zip(&swung).map(|(body, links)| {
                relative(link.checked_sub(1).map_or(rotation(body, tail.parent), |above| links[above]), links[link])
            });
            channels.push(channel(node, Property::Rotation, values.collect()));
        }
    }
    channels
}
