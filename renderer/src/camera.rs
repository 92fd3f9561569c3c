use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use glam::{Mat4, Vec3};

/// Where a scene is seen from.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Camera {
    /// Where it is, in metres.
    pub position: Vec3,
    /// The point in the middle of the picture, in metres.
    pub look_at: Vec3,
    /// Toward the top of the picture. Looking along it, the top is -z.
    pub up: Vec3,
    /// The vertical field of view in degrees.
    pub fov: f32,
    /// Makes it orthographic, showing this many metres from bottom to top.
    pub height: Option<f32>,
    /// Nothing closer than so many metres is drawn; absent, just short of the nearest thing in sight.
    pub near: Option<f32>,
    /// Nothing farther than so many metres is drawn; absent, everything is.
    pub far: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Camera {
    fn default() -> Self {
        let (position, look_at) = (Vec3::new(0.0, 1.6, 4.0), Vec3::Y);
        Self { position, look_at, up: Vec3::Y, fov: 45.0, height: None, near: None, far: None, _more: () }
    }
}

impl Camera {
    /// Refuses a camera that sees nothing.
    ///
    /// # Errors
    /// Names the first key that is out of range: also `look_at` at its own position, or `up` with no length.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::point("look_at", self.look_at)?;
        if self.distance() < 1e-6 {
            return Err(SettingError::new("look_at", "is the camera's own position"));
        }
        setting::point("up", self.up)?;
        self.up.try_normalize().ok_or_else(|| SettingError::new("up", "has no length"))?;
        setting::within("fov", self.fov, 0.1..=170.0)?;
        setting::each_within("height", self.height, 1e-6..=MAX_DISTANCE)?;
        setting::each_within("near", self.near, 1e-6..=MAX_DISTANCE)?;
        setting::each_within("far", self.far, 1.001 * self.near.unwrap_or(1e-6)..=f32::MAX)
    }

    /// From the world to the camera, which looks down -z.
    pub fn view(&self) -> Mat4 {
        let forward = (self.look_at - self.position).normalize();
        let up = [self.up.normalize(), Vec3::NEG_Z].into_iter().find(|up| up.cross(forward).length() > 1e-5);
        glam::camera::rh::view::look_to_mat4(self.position, forward, up.unwrap_or(Vec3::Y))
    }

    /// The metres to what it looks at.
    pub fn distance(&self) -> f32 {
        self.position.distance(self.look_at)
    }
}
