//! The shapes that edges are kept out of.

use diptych_assets::{Bounds, Capsule};
use glam::{Affine3A, Quat, Vec3};

use super::algebra::{M, V};
use super::lanes::Real;
use super::{Obstacle, ObstacleShape};
use crate::aabb::Aabb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    form: ObstacleShape,
    pub center: Vec3,
    pub rotation: Quat,
    /// Half of its size. That of a capsule is its radius along x, and half of its axis along y.
    half: Vec3,
}

/// How deep an edge is in a solid.
pub struct Touch<R> {
    pub normal: V<R>,
    /// From the solid to the edge.
    pub distance: R,
    /// Of the way along the edge.
    pub share: R,
}

impl Solid {
    pub fn of(obstacle: &Obstacle, holder: Affine3A) -> Self {
        let half = 0.5 * obstacle.size;
        let half = match obstacle.shape {
            ObstacleShape::Sphere => half.with_y(0.0),
            ObstacleShape::Capsule => half.with_y((half.y - half.x).max(0.0)),
            _ => half,
        };
        let rotation = Quat::from_mat3a(&holder.matrix3) * obstacle.region().turn();
        Self { form: obstacle.shape, center: holder.transform_point3(obstacle.position), rotation, half }
    }

    pub fn capsule(Capsule { ends: [start, end], radius }: Capsule) -> Self {
        let (axis, length) = (end - start).normalize_and_length();
        let rotation = Quat::from_rotation_arc(Vec3::Y, axis);
        Self {
            form: ObstacleShape::Capsule,
            center: start.midpoint(end),
            rotation,
            half: Vec3::new(radius, 0.5 * length, 0.0),
        }
    }

    /// Turned, and then moved.
    pub fn carried(self, turn: Quat, shift: Vec3) -> Self {
        Self { center: turn * self.center + shift, rotation: turn * self.rotation, ..self }
    }

    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let (center, half) = (self.center.lerp(other.center, share), self.half.lerp(other.half, share));
        Self { form: other.form, center, rotation: self.rotation.lerp(other.rotation, share), half }
    }

    pub fn bounds(&self) -> Aabb {
        let boxed = |half: Vec3| {
            let own = Bounds::centered(Vec3::ZERO, 2.0 * half)
                .transformed(&Affine3A::from_rotation_translation(self.rotation, self.center));
            Aabb { min: own.min.into(), max: own.max.into() }
        };
        match self.form {
            ObstacleShape::Plane => Aabb::at(self.center).grown(1e7),
            ObstacleShape::Sphere | ObstacleShape::Capsule => {
                let axis = self.rotation * Vec3::Y * self.half.y;
                Aabb::at(self.center - axis).with(Aabb::at(self.center + axis)).grown(self.half.x)
            }
            ObstacleShape::Cylinder => boxed(self.half.with_z(self.half.x)),
            ObstacleShape::Box => boxed(self.half),
        }
    }

    /// Ready for one substep, which it began at `before`.
    pub fn placed<R: Real>(&self, before: &Self) -> Placed<R> {
        let (axes, turn) = (glam::Mat3::from_quat(self.rotation), self.rotation * before.rotation.inverse());
        Placed {
            form: self.form,
            center: V::all(self.center),
            axes: M(V::all(axes.x_axis), V::all(axes.y_axis), V::all(axes.z_axis)),
            half: V::all(self.half),
            shift: V::all(self.center - before.center),
            turn: V::all(turn.xyz() * 2f32.copysign(turn.w)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Placed<R> {
    form: ObstacleShape,
    center: V<R>,
    axes: M<R>,
    half: V<R>,
    shift: V<R>,
    turn: V<R>,
}

impl<R: Real> Placed<R> {
    /// How far its surface has moved at a point, in this substep.
    #[inline(always)]
    pub fn motion(&self, at: V<R>) -> V<R> {
        self.shift + self.turn.cross(at - self.center)
    }

    #[inline(always)]
    pub fn touch(&self, from: V<R>, to: V<R>) -> Touch<R> {
        match self.form {
            ObstacleShape::Sphere | ObstacleShape::Capsule => self.touch_capsule(from - self.center, to - from),
            _ => self.touch_flat(self.axes.times(from - self.center), self.axes.times(to - from)),
        }
    }

    /// Whether it has flat faces, on which an edge can lie with both ends.
    pub fn is_flat(&self) -> bool {
        !matches!(self.form, ObstacleShape::Sphere | ObstacleShape::Capsule)
    }

    #[inline(always)]
    fn touch_capsule(&self, start: V<R>, way: V<R>) -> Touch<R> {
        let (axis, reach, tiny) = (self.axes.1, self.half.1, R::all(1e-9));
        let (square, slant, height, lead) = (way.dot(way) + tiny, way.dot(axis), start.dot(axis), start.dot(way));
        let first = ((slant * height - lead) / (square - slant * slant + tiny)).share();
        let along = (height + slant * first).most(-reach).least(reach);
        let share = ((along * slant - lead) / square).share();
        let (normal, length) = (start + way * share - axis * along).split();
        Touch { normal, distance: length - self.half.0, share }
    }

    /// Distance is convex along the edge, so its least is found by halving.
    fn touch_flat(&self, start: V<R>, way: V<R>) -> Touch<R> {
        let (mut share, mut stride) = (R::all(0.5), R::all(0.25));
        for _ in 0..5 {
            share = share + self.surface(start + way * share).0.dot(way).pick(-stride, stride);
            stride = stride * R::all(0.5);
        }
        let (normal, distance) = self.surface(start + way * share);
        Touch { normal: self.axes.mixed(normal), distance, share }
    }

    /// The way out from a point and its distance, in its own axes.
    #[inline(always)]
    fn surface(&self, at: V<R>) -> (V<R>, R) {
        let [zero, one] = [0.0, 1.0].map(R::all);
        let sign = |own: R| own.pick(one, -one);
        let (out, sides) = match self.form {
            ObstacleShape::Box => (
                V(at.0.size(), at.1.size(), at.2.size()) - self.half,
                M(V(sign(at.0), zero, zero), V(zero, sign(at.1), zero), V(zero, zero, sign(at.2))),
            ),
            ObstacleShape::Cylinder => {
                let (radial, radius) = V(at.0, zero, at.2).split();
                (
                    V(radius - self.half.0, at.1.size() - self.half.1, R::all(-1e9)),
                    M(radial, V(zero, sign(at.1), zero), V::default()),
                )
            }
            _ => return (V(zero, one, zero), at.1),
        };
        let (deepest, (outside, distance)) =
            (out.0.most(out.1).most(out.2), V(out.0.most(zero), out.1.most(zero), out.2.most(zero)).split());
        let inside = V::pick(deepest - out.1, V::pick(deepest - out.0, sides.2, sides.0), sides.1);
        (V::pick(deepest, sides.mixed(outside), inside), deepest.pick(distance, deepest))
    }
}
