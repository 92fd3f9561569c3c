//! Follow-through: a tail as a chain of weights that fall, lag, keep their shape a little, and stay out of the body.

use glam::{Quat, Vec3};

use super::RATE;
use super::solve::Body;
use crate::generate::fighter::rig::Bone::*;
use crate::generate::fighter::rig::Tail;
use crate::generate::figure::Side::{Left, Right};

const GRAVITY: Vec3 = Vec3::new(0.0, -980.0, 0.0);
/// The share of its speed that a weight keeps from one frame to the next.
const GLIDE: f32 = 0.93;

/// For each frame of a loop, the rotation in the ring of each of a tail's bones.
pub fn swing(tail: &Tail, frames: &[Body]) -> Vec<Vec<Quat>> {
    let anchored = |body: &Body, point: Vec3| body.joint(tail.parent).point(point - body.rig.position(tail.parent));
    let mut weights: Vec<_> = tail.points[1..].iter().map(|&point| [anchored(&frames[0], point); 2]).collect();
    let mut advance = |body: &Body| {
        let (mut start, parent) = (anchored(body, tail.points[0]), body.joint(tail.parent).rotation);
        let (mut rotation, mut links) = (parent, Vec::new());
        for (link, ends) in tail.points.windows(2).enumerate() {
            let ([now, before], rest) = (weights[link], ends[1] - ends[0]);
            // It is stiffest at its root.
            let spring = (start + parent * rest - now) * tail.stiffness * if link == 0 { 10.0 } else { 1.0 };
            let free = now + (now - before) * GLIDE + (GRAVITY + spring) / (RATE * RATE);
            let held = |point: Vec3| start + (point - start).normalize_or(Vec3::NEG_Y) * rest.length();
            let end = (0..4).fold(held(free), |end, _| held(clear_of(body, end)));
            weights[link] = [end, now];
            if link > 0 {
                // What pulls a weight along also holds back the one above, or else the tail would crack like a whip.
                weights[link - 1][1] += 0.85 * (held(free) - free);
            }
            rotation = Quat::from_rotation_arc((rotation * rest).normalize(), (end - start).normalize()) * rotation;
            links.push(rotation.normalize());
            start = end;
        }
        links
    };
    // Earlier laps leave it swinging as it will be at the end of this one.
    let lap = &frames[..frames.len() - 1];
    lap.iter().cycle().take(lap.len() * 240usize.div_ceil(lap.len())).for_each(|body| _ = advance(body));
    let mut swung: Vec<_> = lap.iter().map(advance).collect();
    swung.push(swung[0].clone());
    swung
}

fn clear_of(body: &Body, point: Vec3) -> Vec3 {
    let at = |bone| body.joint(bone).position;
    let crown = body.joint(Head).point(Vec3::new(0.0, 7.0, 2.0));
    let flesh = [
        (at(Neck), crown, 11.0),
        (at(Chest), at(Neck), 16.0),
        (at(Hips), at(Chest), 15.0),
        (at(Thigh(Left)), at(Thigh(Right)), 18.5),
        (at(Thigh(Left)), at(Shin(Left)), 15.0),
        (at(Thigh(Right)), at(Shin(Right)), 15.0),
    ];
    let clear = flesh.into_iter().fold(point, |point, (start, end, radius)| {
        let nearest = start.lerp(end, ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0));
        nearest + (point - nearest).normalize_or(Vec3::Y) * point.distance(nearest).max(radius * body.rig.size)
    });
    clear.with_y(clear.y.max(4.0))
}
