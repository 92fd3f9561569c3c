//! Terrain: a height field with holes, layers and surfaces. All that game code asks of it is answered here, on the CPU.

mod cones;
mod landform;
mod layer;
mod rule;
mod scatter;
mod settings;
mod survey;
#[cfg(test)]
mod tests;
mod wang;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
pub use landform::Landform;
pub use layer::{Layer, LayerSettings, Relief, Tiling, WIDEST_CONE};
pub use rule::Rule;
pub use scatter::Scatter;
pub use settings::{Patch, Surface, SurfaceVolume, TerrainSettings};
pub use survey::{Land, TILE};

use crate::{Bounds, HeightField, Material, Model, SettingError, Shading, setting};

/// The most layers of one terrain.
pub const MAX_LAYERS: usize = 8;

/// A terrain. Places are x and z in the world, and they and heights are in metres. Clones share their memory.
#[derive(Clone, Debug)]
pub struct Terrain {
    land: Arc<Land>,
    /// Those of its map, and then with the removed patches: 255 for each cell that is a hole. Empty if none is.
    painted_holes: Arc<Vec<u8>>,
    holes: Arc<Vec<u8>>,
    patches: BTreeMap<String, Patch>,
    /// Where another surface holds than the layer's.
    pub volumes: BTreeMap<String, SurfaceVolume>,
    /// A level of detail serves out to so many of its own cells from the eye, as in [`TerrainSettings::detail`].
    pub detail: f32,
    /// Whether it blocks light.
    pub casts_shadow: bool,
}

/// What a terrain is like at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing<'a> {
    /// The point on the drawn triangle, in metres.
    pub position: Vec3,
    /// The normal of the drawn triangle.
    pub normal: Vec3,
    /// The name of the layer that has the most of the place.
    pub layer: &'a str,
    /// The surface of its layer, or of a volume that holds it.
    pub surface: &'a Surface,
}

fn cells_between(first: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |z| (first.x..end.x).map(move |x| UVec2::new(x, z)))
}

impl Terrain {
    /// Reads its files, and makes its heights and its layers.
    ///
    /// # Errors
    /// Names the key that is out of range, conflicts with another, or gives a file that cannot be read or is too large.
    pub fn new(settings: &TerrainSettings) -> Result<Self, SettingError> {
        settings.validate()?;
        Self::of_heights(settings.heights()?, settings)
    }

    /// Makes a terrain over a game's own heights, in place of the settings' `map`, `noise`, `position`, `size` and
    /// `points`.
    ///
    /// # Errors
    /// If a setting is refused, a file cannot be read, or the heights are all holes or reach past
    /// [`MAX_DISTANCE`](crate::setting::MAX_DISTANCE).
    pub fn of_heights(heights: HeightField, settings: &TerrainSettings) -> Result<Self, SettingError> {
        settings.validate()?;
        let painted_holes = Arc::new(survey::holes(&heights, settings.holes.as_deref())?);
        let TerrainSettings { detail, shadow, ref patches, ref volumes, .. } = *settings;
        let mut terrain = Self {
            land: Land::new(heights, &settings.layers)?.into(),
            holes: painted_holes.clone(),
            painted_holes,
            patches: patches.clone(),
            volumes: volumes.clone(),
            detail,
            casts_shadow: shadow,
        };
        terrain.cut_patches();
        Ok(terrain)
    }

