//! The surfaces that a garment's strands carry. Joint 0 is what they hang from, and each strand's follow in turn.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::GarmentKind;
use crate::{Primitive, Vertex};

/// The quads between two strands, and along a bone.
const CUTS: [usize; 2] = [6, 3];

/// A smooth curve through some points, at an index between theirs.
fn curve(count: usize, is_closed: bool, at: f32, point: impl Fn(usize) -> Vec3) -> Vec3 {
    let first = (at as usize).min(if is_closed { count } else { count - 2 });
    let own = |by: isize| match first as isize + by {
        index if is_closed => point(index.rem_euclid(count as isize) as usize),
        -1 => 2.0 * point(0) - point(1),
        index if index as usize == count => 2.0 * point(count - 1) - point(count - 2),
        index => point(index as usize),
    };
    let ([a, b, c, d], t) = ([-1, 0, 1, 2].map(own), at - first as f32);
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// The two joints that move a point so many bones along a strand, and the second's share.
fn joints(strands: &[Vec<Vec3>], strand: usize, along: f32) -> ([u16; 2], f32) {
    let (bones, link) = (strands[0].len() - 1, (2.0 * along).min(along + 0.5));
    let joint = |link: usize| if link == 0 { 0 } else { strand * (bones + 1) + link.min(bones) } as u16;
    ([joint(link as usize), joint(link as usize + 1)], link.fract())
}

/// Adds quads between rows of vertices, and gives those their normals.
fn patch(primitive: &mut Primitive, [columns, rows]: [usize; 2], vertex: impl Fn(f32, f32) -> Vertex) {
    let (first, width) = (primitive.vertices.len() as u32, columns as u32 + 1);
    for (u, v) in (0..=rows)
        .flat_map(|row| (0..=columns).map(move |column| (column as f32 / columns as f32, row as f32 / rows as f32)))
    {
        let at = |u: f32, v: f32| vertex(u.clamp(0.0, 1.0), v.clamp(0.0, 1.0)).position;
        let normal = (at(u, v + 2e-3) - at(u, v - 2e-3)).cross(at(u + 2e-3, v) - at(u - 2e-3, v)).normalize_or(Vec3::Y);
        primitive.vertices.push(Vertex { normal, ..vertex(u, v) });
    }
    let corners = (0..rows as u32).flat_map(|row| (0..columns as u32).map(move |column| first + row * width + column));
    primitive.indices.extend(corners.flat_map(|at| [at, at + width, at + width + 1, at, at + width + 1, at + 1]));
}

fn on_strand(strands: &[Vec<Vec3>], strand: usize, along: f32, position: Vec3, uv: Vec2) -> Vertex {
    let ([first, second], share) = joints(strands, strand, along);
    Vertex {
        joints: [first, second, 0, 0],
        weights: Vec4::new(1.0 - share, share, 0.0, 0.0),
        ..Vertex::new(position, Vec3::Y, uv)
    }
}

/// Its body, and its hem if it has one.
pub fn sew(kind: GarmentKind, strands: &[Vec<Vec3>], axis: Vec2, stature: f32) -> Vec<Primitive> {
    match kind {
        GarmentKind::Hair => vec![locks(strands, axis, stature)],
        GarmentKind::Necklace => vec![beads(strands, stature)],
        _ => sheet(kind, strands, axis).into(),
    }
}

fn sheet(kind: GarmentKind, strands: &[Vec<Vec3>], axis: Vec2) -> [Primitive; 2] {
    let (is_closed, bones) = (kind == GarmentKind::Skirt, strands[0].len() - 1);
    let gaps = strands.len() - usize::from(!is_closed);
    let size = Vec2::new(
        strands[0][bones / 2].distance(strands[1][bones / 2]) * gaps as f32,
        strands[0][0].distance(strands[0][bones]),
    );
    let vertex = |u: f32, v: f32| {
        let (across, along) = (u * gaps as f32, v * bones as f32);
        let on = |strand: usize| curve(bones + 1, false, along, |own| strands[strand][own]);
        let (point, left) = (curve(strands.len(), is_closed, across, on), (across as usize).min(gaps - 1));
        // Folds deepen toward the hem, and no two are alike.
        let fold = (TAU * across + 0.9 * (TAU * 3.0 * u + 2.0 * v).sin()).cos() * (0.75 + 0.25 * (TAU * 5.0 * u).sin());
        let depth = if kind == GarmentKind::Flag { 0.0 } else { 0.1 * size.x / gaps as f32 * v.powf(0.7) };
        let (out, side) = ((point.xz() - axis).normalize_or_zero(), across - left as f32);
        let [(near, share), (far, _)] = [left, (left + 1) % strands.len()].map(|own| joints(strands, own, along));
        Vertex {
            joints: [near[0], near[1], far[0], far[1]],
            weights: Vec4::new(1.0 - share, share, 1.0 - share, share)
                * Vec4::new(1.0 - side, 1.0 - side, side, side).max(Vec4::ZERO),
            ..Vertex::new(point + out.extend(0.0).xzy() * fold * depth, Vec3::Y, Vec2::new(u, v) * size)
        }
    };
    [(0.0, 0.94, bones * CUTS[1]), (0.94, 1.0, 1)].map(|(from, to, rows)| {
        let mut primitive = Primitive::default();
        patch(&mut primitive, [gaps * CUTS[0], rows], |u, v| vertex(u, from + (to - from) * v));
        primitive
    })
}

/// Three flattened tubes on each strand, which taper to points.
fn locks(strands: &[Vec<Vec3>], axis: Vec2, stature: f32) -> Primitive {
    let (mut primitive, bones) = (Primitive::default(), strands[0].len() - 1);
    for (strand, lock) in (0..strands.len()).flat_map(|own| [-1.0, 0.0, 1.0f32].map(|lock| (own, lock))) {
        let chance = crate::generate::hash([strand as i32, lock as i32].into(), 3);
        patch(&mut primitive, [6, bones * CUTS[1]], |u, v| {
            let along = v * bones as f32 * (1.0 - 0.16 * chance);
            let point = curve(bones + 1, false, along, |own| strands[strand][own]);
            let out = (point.xz() - axis).normalize_or(Vec2::NEG_Y).extend(0.0).xzy();
            let (side, (sin, cos), full) =
                (Vec3::Y.cross(out), (TAU * u).sin_cos(), (1.0 - v.powi(4)).max(0.0) * (0.35 + 6.0 * v).min(1.0));
            let waving = 0.006 * (11.0 * v + 9.0 * chance).sin() * v;
            let offset = side * (0.012 * lock + waving + 0.011 * full * sin)
                + out * (0.004 * full * cos + 0.008 * (chance - 0.5) * v - 0.008 * (1.0 - 12.0 * v).max(0.0));
            on_strand(strands, strand, along, point + offset * stature, Vec2::new(0.05 * u + chance, 0.6 * v))
        });
    }
    primitive
}

/// The largest hangs in the middle.
fn beads(strands: &[Vec<Vec3>], stature: f32) -> Primitive {
    let (mut primitive, points) = (Primitive::default(), &strands[0]);
    for (bone, ends) in points.windows(2).enumerate() {
        let count = (ends[0].distance(ends[1]) / (0.013 * stature)).round().clamp(1.0, 8.0);
        for share in (0..count as usize).map(|own| own as f32 / count) {
            let (along, is_middle) = (bone as f32 + share, bone == points.len() / 2 && share == 0.0);
            let (middle, radius) =
                (curve(points.len(), false, along, |own| points[own]), stature * if is_middle { 0.016 } else { 0.007 });
            patch(&mut primitive, [8, 6], |u, v| {
                let ((sin, cos), (level, up)) = ((TAU * u).sin_cos(), (PI * (0.01 + 0.98 * v)).sin_cos());
                on_strand(strands, 0, along, middle + Vec3::new(sin * level, up, cos * level) * radius, Vec2::new(u, v))
            });
        }
    }
    primitive
}
