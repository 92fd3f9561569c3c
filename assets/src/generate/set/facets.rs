//! Closed solids of any form, smooth where they bend gently and creased where they break.

use glam::{Vec2, Vec3, vec2};

use super::stage::Stage;
use super::stuff::Stuff;

/// Quads that share their corners, so that no crack can open between them.
#[derive(Default)]
pub struct Shell {
    /// Each with its tint.
    pub points: Vec<(Vec3, Vec3)>,
    /// Counter-clockwise from outside.
    pub quads: Vec<[usize; 4]>,
}

impl Shell {
    /// Joins rings of `sides` points, which run right as they are seen, from the lowest ring up.
    pub fn of_rings(sides: usize, points: Vec<(Vec3, Vec3)>) -> Self {
        let quad = |at: usize| {
            let next = at - at % sides + (at + 1) % sides;
            [at, next, next + sides, at + sides]
        };
        Self { quads: (0..points.len() - sides).map(quad).collect(), points }
    }
}

impl Stage {
    /// Edges sharper than `crease` degrees stay sharp. `stuff` is given each quad's index and normal.
    pub fn shell(&mut self, Shell { points, quads }: &Shell, crease: f32, stuff: impl Fn(usize, Vec3) -> Stuff) {
        let area = |quad: &[usize; 4]| {
            let [a, b, c, d] = quad.map(|corner| points[corner].0);
            (c - a).cross(d - b)
        };
        let areas: Vec<_> = quads.iter().map(area).collect();
        let normals: Vec<_> = areas.iter().map(|area| area.normalize_or_zero()).collect();
        let mut touching = vec![Vec::new(); points.len()];
        for (index, quad) in quads.iter().enumerate() {
            quad.iter().for_each(|&corner| touching[corner].push(index));
        }
        let (least, mut made) = (crease.to_radians().cos(), vec![Vec::new(); points.len()]);
        for (index, (quad, &flat)) in
            quads.iter().zip(&normals).enumerate().filter(|(_, (_, flat))| **flat != Vec3::ZERO)
        {
            let stuff = stuff(index, flat);
            let [a, b, c, d] = quad.map(|corner| {
                let (point, tint) = points[corner];
                let alike = touching[corner].iter().filter(|&&other| normals[other].dot(flat) > least);
                let normal = alike.map(|&other| areas[other]).sum::<Vec3>().normalize_or(flat);
                let uv = projected(point, if stuff == Stuff::Ground { Vec3::Y } else { flat });
                let known = made[corner].iter().find(|(look, _)| *look == (normal, uv)).map(|&(_, vertex)| vertex);
                known.unwrap_or_else(|| {
                    let vertex = self.vertex(point, normal, uv, tint);
                    made[corner].push(((normal, uv), vertex));
                    vertex
                })
            });
            self.face(stuff, [a, b, c]);
            self.face(stuff, [a, c, d]);
        }
    }
}

/// Along the axis nearest to the normal, upright and never mirrored.
fn projected(point: Vec3, normal: Vec3) -> Vec2 {
    match normal.abs().max_position() {
        0 => vec2(-point.z * normal.x.signum(), -point.y),
        1 => vec2(point.x * normal.y.signum(), point.z),
        _ => vec2(point.x * normal.z.signum(), -point.y),
    }
}
