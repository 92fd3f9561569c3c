//! The open ground in a level rectangle, found from a world's triangles.

use diptych_assets::Bounds;
use diptych_assets::generate::ramp;
use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Solid;
use crate::geometry::{SolidSet, facing};

/// Ground is bare if anything lies from this near above it to this far: a road, a floor, a rock.
const COVERED: std::ops::Range<f32> = 0.005..3.0;
/// The least `y` of a normal where things grow.
const STEEPEST: f32 = 0.7;

#[derive(Clone, Copy)]
struct Spot {
    height: f32,
    normal: Vec3,
    is_open: bool,
    /// How tall grass grows, from 0 to 1.
    lushness: f32,
    /// How far above it the next surface lies, and whether that is seen from behind.
    headroom: f32,
    is_inside: bool,
    is_land: bool,
}

/// The ground in a level rectangle: the lowest surface that faces up, in the middle of each cell.
#[derive(Clone)]
pub struct Ground {
    corner: Vec2,
    cell_size: Vec2,
    cells: UVec2,
    spots: Vec<Spot>,
    /// Whether no solid was found.
    is_made_up: bool,
}

impl Ground {
    /// Looks at a rectangle of `size` metres along x and z around `center`. If no solid faces up anywhere in it, the
    /// ground is level with that point.
    pub fn survey(solids: &[Solid], center: Vec3, size: Vec2, cells: UVec2) -> Self {
        let nowhere = Spot {
            height: f32::INFINITY,
            normal: Vec3::Y,
            is_open: false,
            lushness: 1.0,
            headroom: f32::INFINITY,
            is_inside: false,
            is_land: false,
        };
        let spots = vec![nowhere; cells.as_usizevec2().element_product()];
        let mut ground = Self {
            corner: center.xz() - size / 2.0,
            cell_size: size / cells.as_vec2(),
            cells,
            spots,
            is_made_up: false,
        };
        let column = Bounds::centered(center, Vec3::new(size.x, f32::MAX, size.y));
        for terrain in solids.iter().filter_map(Solid::terrain) {
            for (cell, spot) in ground.cells().zip(&mut ground.spots) {
                let place = ground.corner + (cell.as_vec2() + 0.5) * ground.cell_size;
                if let Some((height, normal)) = terrain.ground(place).filter(|own| own.0 < spot.height) {
                    let lushness = ramp(0.25, 0.9, terrain.land().lushness(place));
                    *spot = Spot {
                        height,
                        normal,
                        is_open: normal.y >= STEEPEST && lushness > 0.0,
                        lushness,
                        is_land: true,
                        ..nowhere
                    };
                }
            }
        }
        let triangles =
            || solids.iter().filter(|own| own.terrain().is_none()).flat_map(|solid| solid.triangles_near(column));
        for triangle in triangles().filter(|&own| facing(own).y > 0.0) {
            ground.rasterise(triangle, |spot, height, normal| {
                // What is sunk in a terrain does not take its place.
                if height < spot.height && !spot.is_land {
                    *spot = Spot { height, normal, is_open: normal.y >= STEEPEST, ..nowhere };
                }
            });
        }
        for triangle in triangles() {
            ground.rasterise(triangle, |spot, height, normal| {
                if (COVERED.start..spot.headroom).contains(&(height - spot.height)) {
                    (spot.headroom, spot.is_inside) = (height - spot.height, normal.y > 0.0);
                }
            });
        }
        ground.spots.iter_mut().for_each(|spot| spot.is_open &= spot.headroom >= COVERED.end && !spot.is_inside);
        let is_open = ground.spots.iter().all(|spot| spot.height.is_infinite());
        ground.is_made_up = is_open;
        let unfound = ground.spots.iter_mut().filter(|spot| spot.height.is_infinite());
        unfound.for_each(|spot| *spot = Spot { height: center.y, is_open, ..nowhere });
        ground
    }

