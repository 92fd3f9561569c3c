use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Selection, choice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

choice! {
    /// What a part is, which settles all that its table leaves open.
    #[derive(Default)]
    pub enum Preset {
        /// Springy locks that keep some of their shape.
        #[default]
        Hair = "hair",
        /// A strap that bends only across its face, and floats.
        Belt = "belt",
        /// Light ribbon.
        Headband = "headband",
        /// A heavy chain with both ends held.
        Necklace = "necklace",
        /// A soft sheet.
        Cape = "cape",
        /// A sheet that is stiff at the waist, and so keeps its flare.
        Skirt = "skirt",
        /// A light sheet that flutters.
        Flag = "flag",
        /// Flesh that holds its shape and lags a little: a tail, an ear.
        Tail = "tail",
    }
}

choice! {
    /// What the root of a strand follows.
    #[derive(Default)]
    pub enum Anchor {
        /// Its parent.
        #[default]
        Bone = "bone",
        /// The nearest point of the skinned body or, while that point's triangle has collapsed, the bones that weigh on it.
        Skin = "skin",
    }
}

/// One name, or several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a name or a list of names")]
#[non_exhaustive]
pub enum Names {
    /// One name.
    One(String),
    /// A list of names.
    Many(Vec<String>),
}

impl Names {
    /// Each of the names.
    pub fn all(&self) -> &[String] {
        match self {
            Self::One(own) => std::slice::from_ref(own),
            Self::Many(all) => all,
        }
    }
}

/// Bones that swing, and the `[models.<name>.cloth.<part>]` table of a scene. Lengths are metres.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    /// The root of each strand, or one bone that they all hang from. A `*` stands for any letters. Absent, the part's own name.
    pub bones: Option<Names>,
    /// What it is; absent, the preset that the part's name holds, or else `hair`.
    pub preset: Option<Preset>,
    /// What its roots follow.
    pub anchor: Anchor,
    /// Whether neighbouring strands are linked into a sheet.
    pub linked: Option<bool>,
    /// The metres that it can stick out level before it droops: bent across its face, and in its plane.
    pub bend: Option<[f32; 2]>,
    /// Its stiffness against twisting, in metres, measured as `bend` is.
    pub twist: Option<f32>,
    /// How stiffly a sheet keeps its width, and does not bunch: the times a second that it would spring back.
    pub spread: Option<f32>,
    /// Multiplies `bend` and `twist` at its tips.
    pub taper: Option<f32>,
    /// How quickly its swinging dies, per second.
    pub damping: Option<f32>,
    /// How strongly air pushes it: 1 over the metres in which it would take on the air's speed.
    pub drag: Option<f32>,
    /// Scales the fine ripples that wind raises on it.
    pub flutter: Option<f32>,
    /// Multiplies its weight.
    pub gravity: Option<f32>,
    /// How much of its weight water bears. Above 1, it floats.
    pub buoyancy: Option<f32>,
    /// A weight on each tip, as so many times the strand's own.
    pub tip_weight: Option<f32>,
    /// How far it keeps from what it meets, in metres.
    pub radius: Option<f32>,
    /// Its coefficient of friction against colliders, from 0 to 2.
    pub friction: Option<f32>,
    /// It stays outside the sheets of lower layers, and inside those of higher ones. At 0 it meets none.
    pub layer: u32,
    /// The bones whose capsules it meets; absent, all.
    pub meets: Option<Selection>,
    /// How much of its motion is simulated: from 0, the animation, to 1, the simulation.
    pub weight: Option<f32>,
    /// Whether its roots hold, from 0 to 1. Under a half, they come loose.
    pub attached: Option<f32>,
    /// Whether its tips hold, from 0 to 1. From a half, they are held where they would be at rest.
    pub tips_held: Option<f32>,
    /// How firmly its strands are linked, from 0 to 1. At 0 it falls into ribbons.
    pub links: Option<f32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A part with nothing left open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fabric {
    pub preset: Preset,
    pub is_linked: bool,
    pub bend: [f32; 2],
    pub twist: f32,
    pub spread: f32,
    pub taper: f32,
    pub damping: f32,
    pub drag: f32,
    pub flutter: f32,
    pub gravity: f32,
    pub buoyancy: f32,
    pub tip_weight: f32,
    pub radius: f32,
    pub friction: f32,
    pub layer: u32,
    pub weight: f32,
    pub is_attached: bool,
    pub are_tips_held: bool,
    pub links: f32,
}

