use serde::Serialize;

/// What a model's camera sees. The camera looks along its node's -z, with +y up.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lens {
    /// What its file calls it.
    pub name: String,
    /// The vertical field of view in degrees, unless it is orthographic.
    pub fov: f32,
    /// The height that it shows in metres, if it is orthographic.
    pub height: Option<f32>,
    /// Nothing closer than so many metres is drawn.
    pub near: Option<f32>,
    /// Nothing farther than so many metres is drawn.
    pub far: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for Lens {
    fn default() -> Self {
        Self { name: String::new(), fov: 45.0, height: None, near: None, far: None, _more: () }
    }
}
