//! All of a character's cloth that does not change as it moves.

use std::collections::BTreeMap;

use diptych_assets::setting::{self, SettingError};
use diptych_assets::{Bounds, Dials, Model, Selection};
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::part::Fabric;
use super::rods::Hold;
use super::skin::{Mesh, Pin, turn_of};
use super::solid::Solid;
use super::strands::{Rest, Strand, side_by_side};
use super::{Anchor, BodySettings, Part};

/// The most parts of one character.
pub const MAX_PARTS: usize = 64;
/// The most particles of one character.
pub const MAX_PARTICLES: usize = 100_000;
/// A person's height.
const STATURE: f32 = 1.75;

/// What a character wears, and what of it that meets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attire {
    /// The parts that swing, by name.
    pub parts: BTreeMap<String, Part>,
    /// What of the character's own body they meet.
    pub body: BodySettings,
    #[doc(hidden)]
    pub _more: (),
}

impl Attire {
    /// Refuses values out of range, and does not look at any model.
    ///
    /// # Errors
    /// Names `cloth` if there are over [`MAX_PARTS`], or the setting of a part or of the body that is out of range.
    pub fn validate(&self) -> Result<(), SettingError> {
        setting::at_most("cloth", self.parts.len() as u64, MAX_PARTS as u64)?;
        self.parts.iter().try_for_each(|(name, own)| own.validate().map_err(|error| error.under(&["cloth", name])))?;
        self.body.validate().map_err(|error| error.under(&["body"]))
    }

    /// Refuses values out of range, and what a model at some scale has not got.
    ///
    /// # Errors
    /// Names what [`validate`](Self::validate) would; `scale` if it is out of range; a key whose bones or meshes are
    /// missing or are cloth already; or the number of strands or particles if it is too large.
    pub fn check(&self, model: &Model, scale: Vec3) -> Result<(), SettingError> {
        Rig::new(model, scale, self).map(drop)
    }

    /// Whether the other has the same strands and the same body.
    pub(super) fn is_cut_like(&self, other: &Self) -> bool {
        let cut = |(name, own): (&String, &Part)| {
            (name.clone(), own.bones.clone(), own.anchor, own.meets.clone(), own.fabric(name, 1.0).is_linked)
        };
        self.body == other.body && self.parts.iter().map(cut).eq(other.parts.iter().map(cut))
    }
}

/// A node, or the model's origin, with the inverse of its place at rest.
#[derive(Clone, Copy, Debug)]
pub struct Carrier(Option<usize>, Affine3A);

impl Carrier {
    fn new(rest: &Rest, node: Option<usize>, scale: Vec3) -> Self {
        Self(node, node.map_or(Affine3A::from_scale(scale), |own| rest.nodes[own]).inverse())
    }

    /// How it has turned since it was at rest, and where the origin of the model at rest has gone with it.
    pub fn moved(&self, pose: &WearerPose) -> (Quat, Affine3A) {
        let moved = self.0.map_or(pose.origin, |own| pose.nodes[own]) * self.1;
        (turn_of(Mat3::from(moved.matrix3)), moved)
    }
}

/// A character at one moment, as its animation has it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct WearerPose<'a> {
    /// Where its model's origin is.
    pub origin: Affine3A,
    /// Where each node is, as [`Model::place_nodes`] gives.
    pub nodes: &'a [Affine3A],
    /// Its morph weights.
    pub dials: &'a Dials,
}

impl<'a> WearerPose<'a> {
    /// A pose of its origin, its nodes and its dials.
    pub fn new(origin: Affine3A, nodes: &'a [Affine3A], dials: &'a Dials) -> Self {
        Self { origin, nodes, dials }
    }
}

pub struct Rig {
    pub strands: Vec<Strand>,
    /// For each part: the pairs of strands that are linked, and a point of the wearer that they lie around.
    pub neighbours: Vec<(Vec<[usize; 2]>, Vec3)>,
    carriers: Vec<(Carrier, Option<Pin>)>,
    /// The bone that stands for the whole character, and where it is at rest.
    hub: (Carrier, Vec3),
    /// At rest, with a bit for each part that meets it.
    capsules: Vec<(Carrier, Solid, u64)>,
    pub meshes: Vec<Mesh>,
    /// Every node at rest.
    pub rest: Vec<Affine3A>,
    /// The nodes that only ride on a strand, with their parents.
    pub riders: Vec<(usize, usize)>,
    pub stature: f32,
}

