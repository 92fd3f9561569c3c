//! The language of the choreography: poses at times, each saying only what has changed since the one before.
//!
//! Lengths are centimetres and angles degrees. Places are in the ring, where the camera looks from +z. A heading of 0
//! faces the camera, and one of 90 faces +x.

use glam::{EulerRot, Quat, Vec3, Vec4, vec3};

use crate::generate::fighter::rig::Bone;
use crate::generate::figure::Side;

#[derive(Clone, Copy)]
pub enum Cue {
    /// Where the hips are.
    At(i16, i16, i16),
    /// The hips' heading, and their lean forward and to the right.
    Face(i16, i16, i16),
    /// The chest's twist to the left, and its bend forward and to the right.
    Bend(i16, i16, i16),
    /// The same for the head, on top of its gaze.
    Nod(i16, i16, i16),
    /// The percentage by which the head turns to the rival.
    Gaze(i16),
    /// How far the body bobs.
    Bounce(i16),
    /// The ball of a foot is on the ground at an x and a z, with a heading. It steps there, or pivots.
    Plant(Side, i16, i16, i16),
    /// How far a planted heel is raised.
    Heel(Side, i16),
    /// An ankle is in the air, at a place.
    Kick(Side, i16, i16, i16),
    /// An ankle is so far outward, above and ahead of its hip joint, as the hips lie.
    Tuck(Side, i16, i16, i16),
    /// A fist is so far outward, above and ahead of its shoulder, as the chest lies.
    Fist(Side, i16, i16, i16),
    /// A fist is at a place.
    Reach(Side, i16, i16, i16),
    /// A fist is on the rival, at an offset from one of the rival's bones as it lies at rest.
    Touch(Side, Bone, i16, i16, i16),
    /// How far an elbow is swung out and up.
    Flare(Side, i16),
    /// The pose is reached at full speed, as a blow is.
    Snap,
    /// Cues that are used often.
    Do(&'static [Cue]),
}

pub type Script = &'static [(f32, &'static [Cue])];

/// What the place of a hand or a foot is measured from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Anchor {
    #[default]
    Ground,
    Ring,
    Body,
    Rival(Bone),
}

/// Angles are in radians. Pairs are left and right.
#[derive(Clone, Copy, Default)]
pub struct Key {
    pub time: f32,
    pub snap: bool,
    pub hips: Vec3,
    pub facing: Quat,
    pub bend: Vec3,
    pub nod: Vec3,
    pub gaze: f32,
    pub bounce: f32,
    pub feet: [(Anchor, Vec3); 2],
    pub headings: [f32; 2],
    pub heels: [f32; 2],
    pub fists: [(Anchor, Vec3); 2],
    pub flares: [f32; 2],
}

pub fn euler(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z)
}

impl Key {
    fn obey(&mut self, cue: Cue) {
        let point = |x: i16, y: i16, z: i16| vec3(x.into(), y.into(), z.into());
        let radians = |degrees: i16| f32::from(degrees).to_radians();
        let angles = |x, y, z| point(x, y, z).map(f32::to_radians);
        let outward = |side: Side, x: i16, y: i16, z: i16| (Anchor::Body, side.point(x.into(), y.into(), z.into()));
        match cue {
            Cue::At(x, y, z) => self.hips = point(x, y, z),
            Cue::Face(heading, forward, right) => {
                let facing = euler(angles(heading, forward, right));
                self.facing = facing * facing.dot(self.facing).signum();
            }
            Cue::Bend(twist, forward, right) => self.bend = angles(twist, forward, right),
            Cue::Nod(twist, forward, right) => self.nod = angles(twist, forward, right),
            Cue::Gaze(percent) => self.gaze = f32::from(percent) / 100.0,
            Cue::Bounce(depth) => self.bounce = depth.into(),
            Cue::Plant(side, x, z, heading) => {
                self.feet[side as usize] = (Anchor::Ground, point(x, 0, z));
                let last = &mut self.headings[side as usize];
                *last += glam::Vec2::from_angle(radians(heading) - *last).to_angle();
            }
            Cue::Heel(side, degrees) => self.heels[side as usize] = radians(degrees),
            Cue::Kick(side, x, y, z) => self.feet[side as usize] = (Anchor::Ring, point(x, y, z)),
            Cue::Tuck(side, x, y, z) => self.feet[side as usize] = outward(side, x, y, z),
            Cue::Fist(side, x, y, z) => self.fists[side as usize] = outward(side, x, y, z),
            Cue::Reach(side, x, y, z) => self.fists[side as usize] = (Anchor::Ring, point(x, y, z)),
            Cue::Touch(side, bone, x, y, z) => self.fists[side as usize] = (Anchor::Rival(bone), point(x, y, z)),
            Cue::Flare(side, degrees) => self.flares[side as usize] = radians(degrees),
            Cue::Snap => self.snap = true,
            Cue::Do(cues) => cues.iter().for_each(|&cue| self.obey(cue)),
        }
    }
}

pub fn keys(script: Script) -> Vec<Key> {
    let mut key = Key::default();
    let next = |&(time, cues): &(f32, &[Cue])| {
        (key.time, key.snap) = (time, false);
        cues.iter().for_each(|&cue| key.obey(cue));
        key
    };
    script.iter().map(next).collect()
}

/// A time between two keys, with their neighbours.
pub struct Moment<'a> {
    pub keys: [&'a Key; 4],
    /// How far it is from the second to the third.
    pub share: f32,
}

impl<'a> Moment<'a> {
    pub fn at(keys: &'a [Key], time: f32) -> Self {
        let next = keys.partition_point(|key| key.time <= time);
        let keys = [0, 1, 2, 3].map(|offset| &keys[(next + offset).saturating_sub(2).min(keys.len() - 1)]);
        Self { keys, share: ((time - keys[1].time) / (keys[2].time - keys[1].time).max(1e-3)).min(1.0) }
    }

    /// A curve that flows through the keys and never overshoots them, so that what two keys share stays still.
    pub fn blend(&self, value: impl Fn(&Key) -> Vec4) -> Vec4 {
        let (values, t) = (self.keys.map(value), self.share);
        let spans = [0, 1, 2].map(|i| (self.keys[i + 1].time - self.keys[i].time).max(1e-3));
        let [before, during, after] = [0, 1, 2].map(|i| (values[i + 1] - values[i]) / spans[i] * spans[1]);
        let flowing =
            |a: Vec4, b: Vec4| Vec4::select((a * b).cmpgt(Vec4::splat(1e-12)), 2.0 * a * b / (a + b), Vec4::ZERO);
        let (leaving, arriving) =
            (flowing(before, during), if self.keys[2].snap { 2.0 * during } else { flowing(during, after) });
        values[1]
            + t * (leaving + t * (3.0 * during - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * during)))
    }

    pub fn point(&self, value: impl Fn(&Key) -> Vec3) -> Vec3 {
        self.blend(|key| value(key).extend(0.0)).truncate()
    }

    pub fn number(&self, value: impl Fn(&Key) -> f32) -> f32 {
        self.blend(|key| Vec4::splat(value(key))).x
    }
}
