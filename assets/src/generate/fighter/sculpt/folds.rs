//! Folds in cloth: ridges that are scattered over it and follow the way that it is pulled.

use glam::{Quat, Vec3};

use super::{Surface, bell, jitter};

/// How cloth folds about a point.
pub struct Drape {
    /// The way that its ridges run.
    pub along: Vec3,
    /// How far they stray from that, in radians.
    pub scatter: f32,
    pub length: f32,
    pub width: f32,
    pub height: f32,
}

struct Fold {
    center: Vec3,
    /// Along it, across it and out of the cloth, each over its extent that way.
    axes: [Vec3; 3],
    bow: f32,
    height: f32,
    reach: f32,
}

impl Fold {
    fn height(&self, point: Vec3) -> f32 {
        let [along, across, out] = self.axes.map(|axis| axis.dot(point - self.center));
        let across = across + self.bow * along * along;
        // A crest that slopes gently on its upper side, and drops into a trough below.
        let fade = bell(along);
        let crest = bell((across + 0.4) / 1.7) / (1.0 + 3.5 * across.max(-0.5 * across).powi(2))
            - 0.5 * bell((across - 0.8) / 1.1);
        self.height * fade * bell(out) * crest
    }
}

impl Surface {
    /// With folds about `spacing` apart and shade in their troughs. `slack` falls to 0 where the cloth is held flat.
    pub fn folded(self, spacing: f32, drape: impl Fn(Vec3) -> Drape, slack: impl Fn(Vec3) -> f32 + Sync) -> Self {
        let mut folds = Vec::<Fold>::new();
        for attempt in 0..2000 {
            let pick = (0.5 + 0.5 * jitter(attempt, 1)) * (self.vertices.len() - 1) as f32;
            let (center, normal) = (self.vertices[pick as usize].position, self.vertices[pick as usize].normal);
            if folds.iter().any(|fold| fold.center.distance_squared(center) < spacing * spacing) {
                continue;
            }
            let Drape { along, scatter, length, width, height } = drape(center);
            let along = along.reject_from_normalized(normal).normalize_or(Vec3::X);
            let along = Quat::from_axis_angle(normal, scatter * jitter(attempt, 2)) * along;
            let across = along.cross(normal) * -along.cross(normal).y.signum();
            let size = 1.0 + 0.3 * jitter(attempt, 3);
            let axes = [along / (length * size), across / (width * size), normal / 7.0];
            let reach = length * size + width;
            folds.push(Fold { center, axes, bow: 1.1 * jitter(attempt, 4), height: height * size, reach });
        }
        self.each(|vertex| {
            const STEP: f32 = 0.15;
            let (at, (u, v)) = (vertex.position, vertex.normal.any_orthonormal_pair());
            let points = [at, at + u * STEP, at + v * STEP];
            let is_near = |fold: &&Fold| {
                let offset = at - fold.center;
                offset.length_squared() < fold.reach * fold.reach && fold.axes[1].dot(offset).abs() < 3.4
            };
            let heights = |fold: &Fold| Vec3::from(points.map(|point| fold.height(point)));
            let sum: Vec3 = folds.iter().filter(is_near).map(heights).sum();
            // Crossing folds ride over each other, and do not pile up.
            let [here, along_u, along_v] = (sum / (1.0 + 0.35 * sum.abs()) * Vec3::from(points.map(&slack))).into();
            vertex.position += vertex.normal * here;
            vertex.normal = (vertex.normal - (u * (along_u - here) + v * (along_v - here)) / STEP).normalize();
            vertex.color *= Vec3::splat((0.9 + 0.36 * here).clamp(0.58, 1.0)).extend(1.0);
        })
    }
}
