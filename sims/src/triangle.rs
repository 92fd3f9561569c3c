//! Points and triangles.

use glam::Vec3;

/// The shares of its corners at the point of its plane that lies under another point, and its normal times twice its area.
pub(crate) fn under([a, b, c]: [Vec3; 3], point: Vec3) -> (Vec3, Vec3) {
    let facing = (b - a).cross(c - a);
    let scaled = facing / facing.length_squared().max(1e-30);
    let (v, w) = ((point - a).cross(c - a).dot(scaled), (b - a).cross(point - a).dot(scaled));
    (Vec3::new(1.0 - v - w, v, w), facing)
}

/// The shares of its corners at its own point that is nearest to another.
pub(crate) fn nearest(corners: [Vec3; 3], point: Vec3) -> Vec3 {
    let (shares, facing) = under(corners, point);
    if shares.min_element() >= 0.0 && facing != Vec3::ZERO {
        return shares;
    }
    let on_edge = |from: usize| {
        let (to, start) = ((from + 1) % 3, corners[from]);
        let along = corners[to] - start;
        let share = ((point - start).dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0);
        (point.distance_squared(start + along * share), Vec3::AXES[from].lerp(Vec3::AXES[to], share))
    };
    [on_edge(1), on_edge(2)].into_iter().fold(on_edge(0), |best, own| if own.0 < best.0 { own } else { best }).1
}

pub(crate) fn mixed([a, b, c]: [Vec3; 3], shares: Vec3) -> Vec3 {
    a * shares.x + b * shares.y + c * shares.z
}

pub(crate) fn distance_squared(corners: [Vec3; 3], point: Vec3) -> f32 {
    mixed(corners, nearest(corners, point)).distance_squared(point)
}
