//! A character's own triangles: to hang from, and to be kept out of.

use std::collections::HashMap;

use diptych_assets::{Dials, Part as ModelPart, Topology};
use glam::{Affine3A, IVec3, Mat3, Quat, Vec3, Vec4};

use super::strands::Rest;
use crate::aabb::Aabb;
use crate::triangle;

/// Along each side of a face of the cube map.
const CUBE: usize = 16;
/// The most vertices that a particle's triangle moves on by in a substep.
const WALK: usize = 4;
/// A triangle has collapsed when it is down to this share of its area, and is whole again at twice that.
const COLLAPSED: f32 = 0.1;

/// A vertex, with the nodes that weigh on it and where it lies in each.
#[derive(Clone, Debug)]
pub struct Corner {
    weights: Vec<(usize, Affine3A, f32)>,
    position: Vec3,
    /// The node that shows it, and what each of its morph targets adds.
    morphs: (usize, Vec<Vec3>),
}

impl Corner {
    fn new(part: &ModelPart, index: u32) -> Self {
        let vertex = &part.primitive.vertices[index as usize];
        let weights = match part.skin {
            Some(skin) => vertex
                .influences()
                .map(|(joint, share)| (skin.joints[joint], skin.inverse_binds[joint], share))
                .collect(),
            None => vec![(part.node, part.instance, 1.0)],
        };
        let shifts = part
            .primitive
            .targets
            .iter()
            .map(|own| own.positions.get(index as usize).map_or(Vec3::ZERO, |own: &Vec4| own.truncate()));
        Self { weights, position: vertex.position, morphs: (part.node, shifts.collect()) }
    }

    fn at(&self, nodes: &[Affine3A], dials: &Dials) -> Vec3 {
        let mut position = self.position;
        if !self.morphs.1.is_empty() {
            position += dials
                .weights(self.morphs.0)
                .filter_map(|(target, weight)| Some(*self.morphs.1.get(target)? * weight))
                .sum::<Vec3>();
        }
        self.weights
            .iter()
            .map(|(node, bind, share)| nodes[*node].transform_point3(bind.transform_point3(position)) * *share)
            .sum()
    }

    pub fn follows(&self, is_wanted: impl Fn(usize) -> bool) -> bool {
        self.weights.iter().filter(|own| is_wanted(own.0)).map(|own| own.2).sum::<f32>() > 0.5
    }
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    corners: Vec<Corner>,
    triangles: Vec<[u32; 3]>,
    /// For each corner: its triangles, and whether it lies on an open edge.
    fans: Vec<(Vec<u32>, bool)>,
    /// After the last step and after this one.
    pub places: [Vec<Vec3>; 2],
    bounds: Option<Aabb>,
    /// Its triangles by the cells that they lie in, if that is up to date, and the side of a cell.
    hash: (Option<HashMap<IVec3, Vec<u32>>>, f32),
    /// A bone, a point in that, and the outermost triangle in each direction from there.
    cube: Option<(usize, Vec3, Vec<u32>)>,
    eye: (Vec3, Mat3),
}

/// A triangle's normal, how far a point is in front of it, and how far it moves in a whole step.
pub struct Nearest {
    pub normal: Vec3,
    pub distance: f32,
    pub motion: Vec3,
}

fn cube_texel(way: Vec3) -> usize {
    let axis = way.abs().max_position();
    let [u, v] =
        [1, 2].map(|by| (((way[(axis + by) % 3] / way[axis].abs() + 1.0) * 0.5 * CUBE as f32) as usize).min(CUBE - 1));
    ((2 * axis + usize::from(way[axis] < 0.0)) * CUBE + v) * CUBE + u
}

