use glam::{Quat, Vec4};

use crate::{Dial, Pose, Transform};

/// The part of a node's transform that a channel drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// Its offset from its parent, in metres.
    Translation,
    /// Its rotation, as a quaternion.
    Rotation,
    /// Its scale along each axis.
    Scale,
}

/// What a channel drives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChannelTarget {
    /// Part of the transform of one of its model's nodes.
    Node(usize, Property),
    /// Anything else.
    Dial(Dial),
}

/// How a channel moves between its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds each key until the next.
    Step,
    /// At constant speed; rotations take the shorter arc.
    Linear,
    /// A Hermite spline. Each key has three values: in-tangent, value and out-tangent.
    Cubic,
}

/// One value over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// What it drives.
    pub target: ChannelTarget,
    /// How it moves between keys.
    pub interpolation: Interpolation,
    /// The time of each key in seconds, never falling.
    pub times: Vec<f32>,
    /// The values of its keys: vectors, or quaternions for a rotation.
    pub values: Vec<Vec4>,
}

/// A named animation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// What its file calls it.
    pub name: String,
    /// Its channels.
    pub channels: Vec<Channel>,
    #[doc(hidden)]
    pub _more: (),
}

impl Clip {
    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last()).fold(0.0, |end, &time| end.max(time))
    }

    /// Overwrites what it drives in a pose of its model, with the values at `time` seconds.
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        for channel in &self.channels {
            match channel.target {
                ChannelTarget::Node(node, property) => property.set(&mut pose.nodes[node], channel.sample(time)),
                ChannelTarget::Dial(dial) => _ = pose.dials.0.insert(dial, channel.sample(time)),
            }
        }
    }
}

impl Property {
    /// Overwrites this part of a transform.
    pub fn set(self, transform: &mut Transform, value: Vec4) {
        match self {
            Self::Translation => transform.translation = value.truncate(),
            Self::Rotation => transform.rotation = rotation(value),
            Self::Scale => transform.scale = value.truncate(),
        }
    }
}

impl Channel {
    /// The number of values that each key has.
    pub fn values_per_key(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// Its value at `time` seconds. Before the first key and after the last, that key holds.
    pub fn sample(&self, time: f32) -> Vec4 {
        let stride = self.values_per_key();
        let value = |key: usize| self.values[key * stride + stride / 2];
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let span = self.times[next] - self.times[next - 1];
        let (from, to, t) = (value(next - 1), value(next), (time - self.times[next - 1]) / span);
        match self.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear if matches!(self.target, ChannelTarget::Node(_, Property::Rotation)) => {
                rotation(from).slerp(rotation(to), t).into()
            }
            Interpolation::Linear => from.lerp(to, t),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * next - 1] * span, self.values[3 * next] * span);
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
            }
        }
    }
}

pub(crate) fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn x_at(time: f32, interpolation: Interpolation, values: &[f32]) -> f32 {
        let values = values.iter().map(|&x| Vec4::X * x).collect();
        let channel = Channel {
            target: ChannelTarget::Node(0, Property::Translation),
            interpolation,
            times: vec![1.0, 3.0],
            values,
        };
        channel.sample(time).x
    }

    #[test]
    fn each_interpolation_follows_its_formula() {
        assert_eq!(x_at(2.9, Interpolation::Step, &[4.0, 8.0]), 4.0);
        assert_eq!(x_at(1.5, Interpolation::Linear, &[4.0, 8.0]), 5.0);
        // t³ has the values 1 and 27 and the slopes 3 and 27 at the keys, and a spline gives any cubic back.
        assert!((x_at(1.5, Interpolation::Cubic, &[0.0, 1.0, 3.0, 27.0, 27.0, 0.0]) - 3.375).abs() < 1e-5);
    }

    #[test]
    fn the_end_keys_hold() {
        assert_eq!([0.0, 9.0].map(|time| x_at(time, Interpolation::Linear, &[4.0, 8.0])), [4.0, 8.0]);
    }
}
