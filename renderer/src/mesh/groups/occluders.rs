//! Picks the walls that hide most from a place.

use diptych_assets::Bounds;

use super::Groups;
use super::patch::BLOCK;
use crate::culling::Wall;
use crate::mesh::Models;
use crate::mesh::levels::Gauge;
use crate::rows::matrix_of;
use crate::view::Sight;

/// A wall counts if its side spans so many radians.
const LEAST_ANGLE: f32 = 0.06;
/// No more are looked at, so that a pile of them in one place costs no more.
const MOST_CANDIDATES: usize = 8192;

/// Walls in the world that face the eye, each with the solid angle that it spans and its distance.
#[derive(Default)]
pub struct Occluders(pub Vec<(f32, f32, Wall)>);

/// Where walls are wanted for.
pub struct Outlook<'a> {
    pub gauge: &'a Gauge,
    pub sight: &'a Sight,
    /// How far the eye may move, with the same level still being drawn.
    pub slack: f32,
    pub wants_restless: bool,
    pub most: usize,
}

impl Groups {
    /// The nearest first. They are faces of the very level that is drawn, so they hide nothing that it does not.
    pub(super) fn find_occluders(&self, models: &Models, outlook: &Outlook, Occluders(found): &mut Occluders) {
        let Outlook { gauge, sight, slack, .. } = *outlook;
        // What a wall must span does not go by its distance if the view has no perspective.
        let least_side = |bounds: &Bounds| {
            LEAST_ANGLE * if gauge.for_each_metre > 0.0 { bounds.distance(gauge.eye) } else { 500.0 * gauge.at_eye }
        };
        let smallest = self.roster.bounds.map_or(0.0, |own| least_side(&own));
        found.clear();
        for entry in self
            .roster
            .walled
            .iter()
            .map(|&own| &self.roster.entries[own as usize])
            .take_while(|own| own.breadth >= smallest)
        {
            let counts = |bounds: &Bounds| entry.breadth >= least_side(bounds) && sight.sees(bounds);
            if entry.count == 0 || !counts(&entry.bounds) || entry.is_restless && !outlook.wants_restless {
                continue;
            }
            let (group, levels) = (self.group(entry.group), &self.levels[entry.group as usize]);
            let (patch, walls) = (&group.patches[entry.patch as usize], &models[group.model].parts[group.part].walls);
            let blocks = patch.blocks.iter().zip(patch.rows.chunks(BLOCK)).filter(|own| counts(own.0));
            for matrix in blocks.flat_map(|own| own.1).map(matrix_of).filter(|own| counts(&levels.bounds(own))) {
                let distance = levels.distance(&matrix, gauge);
                let [near, far] = [distance * 0.999 - slack, distance * 1.001 + slack]
                    .map(|own| levels.rank(own, entry.scale, gauge));
                if near != far || !levels.shows(near) || found.len() > MOST_CANDIDATES {
                    continue;
                }
                let least_area = (least_side(&levels.bounds(&matrix)) / entry.scale).powi(2);
                for wall in walls[near as usize - 1].iter().take_while(|own| own.facing().length() >= least_area) {
                    let wall = wall.transformed(&matrix);
                    let (bounds, to_eye) = (Bounds::around(wall.0), gauge.eye - wall.middle());
                    let wall = if patch.class.mirrored { wall.flipped() } else { wall };
                    let (shown, distance) = (wall.facing().dot(to_eye.normalize_or_zero()), bounds.distance(gauge.eye));
                    let is_counted = (shown > 0.0 || group.variant.double_sided)
                        && wall.facing().length() >= least_side(&bounds).powi(2);
                    if is_counted && sight.sees(&bounds) {
                        found.push((
                            shown.abs() / (distance * distance + shown.abs() + 1e-9),
                            distance,
                            if shown > 0.0 { wall } else { wall.flipped() },
                        ));
                    }
                }
            }
        }
        if found.len() > outlook.most {
            found.select_nth_unstable_by(outlook.most, |a, b| b.0.total_cmp(&a.0));
            found.truncate(outlook.most);
        }
        found.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    }
}
