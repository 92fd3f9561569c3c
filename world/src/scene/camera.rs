use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, rotation_from_degrees};
use diptych_renderer::Camera;
use glam::{Vec2, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Actors, Mount};

/// How much of the picture's width or height a framed subject fills.
const FILL: f32 = 0.76;

/// The `[camera]` table of a scene. With no `position`, the camera frames the models as they stand at frame 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CameraSettings {
    /// Where it is, in metres.
    #[schemars(with = "Option<[f32; 3]>")]
    pub position: Option<Vec3>,
    /// The point in the middle of the picture, in metres; absent, the middle of the models.
    #[schemars(with = "Option<[f32; 3]>")]
    pub look_at: Option<Vec3>,
    /// Where it frames from, in degrees: from +z toward +x, and above the horizon.
    pub orbit: [f32; 2],
    /// The vertical field of view in degrees.
    pub fov: f32,
    /// Toward the top of the picture.
    #[schemars(with = "[f32; 3]")]
    pub up: Vec3,
    /// Makes it orthographic, showing this many metres from bottom to top.
    pub height: Option<f32>,
    /// Nothing closer than so many metres is drawn; absent, just short of the nearest thing.
    pub near: Option<f32>,
    /// Nothing farther than so many metres is drawn; absent, everything is.
    pub far: Option<f32>,
    /// The model whose own camera to look through, in place of this table's place and lens; absent, the one that has `name`.
    pub model: Option<String>,
    /// The name of a model's own camera, or of its node; absent, the model's first.
    pub name: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A camera as a scene leaves it at frame 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Where it is, and its lens.
    pub camera: Camera,
    /// The model's camera that it follows, if it follows one.
    pub mount: Option<Mount>,
}

impl Default for CameraSettings {
    fn default() -> Self {
        let (Camera { up, fov, height, near, far, .. }, (model, name)) = (Camera::default(), Default::default());
        Self { position: None, look_at: None, orbit: [40.0, 17.0], fov, up, height, near, far, model, name, _more: () }
    }
}

impl CameraSettings {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        setting::point("look_at", self.look_at)?;
        setting::within("orbit", self.orbit[0], -720.0..=720.0)?;
        setting::within("orbit", self.orbit[1], -89.0..=89.0)?;
        if self.position.or(self.look_at).is_some() && self.model.as_ref().or(self.name.as_ref()).is_some() {
            let key = if self.position.is_some() { "position" } else { "look_at" };
            return Err(SettingError::new(key, "cannot be given with a model's own camera"));
        }
        self.lens().validate()
    }

    fn lens(&self) -> Camera {
        let Self { up, fov, height, near, far, .. } = *self;
        Camera { up, fov, height, near, far, ..Camera::default() }
    }

    pub(crate) fn viewpoint(&self, actors: &mut Actors, subject: &[Vec3], aspect: f32) -> crate::Result<Viewpoint> {
        let holder = match (&self.model, &self.name) {
            (None, None) => None,
            (Some(model), _) => Some(actors.find(model)?),
            (None, Some(name)) => {
                let holders = || actors.iter().filter(|(_, actor)| !actor.model().lenses.is_empty());
                let holder = holders().find(|(_, actor)| actor.model().find_camera(name).is_ok()).or(holders().next());
                Some(holder.ok_or_else(|| SettingError::new("name", "names a camera, but no model has one"))?.0)
            }
        };
        let mount = holder.map(|holder| actors.mount(holder, self.name.as_deref())).transpose()?;
        let camera = mount.map_or_else(|| Ok(self.aimed_at(subject, aspect)), |mount| mount.camera(actors))?;
        camera.validate()?;
        Ok(Viewpoint { camera, mount })
    }

    /// The camera, with what is absent chosen to show a subject's points in a picture of this shape.
    fn aimed_at(&self, subject: &[Vec3], aspect: f32) -> Camera {
        let fallback = self.lens();
        if let Some((position, look_at)) = self.position.zip(self.look_at) {
            return Camera { position, look_at, ..fallback };
        }
        let bounds = Bounds::around(subject.iter().copied());
        let middle = self.look_at.unwrap_or(if bounds.is_empty() { fallback.look_at } else { bounds.center() });
        if self.position.is_some() || bounds.size() == Vec3::ZERO {
            let position = self.position.unwrap_or(middle + fallback.position - fallback.look_at);
            return Camera { position, look_at: middle, ..fallback };
        }
        let turn = rotation_from_degrees(Vec3::new(-self.orbit[1], self.orbit[0], 0.0));
        let slopes = Vec2::new(aspect, 1.0) * (self.fov.to_radians() / 2.0).tan() * FILL;
        // Slide each side of the view in until it touches the subject. Opposite sides then meet at the camera.
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for point in subject.iter().map(|&point| turn.inverse() * (point - middle)) {
            (low, high) = (low.min(point.xy() - slopes * point.z), high.max(point.xy() + slopes * point.z));
        }
        let shift = if self.look_at.is_some() { Vec2::ZERO } else { (low + high) / 2.0 };
        let distance = ((high - shift).max(shift - low) / slopes).max_element().max(0.6 * bounds.size().length());
        let look_at = middle + turn * shift.extend(0.0);
        Camera { position: look_at + turn * Vec3::Z * distance, look_at, ..fallback }
    }
}
