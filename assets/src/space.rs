//! Placements and simple volumes.

use glam::{Affine3A, Mat3, Quat, Vec3};

/// A scene's `rotation`: degrees about x, y and z, applied in the order z, x, y.
pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    let Vec3 { x, y, z } = degrees.map(f32::to_radians);
    Quat::from_euler(glam::EulerRot::YXZ, y, x, z)
}

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Transform {
    /// The offset, in metres.
    pub translation: Vec3,
    /// The turn, as a unit quaternion.
    pub rotation: Quat,
    /// The factor along each axis.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// A translation alone.
    pub const fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// As a matrix.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// The transform `share` of the way to another, from 0 to 1.
    pub fn blend(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share).normalize(),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    /// Whether it holds no NaN or infinity.
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A box along the axes. Its lengths are in the units of its space, which in the world are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box around some points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).collect()
    }

    /// The box of a size around a point.
    pub fn centered(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size / 2.0, max: center + size / 2.0 }
    }

    /// The box that reaches `by` further on every side.
    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// What it has in common with another, if anything.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    /// Whether it holds nothing, not even a point.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Its middle.
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Its length along each axis.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    /// The distance from a point to the nearest one inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO).length()
    }

    /// The box around all its points when each is moved by anything in another box.
    pub fn shifted_by(&self, shifts: &Self) -> Self {
        Self { min: self.min + shifts.min, max: self.max + shifts.max }
    }

    /// Its eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min))
    }

    /// The smallest box around this one after a transform.
    pub fn transformed(&self, by: &Affine3A) -> Self {
        if self.is_empty() {
            return *self;
        }
        let (center, reach) = (by.transform_point3(self.center()), by.matrix3.abs() * (self.size() / 2.0));
        Self { min: center - reach, max: center + reach }
    }
}

impl FromIterator<Self> for Bounds {
    fn from_iter<I: IntoIterator<Item = Self>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, |all, one| Self { min: all.min.min(one.min), max: all.max.max(one.max) })
    }
}

/// All points within `radius` of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The ends of the segment, in metres.
    pub ends: [Vec3; 2],
    /// Its radius, in metres.
    pub radius: f32,
}

/// A box at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    center: Vec3,
    /// Its three edges.
    edges: Mat3,
}

impl Hull {
    /// A tight one around some points, if there are any.
    pub fn fit(points: &[Vec3]) -> Option<Self> {
        points.first()?;
        let extents = |axes: Mat3| Bounds::around(points.iter().map(|&point| axes.transpose() * point));
        // A box's principal axes can be any of many, so its own are tried too.
        let skin = |axes: &Mat3| {
            let size = extents(*axes).size();
            size.dot(Vec3::new(size.y, size.z, size.x))
        };
        let axes = std::cmp::min_by(Mat3::IDENTITY, principal_axes(points), |a, b| skin(a).total_cmp(&skin(b)));
        let bounds = extents(axes);
        Some(Self { center: axes * bounds.center(), edges: axes * Mat3::from_diagonal(bounds.size()) })
    }

    /// Up to four capsules, side by side along its longest edge, that roughly fill it after a transform.
    pub fn capsules(&self, by: &Affine3A) -> impl Iterator<Item = Capsule> + use<> {
        let mut sides = [0, 1, 2].map(|edge| by.transform_vector3(self.edges.col(edge)).normalize_and_length());
        sides.sort_by(|a, b| b.1.total_cmp(&a.1));
        let [(along, length), (across, width), (_, thickness)] = sides;
        let count = if width > 0.0 { (width / thickness).clamp(1.0, 4.0) as usize } else { 0 };
        let lane = width / count as f32;
        let radius = (lane + thickness) / 4.0;
        let reach = along * (length / 2.0 - radius).max(0.0);
        let center = by.transform_point3(self.center);
        let middle = move |index: usize| center + across * ((index as f32 + 0.5) * lane - width / 2.0);
        (0..count).map(move |index| Capsule { ends: [middle(index) - reach, middle(index) + reach], radius })
    }
}

/// By power iteration on the covariance.
fn principal_axes(points: &[Vec3]) -> Mat3 {
    let mean = points.iter().sum::<Vec3>() / points.len() as f32;
    let offsets = points.iter().map(|&point| point - mean);
    let covariance: Mat3 = offsets.map(|d| Mat3::from_cols(d * d.x, d * d.y, d * d.z)).sum();
    let strongest = |start: Vec3, apart_from: Vec3| {
        (0..32).fold(start, |axis, _| {
            let next = (covariance * axis).normalize_or(axis);
            let across = next - apart_from * next.dot(apart_from);
            if across.length() > 1e-3 { across.normalize() } else { axis }
        })
    };
    let first = strongest(Vec3::new(0.48, 0.6, 0.64), Vec3::ZERO);
    let second = strongest(first.any_orthonormal_vector(), first);
    Mat3::from_cols(first, second, first.cross(second))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_8;

    use super::*;

    fn fit(points: &[Vec3], scale: Vec3) -> Vec<Capsule> {
        Hull::fit(points).unwrap().capsules(&Affine3A::from_scale(scale)).collect()
    }

    #[test]
    fn a_cube_stretched_into_a_pole_is_a_pole() {
        let cube = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };
        let [pole] = fit(&cube.corners(), Vec3::new(0.2, 3.0, 0.2))[..] else { panic!("not one capsule") };
        assert!((pole.radius - 0.1).abs() < 1e-3 && (pole.ends[0].y.abs() - 1.4).abs() < 1e-3, "{pole:?}");
    }

    #[test]
    fn a_tilted_rod_gets_one_capsule_along_it() {
        let tilt = Quat::from_rotation_z(0.7) * Quat::from_rotation_y(0.3);
        let ring = |x: f32| {
            (0..16).map(move |i| Vec3::new(x, 0.1 * (i as f32 * FRAC_PI_8).cos(), 0.1 * (i as f32 * FRAC_PI_8).sin()))
        };
        let points: Vec<_> = ring(-1.0).chain(ring(1.0)).map(|point| tilt * point).collect();
        let [capsule] = fit(&points, Vec3::ONE)[..] else { panic!("not one capsule") };
        assert!((capsule.radius - 0.1).abs() < 0.005);
        assert!(((capsule.ends[1] - capsule.ends[0]).dot(tilt * Vec3::X).abs() - 1.8).abs() < 0.01);
    }

    #[test]
    fn a_raft_gets_several_side_by_side() {
        let raft = Bounds { min: Vec3::new(-1.0, -0.1, -0.4), max: Vec3::new(1.0, 0.1, 0.4) };
        let capsules = fit(&raft.corners(), Vec3::ONE);
        assert_eq!(capsules.len(), 4);
        assert!(capsules.iter().all(|capsule| (capsule.radius - 0.1).abs() < 1e-3));
    }
}
