//! The surfaces and solids that everything in a set is made of.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::stage::{Stage, facing, grid_triangles, spread};
use super::stuff::Paint;
use crate::generate::noise::patches;

impl Stage {
    /// A smooth surface through rows of points. A row or a column that is given twice makes a crease.
    pub fn grid(&mut self, paint: Paint, width: usize, points: &[Vec3]) {
        let mut normals = vec![Vec3::ZERO; points.len()];
        for corners in grid_triangles(width, points.len() / width) {
            let normal = facing(corners.map(|corner| points[corner]));
            corners.into_iter().for_each(|corner| normals[corner] += normal);
        }
        let length = |row: &[Vec3]| row.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
        let longest = points.chunks(width).max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default();
        let start = vec2(self.random(), self.random()) * 4.0;
        let mut uvs: Vec<_> = (0..width).map(|column| start + Vec2::X * length(&longest[..=column])).collect();
        let is_closed = longest[0].abs_diff_eq(longest[width - 1], 1e-4) && longest[0] != longest[1];
        let first = self.vertices.len() as u32;
        for (index, &point) in points.iter().enumerate() {
            let column = index % width;
            uvs[column].y -= index.checked_sub(width).map_or(0.0, |below| point.distance(points[below]));
            let is_seam = is_closed && (column == 0 || column == width - 1);
            let across = if is_seam { normals[index - column + (width - 1 - column)] } else { Vec3::ZERO };
            self.vertex(point, (normals[index] + across) * 1e4, uvs[column], paint.tint);
        }
        self.stitch(paint.stuff, first, width);
    }

    /// A surface over two parameters from 0 to 1, which run right and up as it is seen.
    pub fn sheet(&mut self, paint: Paint, [columns, rows]: [usize; 2], point: impl Fn(f32, f32) -> Vec3) {
        let places = spread(0.0, 1.0, rows + 1).flat_map(|v| spread(0.0, 1.0, columns + 1).map(move |u| (u, v)));
        self.grid(paint, columns + 1, &places.map(|(u, v)| point(u, v)).collect::<Vec<_>>());
    }

    /// A flat rectangle, whose texture runs on into its neighbours'.
    pub fn panel(&mut self, paint: Paint, corner: Vec3, right: Vec3, up: Vec3) {
        let middle = corner + (right + up) / 2.0;
        let [columns, rows] = [right, up].map(|side| self.cuts(middle - side / 2.0, middle + side / 2.0));
        let first = self.vertices.len() as u32;
        for v in spread(0.0, 1.0, rows + 1) {
            for u in spread(0.0, 1.0, columns + 1) {
                let point = corner + right * u + up * v;
                let uv = vec2(point.dot(right.normalize()), -point.dot(up.normalize()));
                let uv = if paint.stuff.glows() { vec2(u, 1.0 - v) / self.scale() } else { uv };
                self.vertex(point, right.cross(up), uv, paint.tint);
            }
        }
        self.stitch(paint.stuff, first, columns + 1);
    }

    /// A panel that faces +z.
    pub fn wall(&mut self, paint: Paint, [left, right]: [f32; 2], [bottom, top]: [f32; 2], z: f32) {
        self.panel(paint, vec3(left, bottom, z), Vec3::X * (right - left), Vec3::Y * (top - bottom));
    }

    /// A bevelled bar with the grain along it. Its width is level, or along x if it stands upright.
    pub fn beam(&mut self, paint: Paint, from: Vec3, to: Vec3, [width, depth]: [f32; 2]) {
        let (paint, length) = (self.vary(paint, 0.1), from.distance(to));
        let along = (to - from) / length;
        let (right, front) = cross_axes(along);
        let thinnest = width.min(depth).min(length);
        // A bevel of under a pixel would only sparkle.
        let is_bevelled = thinnest * self.scale() > 0.006 * self.to_set(from).length() + 0.02;
        let bevel = if is_bevelled { (0.11 * thinnest).min(0.03) } else { 0.0 };
        let (half_right, half_front) = (right * (width / 2.0 - bevel), front * (depth / 2.0 - bevel));
        let mut ring = Vec::new();
        let sides = [(-front, -half_front, -half_right), (-right, -half_right, half_front)];
        for (normal, middle, half) in sides.into_iter().chain(sides.map(|(a, b, c)| (-a, -b, -c))) {
            let stations = spread(-1.0, 1.0, self.cuts(from - half, from + half) + 1);
            ring.extend(stations.map(|share| (middle + half * share, normal)));
        }
        ring.push(ring[0]);
        // The ends of a slender bar are too small to deserve vertices of their own.
        let is_slender = width.max(depth) * self.scale() < 0.21;
        let margin = if is_slender { 0.0 } else { bevel };
        let body = spread(margin, length - margin, self.cuts(from, to) + 1).map(|distance| (distance, None));
        let rows = [(0.0, Some(-along))].into_iter().chain(body).chain([(length, Some(along))]);
        let (first, start) = (self.vertices.len() as u32, vec2(self.random(), self.random()) * 4.0);
        for (distance, end) in rows.filter(|(_, end)| is_bevelled && !is_slender || end.is_none()) {
            let (mut around, mut last) = (0.0, ring[0].0);
            for &(core, normal) in &ring {
                around += std::mem::replace(&mut last, core + normal * bevel).distance(core + normal * bevel);
                let point = from + along * distance + if end.is_some() { core } else { last };
                self.vertex(point, end.unwrap_or(normal), start + vec2(around, -distance), paint.tint);
            }
        }
        self.stitch(paint.stuff, first, ring.len());
        if is_slender {
            let last = (self.vertices.len() - ring.len()) as u32;
            for corner in 1..ring.len() as u32 - 2 {
                self.face(paint.stuff, [first, first + corner + 1, first + corner]);
                self.face(paint.stuff, [last, last + corner, last + corner + 1]);
            }
            return;
        }
        self.panel(paint, from - half_right - half_front, half_right * 2.0, half_front * 2.0);
        self.panel(paint, to - half_right + half_front, half_right * 2.0, half_front * -2.0);
    }

