//! The triangles of a set as it is being built, and the place at which the next piece goes.

use std::cell::Cell;

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::country::Part;
use super::stuff::{Paint, Stuff};
use crate::Vertex;
use crate::generate::hash;

/// Where the main camera stands.
pub const EYE: Vec3 = vec3(0.0, 1.5, 5.0);

#[derive(Clone, Copy)]
pub struct Face {
    pub corners: [u32; 3],
    pub stuff: Stuff,
    pub is_prop: bool,
    pub part: Part,
}

/// A light whose glow is baked.
pub struct Lamp {
    pub position: Vec3,
    pub color: Vec3,
}

#[derive(Default)]
pub struct Stage {
    /// In the set's own space.
    pub vertices: Vec<Vertex>,
    pub faces: Vec<Face>,
    pub lamps: Vec<Lamp>,
    /// Toward the sun.
    pub sun: Vec3,
    /// Whether a light map lights it, so that it needs no vertices for light, and has no wings.
    pub is_for_light_map: bool,
    place: Affine3A,
    is_prop: bool,
    part: Part,
    draws: Cell<i32>,
}

/// A point on the ground, at degrees from straight behind the ring toward +x.
pub fn polar(degrees: f32, radius: f32) -> Vec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    vec3(sin, 0.0, -cos) * radius
}

/// `count` values from `from` to `to`, both included.
pub fn spread(from: f32, to: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |index| from + (to - from) * if count > 1 { index as f32 / (count - 1) as f32 } else { 0.5 })
}

impl Stage {
    pub fn under(sun: Vec3) -> Self {
        Self { sun, ..Self::default() }
    }

    pub fn random(&self) -> f32 {
        hash(IVec2::new(self.draws.replace(self.draws.get() + 1), 0), 11)
    }

    pub fn between(&self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random()
    }

    /// From -1 to 1 on each axis.
    pub fn jitter(&self) -> Vec3 {
        vec3(self.random(), self.random(), self.random()) * 2.0 - 1.0
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[(self.random() * choices.len() as f32) as usize]
    }

    /// The paint, a little lighter or darker.
    pub fn vary(&self, paint: Paint, amount: f32) -> Paint {
        Paint {
            tint: paint.tint * (1.0 + amount * self.between(-1.0, 1.0)) * (1.0 + 0.12 * amount * self.jitter()),
            ..paint
        }
    }

    pub fn within(&mut self, place: Affine3A, build: impl FnOnce(&mut Self)) {
        let outer = self.place;
        self.place = outer * place;
        build(self);
        self.place = outer;
    }

