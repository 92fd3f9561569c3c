//! Loads a scene's terrains, answers for them, strews models over them, and finds what open snow cannot handle.

use std::collections::BTreeMap;

use diptych_assets::generate::Pattern;
use diptych_assets::terrain::{Footing, Scatter, Terrain, TerrainSettings};
use diptych_assets::{Bounds, SettingError};
use diptych_renderer::Places;
use diptych_sims::SnowSettings;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::scenery::{Surfaces, scenery};
use crate::{Actors, find};

/// What lies between these heights above the ground can be walked on or under.
const OVERHANG: std::ops::Range<f32> = 0.8..30.0;
/// The square metres of underside that make an overhang.
const LEAST_OVERHANG: f32 = 2.0;

impl Actors {
    /// The height and the normal of the highest terrain at an x and a z. Lengths are in metres.
    pub fn ground(&self, place: Vec2) -> Option<(f32, Vec3)> {
        self.terrains.values().filter_map(|own| own.ground(place)).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The highest terrain's point at an x and a z in metres, with its normal, its layer and its surface.
    pub fn footing(&self, place: Vec2) -> Option<Footing<'_>> {
        self.terrains.values().filter_map(|own| own.footing(place)).max_by(|a, b| a.position.y.total_cmp(&b.position.y))
    }
}

pub(crate) fn terrains(all: &BTreeMap<String, TerrainSettings>) -> Result<BTreeMap<String, Terrain>, SettingError> {
    all.iter()
        .map(|(name, own)| Ok((name.clone(), Terrain::new(own).map_err(|error| error.under(&["terrains", name]))?)))
        .collect()
}

pub(crate) fn strew(
    name: &str,
    scatter: &Scatter,
    terrains: &BTreeMap<String, Terrain>,
) -> Result<Places, SettingError> {
    let index = match &scatter.terrain {
        Some(name) => find("terrain", "terrain", name, terrains.keys().map(String::as_str))?,
        None if terrains.len() == 1 => 0,
        None => {
            return Err(SettingError::new(
                "terrain",
                format_args!("is missing, and the scene has {} to choose from", terrains.len()),
            ));
        }
    };
    let own = name.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    let scatter = Scatter { seed: scatter.seed.or(Some(own)), ..scatter.clone() };
    Ok(scatter.places(terrains.values().nth(index).expect("it was found among them"))?.into_iter().collect())
}

/// A warning for each layer that nothing gives a look.
pub(crate) fn blank_layers(all: &BTreeMap<String, TerrainSettings>) -> impl Iterator<Item = String> {
    let layers = all.iter().flat_map(|(terrain, own)| own.layers.iter().map(move |(name, own)| (terrain, name, own)));
    layers
        .filter(|(_, name, own)| own.texture.is_none() && own.pattern.is_none() && own.color.is_none() && name.parse::<Pattern>().is_err())
        .map(|(terrain, name, _)| format!("`terrains.{terrain}.layers.{name}` is plain grey: give it a `texture`, a `color` or a `pattern` such as \"turf\""))
}

/// Carries over what needs no new heights or layers.
pub(crate) fn retune(terrain: &mut Terrain, [old, new]: [&TerrainSettings; 2]) -> Result<(), SettingError> {
    new.validate()?;
    let mut rest =
        TerrainSettings { detail: old.detail, shadow: old.shadow, volumes: old.volumes.clone(), ..new.clone() };
    rest.patches
        .iter_mut()
        .for_each(|(name, own)| own.removed = old.patches.get(name).map_or(own.removed, |own| own.removed));
    if rest != *old {
        *terrain = Terrain::new(new)?;
    }
    (terrain.detail, terrain.casts_shadow) = (new.detail, new.shadow);
    terrain.volumes.clone_from(&new.volumes);
    let mut changed = new.patches.iter().filter(|(name, own)| old.patches.get(*name) != Some(own));
    changed.try_for_each(|(name, own)| terrain.set_removed(name, own.removed))
}

/// Open snow knows one height at each place. Returns a warning for each thing that makes a second. The actors must be placed.
pub(crate) fn check_snow(snow: &SnowSettings, actors: &Actors) -> Result<Vec<String>, SettingError> {
    if snow.open.is_none() {
        return Ok(Vec::new());
    }
    if actors.terrains.is_empty() {
        return Err(SettingError::new("open", "lies on terrains, and the scene has none").under(&["snow"]));
    }
    let warning = |what: String, at: Vec3| {
        format!(
            "{what} overhangs the ground near [{:.0}, {:.0}]: open snow lies under it too, and takes no prints on top of it",
            at.x, at.z
        )
    };
    let is_overhead = |at: &Vec3| actors.ground(at.xz()).is_some_and(|own| OVERHANG.contains(&(at.y - own.0)));
    let mut warnings = Vec::new();
    for (_, actor) in scenery(actors).filter(|own| own.1.model().materials.iter().all(|own| own.growth.is_none())) {
        let (mut area, mut place) = (0.0, Vec3::ZERO);
        for solid in Surfaces::default().of_actor(actor, false) {
            // A roof may be one sheet that faces up.
            let is_sheet = solid.triangles().all(|[a, b, c]| (b - a).cross(c - a).y >= 0.0)
                && solid
                    .triangles()
                    .flatten()
                    .all(|own| actors.ground(own.xz()).is_none_or(|ground| own.y - ground.0 > OVERHANG.start));
            let own = solid.triangles().filter_map(|[a, b, c]| {
                let area = (b - a).cross(c - a).y / if is_sheet { 2.0 } else { -2.0 };
                let mut tried = [(a + b + c) / 3.0, a.midpoint(b), b.midpoint(c), c.midpoint(a)].into_iter();
                Some(area).filter(|&own| own > 0.0).zip(tried.find(is_overhead))
            });
            let found = own.fold((0.0, place), |all, own| (all.0 + own.0, own.1));
            (area, place) = if found.0 > area { found } else { (area, place) };
        }
        warnings.extend((area > LEAST_OVERHANG).then(|| warning(format!("model `{}`", actor.name), place)));
    }
    let columns = actors.terrains.iter().map(|(name, own)| (name, own.land().bounds));
    let columns: Vec<_> =
        columns.map(|(name, own)| (name, Bounds { min: own.min.with_y(0.0), max: own.max.with_y(1.0) })).collect();
    for (index, (name, own)) in columns.iter().enumerate() {
        let shared = columns[..index]
            .iter()
            .find_map(|other| own.overlap(&other.1).filter(|own| own.size().xz().min_element() > 1.0));
        warnings.extend(shared.map(|own| warning(format!("terrain `{name}`, or one that it overlaps,"), own.center())));
    }
    Ok(warnings)
}
