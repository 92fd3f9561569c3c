//! Clothes that are made to fit a model, with strands of bones for cloth to swing.

mod fit;
mod sew;

use glam::{Affine3A, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::setting::{self, MAX_DISTANCE, SettingError};
use crate::{Material, Mesh, Model, Node, Skin, Transform, choice};

/// What the node that a garment hangs from is tagged with.
const TAG: &str = "garment";

choice! {
    /// What a [`Garment`] is.
    pub enum GarmentKind {
        /// Down the back, from the shoulders.
        Cape = "cape",
        /// All round, from the waist.
        Skirt = "skirt",
        /// Out along +x, and down from its top corner.
        Flag = "flag",
        /// Long locks down the back.
        Hair = "hair",
        /// Beads over the chest.
        Necklace = "necklace",
    }
}

/// A generated garment, and the `[models.<name>.garments.<garment>]` table of a scene. Its wearer stands upright at rest, and
/// faces +z. Lengths are in metres on a person of 1.75 m, and go with the model's height.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Garment {
    /// What it is; absent, the kind that its name holds.
    pub kind: Option<GarmentKind>,
    /// What it hangs from; absent, the hips, the chest or the head by their usual names, and for a flag the model's top.
    pub bone: Option<String>,
    /// The metres from its roots to its hem.
    pub length: Option<f32>,
    /// The metres that its hem stands out; for a flag, its height.
    pub flare: Option<f32>,
    /// The metres from the body at which it starts, to go over another.
    pub clearance: f32,
    /// Moves its roots up by so many metres.
    pub rise: f32,
    /// Its strands, and the bones in each.
    pub bones: Option<[u32; 2]>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Garment {
    /// Its `kind`, or else the one that `name` holds.
    ///
    /// # Errors
    /// If `kind` is absent and the name holds none.
    pub fn kind(&self, name: &str) -> Result<GarmentKind, SettingError> {
        let named = || GarmentKind::ALL.iter().copied().find(|own| name.to_lowercase().contains(own.word()));
        let words: Vec<_> = GarmentKind::ALL.iter().map(|own| own.word()).collect();
        self.kind
            .or_else(named)
            .ok_or_else(|| SettingError::new("kind", format_args!("is missing. {}", setting::advise(name, &words))))
    }

    /// Refuses values out of range.
    ///
    /// # Errors
    /// Names the first key that is out of range, or `kind` if that is absent and the name holds none.
    pub fn validate(&self, name: &str) -> Result<(), SettingError> {
        setting::each_within("length", self.length, 0.01..=MAX_DISTANCE)?;
        setting::each_within("flare", self.flare, 0.0..=MAX_DISTANCE)?;
        setting::within("clearance", self.clearance, -1.0..=1.0)?;
        setting::within("rise", self.rise, -MAX_DISTANCE..=MAX_DISTANCE)?;
        setting::each_within("bones", self.bones.into_iter().flatten(), 2..=64)?;
        self.kind(name).map(drop)
    }
}

impl Model {
    /// Adds a garment, unless it has one of that name. Its strands hang from a node of the name, and its materials are `<name>` and
    /// `<name> hem`.
    ///
    /// # Errors
    /// If [`Garment::validate`] refuses it, another node has its name, or its bone is not found or is scaled to
    /// nothing.
    pub fn wear(&mut self, name: &str, garment: &Garment) -> Result<(), SettingError> {
        garment.validate(name)?;
        match self.nodes.iter().find(|own| own.name == name) {
            Some(own) if own.tags.iter().any(|own| own == TAG) => return Ok(()),
            Some(_) => {
                return Err(SettingError {
                    key: Vec::new(),
                    problem: "has the name of one of the model's nodes".into(),
                });
            }
            None => {}
        }
        let (kind, mut placed) = (garment.kind(name)?, Vec::new());
        self.place_nodes(&self.rest_pose(), Affine3A::IDENTITY, &mut placed);
        let fit::Fit { bone, strands, axis, stature } = fit::fit(self, &placed, garment, kind)?;

        let (hub, start) = (self.nodes.len(), strands[0][0]);
        let (scale, rotation, translation) = (bone.map_or(Affine3A::IDENTITY, |own| placed[own].inverse())
            * Affine3A::from_translation(start))
        .to_scale_rotation_translation();
        let rest = Transform { translation, rotation: rotation.normalize(), scale };
        if !rest.is_finite() {
            return Err(SettingError::new("bone", "is scaled to nothing"));
        }
        self.nodes.push(Node { name: name.into(), parent: bone, rest, tags: vec![TAG.into()], ..Node::default() });
        let mut skin = Skin { joints: vec![hub], inverse_binds: vec![Affine3A::from_translation(-start)], _more: () };
        for (strand, points) in strands.iter().enumerate() {
            for (index, &point) in points.iter().enumerate() {
                let (parent, from) =
                    index.checked_sub(1).map_or((hub, start), |own| (self.nodes.len() - 1, points[own]));
                skin.joints.push(self.nodes.len());
                skin.inverse_binds.push(Affine3A::from_translation(-point));
                let name = format!("{name}_{}_{}", strand + 1, index + 1);
                self.nodes.push(Node {
                    name,
                    parent: Some(parent),
                    rest: Transform::at(point - from),
                    ..Node::default()
                });
            }
        }
        let mut primitives = Vec::new();
        for (own, suffix) in sew::sew(kind, &strands, axis, stature).into_iter().zip(["", " hem"]) {
            primitives.push(crate::Primitive { material: self.materials.len(), ..own });
            self.materials.push(Material { name: format!("{name}{suffix}"), ..material(kind, !suffix.is_empty()) });
        }
        let (mesh, skin_index) = (Some(self.meshes.len()), Some(self.skins.len()));
        self.nodes.push(Node {
            name: format!("{name} mesh"),
            mesh,
            skin: skin_index,
            intangible: true,
            ..Node::default()
        });
        self.meshes.push(Mesh { primitives, ..Mesh::default() });
        self.skins.push(skin);
        self.fill_tangents();
        Ok(())
    }
}

fn material(kind: GarmentKind, is_hem: bool) -> Material {
    let plain = |color: Vec3, roughness| Material {
        base_color: color.extend(1.0),
        roughness,
        double_sided: true,
        ..Material::default()
    };
    match kind {
        GarmentKind::Hair => Material { anisotropy: 0.6, specular: 0.5, ..plain(Vec3::new(0.02, 0.012, 0.009), 0.45) },
        GarmentKind::Necklace => Material { metallic: 1.0, ..plain(Vec3::new(0.95, 0.7, 0.3), 0.3) },
        _ if is_hem => plain(Vec3::new(0.6, 0.38, 0.08), 0.55),
        _ => Material {
            sheen_color: Vec3::splat(0.15),
            sheen_roughness: 0.5,
            specular: 0.4,
            ..plain(Vec3::new(0.32, 0.02, 0.03), 0.85)
        },
    }
}