impl Rig {
    pub fn new(model: &Model, scale: Vec3, attire: &Attire) -> Result<Self, SettingError> {
        attire.validate()?;
        setting::each_within("scale", scale.abs().to_array(), 1e-6..=setting::MAX_DISTANCE)?;
        let rest = Rest::new(model, scale);
        let size = Bounds::around(
            rest.flesh.iter().flatten().copied().chain((0..model.nodes.len()).map(|own| rest.place(own))),
        )
        .size();
        let stature = (size.max_element() / STATURE).clamp(0.01, 100.0);
        let (mut strands, mut neighbours, mut swings) = (Vec::new(), Vec::new(), vec![false; model.nodes.len()]);
        for (index, (name, part)) in attire.parts.iter().enumerate() {
            let own = Self::part(&rest, (index, name, part), &mut strands, &mut swings);
            neighbours.push(own.map_err(|error| error.under(&["cloth", name]))?);
        }
        let mut count = 1;
        strands.iter_mut().for_each(|own| (own.first, count) = (count as u32, count + own.points.len()));
        setting::within("the number of its particles", count - 1, 0..=MAX_PARTICLES)?;

        let parent = |own: &Strand| model.nodes[own.nodes[0]].parent;
        let is_flesh = |node: usize| !model.nodes[node].intangible;
        let is_pinned: Vec<_> = attire.parts.values().map(|own| own.anchor == Anchor::Skin).collect();
        let skin =
            is_pinned.contains(&true).then(|| Mesh::new(&rest, is_flesh, |own| !own.follows(|node| swings[node])));
        if let Some((name, _)) =
            attire.parts.iter().find(|own| own.1.anchor == Anchor::Skin && skin.as_ref().is_some_and(Mesh::is_empty))
        {
            return Err(SettingError::new("anchor", "is \"skin\", but the model has no triangle that is not cloth")
                .under(&["cloth", name]));
        }
        let carrier = |own: &Strand| {
            let pin = skin.as_ref().filter(|_| is_pinned[own.part]).and_then(|skin| skin.pin(&rest, own.points[0]));
            (Carrier::new(&rest, parent(own), scale), pin)
        };
        let hub = strands.iter().filter(|own| own.fork.is_none()).map(parent).min().flatten();
        let mut is_bone = vec![false; model.nodes.len()];
        strands.iter().flat_map(|own| &own.nodes).for_each(|&own| is_bone[own] = true);
        let riders = (0..model.nodes.len())
            .filter(|&own| swings[own] && !is_bone[own])
            .filter_map(|own| Some((own, model.nodes[own].parent?)));
        let mut rig = Self {
            carriers: strands.iter().map(carrier).collect(),
            hub: (Carrier::new(&rest, hub, scale), hub.map_or(Vec3::ZERO, |own| rest.place(own))),
            riders: riders.collect(),
            strands,
            neighbours,
            capsules: Vec::new(),
            meshes: Vec::new(),
            rest: rest.nodes.clone(),
            stature,
        };
        rig.fit_body(&rest, scale, attire, &swings).map(|()| rig)
    }

    /// Adds a part's strands, and marks its nodes.
    fn part(
        rest: &Rest,
        (index, name, part): (usize, &str, &Part),
        all: &mut Vec<Strand>,
        swings: &mut [bool],
    ) -> Result<(Vec<[usize; 2]>, Vec3), SettingError> {
        let (mut roots, is_linked, first) = (rest.roots(name, part)?, part.fabric(name, 1.0).is_linked, all.len());
        setting::within("the number of its strands", roots.len(), 0..=1000)?;
        let mut waiting = roots.clone();
        while let Some(node) = waiting.pop() {
            if std::mem::replace(&mut swings[node], true) {
                return Err(SettingError::new(
                    "bones",
                    format_args!("takes in `{}`, which is cloth already", rest.model.nodes[node].name),
                ));
            }
            waiting.extend(&rest.children[node]);
        }
        let is_ring = is_linked && side_by_side(rest, &mut roots);
        let mut own = rest.strands(index, &roots, first);
        let trunks = own.iter().take_while(|own| own.fork.is_none()).count();
        if trunks == 0 {
            return Err(SettingError::new("bones", "names no bone that has any length, or moves any vertex"));
        }
        let pairs = (0..trunks).map(|left| [left, (left + 1) % trunks]).take(if is_linked {
            trunks - usize::from(!is_ring)
        } else {
            0
        });
        let (pairs, unframed): (Vec<_>, _) = (pairs.collect(), own.clone());
        for (index, strand) in own.iter_mut().enumerate() {
            let sides = |at: usize| {
                pairs
                    .iter()
                    .filter(|own| own.contains(&index))
                    .map(|&[left, right]| {
                        let [left, right] = [left, right]
                            .map(|other| unframed[other].points[unframed[other].beside(at, &unframed[index])]);
                        right - left
                    })
                    .reduce(|a, b| a + b)
            };
            rest.frame(strand, sides);
        }
        let middle = own.iter().flat_map(|own| &own.points).sum::<Vec3>()
            / own.iter().map(|own| own.points.len()).sum::<usize>() as f32;
        let inside =
            rest.model.nodes[own[0].nodes[0]].parent.map_or(Vec3::ZERO, |own| rest.place(own)).with_y(middle.y);
        all.append(&mut own);
        Ok((pairs.into_iter().map(|own| own.map(|own| first + own)).collect(), inside))
    }

