//! What one wall hides from every point of a box.

use diptych_assets::Bounds;
use glam::Vec4;

use super::Wall;
use crate::view::Sight;

/// Its planes face inward, as those of a sight do.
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
}

#[cfg(test)]
mod tests {
    use diptych_assets::generate::hash;
    use glam::{IVec2, Vec3, vec3};

    use super::*;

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