    /// The one tile that every terrain is drawn with.
    pub fn model() -> &'static Arc<Model> {
        static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| {
            let tile =
                HeightField::from_fn(Vec2::ZERO, Vec2::splat(TILE as f32), UVec2::splat(TILE + 1), |_| Some(0.0));
            let shading = Some(Shading::Physical);
            Model::single(
                tile.mesh(),
                Material { name: "terrain".into(), roughness: 0.9, specular: 0.5, shading, ..Material::default() },
            )
            .into()
        });
        &MODEL
    }

    /// All of it that never changes.
    pub fn land(&self) -> &Arc<Land> {
        &self.land
    }

    /// For each cell, with x running fastest, 255 if it is a hole. It is empty if none is, and a new `Arc` after each change.
    pub fn holes(&self) -> &Arc<Vec<u8>> {
        &self.holes
    }

    /// Whether it has the same triangles as another, by their identity.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.land, &other.land) && Arc::ptr_eq(&self.holes, &other.holes)
    }

    /// Takes one of its patches out, or puts it back.
    ///
    /// # Errors
    /// If no patch has that name.
    pub fn set_removed(&mut self, patch: &str, removed: bool) -> Result<(), SettingError> {
        let index = setting::find_name("patch", patch, self.patches.keys().map(String::as_str));
        let index = index.map_err(|problem| SettingError::new("patch", problem))?;
        if self
            .patches
            .values_mut()
            .nth(index)
            .is_some_and(|own| std::mem::replace(&mut own.removed, removed) != removed)
        {
            self.cut_patches();
        }
        Ok(())
    }

    fn cut_patches(&mut self) {
        let (mut holes, cells) = (Vec::clone(&self.painted_holes), self.land.heights.points() - 1);
        let [corner, spacing] = self.land.heights.lattice();
        for patch in self.patches.values().filter(|own| own.removed) {
            holes.resize(cells.element_product() as usize, 0);
            let reach = Bounds::centered(patch.position.extend(0.0).xzy(), Vec3::splat(patch.size.length()));
            for cell in self.cells_near(reach).filter(|own| patch.holds(corner + (own.as_vec2() + 0.5) * spacing)) {
                holes[(cell.y * cells.x + cell.x) as usize] = 255;
            }
        }
        self.holes = holes.into();
    }

    fn cells_near(&self, bounds: Bounds) -> impl Iterator<Item = UVec2> + use<> {
        let [corner, spacing] = self.land.heights.lattice();
        let [first, last] = [bounds.min, bounds.max].map(|own| (own.xz() - corner) / spacing);
        cells_between(first.as_uvec2(), (last + 1.0).as_uvec2().min(self.land.heights.points() - 1))
    }

    /// Whether a cell is missing.
    pub fn is_hole(&self, cell: UVec2) -> bool {
        let cells = self.land.heights.points() - 1;
        cell.cmplt(cells).all() && self.holes.get((cell.y * cells.x + cell.x) as usize).is_some_and(|&own| own > 0)
    }

    /// The height in metres and the normal of the triangle that is drawn from close by, unless there is a hole or no
    /// terrain.
    pub fn ground(&self, place: Vec2) -> Option<(f32, Vec3)> {
        self.land.heights.cell_at(place).filter(|own| !self.is_hole(own.0))?;
        self.land.heights.surface(place)
    }

    /// The [`ground`](Self::ground) at a place, with its layer and its surface. Of several volumes there, the smallest
    /// counts.
    pub fn footing(&self, place: Vec2) -> Option<Footing<'_>> {
        let ((height, normal), shares) = (self.ground(place)?, self.land.shares(place));
        let (layer, _) = self.land.layers.iter().zip(shares).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let position = Vec3::new(place.x, height, place.y);
        let volumes = self.volumes.values().filter(|own| own.holds(position));
        let volume = volumes.min_by(|a, b| a.size.element_product().total_cmp(&b.size.element_product()));
        Some(Footing {
            position,
            normal,
            layer: &layer.name,
            surface: volume.map_or(&layer.settings.surface, |own| &own.surface),
        })
    }

    /// Its triangles in the cells that lie over or under a box.
    pub fn triangles_near(&self, bounds: Bounds) -> impl Iterator<Item = [Vec3; 3]> {
        let cells = self.cells_near(bounds).filter(|&own| !self.is_hole(own));
        cells.filter_map(|own| self.land.heights.triangles(own)).flatten()
    }

    /// The part over or under a box as a plain model in its layers' mean colours, for a baker. It is resampled if a side has more than
    /// `most` points.
    pub fn part(&self, within: Bounds, most: u32) -> Option<Model> {
        let ([corner, spacing], last) = (self.land.heights.lattice(), (self.land.heights.points() - 1).as_vec2());
        let (first, end) = (
            ((within.min.xz() - corner) / spacing).floor().max(Vec2::ZERO),
            ((within.max.xz() - corner) / spacing).ceil().min(last),
        );
        let points = first.cmplt(end).all().then(|| ((end - first).as_uvec2() + 1).min(UVec2::splat(most)))?;
        let mut mesh = HeightField::from_fn(corner + first * spacing, (end - first) * spacing, points, |at| {
            Some(self.ground(at)?.0)
        })
        .mesh();
        let mean = |own: &Layer| {
            Vec3::from_slice(
                &own.colors.resized(UVec2::ONE).pixels[0].map(|own| crate::srgb_to_linear(f32::from(own) / 255.0)),
            )
        };
        let colors: Vec<_> = self.land.layers.iter().map(mean).collect();
        for vertex in &mut mesh.vertices {
            vertex.color = colors
                .iter()
                .zip(self.land.shares(vertex.position.xz()))
                .map(|(color, share)| color * share)
                .sum::<Vec3>()
                .extend(1.0);
        }
        Some(Model::single(mesh, Material::default()))
    }

    /// Its heights with its holes, which are then a cell wider, for a shore or a collision shape. It is resampled if a side has more than
    /// `most` points.
    pub fn height_field(&self, most: u32) -> HeightField {
        let (Bounds { min, max }, points) = (self.land.bounds, self.land.heights.points());
        let height = |at: Vec2| Some(self.ground(at.min(max.xz()))?.0);
        HeightField::from_fn(min.xz(), (max - min).xz(), points.min(UVec2::splat(most)), height)
    }
}