    fn fit_body(&mut self, rest: &Rest, scale: Vec3, attire: &Attire, swings: &[bool]) -> Result<(), SettingError> {
        let (model, body) = (rest.model, &attire.body);
        let select = |own: &Option<Selection>, absent: bool, tables: &[&str], key: &str| {
            model
                .select(own.as_ref().unwrap_or(&Selection::All(absent)))
                .map_err(|problem| SettingError::new(key, problem).under(tables))
        };
        let (fitted, meshed) = (
            select(&body.capsules, body.meshes.is_none(), &["body"], "capsules")?,
            select(&body.meshes, false, &["body"], "meshes")?,
        );
        let met = attire
            .parts
            .iter()
            .map(|(name, own)| select(&own.meets, true, &["cloth", name], "meets"))
            .collect::<Result<Vec<_>, _>>()?;
        let face = body
            .face
            .as_ref()
            .map(|own| setting::find_name("bone", own, model.nodes.iter().map(|own| own.name.as_str())));
        let face = face.transpose().map_err(|problem| SettingError::new("face", problem).under(&["body"]))?;
        for (node, hull) in
            model.fit_hulls().into_iter().filter(|&(node, _)| fitted[node] && !swings[node] && Some(node) != face)
        {
            let parts = met.iter().rev().fold(0, |bits, own| bits << 1 | u64::from(own[node]));
            // Fingers are too thin to hold cloth.
            for mut own in hull.capsules(&rest.nodes[node]).filter(|own| own.radius > 0.018 * self.stature) {
                own.radius *= body.girth.unwrap_or(1.0);
                self.capsules.push((Carrier::new(rest, Some(node), scale), Solid::capsule(own), parts));
            }
        }
        let whole = body
            .meshes
            .as_ref()
            .map(|_| ("meshes", Mesh::new(rest, |node| meshed[node], |own| !own.follows(|node| swings[node]))));
        let head = face.map(|bone| {
            ("face", Mesh::new(rest, |node| !model.nodes[node].intangible, |own| own.follows(|node| node == bone)))
        });
        for (key, mesh) in whole.into_iter().chain(head) {
            if mesh.is_empty() {
                return Err(SettingError::new(key, "has no triangle that is not cloth").under(&["body"]));
            }
            self.meshes.push(if let Some(bone) = face.filter(|_| key == "face") {
                mesh.with_cube_map(rest, bone)
            } else {
                mesh
            });
        }
        Ok(())
    }

    pub fn fabrics(&self, attire: &Attire) -> Vec<Fabric> {
        attire.parts.iter().map(|(name, own)| own.fabric(name, self.stature)).collect()
    }

    /// Where the character is, and which way it heads. Its lean is left out, since cloth hangs by gravity.
    pub fn hub(&self, pose: Option<&WearerPose>) -> (Vec3, Quat) {
        let Some((turn, moved)) = pose.map(|own| self.hub.0.moved(own)) else { return (self.hub.1, Quat::IDENTITY) };
        let heading = glam::Vec2::new(turn.y, turn.w).normalize_or(glam::Vec2::Y);
        (moved.transform_point3(self.hub.1), Quat::from_xyzw(0.0, heading.x, 0.0, heading.y))
    }

    /// Those of a pose, or at rest, counted from `origin`.
    pub fn holds(&self, pose: Option<&WearerPose>, origin: Vec3) -> impl Iterator<Item = Hold> {
        self.strands.iter().zip(&self.carriers).map(move |(strand, (carrier, pin))| {
            let [root, tip] = [strand.points[0], strand.points[strand.nodes.len()]];
            let (position, turn) = match (pose, pin) {
                (None, _) => (root, Quat::IDENTITY),
                (Some(pose), Some(pin)) => pin.at(pose.nodes, pose.dials),
                (Some(pose), None) => {
                    let (turn, moved) = carrier.moved(pose);
                    (moved.transform_point3(root), turn)
                }
            };
            Hold { position: position - origin, turn, tip: position - origin + turn * (tip - root) }
        })
    }

    /// The same for its capsules, each with the parts that meet it.
    pub fn capsules(&self, pose: Option<&WearerPose>, origin: Vec3) -> impl Iterator<Item = (Solid, u64)> {
        self.capsules.iter().map(move |&(carrier, own, parts)| {
            let (turn, moved) = pose.map_or((Quat::IDENTITY, Affine3A::IDENTITY), |pose| carrier.moved(pose));
            (own.carried(turn, moved.transform_point3(own.center) - turn * own.center - origin), parts)
        })
    }
}
