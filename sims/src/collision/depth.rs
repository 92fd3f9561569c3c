//! How far two convex shapes are sunk in each other. parry's own expanding polytope lives on the heap, so this one is on the stack.

use glam::Vec3;
use rapier3d::parry::math::Pose;
use rapier3d::parry::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use rapier3d::parry::shape::{Segment, Shape, SupportMap};

const CORNERS: usize = 96;
const FACES: usize = 2 * CORNERS;

/// The way to push the second out of the first, the point of the first that is deepest in it, and how far. All are in the first's space.
pub type Depth = (Vec3, Vec3, f32);

/// `None` if they are further apart than `margin`.
pub fn depth(first: &dyn Shape, second: &dyn Shape, between: &Pose, margin: f32) -> Option<Depth> {
    // Spheres and capsules are a segment and a radius, which is exact where a polytope would only come near.
    let [(a, a_radius), (b, b_radius)] = [first, second].map(|own| match (own.as_ball(), own.as_capsule()) {
        (Some(ball), _) => (Some(Segment::new(Vec3::ZERO, Vec3::ZERO)), ball.radius),
        (_, Some(capsule)) => (Some(capsule.segment), capsule.radius),
        _ => (None, 0.0),
    });
    let whole = [first.as_support_map()?, second.as_support_map()?];
    let cores =
        [(&a, whole[0]), (&b, whole[1])].map(|(core, whole)| core.as_ref().map_or(whole, |own| own as &dyn SupportMap));
    let (mut simplex, radii) = (VoronoiSimplex::new(), a_radius + b_radius);
    simplex.reset(CsoPoint::from_shapes(between, cores[0], cores[1], between.translation.normalize_or(Vec3::X)));
    let found = match gjk::closest_points(between, cores[0], cores[1], radii + margin + 1e-4, true, &mut simplex) {
        GJKResult::ClosestPoints(from, to, way) => (way, from, (from - to).dot(way)),
        GJKResult::Intersection => match expand(cores, between) {
            Some(found) => found,
            None => return expand(whole, between).filter(|own| own.2 > -margin),
        },
        _ => return None,
    };
    Some((found.0, found.1 + found.0 * a_radius, found.2 + radii)).filter(|own| own.2 > -margin)
}

#[derive(Clone, Copy, Default)]
struct Face {
    corners: [u8; 3],
    normal: Vec3,
    distance: f32,
}

/// Grows a polytope in the shapes' difference toward its face that is nearest the origin. `None` if the difference is flat.
fn expand([a, b]: [&dyn SupportMap; 2], between: &Pose) -> Option<Depth> {
    let support = |way: Vec3| CsoPoint::from_shapes(between, a, b, way);
    let farthest = |from: Vec3, way: Vec3| {
        let [ahead, behind] = [way, -way].map(support);
        if (ahead.point - from).dot(way) > (from - behind.point).dot(way) { ahead } else { behind }
    };
    // No shape's axes are likely to lie along this.
    let first = support(Vec3::new(0.61, 0.53, 0.59));
    let second = support(Vec3::new(-0.61, -0.53, -0.59));
    let along = (second.point - first.point).try_normalize()?;
    let third = farthest(first.point, along.cross(Vec3::new(0.8, -0.35, -0.49)).normalize_or(Vec3::Y));
    let across = along.cross(third.point - first.point).try_normalize()?;
    let fourth = farthest(first.point, across);
    let (height, size) = ((fourth.point - first.point).dot(across), first.point.distance(second.point));
    (height.abs() > 1e-5 * size).then_some(())?;

    let (mut corners, mut faces, mut count) = ([first; CORNERS], [Face::default(); FACES], 4);
    corners[1..4].copy_from_slice(&if height < 0.0 { [second, third, fourth] } else { [third, second, fourth] });
    let face = |corners: &[CsoPoint], own: [u8; 3]| {
        let [a, b, c] = own.map(|index| corners[usize::from(index)].point);
        let normal = (b - a).cross(c - a).try_normalize();
        Face { corners: own, normal: normal.unwrap_or_default(), distance: normal.map_or(f32::MAX, |own| own.dot(a)) }
    };
    faces[..4].copy_from_slice(&[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]].map(|own| face(&corners, own)));
    let mut best = (Face::default(), f32::MAX);
    for added in 4..CORNERS {
        let nearest = *faces[..count].iter().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        corners[added] = support(nearest.normal);
        let reach = corners[added].point.dot(nearest.normal);
        best = if reach < best.1 { (nearest, reach) } else { best };
        if best.1 - nearest.distance <= 1e-5 * size {
            break;
        }
        // The faces that it sees go, and the edges that only one of them had are joined to it.
        let (mut rim, mut edges, mut kept) = ([[0; 2]; 3 * FACES], 0, 0);
        for index in 0..count {
            let own @ Face { corners: [a, b, c], .. } = faces[index];
            if own.normal.dot(corners[added].point) <= own.distance + 1e-6 * size {
                (faces[kept], kept) = (own, kept + 1);
                continue;
            }
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match rim[..edges].iter().position(|&own| own == [to, from]) {
                    Some(twin) => (rim[twin], edges) = (rim[edges - 1], edges - 1),
                    None => (rim[edges], edges) = ([from, to], edges + 1),
                }
            }
        }
        let fresh = faces[kept..].iter_mut().zip(&rim[..edges]);
        fresh.for_each(|(own, &[from, to])| *own = face(&corners, [from, to, added as u8]));
        count = (kept + edges).min(FACES);
    }
    let (Face { corners: own, normal, .. }, depth) = best;
    let [a, b, c] = own.map(|index| corners[usize::from(index)]);
    let shares = crate::triangle::nearest([a.point, b.point, c.point], Vec3::ZERO);
    Some((normal, a.orig1 * shares.x + b.orig1 * shares.y + c.orig1 * shares.z, depth))
}