    /// Moves by whole cells, and looks only at those that are new. Nothing grows where no solid is.
    pub(crate) fn shift(&mut self, solids: &SolidSet, by: IVec2, corner: Vec2) {
        let (cells, by) = (self.cells.as_ivec2(), by.clamp(-self.cells.as_ivec2(), self.cells.as_ivec2()));
        let moved = (by.y * cells.x + by.x).rem_euclid(cells.element_product());
        self.spots.rotate_left(moved as usize);
        self.corner = corner;
        for axis in (0..2).filter(|&own| by[own] != 0) {
            let (mut first, mut count) = (UVec2::ZERO, self.cells);
            (first[axis], count[axis]) =
                (if by[axis] > 0 { (cells - by)[axis] as u32 } else { 0 }, by[axis].unsigned_abs());
            let (middle, size) =
                (corner + (first.as_vec2() + count.as_vec2() / 2.0) * self.cell_size, count.as_vec2() * self.cell_size);
            let center = Vec3::new(middle.x, 0.0, middle.y);
            let near: Vec<_> =
                solids.near(Bounds::centered(center, Vec3::new(size.x, f32::MAX, size.y))).cloned().collect();
            let strip = Self::survey(&near, center, size, count);
            for (cell, spot) in strip.cells().map(|own| own + first).zip(&strip.spots) {
                self.spots[(cell.y * self.cells.x + cell.x) as usize] =
                    Spot { is_open: spot.is_open && !strip.is_made_up, ..*spot };
            }
        }
    }

    /// The box around all that is open.
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.cells().filter_map(|cell| self.open_at(cell)))
    }

    /// The height and the normal at a place, as the plane of its cell gives them.
    pub(crate) fn under(&self, place: Vec2) -> Option<(f32, Vec3)> {
        let at = (place - self.corner) / self.cell_size;
        (at.cmpge(Vec2::ZERO).all() && at.cmplt(self.cells.as_vec2()).all()).then_some(())?;
        let Spot { height, normal, .. } = self.spots[at.as_uvec2().dot(UVec2::new(1, self.cells.x)) as usize];
        Some((height - normal.xz().dot((at.fract() - 0.5) * self.cell_size) / normal.y.max(STEEPEST), normal))
    }

    fn rasterise(&mut self, triangle: [Vec3; 3], mut visit: impl FnMut(&mut Spot, f32, Vec3)) {
        let normal = facing(triangle).normalize();
        if normal.y.abs() < 0.02 {
            return;
        }
        let [a, b, c] = triangle.map(|own| (own.xz() - self.corner) / self.cell_size - 0.5);
        let (first, end) = (a.min(b).min(c).ceil().as_uvec2(), (a.max(b).max(c) + 1.0).as_uvec2().min(self.cells));
        let area = (b - a).perp_dot(c - a);
        for cell in (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| UVec2::new(x, z))) {
            let [a, b, c] = [a, b, c].map(|own| own - cell.as_vec2());
            let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            // A little over, so that no cell falls between two triangles.
            if shares.min_element() >= -1e-4 {
                let height = shares.dot(triangle.map(|own| own.y).into());
                visit(&mut self.spots[(cell.y * self.cells.x + cell.x) as usize], height, normal);
            }
        }
    }

    /// Every cell, with x running fastest.
    pub fn cells(&self) -> impl Iterator<Item = UVec2> + use<> {
        let UVec2 { x: width, y: depth } = self.cells;
        (0..depth).flat_map(move |z| (0..width).map(move |x| UVec2::new(x, z)))
    }

    /// The point of the ground in the middle of a cell, in metres, unless it is steep, covered or missing.
    pub fn open_at(&self, cell: UVec2) -> Option<Vec3> {
        let spot = self.spots.get((cell.y * self.cells.x + cell.x) as usize).filter(|spot| spot.is_open)?;
        let middle = self.corner + (cell.as_vec2() + 0.5) * self.cell_size;
        Some(Vec3::new(middle.x, spot.height, middle.y))
    }

    /// For each cell: its height, its slope along x and z, and how tall grass grows.
    pub(crate) fn texels(&self) -> impl Iterator<Item = [f32; 4]> {
        self.spots.iter().map(|&Spot { height, normal, is_open, lushness, .. }| {
            let slope = -normal.xz() / normal.y.max(STEEPEST);
            [height, slope.x, slope.y, f32::from(is_open) * lushness]
        })
    }
}
