use std::collections::BTreeMap;

use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Capsule, Scratch};
use diptych_renderer::{CapsuleBody, CapsuleLook, MAX_CAPSULES};
use glam::{Affine3A, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::uploads::Uploads;
use crate::{ActorId, Actors};

/// The most bodies that cast them in a frame: the nearest.
const MOST_BODIES: usize = 128;

/// Soft shadows from capsules that are fitted to models, and the `[capsule_shadows]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CapsuleShadows {
    /// How capsules shade, outside all volumes and unless the shot says otherwise.
    pub look: CapsuleLook,
    /// The metres from the camera within which bodies cast capsule shadows.
    pub distance: f32,
    /// Places where capsules shade otherwise, by name.
    pub volumes: BTreeMap<String, CapsuleVolume>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

/// A box in which bodies have another look.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CapsuleVolume {
    /// Its middle, in metres.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// In metres along its own axes.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// In degrees about y.
    pub turn: f32,
    /// The metres outside it over which its look fades.
    pub blend: f32,
    /// How bodies in it shade.
    pub look: CapsuleLook,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for CapsuleShadows {
    fn default() -> Self {
        Self { look: CapsuleLook::default(), distance: 30.0, volumes: BTreeMap::new(), _more: () }
    }
}

impl Default for CapsuleVolume {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            size: Vec3::splat(4.0),
            turn: 0.0,
            blend: 1.0,
            look: CapsuleLook::default(),
            _more: (),
        }
    }
}

impl CapsuleVolume {
    fn validate(&self) -> Result<(), SettingError> {
        setting::point("position", self.position)?;
        setting::each_within("size", self.size.to_array(), 0.0..=MAX_DISTANCE)?;
        setting::within("turn", self.turn, -720.0..=720.0)?;
        setting::within("blend", self.blend, 1e-3..=MAX_DISTANCE)?;
        self.look.validate().map_err(|error| error.under(&["look"]))
    }

    fn share_at(&self, point: Vec3) -> f32 {
        crate::mood::share_in_box(point - self.position, self.size, self.turn, self.blend)
    }
}

impl CapsuleShadows {
    /// Refuses values out of range.
    ///
    /// # Errors
    /// The first key that is out of range, in its own table or a volume's.
    pub fn validate(&self) -> Result<(), SettingError> {
        self.look.validate().map_err(|error| error.under(&["look"]))?;
        setting::within("distance", self.distance, 1e-3..=MAX_DISTANCE)?;
        self.volumes.iter().try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["volumes", name])))
    }

    /// `in_shot` changes a look as the shot does.
    pub(crate) fn bodies(
        &self,
        actors: &Actors,
        uploads: &Uploads,
        eye: Vec3,
        in_shot: impl Fn(CapsuleLook) -> CapsuleLook,
    ) -> Scratch<CapsuleBody> {
        let casters =
            actors.iter().filter(|&(id, own)| !own.is_hidden && own.lighting().capsules.unwrap_or(!actors.stays(id)));
        let places = casters.flat_map(|(id, own)| {
            own.copies().map(move |by| (id, by, (by * own.origin).transform_point3(uploads.bounds(own).center())))
        });
        let mut near: Scratch<(ActorId, Affine3A, Vec3)> =
            places.filter(|own| own.2.distance(eye) < self.distance).collect();
        near.sort_unstable_by(|a, b| a.2.distance_squared(eye).total_cmp(&b.2.distance_squared(eye)));
        let body = |&(id, by, middle): &(ActorId, Affine3A, Vec3)| {
            let actor = actors.get(id).ok()?;
            let hulls = uploads.hulls(actor).iter().flat_map(|(node, own)| own.capsules(&(by * actor.nodes[*node])));
            let mut capsules: Scratch<Capsule> =
                hulls.filter(|own| (own.ends[0] + own.ends[1] + own.radius).is_finite()).collect();
            // Those that hide most.
            let size = |own: &Capsule| own.radius * (own.radius + own.ends[0].distance(own.ends[1]));
            capsules.sort_unstable_by(|a, b| size(b).total_cmp(&size(a)));
            let look =
                in_shot(self.volumes.values().fold(self.look, |look, own| look.mixed(&own.look, own.share_at(middle))));
            let fade = (5.0 * middle.distance(eye) / self.distance - 4.0).max(0.0);
            let look = look.mixed(&CapsuleLook { strength: 0.0, ambient: 0.0, sun: 0.0, ..look }, fade.min(1.0));
            Some(CapsuleBody { capsules: capsules.iter().take(MAX_CAPSULES).copied().collect(), look })
        };
        near.iter().take(MOST_BODIES).filter_map(body).collect()
    }
}
