//! Finds what each vertex of a plant turns about, and stores that in its second texture coordinates.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::islands::{islands, welded};
use super::{Growth, SwayWeight, is_leaf};
use crate::{Bounds, Material, Model, Primitive};

/// The trunk is followed up through so many slices.
const SLICES: usize = 24;
/// The most points of wood that leaves and twigs look for the nearest among.
const MOST_SOUGHT: usize = 2048;

/// Those of one vertex.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pivots {
    /// Where its branch leaves the trunk; absent, it is of the trunk.
    pub branch: Option<Vec3>,
    /// From its leaf's stalk to it; zero on wood.
    pub from_leaf: Vec3,
}

impl Model {
    /// Where meshes hang from meshes, their nodes' origins are the pivots: of branches, and under those of leaves.
    pub(super) fn node_pivots(&self) -> Option<Vec<Pivots>> {
        let (pose, mut placed) = (self.rest_pose(), Vec::new());
        self.place_nodes(&pose, Affine3A::IDENTITY, &mut placed);
        let (mut points, mut all) = (self.points(&pose, Affine3A::IDENTITY), Vec::new());
        for part in self.parts() {
            let chain = std::iter::successors(Some(part.node), |&own| self.nodes[own].parent)
                .filter(|&own| self.nodes[own].mesh.is_some());
            let mut origins: Vec<_> = chain.map(|own| Vec3::from(placed[own].translation)).collect();
            origins[0] = (placed[part.node] * part.instance).translation.into();
            let trunk = origins.pop()?;
            let (branch, stalk) =
                (origins.last().copied().filter(|&own| own != trunk), origins.first().filter(|_| origins.len() > 1));
            let own: Vec<_> = points.by_ref().take(part.primitive.vertices.len()).collect();
            let own = own.into_iter().filter(|_| part.primitive.topology == crate::Topology::Triangles);
            all.extend(own.map(|own| Pivots { branch, from_leaf: stalk.map_or(Vec3::ZERO, |stalk| own - stalk) }));
        }
        all.iter().any(|own| own.branch.is_some()).then_some(all)
    }
}

/// The middle of the trunk in each slice, and a radius that holds it.
fn trunk_of(wood: &[Vec3], bounds: &Bounds) -> (Vec<Vec2>, f32) {
    let slice = |own: &Vec3| (((own.y - bounds.min.y) / bounds.size().y * SLICES as f32) as usize).min(SLICES - 1);
    let lowest = wood.iter().map(slice).min().unwrap_or(0);
    let foot = Bounds::around(wood.iter().filter(|own| slice(own) == lowest).copied());
    let radius = if foot.is_empty() { 0.0 } else { 0.75 * foot.size().xz().max_element() };
    let follow = |middle: &mut Vec2, index: usize| {
        let near = Bounds::around(
            wood.iter().filter(|own| slice(own) == index && own.xz().distance(*middle) < 1.5 * radius).copied(),
        );
        *middle = if near.is_empty() { *middle } else { near.center().xz() };
        Some(*middle)
    };
    ((0..SLICES).scan(if foot.is_empty() { Vec2::ZERO } else { foot.center().xz() }, follow).collect(), radius)
}

/// For each vertex, whether it may be of the trunk: it is wood that is joined to the foot or, if that ends low, any wood.
fn rooted(primitives: &[Primitive], materials: &[Material], bounds: &Bounds) -> Vec<bool> {
    let (mut wood, mut joined, mut reach) = (Vec::new(), Vec::new(), 0.0f32);
    for primitive in primitives {
        let (first, is_wood) = (wood.len(), !is_leaf(&materials[primitive.material]));
        wood.resize(first + primitive.vertices.len(), is_wood);
        joined.resize(wood.len(), false);
        let height = |own: usize| (primitive.vertices[own].position.y - bounds.min.y) / bounds.size().y;
        let pieces = islands(primitive, &welded(primitive), |_| is_wood);
        for &own in pieces.iter().filter(|own| own.iter().any(|&own| height(own) < 0.05)).flatten() {
            (joined[first + own], reach) = (true, reach.max(height(own)));
        }
    }
    if reach > 0.3 { joined } else { wood }
}

