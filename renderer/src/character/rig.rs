use diptych_assets::setting::SettingError;
use diptych_assets::{Color, Light, table};
use glam::{Affine3A, Vec3};

use crate::Camera;
use crate::light::toward;

table! {
    /// A light on a character's outline that nothing shadows, and the `rim` table of a rig.
    #[derive(Copy)]
    pub struct Rim {
        /// Multiplies `illuminance`.
        color: Color = Color::WHITE;
        /// Its strength, in lux.
        illuminance: f32 = 3.0 => 0.0..=Light::MAX_INTENSITY;
        /// Where it comes from, in degrees from the camera's side toward the picture's right, and upward.
        from: [f32; 2] = [140.0, 25.0] => -720.0..=720.0;
        /// How far in from the outline it reaches, from 0 to 1.
        width: f32 = 0.5 => 0.01..=1.0;
    }
}

table! {
    /// One of a character's two local lights, and the `key` or the `fill` table of a rig. It casts no shadow.
    #[derive(Copy)]
    pub struct LocalLight {
        /// Multiplies `illuminance`.
        color: Color = Color::WHITE;
        /// What it gives the character's head, or its middle if it has none, in lux.
        illuminance: f32 = 1.0 => 0.0..=Light::MAX_INTENSITY;
        /// Where it is from the character's head, in metres: to the picture's right, up, and toward the camera. It
        /// reaches four times as far.
        #[schemars(with = "[f32; 3]")]
        offset: Vec3 = Vec3::new(0.7, 0.5, 1.0) => -1e3..=1e3;
        /// Whether `offset` is along the character's own axes instead, so that the light turns with it and not with the camera.
        attached: bool = false;
    }
    and |own: &LocalLight| (own.offset.length() >= 1e-3).then_some(()).ok_or_else(|| SettingError::new("offset", "has no length"))
}

table! {
    /// Light from all around a character alone, and the `probe` table of a rig.
    #[derive(Copy)]
    pub struct OwnProbe {
        /// What a white surface that faces up sends back of it.
        above: Color = Color::linear(0.8, 0.9, 1.0);
        /// What a white surface that faces sideways sends back of it.
        around: Color = Color::linear(0.6, 0.6, 0.6);
        /// What a white surface that faces down sends back of it.
        below: Color = Color::linear(0.3, 0.25, 0.2);
        /// Multiplies `above`, `around` and `below`, in nits.
        brightness: f32 = 0.5 => 0.0..=Light::MAX_INTENSITY;
    }
}

table! {
    /// How characters are lit, and the `[rigs.<name>]` table of a scene. An empty one leaves them as the world lights them.
    #[derive(Copy)]
    pub struct CharacterRig {
        /// The sun's colour on characters; absent, its own. It keeps its direction and its shadows.
        sun_color: Option<Color> = None;
        /// The sun's lux on characters; absent, its own.
        sun_illuminance: Option<f32> = None => 0.0..=Light::MAX_INTENSITY;
        /// Multiplies the sun's light on characters.
        sun_gain: f32 = 1.0 => 0.0..=1e3;
        /// Multiplies the light that characters take from the sky or from a bake's probes.
        ambient_gain: f32 = 1.0 => 0.0..=1e3;
        /// Light from all around, added to that of the sky or of a bake's probes; absent, none.
        probe: Option<OwnProbe> = None;
        /// A light on a character's outline; absent, off.
        rim: Option<Rim> = None;
        /// The first local light; absent, off.
        key: Option<LocalLight> = None;
        /// The second local light; absent, off.
        fill: Option<LocalLight> = None;
    }
}

/// Something that comes from a place or a way, which blends by how bright it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Glow {
    pub light: Vec3,
    pub place: Vec3,
    pub width: f32,
}

impl Glow {
    fn mixed(self, other: Self, share: f32) -> Self {
        let [own, theirs] = [self.light * (1.0 - share), other.light * share];
        let pull = theirs.element_sum() / (own + theirs).element_sum().max(1e-20);
        Self {
            light: own + theirs,
            place: self.place.lerp(other.place, pull),
            width: self.width + (other.width - self.width) * pull,
        }
    }
}

/// A rig on one character at one moment, or a blend of several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterLight {
    /// What multiplies the sun's colour times its lux, its lux, its colour, and 1.
    pub(super) sun: [Vec3; 4],
    pub(super) ambient: f32,
    pub(super) probe: [Vec3; 3],
    pub(super) rim: Glow,
    /// Their places count from the head.
    pub(super) lamps: [Glow; 2],
    pub(super) head: Vec3,
}

impl CharacterRig {
    /// Its light on a character that stands at `origin`, and has its head at a point in metres.
    pub fn on(&self, origin: &Affine3A, head: Vec3, camera: &Camera) -> CharacterLight {
        let from_camera = |own: Vec3| camera.view().transpose().transform_vector3(own);
        let lamp = |own: LocalLight| {
            let turned = origin.transform_vector3(own.offset).normalize_or(Vec3::Y) * own.offset.length();
            Glow {
                light: own.color.0 * own.illuminance,
                place: if own.attached { turned } else { from_camera(own.offset) },
                width: 0.0,
            }
        };
        let rim = |own: Rim| Glow {
            light: own.color.0 * own.illuminance,
            place: from_camera(toward(own.from[0], own.from[1])),
            width: own.width,
        };
        let mut sun = [Vec3::ZERO; 4];
        sun[usize::from(self.sun_color.is_some()) + 2 * usize::from(self.sun_illuminance.is_some())] =
            self.sun_color.unwrap_or(Color::WHITE).0 * self.sun_illuminance.unwrap_or(1.0) * self.sun_gain;
        CharacterLight {
            sun,
            ambient: self.ambient_gain,
            probe: self
                .probe
                .map(|own| [own.above, own.around, own.below].map(|color| color.0 * own.brightness))
                .unwrap_or_default(),
            rim: self.rim.map(rim).unwrap_or_default(),
            lamps: [self.key, self.fill].map(|own| own.map(lamp).unwrap_or_default()),
            head,
        }
    }
}

impl CharacterLight {
    /// The light that lies a share from 0 to 1 of the way to another.
    pub fn mixed(&self, other: &Self, share: f32) -> Self {
        Self {
            sun: std::array::from_fn(|own| self.sun[own].lerp(other.sun[own], share)),
            ambient: self.ambient + (other.ambient - self.ambient) * share,
            probe: std::array::from_fn(|own| self.probe[own].lerp(other.probe[own], share)),
            rim: self.rim.mixed(other.rim, share),
            lamps: std::array::from_fn(|own| self.lamps[own].mixed(other.lamps[own], share)),
            head: self.head,
        }
    }
}
