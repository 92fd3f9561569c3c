//! The triangles that the collision space is built from.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use diptych_assets::terrain::Terrain;
use diptych_assets::{Bounds, Primitive, Topology};
use glam::{Affine3A, Vec3};
use slotmap::SlotMap;

use super::tree::Tree;

/// Three corners, in metres. Its front is the side from which they run anticlockwise.
pub type Triangle = [Vec3; 3];

/// Twice a triangle's area, along its normal.
pub(crate) fn facing([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a)
}

slotmap::new_key_type! {
    /// Names a solid until it is removed.
    pub struct SolidId;
}

/// Triangles that any number of solids can share.
pub struct Surface {
    triangles: Vec<Triangle>,
    /// Whether each is one side of a sheet whose other side is there too.
    doubled: Vec<bool>,
    tree: Tree,
    /// Its triangles are made as they are asked for.
    terrain: Option<Terrain>,
}

impl Surface {
    /// A surface of some triangles. Those with no area, or that are not finite, are left out.
    pub fn new(triangles: impl IntoIterator<Item = Triangle>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().filter(|&own| facing(own).length_squared().is_normal()).collect();
        let boxes: Vec<_> = triangles.iter().map(|&own| Bounds::around(own)).collect();
        let corners = |own: Triangle, side: f32| {
            let way = (facing(own).normalize() * side * 100.0).round().as_ivec3();
            own.map(|corner| ((corner + 0.0).to_array().map(f32::to_bits), way))
        };
        let known: HashSet<_> = triangles.iter().flat_map(|&own| corners(own, 1.0)).collect();
        let doubled = triangles.iter().map(|&own| corners(own, -1.0).iter().all(|own| known.contains(own))).collect();
        Self { tree: Tree::new(&boxes), doubled, triangles, terrain: None }
    }

    /// The triangles of a terrain as it is now, which take no memory of their own.
    pub fn of_terrain(terrain: &Terrain) -> Self {
        Self { terrain: Some(terrain.clone()), ..Self::new([]) }
    }

    /// The triangles of a primitive. Lines and points have none.
    pub fn of(primitive: &Primitive) -> Self {
        let corners = primitive.indices.as_chunks::<3>().0.iter().filter(|_| primitive.topology == Topology::Triangles);
        let position = |index: u32| primitive.vertices.get(index as usize).map_or(Vec3::NAN, |own| own.position);
        Self::new(corners.map(|own| own.map(position)))
    }
}

impl std::fmt::Debug for Surface {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Surface({} triangles)", self.triangles.len())
    }
}

/// A surface at a place in the world.
#[derive(Clone, Debug)]
pub struct Solid {
    /// Its triangles.
    pub surface: Arc<Surface>,
    /// From the surface's space to the world.
    pub transform: Affine3A,
    /// Whether it becomes box colliders and not distances, as a roof or a wall thinner than a voxel should.
    pub is_thin: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl From<Surface> for Solid {
    fn from(surface: Surface) -> Self {
        Self { surface: surface.into(), transform: Affine3A::IDENTITY, is_thin: false, _more: () }
    }
}

impl Solid {
    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        self.surface
            .terrain
            .as_ref()
            .map_or(self.surface.tree.bounds(), |own| own.land().bounds)
            .transformed(&self.transform)
    }

    /// The terrain that it is, if it is one that has not been moved.
    pub(crate) fn terrain(&self) -> Option<&Terrain> {
        self.surface.terrain.as_ref().filter(|_| self.transform == Affine3A::IDENTITY)
    }

    /// Its triangles in the world, with all that reach into a box among them. A sheet of two sides that lies level
    /// gives only its upper one.
    pub fn triangles_near(&self, bounds: Bounds) -> impl Iterator<Item = Triangle> {
        let is_mirrored = self.transform.matrix3.determinant() < 0.0;
        let near = self.surface.tree.find(move |own| own.transformed(&self.transform).overlap(&bounds).is_some());
        let land = self.surface.terrain.iter().filter_map(move |own| Some((own, self.bounds().overlap(&bounds)?)));
        let land = land.flat_map(|(own, shared)| own.triangles_near(shared.transformed(&self.transform.inverse())));
        let all = near
            .map(|own| (self.surface.triangles[own], self.surface.doubled[own]))
            .chain(land.map(|own| (own, false)));
        let placed = all.filter_map(move |(corners, is_doubled)| {
            let [a, b, c] = corners.map(|corner| self.transform.transform_point3(corner));
            let own = if is_mirrored { [a, c, b] } else { [a, b, c] };
            (!is_doubled || facing(own).normalize().y > -0.45).then_some(own)
        });
        placed.filter(move |&own| Bounds::around(own).overlap(&bounds).is_some() && facing(own).length().is_normal())
    }

    /// All its triangles, in the world.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.triangles_near(Bounds { min: Vec3::MIN, max: Vec3::MAX })
    }
}

#[derive(Default)]
pub(crate) struct Solids {
    pub revision: u64,
    all: SlotMap<SolidId, Solid>,
    /// Over those that are not thin. It is made when it is first needed after a change.
    tree: OnceLock<(Vec<SolidId>, Tree)>,
}

impl Solids {
    pub fn insert(&mut self, solid: Solid) -> SolidId {
        self.tree.take();
        self.revision += 1;
        self.all.insert(solid)
    }

    pub fn remove(&mut self, id: SolidId) -> Option<Solid> {
        self.tree.take();
        self.revision += 1;
        self.all.remove(id)
    }

    pub fn get(&self, id: SolidId) -> &Solid {
        &self.all[id]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Solid> {
        self.all.values()
    }

    pub fn triangles_near(&self, bounds: Bounds) -> impl Iterator<Item = Triangle> {
        self.near(bounds).flat_map(move |own| own.triangles_near(bounds))
    }

    /// Those that are not thin.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Solid> {
        let (ids, tree) = self.tree.get_or_init(|| {
            let thick = self.all.iter().filter(|(_, own)| !own.is_thin && !own.bounds().is_empty());
            let (ids, boxes): (Vec<_>, Vec<_>) = thick.map(|(id, own)| (id, own.bounds())).unzip();
            (ids, Tree::new(&boxes))
        });
        let near = tree.find(move |own| own.overlap(&bounds).is_some());
        near.map(move |index| &self.all[ids[index]])
    }
}
