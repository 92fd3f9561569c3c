//! Capsule shadows: soft shadows of ambient light, and of the sun if wanted, from a few capsules that stand for each body.

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, Capsule};
use diptych_hal::{Blend, Compare, Frame, Gpu, Load, PipelineDesc, Result, Texture, block, shader_file};
use glam::{FloatExt, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::screen::MASK;
use crate::canvas::Canvas;
use crate::light::{behind, toward};
use crate::prepass::Surfaces;
use crate::shaders::{Variants, shader};

/// The most capsules of one body.
pub const MAX_CAPSULES: usize = 16;

/// How a body's capsules shade what is near it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CapsuleLook {
    /// The share of ambient light, from 0 to 1, that comes from one way, and so casts a shadow.
    pub strength: f32,
    /// The azimuth and the elevation that shadows of ambient light are cast from, in degrees.
    pub light: [f32; 2],
    /// The angular radius of the light that casts the shadows, in degrees.
    pub softness: f32,
    /// The strength of the occlusion from all around, from 0 to 1.
    pub ambient: f32,
    /// The strength of the capsules' shadow in sunlight, from 0 to 1, for bodies that are in no shadow map.
    pub sun: f32,
    /// The metres beyond a body at which all its shade has faded.
    pub reach: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for CapsuleLook {
    fn default() -> Self {
        Self { strength: 0.6, light: [0.0, 90.0], softness: 28.0, ambient: 0.8, sun: 0.0, reach: 1.0, _more: () }
    }
}

impl CapsuleLook {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        let shares = [("strength", self.strength), ("ambient", self.ambient), ("sun", self.sun)];
        shares.into_iter().try_for_each(|(key, own)| setting::within(key, own, 0.0..=1.0))?;
        setting::each_within("light", self.light, -720.0..=720.0)?;
        setting::within("softness", self.softness, 1.0..=80.0)?;
        setting::within("reach", self.reach, 0.0..=1e3)
    }

    /// The look that lies a share from 0 to 1 of the way to another.
    pub fn mixed(&self, other: &Self, share: f32) -> Self {
        Self {
            strength: self.strength.lerp(other.strength, share),
            light: [0, 1].map(|own| self.light[own].lerp(other.light[own], share)),
            softness: self.softness.lerp(other.softness, share),
            ambient: self.ambient.lerp(other.ambient, share),
            sun: self.sun.lerp(other.sun, share),
            reach: self.reach.lerp(other.reach, share),
            _more: (),
        }
    }
}

/// What casts capsule shadows.
#[derive(Clone, Debug)]
pub struct CapsuleBody {
    /// Its capsules, in metres in the world. Any past [`MAX_CAPSULES`] are left out.
    pub capsules: SmallVec<[Capsule; MAX_CAPSULES]>,
    /// How its capsules shade.
    pub look: CapsuleLook,
}

block! {
    struct Body { window: Vec4, sphere: Vec4, light: Vec4, strengths: Vec3, depth: f32, ends: [Vec4; 32] }
}

impl Body {
    fn of(CapsuleBody { capsules, look }: &CapsuleBody, canvas: &Canvas) -> Option<Self> {
        let capsules = capsules.iter().filter(|own| own.radius > 0.0).take(MAX_CAPSULES);
        let bounds: Bounds = capsules.clone().map(|own| Bounds::around(own.ends).grown(own.radius)).collect();
        let (middle, radius) = (bounds.center(), bounds.size().length() / 2.0 + look.reach);
        let (window, depth) = behind(&canvas.view, middle, radius).filter(|_| !bounds.is_empty())?;
        let mut ends = [Vec4::ZERO; _];
        ends.iter_mut()
            .zip(capsules.flat_map(|own| own.ends.map(|end| end.extend(own.radius))))
            .for_each(|(room, own)| *room = own);
        let light = toward(look.light[0], look.light[1]).extend(look.softness.to_radians());
        let strengths = Vec3::new(look.strength, look.sun, look.ambient);
        Some(Self { window, sphere: middle.extend(radius), light, strengths, depth, ends })
    }
}

/// By whether they shade the sun.
#[derive(Default)]
pub(crate) struct Occlusion(Variants<bool>);

impl Occlusion {
    pub fn prepare(&mut self, gpu: &mut Gpu, bodies: &[CapsuleBody]) -> Result<()> {
        bodies.iter().map(|own| own.look.sun > 0.0).try_for_each(|has_sun| {
            let compile = || {
                let shader = shader(shader_file!("capsules.wesl"), gpu.capabilities()).block::<Body>();
                let desc = PipelineDesc::new(&[MASK]).depth(Compare::LessEqual, false);
                gpu.create_pipeline(&shader.flag("SUN", has_sun), &PipelineDesc { blend: Blend::Multiply, ..desc })
            };
            self.0.require(has_sun, compile).map(drop)
        })
    }

    /// Starts the screen's mask, if there is anything to put in it.
    pub fn draw(
        &self,
        frame: &mut Frame,
        bodies: &[CapsuleBody],
        surfaces: Surfaces,
        canvas: &Canvas,
    ) -> Option<Texture> {
        let mask = (!bodies.is_empty()).then(|| frame.transient(MASK, canvas.size))?;
        let pass = frame.pass("occlusion.capsules").color(mask, Load::Clear([1.0; 4]));
        let mut pass = canvas.enter(pass.depth(canvas.depth, Load::Keep));
        for (look, body) in bodies.iter().filter_map(|own| Some((own.look, Body::of(own, canvas)?))) {
            let body = pass.uniforms(&body);
            pass.pipeline(*self.0.get(&(look.sun > 0.0))).bind(1, &surfaces.with(body)).draw(0..6, 0..1);
        }
        Some(mask)
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.destroy(gpu);
    }
}
