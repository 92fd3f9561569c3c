//! A triangle mesh, and the ways to cut, join, thicken and thin it.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec3};
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};
use rayon::prelude::*;

use crate::Vertex;

#[derive(Clone, Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl FromIterator<Self> for Surface {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}

impl Surface {
    pub fn and(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|index| index + first)));
        self.vertices.extend(other.vertices);
        self
    }

    pub fn each(mut self, change: impl Fn(&mut Vertex) + Sync + Send) -> Self {
        self.vertices.par_iter_mut().with_min_len(512).for_each(change);
        self
    }

    /// Multiplies its colour.
    pub fn painted(self, color: impl Fn(Vec3) -> Vec3 + Sync + Send) -> Self {
        self.each(|vertex| vertex.color *= color(vertex.position).extend(1.0))
    }

    pub fn tinted(self, color: Vec3) -> Self {
        self.painted(|_| color)
    }

    pub fn placed(self, frame: Affine3A) -> Self {
        self.each(|vertex| {
            vertex.position = frame.transform_point3(vertex.position);
            vertex.normal = frame.transform_vector3(vertex.normal).normalize();
        })
    }

    /// Itself and its mirror image, joined where they touch x = 0.
    pub fn doubled(mut self) -> Self {
        let mut images = Vec::new();
        for index in 0..self.vertices.len() {
            let mut vertex = self.vertices[index];
            if vertex.position.x.abs() < 1e-4 {
                self.vertices[index].normal = vertex.normal.with_x(0.0).normalize_or(Vec3::Z);
                images.push(index as u32);
            } else {
                (vertex.position.x, vertex.normal.x) = (-vertex.position.x, -vertex.normal.x);
                images.push(self.vertices.len() as u32);
                self.vertices.push(vertex);
            }
        }
        let mirrored: Vec<_> = self.triangles.iter().map(|&[a, b, c]| [a, c, b].map(|i| images[i as usize])).collect();
        self.triangles.extend(mirrored);
        self
    }

    /// The parts where a function is negative and where it is not, cut along the line between.
    pub fn split(mut self, side: impl Fn(Vec3) -> f32) -> [Self; 2] {
        let values: Vec<f32> = self.vertices.iter().map(|vertex| side(vertex.position)).collect();
        let (mut halves, mut crossings) = ([Vec::new(), Vec::new()], HashMap::new());
        for mut corners in self.triangles {
            let half = |index: u32| usize::from(values[index as usize] >= 0.0);
            let [a, b, c] = corners.map(half);
            if a == b && b == c {
                halves[a].push(corners);
                continue;
            }
            corners.rotate_left(if b == c { 0 } else { 1 + usize::from(a == b) });
            let [alone, b, c] = corners;
            let [ab, ac] = [b, c].map(|other| {
                let (from, to) = (alone.min(other) as usize, alone.max(other) as usize);
                *crossings.entry((from, to)).or_insert_with(|| {
                    let share = values[from] / (values[from] - values[to]);
                    self.vertices.push(between(&self.vertices[from], &self.vertices[to], share));
                    self.vertices.len() as u32 - 1
                })
            });
            halves[half(alone)].push([alone, ab, ac]);
            halves[half(b)].extend([[ab, b, c], [ab, c, ac]]);
        }
        halves.map(|triangles| Self::gathered(&self.vertices, triangles))
    }

    /// The part where a function is negative.
    pub fn keep(self, outside: impl Fn(Vec3) -> f32) -> Self {
        let [kept, _] = self.split(outside);
        kept
    }

    /// With only the vertices that are used, in the order of their use.
    pub fn gathered(all: &[Vertex], mut triangles: Vec<[u32; 3]>) -> Self {
        let (mut places, mut vertices) = (vec![None; all.len()], Vec::new());
        for index in triangles.as_flattened_mut() {
            *index = *places[*index as usize].get_or_insert_with(|| {
                vertices.push(all[*index as usize]);
                vertices.len() as u32 - 1
            });
        }
        Self { vertices, triangles }
    }

    /// Moves it along its normals, which follow the slopes.
    pub fn embossed(self, height: impl Fn(Vec3) -> f32 + Sync + Send) -> Self {
        const STEP: f32 = 0.05;
        self.each(|Vertex { position, normal, .. }| {
            let (here, (u, v)) = (height(*position), normal.any_orthonormal_pair());
            let slope: Vec3 = [u, v].iter().map(|&way| way * (height(*position + way * STEP) - here) / STEP).sum();
            (*position, *normal) = (*position + *normal * here, (*normal - slope).normalize());
        })
    }

    /// Thinned to about so many triangles, keeping them even enough to bend and to carry shade.
    pub fn simplified(self, triangles: usize) -> Self {
        let positions: Vec<f32> = self.vertices.iter().flat_map(|vertex| vertex.position.to_array()).collect();
        let normals: Vec<f32> = self.vertices.iter().flat_map(|vertex| vertex.normal.to_array()).collect();
        let indices = self.triangles.as_flattened();
        let mut kept = vec![0; indices.len()];
        let (count, _) = simplifier::simplify_with_attributes(
            &mut kept,
            indices,
            &VertexData { positions: &positions, count: self.vertices.len(), stride: 12 },
            &Attributes { data: &normals, stride: 12, weights: &[0.5; 3], count: 3 },
            None,
            &SimplifyTarget {
                target_index_count: indices.len().min(3 * triangles),
                target_error: 1.0,
                options: simplifier::SIMPLIFY_REGULARIZE,
            },
        );
        Self::gathered(&self.vertices, kept[..count].as_chunks().0.to_vec())
    }

    /// A strip from its open edges to where `far` sends their ends. It leaves out those that go nowhere.
    pub fn rim(&self, far: impl Fn(&Vertex) -> Option<Vec3>) -> Self {
        self.strip(|_, vertex| far(vertex))
    }

    fn open_edges(&self) -> Vec<[u32; 2]> {
        let mut edges: Vec<_> = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        edges.sort_unstable();
        edges.iter().copied().filter(|&[a, b]| edges.binary_search(&[b, a]).is_err()).collect()
    }

    fn strip(&self, far: impl Fn(usize, &Vertex) -> Option<Vec3>) -> Self {
        let (mut strip, mut posts) = (Self::default(), BTreeMap::new());
        for ends in self.open_edges() {
            let ends = ends.map(|index| {
                *posts.entry(index).or_insert_with(|| {
                    let near = self.vertices[index as usize];
                    strip.vertices.extend([near, Vertex { position: far(index as usize, &near)?, ..near }]);
                    Some(strip.vertices.len() as u32 - 2)
                })
            });
            if let [Some(a), Some(b)] = ends {
                strip.triangles.extend([[b, a, a + 1], [b, a + 1, b + 1]]);
            }
        }
        Self::gathered(&strip.vertices, strip.triangles).smoothed()
    }

    /// Lifted off where it lay, with a bevelled wall around it.
    pub fn raised(self, height: f32) -> Self {
        let top = self.each(|vertex| vertex.position += vertex.normal * height);
        let mut outward = vec![Vec3::ZERO; top.vertices.len()];
        for [a, b] in top.open_edges().into_iter().map(|ends| ends.map(|index| index as usize)) {
            let along = top.vertices[b].position - top.vertices[a].position;
            [a, b].into_iter().for_each(|end| outward[end] += along.cross(top.vertices[end].normal));
        }
        let wall = top.strip(|index, vertex| {
            Some(vertex.position + outward[index].normalize_or_zero() * 0.6 * height - vertex.normal * (height + 0.1))
        });
        top.and(wall.tinted(Vec3::splat(0.88)))
    }

    /// With normals from its triangles. Vertices in one place share theirs.
    pub fn smoothed(mut self) -> Self {
        let place = |vertex: &Vertex| (vertex.position * 200.0).round().as_ivec3();
        let mut sums = HashMap::<_, Vec3>::new();
        for corners in &self.triangles {
            let [a, b, c] = corners.map(|index| &self.vertices[index as usize]);
            let facing = (b.position - a.position).cross(c.position - a.position);
            [a, b, c].into_iter().for_each(|vertex| *sums.entry(place(vertex)).or_default() += facing);
        }
        for vertex in &mut self.vertices {
            vertex.normal = sums.get(&place(vertex)).and_then(|sum| sum.try_normalize()).unwrap_or(vertex.normal);
        }
        self
    }
}

fn between(a: &Vertex, b: &Vertex, share: f32) -> Vertex {
    Vertex {
        position: a.position.lerp(b.position, share),
        normal: a.normal.lerp(b.normal, share).normalize_or(a.normal),
        uvs: [a.uvs[0].lerp(b.uvs[0], share); 2],
        color: a.color.lerp(b.color, share),
        ..*a
    }
}
