//! The box that collision and cloth search by.

use diptych_assets::Bounds;
use glam::Vec3A;

/// A box that is quick to test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub fn at(point: impl Into<Vec3A>) -> Self {
        let point = point.into();
        Self { min: point, max: point }
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn distance_squared(&self, point: Vec3A) -> f32 {
        point.distance_squared(point.max(self.min).min(self.max))
    }

    #[inline]
    pub fn area(&self) -> f32 {
        let size = self.max - self.min;
        size.dot(glam::Vec3Swizzles::yzx(size))
    }
}

impl FromIterator<Aabb> for Aabb {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl From<Aabb> for Bounds {
    fn from(own: Aabb) -> Self {
        Self { min: own.min.into(), max: own.max.into() }
    }
}