    /// A bevelled box that stands on `base`, with the grain along its longest side.
    pub fn block(&mut self, paint: Paint, base: Vec3, [x, y, z]: [f32; 3]) {
        let middle = base + Vec3::Y * y / 2.0;
        let (half, section) = match x.max(y).max(z) {
            longest if longest == y => (Vec3::Y * y / 2.0, [x, z]),
            longest if longest == x => (Vec3::X * x / 2.0, [z, y]),
            _ => (Vec3::Z * z / 2.0, [x, y]),
        };
        self.beam(paint, middle - half, middle + half, section);
    }

    /// An open tube along a path, which gives its middle and its radius from 0 to 1.
    pub fn tube(&mut self, paint: Paint, [sides, rows]: [usize; 2], path: impl Fn(f32) -> (Vec3, f32)) {
        let heading = |t: f32| (path((t + 0.01).min(1.0)).0 - path((t - 0.01).max(0.0)).0).normalize_or(Vec3::Y);
        let (mut right, mut points) = (cross_axes(heading(0.0)).0, Vec::new());
        for t in spread(0.0, 1.0, rows + 1) {
            let ((middle, radius), along) = (path(t), heading(t));
            right = right.reject_from_normalized(along).normalize_or(cross_axes(along).0);
            points.extend(circle(sides).map(|out| middle + (right * out.x + right.cross(along) * out.z) * radius));
        }
        self.grid(paint, sides + 1, &points);
    }

    /// A straight, open, square stick.
    pub fn rod(&mut self, paint: Paint, from: Vec3, to: Vec3, thickness: f32) {
        self.tube(paint, [4, self.cuts(from, to)], |t| (from.lerp(to, t), thickness * 0.7));
    }

    /// Turns `[radius, y]` about an upright axis; a rising stretch faces outward. Up to 6 sides stay flat.
    pub fn lathe(&mut self, paint: Paint, base: Vec3, sides: usize, profile: &[[f32; 2]]) {
        let mut around: Vec<_> = circle(sides).collect();
        if sides <= 6 {
            around = around.into_iter().flat_map(|out| [out; 2]).collect();
        }
        self.revolve(paint, base, &around, profile);
    }

    /// The same through any outline, which the radii scale. Corners of the profile over 50° stay sharp.
    pub fn revolve(&mut self, paint: Paint, base: Vec3, outline: &[Vec3], profile: &[[f32; 2]]) {
        let mut rows = vec![Vec2::from(profile[0])];
        for (index, pair) in profile.windows(2).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(Vec2::from);
            if index > 0 && (from - Vec2::from(profile[index - 1])).angle_to(to - from).abs() > 50f32.to_radians() {
                rows.push(from);
            }
            let cuts = self.cuts(base + from.extend(0.0), base + to.extend(0.0));
            rows.extend(spread(0.0, 1.0, cuts + 1).skip(1).map(|t| if t < 1.0 { from.lerp(to, t) } else { to }));
        }
        let ring = |row: Vec2| outline.iter().map(move |&out| base + out * row.x + Vec3::Y * row.y);
        self.grid(paint, outline.len(), &rows.into_iter().flat_map(ring).collect::<Vec<_>>());
    }

    /// An ellipsoid, whose radius wanders by the share `rough`.
    pub fn lump(&mut self, paint: Paint, middle: Vec3, radii: Vec3, sides: usize, rough: f32) {
        let shift = self.jitter().xy() * 50.0;
        self.sheet(paint, [sides, sides * 2 / 3], |u, v| {
            let (level, height) = (PI * v).sin_cos();
            let out = vec3(-(TAU * u).sin() * level, -height, -(TAU * u).cos() * level);
            let swell = patches(out.xy() + shift + out.z * 0.6, 0.8, 1) + patches(out.zy() + shift, 0.8, 2) - 1.0;
            middle + out * radii * (1.0 + 2.0 * rough * swell)
        });
    }
}

/// A closed circle of directions about y, with a flat side at the front if their number is even.
pub fn circle(sides: usize) -> impl Iterator<Item = Vec3> {
    (0..=sides).map(move |side| {
        let (sin, cos) = (TAU * ((side % sides) as f32 + 0.5) / sides as f32).sin_cos();
        vec3(-sin, 0.0, -cos)
    })
}

/// What x and z become when y points along a direction.
fn cross_axes(along: Vec3) -> (Vec3, Vec3) {
    let right = if along.y.abs() > 0.98 { Vec3::X.reject_from(along) } else { Vec3::Y.cross(along) }.normalize();
    (right, right.cross(along))
}

/// A line that sags in its middle, or arches if `sag` is negative.
pub fn droop(from: Vec3, to: Vec3, sag: f32, t: f32) -> Vec3 {
    from.lerp(to, t) - Vec3::Y * sag * 4.0 * t * (1.0 - t)
}
