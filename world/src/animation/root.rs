//! Root motion: the root bone's travel over the ground is taken out of the pose and given to the actor.

use diptych_assets::{ChannelTarget, Clip, Model, Property, Transform};
use glam::{Affine3A, Quat};

#[derive(Clone, Copy, Debug)]
pub(super) struct Root {
    pub node: usize,
    rest: Transform,
    parent: Affine3A,
    parent_rotation: Quat,
}

impl Root {
    pub fn new(model: &Model, node: usize) -> Self {
        let ancestors = std::iter::successors(model.nodes[node].parent, |&above| model.nodes[above].parent);
        let (parent, parent_rotation) = ancestors.fold((Affine3A::IDENTITY, Quat::IDENTITY), |below, above| {
            let rest = model.nodes[above].rest;
            (rest.matrix() * below.0, rest.rotation * below.1)
        });
        Self { node, rest: model.nodes[node].rest, parent, parent_rotation }
    }

    /// The highest node that any clip carries from place to place.
    pub fn guess<'a>(clips: impl Iterator<Item = &'a Clip>) -> Option<usize> {
        let channels = clips.flat_map(|clip| &clip.channels);
        let moving = channels.filter_map(|channel| {
            let ChannelTarget::Node(node, Property::Translation) = channel.target else { return None };
            let stride = channel.values_per_key();
            let mut keys = channel.values.iter().skip(stride / 2).step_by(stride);
            let first = channel.values[stride / 2];
            keys.any(|key| !key.abs_diff_eq(first, 1e-4)).then_some(node)
        });
        moving.min()
    }

    /// The step and turn over the ground, in the model's space, from one time to another. Both may lie any number of
    /// loops into the clip.
    pub fn travel(&self, clip: &Clip, from: f64, to: f64) -> Transform {
        let duration = f64::from(clip.duration());
        if duration <= 0.0 {
            return Transform::IDENTITY;
        }
        let ground = |time: f64| self.ground(clip, time as f32);
        let loops = (to.div_euclid(duration) - from.div_euclid(duration)).clamp(-1000.0, 1000.0);
        let lap = if loops < 0.0 { ground(duration).inverse() } else { ground(duration) };
        let laps: Affine3A = (0..loops.abs() as u32).fold(Affine3A::IDENTITY, |all, _| all * lap);
        let travel = ground(from.rem_euclid(duration)).inverse() * laps * ground(to.rem_euclid(duration));
        let (_, rotation, translation) = travel.to_scale_rotation_translation();
        Transform { rotation, ..Transform::at(translation) }
    }

    /// Takes the travel so far out of the root's sampled transform.
    pub fn hold(&self, clip: &Clip, time: f32, local: &mut Transform) {
        let back = self.ground(clip, time).inverse();
        local.translation = (self.parent.inverse() * back * self.parent).transform_point3(local.translation);
        let turn = self.parent_rotation.inverse() * Quat::from_mat3a(&back.matrix3) * self.parent_rotation;
        local.rotation = (turn * local.rotation).normalize();
    }

    /// From where the root stands at the clip's beginning to where it stands at `time`.
    fn ground(&self, clip: &Clip, time: f32) -> Affine3A {
        let [(first_place, first_facing), (place, facing)] = [0.0, time].map(|time| {
            let mut local = self.rest;
            for channel in &clip.channels {
                match channel.target {
                    ChannelTarget::Node(node, property) if node == self.node => {
                        property.set(&mut local, channel.sample(time))
                    }
                    _ => {}
                }
            }
            (self.parent.transform_point3(local.translation).with_y(0.0), self.parent_rotation * local.rotation)
        });
        let turned = facing * first_facing.inverse();
        let yaw = Quat::from_rotation_y(2.0 * turned.y.atan2(turned.w));
        Affine3A::from_rotation_translation(yaw, place) * Affine3A::from_translation(-first_place)
    }
}
