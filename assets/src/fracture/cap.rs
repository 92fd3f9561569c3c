//! Fills a cut. The model's section is swept into trapezoids by its winding, so it may have holes and overlapping parts.

use glam::{Vec2, Vec3, Vec4};

use super::polygon::{Corner, Plane, Polygon};
use crate::Vertex;

/// The shade of a cut, away from its rim.
const DEEP: f32 = 0.8;

/// Where a triangle crosses the plane, from left to right, in the plane's axes.
#[derive(Clone, Copy)]
struct Segment {
    ends: [Vec2; 2],
    /// 1 if the solid lies above it, and else -1.
    winding: i32,
    /// That of the outer surface.
    normal: Vec3,
}

impl Segment {
    fn at(&self, x: f32) -> Vec2 {
        let [left, right] = self.ends;
        Vec2::new(x, left.y + (right.y - left.y) * ((x - left.x) / (right.x - left.x)))
    }

    fn distance(&self, point: Vec2) -> f32 {
        let [start, end] = self.ends;
        point
            .distance(start.lerp(end, ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0)))
    }
}

fn section(whole: &[Polygon], plane: Plane, flat: impl Fn(Vec3) -> Vec2) -> Vec<Segment> {
    let segment = |own: &Polygon| {
        let height = |at: usize| plane.height(own.corners[at % 3].whole.position);
        let crossing = |inner: usize, outer: usize| {
            let is_crossed = height(inner) <= 0.0 && height(outer) > 0.0;
            is_crossed.then(|| {
                own.corners[inner % 3]
                    .toward(&own.corners[outer % 3], height(inner) / (height(inner) - height(outer)))
                    .whole
            })
        };
        let (start, end) = ((0..3).find_map(|at| crossing(at + 1, at))?, (0..3).find_map(|at| crossing(at, at + 1))?);
        let (normal, [start, end]) =
            ((start.normal + end.normal).normalize_or_zero(), [start, end].map(|own| flat(own.position)));
        let (ends, winding) = if start.x < end.x { ([start, end], 1) } else { ([end, start], -1) };
        (start != end).then_some(Segment { ends, winding, normal })
    };
    whole.iter().filter_map(segment).collect()
}

/// Each as its lower and its upper segment, and the stretch of x over which the solid lies between them.
fn trapezoids(segments: &[Segment], [left, right]: [f32; 2]) -> Vec<([usize; 2], [f32; 2])> {
    let mut stops: Vec<_> = segments.iter().flat_map(|own| own.ends).map(|own| own.x.clamp(left, right)).collect();
    stops.sort_by(f32::total_cmp);
    stops.dedup();
    let (mut done, mut open) = (Vec::new(), Vec::<([usize; 2], [f32; 2])>::new());
    for &[from, to] in stops.array_windows() {
        let mut crossed: Vec<_> =
            (0..segments.len()).filter(|&at| segments[at].ends[0].x <= from && segments[at].ends[1].x >= to).collect();
        crossed.sort_by(|&a, &b| segments[a].at(from.midpoint(to)).y.total_cmp(&segments[b].at(from.midpoint(to)).y));
        let (mut winding, mut lower, mut next) = (0, 0, Vec::new());
        for at in crossed {
            lower = if winding == 0 { at } else { lower };
            winding += segments[at].winding;
            if winding == 0 {
                let begun = open.iter().position(|own| own.0 == [lower, at]).map(|own| open.swap_remove(own).1[0]);
                next.push(([lower, at], [begun.unwrap_or(from), to]));
            }
        }
        done.append(&mut open);
        open = next;
    }
    done.append(&mut open);
    done
}

/// The shares of a length at which to cut it, so that each end has a rim.
fn rims(length: f32, rim: f32) -> Vec<f32> {
    if length > 2.5 * rim {
        vec![0.0, rim / length, 1.0 - rim / length, 1.0]
    } else if length > rim {
        vec![0.0, 0.5, 1.0]
    } else {
        vec![0.0, 1.0]
    }
}

/// The part of a cell's face that lies in the solid. Within `rim` of the outer surface it takes after that.
pub fn fill(
    whole: &[Polygon],
    plane: Plane,
    face: &Polygon,
    cell: &[Plane],
    rim: f32,
    material: usize,
) -> Vec<Polygon> {
    // Askew, since a model's edges so often run along its axes.
    let u = plane.normal.any_orthonormal_vector().rotate_axis(plane.normal, 0.4);
    let v = plane.normal.cross(u);
    let flat = |point: Vec3| Vec2::new(point.dot(u), point.dot(v));
    let segments = section(whole, plane, flat);
    let span =
        face.places().map(|own| flat(own).x).fold([f32::MAX, f32::MIN], |[least, most], x| [least.min(x), most.max(x)]);
    let others: Vec<_> = cell.iter().copied().filter(|own| own.normal != plane.normal).collect();
    let mut polygons = Vec::new();
    for (sides, [from, to]) in trapezoids(&segments, span) {
        let [lower, upper] = sides.map(|at| [segments[at].at(from), segments[at].at(to)]);
        let point = |x: f32, y: f32| lower[0].lerp(lower[1], x).lerp(upper[0].lerp(upper[1], x), y);
        let heights = rims(point(0.5, 1.0).y - point(0.5, 0.0).y, rim);
        for (&[left, right], &[low, high]) in
            rims(to - from, rim).array_windows().flat_map(|x| heights.array_windows().map(move |y| (x, y)))
        {
            let corners = [point(left, low), point(right, low), point(right, high), point(left, high)];
            let corners = corners.map(|own| Corner::at(u * own.x + v * own.y + plane.normal * plane.offset)).into();
            polygons.extend(Polygon { material, corners }.within(&others));
        }
    }
    for corner in polygons.iter_mut().flat_map(|own| &mut own.corners) {
        let (position, at) = (corner.whole.position, flat(corner.whole.position));
        let nearest = segments.iter().map(|own| (own.distance(at), own.normal)).min_by(|a, b| a.0.total_cmp(&b.0));
        let (depth, outer) =
            nearest.map_or((1.0, plane.normal), |(distance, normal)| ((distance / rim).min(1.0), normal));
        let uvs = [at * Vec2::new(1.0, -1.0), Vec2::new(depth, 0.5)];
        let whole = Vertex { tangent: u.extend(1.0), uvs, ..Vertex::new(position, outer, Vec2::ZERO) };
        let color = Vec4::ONE.lerp(Vec3::splat(DEEP).extend(1.0), depth);
        *corner = Corner { whole, normal: plane.normal + outer * (0.6 * (1.0 - depth)), color };
    }
    polygons
}