impl Part {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first number that is negative, too large or NaN.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::each_within("bend", self.bend.into_iter().flatten(), 0.0..=100.0)?;
        setting::within("layer", self.layer, 0..=64)?;
        let numbers = [
            ("twist", self.twist, 100.0),
            ("spread", self.spread, 10.0),
            ("taper", self.taper, 10.0),
            ("damping", self.damping, 100.0),
            ("drag", self.drag, 100.0),
            ("flutter", self.flutter, 10.0),
            ("gravity", self.gravity, 10.0),
            ("buoyancy", self.buoyancy, 10.0),
            ("tip_weight", self.tip_weight, 200.0),
            ("radius", self.radius, 10.0),
            ("friction", self.friction, 2.0),
            ("weight", self.weight, 1.0),
            ("attached", self.attached, 1.0),
            ("tips_held", self.tips_held, 1.0),
            ("links", self.links, 1.0),
        ];
        numbers.into_iter().try_for_each(|(key, own, most)| setting::each_within(key, own, 0.0..=most))
    }

    /// `stature` is the wearer's height as a share of a person's, which the presets' lengths go with.
    pub(super) fn fabric(&self, name: &str, stature: f32) -> Fabric {
        let named = || {
            Preset::ALL.iter().copied().find(|own| name.to_lowercase().replace("ponytail", "hair").contains(own.word()))
        };
        let preset = self.preset.or_else(named).unwrap_or_default();
        let [face, plane, twist, taper, damping, drag, flutter, buoyancy, radius, friction] = match preset {
            Preset::Hair => [0.13, 0.13, 0.15, 0.45, 2.5, 0.5, 0.5, 1.1, 0.022, 0.15],
            Preset::Belt => [0.06, 0.13, 0.1, 0.8, 2.0, 0.3, 0.3, 1.6, 0.012, 0.3],
            Preset::Headband => [0.04, 0.07, 0.06, 0.7, 2.0, 0.8, 1.0, 1.3, 0.01, 0.3],
            Preset::Necklace => [0.01, 0.01, 0.04, 1.0, 3.0, 0.02, 0.0, 0.15, 0.008, 0.5],
            Preset::Cape => [0.075, 0.08, 0.1, 0.7, 1.2, 0.55, 1.0, 1.1, 0.025, 0.25],
            Preset::Skirt => [0.17, 0.12, 0.15, 0.35, 1.5, 0.3, 0.6, 1.1, 0.025, 0.2],
            Preset::Tail => [0.5, 0.5, 0.5, 0.7, 6.0, 0.05, 0.0, 1.0, 0.03, 0.3],
            Preset::Flag => [0.04, 0.06, 0.06, 0.8, 0.4, 2.0, 1.6, 1.1, 0.01, 0.2],
        };
        Fabric {
            preset,
            is_linked: self.linked.unwrap_or(matches!(preset, Preset::Cape | Preset::Skirt | Preset::Flag)),
            bend: self.bend.unwrap_or([face * stature, plane * stature]),
            twist: self.twist.unwrap_or(twist * stature),
            spread: self.spread.unwrap_or(if preset == Preset::Cape { 3.0 } else { 0.0 }),
            taper: self.taper.unwrap_or(taper),
            damping: self.damping.unwrap_or(damping),
            drag: self.drag.unwrap_or(drag),
            flutter: self.flutter.unwrap_or(flutter),
            gravity: self.gravity.unwrap_or(1.0),
            buoyancy: self.buoyancy.unwrap_or(buoyancy),
            tip_weight: self.tip_weight.unwrap_or(0.0),
            radius: self.radius.unwrap_or(radius * stature),
            friction: self.friction.unwrap_or(friction),
            layer: self.layer,
            weight: self.weight.unwrap_or(1.0),
            is_attached: self.attached.is_none_or(|own| own >= 0.5),
            are_tips_held: self.tips_held.map_or(preset == Preset::Necklace, |own| own >= 0.5),
            links: self.links.unwrap_or(1.0),
        }
    }
}
