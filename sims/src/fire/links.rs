//! Finds the neighbours that can light each point.

use std::collections::BTreeMap;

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

/// Points of about one size, so that a large one does not widen the search among the small.
struct Class {
    members: Vec<usize>,
    tree: Tree,
    largest: f32,
}

impl Class {
    fn all(points: &[FirePoint]) -> Vec<Self> {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for (index, own) in points.iter().enumerate() {
            classes.entry(own.radius.log(4.0).floor() as i32).or_default().push(index);
        }
        let class = |members: Vec<usize>| {
            let boxes: Vec<_> = members.iter().map(|&own| Bounds::around([points[own].position])).collect();
            let largest = members.iter().map(|&own| points[own].radius).fold(0.0, f32::max);
            Self { members, tree: Tree::new(&boxes), largest }
        };
        classes.into_values().map(class).collect()
    }

    /// The nearest of its members that touch a point.
    fn touching(&self, points: &[FirePoint], index: usize) -> Vec<usize> {
        let (own, mut near) = (points[index], Vec::new());
        for reach in [0.03125, 0.125, 0.5, 1.0].map(|share| share * (own.radius + self.largest)) {
            let found = self.tree.find(|bounds| bounds.distance(own.position) <= reach).map(|at| self.members[at]);
            let is_near =
                |other: FirePoint| other.position.distance(own.position) <= reach.min(own.radius + other.radius);
            near.clear();
            near.extend(found.filter(|&other| other != index && is_near(points[other])).take(MOST));
            if near.len() >= ENOUGH {
                break;
            }
        }
        near
    }
}

/// For each point, the indices of those that can light it, with -1 after the last.
pub fn link(points: &[FirePoint]) -> Vec<[f32; LINKS]> {
    let way = |from: usize, to: usize| (points[to].position - points[from].position).normalize_or(Vec3::Y);
    let is_new = |from: usize, links: &[usize], to: usize| {
        let is_as_large = |taken: usize| 2.0 * points[taken].radius > points[to].radius;
        !links.iter().any(|&taken| is_as_large(taken) && way(from, taken).dot(way(from, to)) >= SAME_WAY)
    };
    let classes = Class::all(points);
    let links_of = |index: usize| {
        let own = points[index];
        let delay = |other: usize| points[other].position.distance(own.position) / (own.radius + points[other].radius);
        let touching = classes.iter().flat_map(|class| class.touching(points, index));
        let mut near: Vec<_> = touching.map(|other| (delay(other), other)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut links = Vec::with_capacity(LINKS);
        for (_, other) in near {
            if links.len() < LINKS && is_new(index, &links, other) {
                links.push(other);
            }
        }
        links
    };
    let mut all: Vec<_> = (0..points.len()).into_par_iter().map(links_of).collect();
    // What can be lit from a point must be able to light it, even if that point's own neighbours are all nearer.
    let unanswered = |index: usize| {
        let all = &all;
        all[index].iter().filter(move |&&other| is_new(other, &all[other], index)).map(move |&other| (other, index))
    };
    let missing: Vec<_> = (0..points.len()).into_par_iter().flat_map_iter(unanswered).collect();
    for (index, other) in missing {
        all[index].truncate(LINKS - 1);
        all[index].push(other);
    }
    all.iter().map(|links| std::array::from_fn(|at| links.get(at).map_or(-1.0, |&own| own as f32))).collect()
}
