//! Vectors, matrices and rotations, with one in each lane.

use std::ops::{Add, Mul, Sub};

use glam::{Quat, Vec3, Vec4};

use super::lanes::{Indices, Real};

/// A vector in each lane.
#[derive(Clone, Copy, Default)]
pub struct V<R>(pub R, pub R, pub R);

macro_rules! by_component {
    ($($trait:ident $method:ident $op:tt),+) => { $(
        impl<R: Real> $trait for V<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0 $op other.0, self.1 $op other.1, self.2 $op other.2)
            }
        }
    )+ };
}

by_component!(Add add +, Sub sub -, Mul mul *);

impl<R: Real> Mul<R> for V<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: R) -> Self {
        Self(self.0 * by, self.1 * by, self.2 * by)
    }
}

impl<R: Real> V<R> {
    #[inline(always)]
    pub fn all(own: Vec3) -> Self {
        Self(R::all(own.x), R::all(own.y), R::all(own.z))
    }

    #[inline(always)]
    pub fn each(value: impl Fn(usize) -> Vec3) -> Self {
        let all: [_; 4] = std::array::from_fn(|lane| if lane < R::LANES { value(lane) } else { Vec3::ZERO });
        Self(R::each(|lane| all[lane].x), R::each(|lane| all[lane].y), R::each(|lane| all[lane].z))
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> Vec3 {
        Vec3::new(self.0.lane(lane), self.1.lane(lane), self.2.lane(lane))
    }

    /// With the fourth number of each cell.
    #[inline(always)]
    pub fn gather(cells: &[Vec4], at: &Indices) -> (Self, R) {
        let [x, y, z, w] = R::gather(cells, at);
        (Self(x, y, z), w)
    }

    #[inline(always)]
    pub fn scatter(self, fourth: R, cells: &mut [Vec4], at: &Indices) {
        R::scatter([self.0, self.1, self.2, fourth], cells, at);
    }

    /// Lanes may name the same cell.
    #[inline(always)]
    pub fn add_to(self, cells: &mut [Vec4], at: &Indices) {
        let mut own = [Vec4::ZERO; 4];
        self.scatter(R::all(0.0), &mut own, &[0, 1, 2, 3]);
        (0..R::LANES).for_each(|lane| cells[at[lane] as usize] += own[lane]);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self(
            self.1 * other.2 - self.2 * other.1,
            self.2 * other.0 - self.0 * other.2,
            self.0 * other.1 - self.1 * other.0,
        )
    }

    /// Its direction and its length. Zero stays zero.
    #[inline(always)]
    pub fn split(self) -> (Self, R) {
        let length = (self.dot(self) + R::all(1e-24)).root();
        (self * (R::all(1.0) / length), length)
    }

    #[inline(always)]
    pub fn pick(test: R, then: Self, otherwise: Self) -> Self {
        Self(test.pick(then.0, otherwise.0), test.pick(then.1, otherwise.1), test.pick(then.2, otherwise.2))
    }
}

/// A matrix in each lane, as rows.
#[derive(Clone, Copy, Default)]
pub struct M<R>(pub V<R>, pub V<R>, pub V<R>);

impl<R: Real> M<R> {
    #[inline(always)]
    pub fn diagonal(own: R) -> Self {
        let zero = R::all(0.0);
        Self(V(own, zero, zero), V(zero, own, zero), V(zero, zero, own))
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        let Self(a, b, c) = self;
        Self(V(a.0, b.0, c.0), V(a.1, b.1, c.1), V(a.2, b.2, c.2))
    }

    #[inline(always)]
    pub fn times(self, own: V<R>) -> V<R> {
        V(self.0.dot(own), self.1.dot(own), self.2.dot(own))
    }

    /// Its transpose times a vector.
    #[inline(always)]
    pub fn mixed(self, own: V<R>) -> V<R> {
        self.0 * own.0 + self.1 * own.1 + self.2 * own.2
    }

    /// It times the other's transpose.
    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        Self(other.times(self.0), other.times(self.1), other.times(self.2))
    }

