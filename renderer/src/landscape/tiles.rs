//! Chooses a terrain's tiles. Each level serves out to a distance, and its vertices slide onto the next level's before they get
//! there. A vertex goes by its own distance alone, so tiles that meet agree, and nothing pops.

use diptych_assets::Bounds;
use diptych_assets::terrain::{TILE, Terrain};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::Scene;

/// Under snow, a cell is halved at most so many times.
const MOST_HALVINGS: f32 = 5.0;

pub(crate) struct Tile {
    pub bounds: Bounds,
    /// Its first point, the points from one vertex to the next, and the distance at which its level ends.
    pub instance: Vec4,
    pub has_holes: bool,
}

pub(crate) struct Tiler<'a> {
    pub terrain: &'a Terrain,
    pub eye: Vec2,
    /// Distances are measured as if all of it lay this far below the eye.
    pub lift: f32,
    finest: i32,
    /// How far snow can lie above it.
    headroom: f32,
}

impl<'a> Tiler<'a> {
    pub fn new(terrain: &'a Terrain, scene: &Scene) -> Self {
        let (land, eye, snow) = (terrain.land(), scene.camera.position, super::open_snow(scene));
        let below = land.heights.height(eye.clamp(land.bounds.min, land.bounds.max).xz()).unwrap_or(land.bounds.max.y);
        let halvings = snow.map_or(0.0, |own| {
            let cell = own.area()[1].x / own.state().size().x as f32;
            (land.heights.lattice()[1].max_element() / cell).log2().clamp(0.0, MOST_HALVINGS)
        });
        let headroom = snow.map_or(0.0, |own| 2.0 * own.settings().ceiling());
        Self { terrain, eye: eye.xz(), lift: 0.5 * (eye.y - below).max(0.0), finest: -(halvings as i32), headroom }
    }

    /// Roughly from near to far.
    pub fn visit(&self, visit: &mut impl FnMut(Tile)) {
        self.descend(self.terrain.land().top_level() as i32, UVec2::ZERO, visit);
    }

    fn descend(&self, level: i32, tile: UVec2, visit: &mut impl FnMut(Tile)) {
        let (land, step) = (self.terrain.land(), (level as f32).exp2());
        let ([corner, spacing], last) = (land.heights.lattice(), (land.heights.points() - 1).as_vec2());
        let first = (tile * TILE).as_vec2() * step;
        let Some(range) = land.range(level.max(0) as u32, tile >> (-level).max(0)).filter(|_| first.cmplt(last).all())
        else {
            return;
        };
        let end = (first + TILE as f32 * step).min(last);
        let [min, max] = [first, end].map(|own| corner + own * spacing);
        let reach = self.terrain.detail * step * spacing.max_element();
        if level > self.finest && (self.eye - self.eye.clamp(min, max)).length().hypot(self.lift) < reach / 2.0 {
            let nearest = UVec2::from(self.eye.cmpgt((min + max) / 2.0));
            let children = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
            return children.into_iter().for_each(|own| self.descend(level - 1, 2 * tile + (own ^ nearest), visit));
        }
        let (holes, cells) = (self.terrain.holes(), [first.as_uvec2(), end.ceil().as_uvec2()]);
        let row = |z: u32| &holes[(z * last.x as u32) as usize..][cells[0].x as usize..cells[1].x as usize];
        // Searching a far tile would cost more than its few pixels do.
        let has_holes = !holes.is_empty() && (level > 1 || (cells[0].y..cells[1].y).any(|z| row(z).contains(&255)));
        let bounds =
            Bounds { min: Vec3::new(min.x, range.x, min.y), max: Vec3::new(max.x, range.y + self.headroom, max.y) };
        visit(Tile { bounds, instance: Vec4::new(first.x, first.y, step, reach), has_holes });
    }
}
