//! What walls hide from every point of a box.

use diptych_assets::Bounds;
use glam::{Vec3A, Vec4};

use super::Wall;
use crate::view::Sight;

/// A box is halved so many times, in search of pieces that one umbra each holds.
const HALVINGS: u32 = 6;

/// That of one wall. Its planes face inward, as those of a sight do.
pub struct Umbra(pub Sight);

impl Umbra {
    /// `None` unless all of the cell lies before the wall, by some metres.
    pub fn of(wall: &Wall, cell: &Bounds, clearance: f32) -> Option<Self> {
        let (normal, eyes) = (wall.facing().try_normalize()?, cell.corners());
        eyes.iter().all(|&own| (own - wall.0[0]).dot(normal) >= clearance).then_some(())?;
        let mut planes = [Vec4::W; 6];
        planes[4] = (-normal).extend(normal.dot(wall.0[0]) - 1e-3 * cell.size().x);
        for (index, plane) in planes[..4].iter_mut().enumerate() {
            let (from, to) = (wall.0[index], wall.0[(index + 1) % 4]);
            let Some(out) = (to - from).cross(normal).try_normalize() else { continue };
            // The eye that is furthest out sees furthest round the edge.
            let lean =
                eyes.iter().map(|&own| (own - from).dot(out) / (own - from).dot(normal)).fold(f32::MIN, f32::max);
            let inward = normal * lean - out;
            *plane = inward.extend(-inward.dot(from));
        }
        Some(Self(Sight(planes)))
    }

    /// Whether umbras hold all of a box between them. `among` has a bit for each that may touch it.
    pub fn cover(all: &[Self], among: u64, bounds: &Bounds) -> bool {
        Self::cover_pieces(all, among, bounds, HALVINGS)
    }

    fn cover_pieces(all: &[Self], mut among: u64, bounds: &Bounds, halvings: u32) -> bool {
        let (center, reach) = (bounds.center().extend(1.0), (bounds.size() / 2.0).extend(0.0));
        let (mut touching, mut holds_center) = (0u64, false);
        while among != 0 {
            let (index, mut least) = (among.trailing_zeros(), Vec3A::MAX);
            for plane in all[index as usize].0.0 {
                least = least.min(Vec3A::new(-1.0, 0.0, 1.0) * plane.abs().dot(reach) + plane.dot(center));
            }
            if least.x >= 0.0 {
                return true;
            }
            (touching, holds_center) = (touching | u64::from(least.z >= 0.0) << index, holds_center || least.y >= 0.0);
            among &= among - 1;
        }
        let (axis, mut halves) = (reach.max_position(), [*bounds; 2]);
        (halves[0].max[axis], halves[1].min[axis]) = (center[axis], center[axis]);
        halvings > 0
            && holds_center
            && touching.count_ones() > 1
            && halves.iter().all(|own| Self::cover_pieces(all, touching, own, halvings - 1))
    }
}

#[cfg(test)]
mod tests {
    use diptych_assets::generate::hash;
    use glam::{IVec2, Vec3, vec3};

    use super::*;

    #[test]
    fn two_walls_hide_what_neither_does_unless_there_is_a_gap() {
        let cell = Bounds::centered(Vec3::Z * 5.0, Vec3::ONE);
        let umbra = |left: f32, right: f32, z: f32| {
            let wall = Wall([vec3(left, -9.0, z), vec3(right, -9.0, z), vec3(right, 9.0, z), vec3(left, 9.0, z)]);
            Umbra::of(&wall, &cell, 0.5).unwrap()
        };
        let behind = Bounds::centered(Vec3::Z * -5.0, vec3(8.0, 1.0, 1.0));
        let [shut, open] = [-0.5, 1.1].map(|edge| [umbra(-9.0, 1.0, 0.0), umbra(edge, 9.0, -1.0)]);
        assert_eq!([1, 2, 3].map(|among| Umbra::cover(&shut, among, &behind)), [false, false, true]);
        assert!(!Umbra::cover(&open, 3, &behind));
    }

    #[test]
    fn it_holds_just_the_points_that_no_corner_of_the_cell_sees() {
        let wall = Wall([vec3(-3.0, -2.0, 0.0), vec3(4.0, -2.0, 0.0), vec3(4.0, 3.0, 0.0), vec3(-3.0, 3.0, 0.0)]);
        let cell = Bounds::centered(vec3(2.5, 1.0, 5.0), Vec3::splat(4.0));
        let (Umbra(umbra), mut hidden) = (Umbra::of(&wall, &cell, 0.5).unwrap(), 0);
        for index in 0..5000 {
            let point =
                Vec3::from([0, 1, 2].map(|axis| hash(IVec2::new(index, axis), 0))) * 20.0 - vec3(10.0, 10.0, 20.01);
            let is_blocked = |eye: Vec3| {
                let at = eye.lerp(point, eye.z / (eye.z - point.z));
                (-3.0..4.0).contains(&at.x) && (-2.0..3.0).contains(&at.y)
            };
            let is_hidden = cell.corners().into_iter().all(is_blocked);
            assert_eq!(umbra.sees(&Bounds::around([point])), is_hidden, "{point}");
            hidden += u32::from(is_hidden);
        }
        assert!(hidden > 200 && Umbra::of(&wall.flipped(), &cell, 0.5).is_none());
    }
}