    /// Its upper half, mirrored. What would have gone into the lower is then never worked out.
    #[inline(always)]
    pub fn symmetric(self) -> Self {
        let Self(a, b, c) = self;
        Self(a, V(a.1, b.1, b.2), V(a.2, b.2, c.2))
    }

    /// Divides by it, if it is symmetric and positive definite. An inverse would lose its weakest axis to rounding.
    #[inline(always)]
    pub fn divisor(self) -> Divisor<R> {
        let (Self(a, b, c), one) = (self, R::all(1.0));
        let first = one / a.0;
        let (below, corner) = (a.1 * first, a.2 * first);
        let second = one / (b.1 - below * a.1).most(b.1 * R::all(1e-6));
        let across = b.2 - corner * a.1;
        let third = one / (c.2 - corner * a.2 - across * across * second).most(c.2 * R::all(1e-6));
        Divisor { lower: V(below, corner, across * second), scales: V(first, second, third) }
    }
}

impl<R: Real> Add for M<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<R: Real> Sub for M<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

#[derive(Clone, Copy)]
pub struct Divisor<R> {
    lower: V<R>,
    scales: V<R>,
}

impl<R: Real> Divisor<R> {
    #[inline(always)]
    pub fn divide(&self, own: V<R>) -> V<R> {
        let V(below, corner, across) = self.lower;
        let second = own.1 - below * own.0;
        let V(x, y, z) = V(own.0, second, own.2 - corner * own.0 - across * second) * self.scales;
        let y = y - across * z;
        V(x - below * y - corner * z, y, z)
    }

    #[inline(always)]
    pub fn divide_rows(&self, own: M<R>) -> M<R> {
        M(self.divide(own.0), self.divide(own.1), self.divide(own.2))
    }
}

/// A rotation in each lane.
#[derive(Clone, Copy, Default)]
pub struct Q<R>(pub V<R>, pub R);

impl<R: Real> Q<R> {
    #[inline(always)]
    pub fn each(value: impl Fn(usize) -> Quat) -> Self {
        let all: [_; 4] = std::array::from_fn(|lane| if lane < R::LANES { value(lane) } else { Quat::IDENTITY });
        Self(V::each(|lane| all[lane].xyz()), R::each(|lane| all[lane].w))
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> Quat {
        Quat::from_vec4(self.0.lane(lane).extend(self.1.lane(lane)))
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self(other.0 * self.1 + self.0 * other.1 + self.0.cross(other.0), self.1 * other.1 - self.0.dot(other.0))
    }

    /// About the rotation vector that takes another to it, by the short way.
    #[inline(always)]
    pub fn since(self, other: Self) -> V<R> {
        let cosine = self.1 * other.1 + self.0.dot(other.0);
        (self.0 * other.1 - other.0 * self.1 - self.0.cross(other.0)) * cosine.pick(R::all(2.0), R::all(-2.0))
    }

    #[inline(always)]
    pub fn halfway(self, other: Self) -> Self {
        let sign = (self.1 * other.1 + self.0.dot(other.0)).pick(R::all(1.0), R::all(-1.0));
        Self(self.0 + other.0 * sign, self.1 + other.1 * sign).normalized()
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        let scale = R::all(1.0) / (self.0.dot(self.0) + self.1 * self.1).root();
        Self(self.0 * scale, self.1 * scale)
    }

    /// Further by about a rotation vector.
    #[inline(always)]
    pub fn turned(self, by: V<R>) -> Self {
        let half = by * R::all(0.5);
        Self(self.0 + half * self.1 + half.cross(self.0), self.1 - half.dot(self.0)).normalized()
    }

    /// Its axes, as rows.
    #[inline(always)]
    pub fn axes(self) -> M<R> {
        let (Self(V(x, y, z), w), one) = (self, R::all(1.0));
        let V(a, b, c) = self.0 + self.0;
        M(
            V(one - y * b - z * c, x * b + w * c, x * c - w * b),
            V(x * b - w * c, one - x * a - z * c, y * c + w * a),
            V(x * c + w * b, y * c - w * a, one - x * a - y * b),
        )
    }
}
