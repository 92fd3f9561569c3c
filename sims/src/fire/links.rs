//! Finds the neighbours that can light each point.

use diptych_assets::Bounds;
use glam::Vec3;
use rayon::prelude::*;

use super::FirePoint;
use crate::geometry::tree::Tree;

pub const LINKS: usize = 8;
/// A neighbour this close in direction to a nearer one adds no way for fire to come, so it gives its link up.
const SAME_WAY: f32 = 0.82;
/// The search stops widening once it has this many, and looks at no more than the second.
const ENOUGH: usize = 20;
const MOST: usize = 256;

/// For each point, the indices of those that touch it, with -1 after the last.
pub fn link(points: &[FirePoint]) -> Vec<[f32; LINKS]> {
    let boxes: Vec<_> = points.iter().map(|own| Bounds::around([own.position])).collect();
    let (tree, largest) = (Tree::new(&boxes), points.iter().map(|own| own.radius).fold(0.0, f32::max));
    let links_of = |(index, own): (usize, &FirePoint)| {
        let mut near = Vec::new();
        for reach in [0.03125, 0.125, 0.5, 1.0].map(|share| share * (own.radius + largest)) {
            let found = tree.find(|bounds| bounds.distance(own.position) <= reach).filter(|&other| other != index);
            let apart = found.map(|other| (points[other].position.distance(own.position), other));
            near.clear();
            near.extend(apart.filter(|&(gap, other)| gap <= reach.min(own.radius + points[other].radius)).take(MOST));
            if near.len() >= ENOUGH {
                break;
            }
        }
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut links, mut ways) = ([-1.0; LINKS], Vec::<Vec3>::with_capacity(LINKS));
        for (_, other) in near {
            let way = (points[other].position - own.position).normalize_or(Vec3::Y);
            if ways.len() < LINKS && ways.iter().all(|taken| taken.dot(way) < SAME_WAY) {
                links[ways.len()] = other as f32;
                ways.push(way);
            }
        }
        links
    };
    points.par_iter().enumerate().map(links_of).collect()
}