    /// Builds at a position, turned by degrees about y, and scaled.
    pub fn at(&mut self, position: Vec3, turn: f32, scale: f32, build: impl FnOnce(&mut Self)) {
        let rotation = Quat::from_rotation_y(turn.to_radians());
        self.within(Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, position), build);
    }

    /// Builds with y pointing along `up`.
    pub fn leaning(&mut self, position: Vec3, up: Vec3, build: impl FnOnce(&mut Self)) {
        let rotation = Quat::from_rotation_arc(Vec3::Y, up.normalize());
        self.within(Affine3A::from_rotation_translation(rotation, position), build);
    }

    /// Builds with +z toward the ring.
    pub fn facing_ring(&mut self, position: Vec3, scale: f32, build: impl FnOnce(&mut Self)) {
        self.at(position, (-position.x).atan2(-position.z).to_degrees(), scale, build);
    }

    pub fn prop(&mut self, build: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_prop, true);
        build(self);
        self.is_prop = outer;
    }

    /// Builds faces that belong to one part of open country.
    pub fn part(&mut self, part: Part, build: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.part, part);
        build(self);
        self.part = outer;
    }

    /// Builds, and then changes each vertex that was made, in the set's own space.
    pub fn retouch(&mut self, build: impl FnOnce(&mut Self), change: impl FnMut(&mut Vertex)) {
        let first = self.vertices.len();
        build(self);
        self.vertices[first..].iter_mut().for_each(change);
    }

    /// Builds, and then drops the triangles whose corners are all in a hole.
    pub fn pierce(&mut self, build: impl FnOnce(&mut Self), is_hole: impl Fn(Vec3) -> bool) {
        let first = self.faces.len();
        build(self);
        let mut made = self.faces.split_off(first);
        made.retain(|face| !corners_of(&self.vertices, face).into_iter().all(&is_hole));
        self.faces.append(&mut made);
    }

    pub fn to_set(&self, point: Vec3) -> Vec3 {
        self.place.transform_point3(point)
    }

    /// A direction of the set, in the present place's axes.
    pub fn local_direction(&self, direction: Vec3) -> Vec3 {
        self.place.matrix3.transpose().mul_vec3(direction).normalize()
    }

    pub fn scale(&self) -> f32 {
        self.place.matrix3.x_axis.length()
    }

    /// Whether a point is beside the main camera's picture, where less detail will do.
    pub fn is_in_wings(&self, point: Vec3) -> bool {
        let seen = self.to_set(point) - EYE;
        !self.is_for_light_map && seen.x.abs() > -0.68 * seen.z
    }

    /// Into how many pieces to cut a line, for light that is baked at vertices to show on it.
    pub fn cuts(&self, from: Vec3, to: Vec3) -> usize {
        if self.is_for_light_map {
            return 1;
        }
        let distance = [from, from.midpoint(to), to].map(|point| self.to_set(point).xz().length());
        let longest = 0.7 + 0.09 * (Vec3::from(distance).min_element() - 10.0).max(0.0);
        ((from.distance(to) * self.scale() / longest).ceil() as usize).max(1)
    }

    pub fn lamp(&mut self, position: Vec3, color: Vec3) {
        self.lamps.push(Lamp { position: self.to_set(position), color });
    }

    pub fn vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2, tint: Vec3) -> u32 {
        let normal = self.place.transform_vector3(normal).normalize_or(Vec3::Y);
        let vertex = Vertex::new(self.to_set(position), normal, uv * self.scale());
        self.vertices.push(Vertex { color: tint.extend(1.0), ..vertex });
        self.vertices.len() as u32 - 1
    }

    /// Adds a triangle, unless it has no area.
    pub fn face(&mut self, stuff: Stuff, corners: [u32; 3]) {
        let face = Face { corners, stuff, is_prop: self.is_prop, part: self.part };
        if facing(corners_of(&self.vertices, &face)).length_squared() > 1e-11 {
            self.faces.push(face);
        }
    }

    /// Joins rows of vertices that were added from `first` on.
    pub fn stitch(&mut self, stuff: Stuff, first: u32, width: usize) {
        for [a, b, c] in grid_triangles(width, (self.vertices.len() - first as usize) / width) {
            self.face(stuff, [a, b, c].map(|corner| first + corner as u32));
        }
    }
}

/// They face the side from which columns run right and rows run up.
pub fn grid_triangles(width: usize, rows: usize) -> impl Iterator<Item = [usize; 3]> {
    let cells = (0..rows - 1).flat_map(move |row| (0..width - 1).map(move |column| row * width + column));
    cells.flat_map(move |at| [[at, at + 1, at + width + 1], [at, at + width + 1, at + width]])
}

pub fn corners_of(vertices: &[Vertex], face: &Face) -> [Vec3; 3] {
    face.corners.map(|corner| vertices[corner as usize].position)
}

/// A triangle's normal, as long as twice its area.
pub fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

pub fn tint(vertex: &mut Vertex, factor: Vec3) {
    vertex.color *= factor.extend(1.0);
}

/// Moves a vertex's colour toward a paint's.
pub fn blend(vertex: &mut Vertex, paint: Paint, share: f32) {
    vertex.color = vertex.color.lerp(paint.tint.extend(vertex.color.w), share);
}