impl Mesh {
    /// The triangles of some nodes whose corners are all wanted. Corners in one place are joined.
    pub fn new(rest: &Rest, is_shown: impl Fn(usize) -> bool, is_wanted: impl Fn(&Corner) -> bool) -> Self {
        let (mut mesh, mut known, dials) = (Self::default(), HashMap::new(), Dials::default());
        for part in rest.model.parts().filter(|own| is_shown(own.node) && own.primitive.topology == Topology::Triangles)
        {
            let join = |index: u32| {
                let corner = Some(Corner::new(&part, index)).filter(&is_wanted)?;
                let place = corner.at(&rest.nodes, &dials);
                Some(*known.entry((place * 2e4).round().as_i64vec3()).or_insert_with(|| {
                    mesh.places[1].push(place);
                    mesh.corners.push(corner);
                    mesh.corners.len() as u32 - 1
                }))
            };
            let joined: Vec<_> = (0..part.primitive.vertices.len() as u32).map(join).collect();
            let whole =
                |own: &[u32; 3]| Some([joined[own[0] as usize]?, joined[own[1] as usize]?, joined[own[2] as usize]?]);
            mesh.triangles.extend(
                part.primitive
                    .indices
                    .as_chunks()
                    .0
                    .iter()
                    .filter_map(whole)
                    .filter(|[a, b, c]| a != b && b != c && c != a),
            );
        }
        mesh.fans = vec![(Vec::new(), false); mesh.corners.len()];
        (0..)
            .zip(&mesh.triangles)
            .for_each(|(index, own)| own.iter().for_each(|&corner| mesh.fans[corner as usize].0.push(index)));
        for (fan, is_open) in &mut mesh.fans {
            let mut around: Vec<_> = fan.iter().flat_map(|&own| mesh.triangles[own as usize]).collect();
            around.sort_unstable();
            *is_open = around.chunk_by(|a, b| a == b).any(|own| own.len() == 1);
        }
        mesh.places[0] = mesh.places[1].clone();
        let sides = (0..mesh.triangles.len() as u32).map(|own| mesh.triangle(own, 1.0)).map(|[a, b, _]| a.distance(b));
        mesh.hash.1 = 2.0 * sides.sum::<f32>() / mesh.triangles.len().max(1) as f32;
        mesh
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Has it found by direction from the middle of a bone's flesh, which must be able to see all of it.
    pub fn with_cube_map(mut self, rest: &Rest, bone: usize) -> Self {
        let middle = diptych_assets::Bounds::around(self.places[1].iter().copied()).center();
        let (to_bone, mut texels) = (rest.nodes[bone].inverse(), vec![(0, f32::MIN); 6 * CUBE * CUBE]);
        let ways: Vec<_> = (0..self.triangles.len() as u32)
            .map(|own| to_bone.transform_vector3(self.triangle(own, 1.0).iter().sum::<Vec3>() / 3.0 - middle))
            .collect();
        for (index, way) in (0..).zip(&ways) {
            let texel = &mut texels[cube_texel(*way)];
            *texel = if way.length() > texel.1 { (index, way.length()) } else { *texel };
        }
        for (index, texel) in texels.iter_mut().enumerate().filter(|(_, own)| own.1 < 0.0) {
            let (face, [u, v]) = (
                index / (CUBE * CUBE),
                [index % CUBE, index / CUBE % CUBE].map(|own| (2 * own + 1) as f32 / CUBE as f32 - 1.0),
            );
            let way = Vec3::AXES[face / 2] * if face % 2 == 0 { 1.0 } else { -1.0 }
                + Vec3::AXES[(face / 2 + 1) % 3] * u
                + Vec3::AXES[(face / 2 + 2) % 3] * v;
            let likeness = |own: &u32| ways[*own as usize].normalize_or_zero().dot(way);
            texel.0 = (0..ways.len() as u32).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(0);
        }
        self.cube = Some((bone, to_bone.transform_point3(middle), texels.into_iter().map(|own| own.0).collect()));
        self
    }

    /// Skins it for the end of a step, counting from `origin`.
    pub fn pose(&mut self, nodes: &[Affine3A], dials: &Dials, origin: Vec3) {
        self.places.reverse();
        self.places[1].iter_mut().zip(&self.corners).for_each(|(own, corner)| *own = corner.at(nodes, dials) - origin);
        (self.bounds, self.hash.0) = (Some(self.places[1].iter().map(|&own| Aabb::at(own)).collect()), None);
        if let Some((bone, middle, _)) = self.cube {
            self.eye = (nodes[bone].transform_point3(middle) - origin, Mat3::from(nodes[bone].matrix3).transpose());
        }
    }

    fn triangle(&self, index: u32, share: f32) -> [Vec3; 3] {
        self.triangles[index as usize].map(|own| self.places[0][own as usize].lerp(self.places[1][own as usize], share))
    }

    /// A triangle that is near to a point, if any lies within some reach. One that was `known` is kept unless `looks_again`.
    pub fn find(&mut self, point: Vec3, reach: f32, known: Option<u32>, looks_again: bool) -> Option<u32> {
        self.bounds.filter(|own| own.distance_squared(point.into()) <= reach * reach)?;
        if let Some((.., texels)) = &self.cube {
            return Some(texels[cube_texel(self.eye.1 * (point - self.eye.0))]);
        }
        if !looks_again {
            return known;
        }
        let side = self.hash.1.max(reach);
        let cell = |point: Vec3| (point / side).floor().as_ivec3();
        let hash = self.hash.0.take().unwrap_or_else(|| {
            let mut hash = HashMap::<_, Vec<_>>::new();
            for index in 0..self.triangles.len() as u32 {
                let corners @ [a, b, c] = self.triangle(index, 1.0);
                // A large one is entered at points all over it.
                let cuts = (a.distance(b).max(a.distance(c)).max(b.distance(c)) / side).ceil().clamp(1.0, 64.0) as u32;
                for (u, v) in (0..cuts).flat_map(|u| (0..cuts - u).map(move |v| (u, v))) {
                    let shares = (Vec3::new(u as f32, v as f32, (cuts - 1 - u - v) as f32) + 1.0 / 3.0) / cuts as f32;
                    hash.entry(cell(triangle::mixed(corners, shares))).or_default().push(index);
                }
            }
            hash
        });
        let near =
            (0..27).filter_map(|by| hash.get(&(cell(point) + IVec3::new(by % 3, by / 3 % 3, by / 9) - 1))).flatten();
        let apart =
            near.copied().chain(known).map(|own| (triangle::distance_squared(self.triangle(own, 1.0), point), own));
        let found = apart.min_by(|a, b| a.0.total_cmp(&b.0)).map(|own| own.1);
        self.hash.0 = Some(hash);
        found
    }

    /// Walks from a triangle to the nearest around it, at a share of the step. `None` if the point lies off an open edge.
    pub fn walk(&self, from: &mut u32, point: Vec3, share: f32) -> Option<Nearest> {
        let look = |index: u32| {
            let (corners, shares) =
                (self.triangle(index, share), triangle::nearest(self.triangle(index, share), point));
            (triangle::mixed(corners, shares).distance_squared(point), shares, index)
        };
        let (mut best, fan) = (look(*from), |own: &(f32, Vec3, u32)| {
            &self.fans[self.triangles[own.2 as usize][own.1.max_position()] as usize]
        });
        for _ in 0..WALK {
            let around =
                fan(&best).0.iter().filter(|&&own| own != best.2 && best.1.min_element() <= 0.0).map(|&own| look(own));
            let Some(next) = around.filter(|own| own.0 < best.0 * 0.9999).min_by(|a, b| a.0.total_cmp(&b.0)) else {
                break;
            };
            best = next;
        }
        let (_, shares, index) = best;
        *from = index;
        let (facing, off) = (
            |own: u32| triangle::under(self.triangle(own, share), point).1,
            point - triangle::mixed(self.triangle(index, share), shares),
        );
        let normal = if shares.min_element() > 0.0 {
            facing(index).try_normalize()?
        } else {
            let is_before =
                fan(&best).0.iter().map(|&own| facing(own).normalize_or_zero()).sum::<Vec3>().dot(off) > 0.0;
            (is_before || !fan(&best).1).then_some(if is_before { off } else { -off })?.try_normalize()?
        };
        let [then, now] = [0.0, 1.0].map(|own| triangle::mixed(self.triangle(index, own), shares));
        Some(Nearest { normal, distance: off.dot(normal), motion: now - then })
    }

    /// Fixes a point at rest to the nearest triangle.
    pub fn pin(&self, rest: &Rest, point: Vec3) -> Option<Pin> {
        let apart = |own: &u32| triangle::distance_squared(self.triangle(*own, 1.0), point);
        let whole = (0..self.triangles.len() as u32).filter(|&own| axes(self.triangle(own, 1.0)).is_some());
        let index = whole.min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        let (places, corners) =
            (self.triangle(index, 1.0), self.triangles[index as usize].map(|own| self.corners[own as usize].clone()));
        let (shares, (turn, area)) = (triangle::nearest(places, point), axes(places)?);
        let weights = corners
            .iter()
            .zip(shares.to_array())
            .flat_map(|(own, share)| own.weights.iter().map(move |own| (own.0, own.2 * share)));
        let bones = weights.map(|(node, share)| (node, rest.nodes[node].inverse(), share)).collect();
        Some(Pin {
            corners,
            shares,
            unturn: turn.inverse(),
            area,
            offset: point - triangle::mixed(places, shares),
            point,
            bones,
        })
    }
}

/// How a triangle is turned, and twice its area.
fn axes([a, b, c]: [Vec3; 3]) -> Option<(Quat, f32)> {
    let (along, facing) = ((b - a).try_normalize()?, (b - a).cross(c - a));
    let normal = facing.try_normalize()?;
    Some((Quat::from_mat3(&Mat3::from_cols(along, normal.cross(along), normal)).normalize(), facing.length()))
}

/// The rotation in a matrix that also scales.
pub fn turn_of(matrix: Mat3) -> Quat {
    axes([Vec3::ZERO, matrix.x_axis, matrix.y_axis]).map_or(Quat::IDENTITY, |own| own.0)
}

/// A point on a skinned triangle.
#[derive(Clone, Debug)]
pub struct Pin {
    corners: [Corner; 3],
    shares: Vec3,
    unturn: Quat,
    area: f32,
    offset: Vec3,
    point: Vec3,
    /// With the inverse of each at rest, and its share.
    bones: Vec<(usize, Affine3A, f32)>,
}

impl Pin {
    /// Where it is, and how it has turned.
    pub fn at(&self, nodes: &[Affine3A], dials: &Dials) -> (Vec3, Quat) {
        let moves = || self.bones.iter().map(|&(node, unplace, share)| (nodes[node] * unplace, share));
        let position = moves().map(|(own, share)| own.transform_point3(self.point) * share).sum::<Vec3>();
        let turn = turn_of(moves().map(|(own, share)| Mat3::from(own.matrix3) * share).sum());
        let places = self.corners.each_ref().map(|own| own.at(nodes, dials));
        let Some((own, area)) = axes(places) else { return (position, turn) };
        let (own, trust) = (own * self.unturn, (area / (COLLAPSED * self.area) - 1.0).clamp(0.0, 1.0));
        (position.lerp(triangle::mixed(places, self.shares) + own * self.offset, trust), turn.lerp(own, trust))
    }
}
