//! Grows charts across the edges of faces, and lays each flat: as its artist did, or else along its first face's normal.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use glam::{IVec2, Vec2, Vec3};

use crate::soup::{Face, Part, Soup, between};

/// The cosines of the most that a face may lean from its chart's first, and of the sharpest edge within a chart.
const LEAN: f32 = 0.6;
const CREASE: f32 = 0.9;

/// A chart in metres, with its box at the origin.
pub struct Flat {
    pub faces: Vec<(usize, [Vec2; 3])>,
    pub extent: Vec2,
    /// Multiplies its density.
    pub gain: f32,
}

/// An edge's ends, as bits.
pub type Ends = [[u32; 3]; 2];

/// Each edge of a face, with its two corners in the order of its ends.
pub fn edges(face: &Face) -> [(Ends, [usize; 2]); 3] {
    let bits = face.points.map(|own| (own + 0.0).to_array().map(f32::to_bits));
    [[0, 1], [1, 2], [2, 0]]
        .map(|[a, b]| if bits[a] < bits[b] { ([bits[a], bits[b]], [a, b]) } else { ([bits[b], bits[a]], [b, a]) })
}

/// Those whose middles lie within `margin` of a triangle's box.
pub fn texels_around([a, b, c]: [Vec2; 3], margin: f32) -> impl Iterator<Item = IVec2> {
    let (low, high) =
        ((a.min(b).min(c) - margin - 0.5).ceil().as_ivec2(), (a.max(b).max(c) + margin - 0.5).floor().as_ivec2());
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

fn shares_of(corners: [Vec2; 3], point: Vec2) -> Vec3 {
    let [a, b, c] = corners.map(|own| own - point);
    let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    areas / areas.element_sum()
}

/// The shares of a triangle's corners at its nearest point to another, and the squared distance of that.
pub fn closest(corners: [Vec2; 3], point: Vec2) -> (Vec3, f32) {
    let inside = shares_of(corners, point);
    if inside.is_finite() && inside.min_element() >= 0.0 {
        return (inside, 0.0);
    }
    let on_edge = |[a, b]: [usize; 2]| {
        let along = corners[b] - corners[a];
        let share = ((point - corners[a]).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let shares = Vec3::AXES[a].lerp(Vec3::AXES[b], share);
        (shares, between(corners, shares).distance_squared(point))
    };
    [[0, 1], [1, 2], [2, 0]].map(on_edge).into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}

pub fn grow(soup: &Soup, part: &Part, density: f32) -> Vec<Flat> {
    let (faces, mut shared) = (&soup.faces, HashMap::<Ends, Vec<(usize, [usize; 2])>>::default());
    let mut order = Vec::from_iter(part.faces.clone().filter(|&own| faces[own].area > 0.0));
    for &face in &order {
        edges(&faces[face])
            .into_iter()
            .for_each(|(ends, corners)| shared.entry(ends).or_default().push((face, corners)));
    }
    order.sort_by(|&a, &b| faces[b].area.total_cmp(&faces[a].area));
    let area: f32 = order.iter().map(|&own| faces[own].area).sum();
    let drawn_area: f32 =
        order.iter().map(|&own| faces[own].second_uvs).map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum();
    // The metres in a unit of the artist's coordinates, if there are any.
    let drawn = Some((area / drawn_area).sqrt()).filter(|own| part.has_second_uvs && own.is_normal());
    let cells = (density * part.density).min((1e6 / area).sqrt());

    let (mut is_taken, mut flats) = (vec![false; part.faces.len()], Vec::new());
    for seed in order {
        let (plane, origin) = (faces[seed].plane, faces[seed].points[0]);
        let (right, up) = plane.any_orthonormal_pair();
        let laid = |face: &Face| match drawn {
            Some(scale) => face.second_uvs.map(|own| own * scale),
            None => face.points.map(|own| Vec2::new((own - origin).dot(right), (own - origin).dot(up))),
        };
        let (mut chart, mut covered, mut waiting) = (Vec::new(), HashSet::default(), VecDeque::from([seed]));
        while let Some(index) = waiting.pop_front() {
            if is_taken[index - part.faces.start] {
                continue;
            }
            // A ramp that winds over itself must not share texels.
            let (face, scaled) = (&faces[index], laid(&faces[index]).map(|own| own * cells));
            let inside = Vec::from_iter(
                texels_around(scaled, 0.0)
                    .filter(|own| shares_of(scaled, own.as_vec2() + 0.5).cmpgt(Vec3::splat(1e-3)).all()),
            );
            if inside.iter().any(|own| covered.contains(own)) {
                continue;
            }
            covered.extend(inside);
            is_taken[index - part.faces.start] = true;
            chart.push((index, laid(face)));
            for (ends, own) in edges(face) {
                let joins = |&&(other, corners): &&(usize, [usize; 2])| {
                    let other = &faces[other];
                    let is_smooth =
                        || (0..2).all(|end| face.normals[own[end]].dot(other.normals[corners[end]]) > CREASE);
                    match drawn {
                        Some(_) => (0..2).all(|end| face.second_uvs[own[end]] == other.second_uvs[corners[end]]),
                        None => other.plane.dot(plane) > LEAN && (is_smooth() || other.area * cells * cells < 0.25),
                    }
                };
                waiting.extend(shared[&ends].iter().take(8).filter(joins).map(|own| own.0));
            }
        }
        flats.extend((!chart.is_empty()).then(|| Flat::squared_up(chart, part.density)));
    }
    flats
}

impl Flat {
    /// Turns a chart to the smallest box along any edge of its first faces, wider than it is tall.
    fn squared_up(mut faces: Vec<(usize, [Vec2; 3])>, gain: f32) -> Self {
        let boxed = |turn: Vec2| {
            let points = faces.iter().flat_map(|own| own.1).map(|own| turn.rotate(own));
            let (low, high) = points.fold((Vec2::MAX, Vec2::MIN), |(low, high), own| (low.min(own), high.max(own)));
            (turn, low, high - low)
        };
        let ways =
            faces.iter().take(6).flat_map(|(_, [a, b, c])| [b - a, c - b, a - c]).filter_map(Vec2::try_normalize);
        // Its outline counts too, or a triangle's box would as soon lie along its long side.
        let cost = |extent: Vec2| extent.element_product() + 0.01 * extent.length_squared();
        let boxes = ways.map(|own| boxed(Vec2::new(own.x, -own.y)));
        let (turn, _, extent) =
            boxes.min_by(|a, b| cost(a.2).total_cmp(&cost(b.2))).unwrap_or((Vec2::X, Vec2::ZERO, Vec2::ZERO));
        let (turn, low, extent) = boxed(if extent.x < extent.y { turn.perp() } else { turn });
        faces.iter_mut().for_each(|own| own.1 = own.1.map(|own| turn.rotate(own) - low));
        Self { faces, extent, gain }
    }
}