/// From the shape alone. Wood that is left once the trunk is taken out falls into branches; a leaf hangs from the nearest wood.
pub fn derived(primitives: &[Primitive], materials: &[Material]) -> Vec<Pivots> {
    let bounds: Bounds = primitives.iter().map(Primitive::bounds).collect();
    let (rooted, vertices) = (rooted(primitives, materials, &bounds), primitives.iter().flat_map(|own| &own.vertices));
    let wood: Vec<_> = vertices.zip(&rooted).filter(|own| *own.1).map(|own| own.0.position).collect();
    let (middles, radius) = trunk_of(&wood, &bounds);
    let axis = |own: Vec3| {
        middles[(((own.y - bounds.min.y) / bounds.size().y * SLICES as f32) as usize).min(SLICES - 1)]
            .extend(own.y)
            .xzy()
    };
    let off_axis = |own: Vec3| own.distance(axis(own));
    let least = |all: &mut dyn Iterator<Item = Vec3>, measure: &dyn Fn(Vec3) -> f32| {
        all.min_by(|&a, &b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
    };

    let (mut all, mut first) = (vec![Pivots::default(); primitives.iter().map(|own| own.vertices.len()).sum()], 0);
    // Each piece is its vertices, by their numbers and their places.
    let (mut limbs, mut leaves) = (Vec::new(), Vec::<Vec<(usize, Vec3)>>::new());
    for primitive in primitives {
        let (position, is_leaf) =
            (|own: usize| primitive.vertices[own].position, is_leaf(&materials[primitive.material]));
        let found = islands(primitive, &if is_leaf { Vec::new() } else { welded(primitive) }, |own| {
            !rooted[first + own] || off_axis(position(own)) > radius
        });
        let found =
            found.into_iter().map(|own| own.into_iter().map(|own| (first + own, position(own))).collect::<Vec<_>>());
        if is_leaf {
            leaves.extend(found)
        } else {
            limbs.extend(found)
        }
        first += primitive.vertices.len();
    }

    // The larger a limb, the sooner it is settled; a twig joins whichever of those is nearer than the trunk.
    let span = |own: &Vec<(usize, Vec3)>| Bounds::around(own.iter().map(|own| own.1)).size().length();
    limbs.sort_by_cached_key(|own| std::cmp::Reverse(span(own).to_bits()));
    let (stride, mut settled) =
        (limbs.iter().map(Vec::len).sum::<usize>().div_ceil(MOST_SOUGHT).max(1), Vec::<(Vec3, Vec3)>::new());
    let holder = |settled: &[(Vec3, Vec3)], own: Vec3| {
        let nearest = settled.iter().min_by(|a, b| a.0.distance_squared(own).total_cmp(&b.0.distance_squared(own)));
        nearest.filter(|near| near.0.distance(own) < off_axis(own)).map_or((axis(own), axis(own)), |&near| near)
    };
    for limb in &limbs {
        let root = least(&mut limb.iter().map(|own| own.1), &off_axis);
        let (near, pivot) = holder(&settled, root);
        let branch = if near.distance(root) < 0.3 * off_axis(root) { pivot } else { axis(root) };
        limb.iter().for_each(|own| all[own.0].branch = Some(branch));
        settled.extend(limb.iter().filter(|own| own.0 % stride == 0).map(|own| (own.1, branch)));
    }
    let hung = leaves.par_iter().map(|leaf| {
        let points = || leaf.iter().map(|own| own.1);
        let (near, pivot) = holder(&settled, least(&mut points(), &off_axis));
        (least(&mut points(), &|own| own.distance(near)), pivot)
    });
    for (leaf, (stalk, pivot)) in leaves.iter().zip(hung.collect::<Vec<_>>()) {
        leaf.iter().for_each(|&(index, own)| all[index] = Pivots { branch: Some(pivot), from_leaf: own - stalk });
    }
    all
}

/// As two whole numbers of 24 bits, which `plant.wesl` unpacks. The first is 0, or a branch's pivot in 8 bits an axis. The second has
/// the way from the stalk in 5 bits an axis, and above that the weight.
pub fn store(primitives: &mut [Primitive], pivots: &[Pivots], growth: &Growth, weight: SwayWeight) {
    let Growth { radius, heights: [bottom, top], leaf, .. } = *growth;
    let (corner, size) = (Vec3::new(-radius, bottom, -radius), Vec3::new(2.0 * radius, top - bottom, 2.0 * radius));
    for (index, vertex) in primitives.iter_mut().flat_map(|own| &mut own.vertices).enumerate() {
        let Pivots { branch, from_leaf } = pivots.get(index).copied().unwrap_or_default();
        let share = match weight {
            SwayWeight::Height => (vertex.position.y / top).max(0.0).powi(2),
            SwayWeight::Color => std::mem::replace(&mut vertex.color, Vec4::ONE).x,
            SwayWeight::Uv => 1.0 - vertex.uvs[0].y,
        };
        let packed = |own: Vec3| {
            (((own - corner) / size).clamp(Vec3::ZERO, Vec3::ONE) * 254.0 + 1.0)
                .round()
                .dot(Vec3::new(1.0, 256.0, 65_536.0))
        };
        let way = ((from_leaf / leaf * 15.0).round() + 15.0).dot(Vec3::new(1.0, 32.0, 1024.0));
        vertex.uvs[1] = Vec2::new(branch.map_or(0.0, packed), way + 32_768.0 * (255.0 * share.clamp(0.0, 1.0)).round());
    }
}
