//! A camera that belongs to a model.

use diptych_assets::setting::MAX_DISTANCE;
use diptych_renderer::Camera;
use glam::Vec3;

use crate::{ActorId, Actors, Result};

/// One of a model's cameras. It moves and zooms as the model's clips say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mount {
    actor: ActorId,
    node: usize,
    /// How far ahead it is taken to look, which sets how far shadows reach.
    focus: f32,
}

impl Actors {
    /// A camera of an actor's model, by its name or its node's; with no name, the first.
    ///
    /// # Errors
    /// `Setting` if the model has no such camera, and `Misuse` if the actor has been removed.
    pub fn mount(&mut self, id: ActorId, name: Option<&str>) -> Result<Mount> {
        self.place();
        let actor = self.get(id)?;
        let first = || actor.model().nodes.iter().position(|node| node.lens.is_some());
        let node = match name {
            Some(name) => {
                actor.model().find_camera(name).map_err(|problem| crate::SettingError::new("name", problem))?
            }
            None => first().ok_or_else(|| crate::SettingError::new("model", "has no camera"))?,
        };
        let (eye, bounds) = (actor.nodes[node].translation.into(), diptych_assets::Bounds::around(actor.points()));
        let focus =
            if bounds.is_empty() { 4.0 } else { bounds.center().distance(eye).max(bounds.size().length() / 4.0) };
        Ok(Mount { actor: id, node, focus: focus.clamp(1e-4, MAX_DISTANCE / 2.0) })
    }
}

impl Mount {
    /// The camera as the actors were last placed. What the file or a clip leaves out of range is brought into it.
    pub(crate) fn camera(&self, actors: &Actors) -> Result<Camera> {
        let actor = actors.get(self.actor)?;
        let lens = actor.model().lens_at(self.node, &actor.pose.dials).unwrap_or_default();
        let (place, scale) = (actor.nodes[self.node], actor.scale());
        let length = |length: f32| (length * scale).clamp(1e-6, MAX_DISTANCE);
        let near = lens.near.filter(|&near| near > 0.0).map(length);
        let position = place.translation.into();
        Ok(Camera {
            position,
            look_at: position + place.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z) * self.focus,
            up: place.transform_vector3(Vec3::Y).normalize_or(Vec3::Y),
            fov: lens.fov.clamp(0.1, 170.0),
            height: lens.height.map(length),
            near,
            far: lens.far.map(|far| (far * scale).clamp(1.01 * near.unwrap_or(1e-6), f32::MAX)),
            _more: (),
        })
    }
}
