use std::f32::consts::PI;

use glam::{Vec3, vec3};

use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const WHITE: Paint = Stuff::Gloss.hex(0xecebe4);
const NAVY: Paint = Stuff::Gloss.hex(0x1c3458);
const OXIDE: Paint = Stuff::Gloss.hex(0x8c2c1c);
const TEAK: Paint = Stuff::Wood.hex(0xc09460);
const VARNISH: Paint = Stuff::Wood.hex(0x945828);
const CANVAS: Paint = Stuff::Cloth.hex(0xf0ece0);
const ROPE: Paint = Stuff::Matt.hex(0x8c8478);

/// A point of its port side, from the stern to the bow and from the keel to the rail.
fn planking(along: f32, up: f32) -> Vec3 {
    let beam = 1.15 * (PI * (0.2 + 0.8 * along)).sin().max(0.0).powf(0.72);
    let rail = 0.66 + 1.3 * (along - 0.36).powi(2);
    let keel = -0.55 + 0.5 * (1.0 - along).powi(4) + 0.45 * along.powi(6);
    let rake = 0.9 * along.powi(5) - 0.35 * (1.0 - along).powi(5);
    vec3(beam * (1.0 - (1.0 - up).powf(3.2)), keel + (rail - keel) * up, -3.0 + 5.8 * along + rake * up)
}

fn on_deck(along: f32, across: f32) -> Vec3 {
    let rail = planking(along, 1.0);
    vec3(rail.x * across, rail.y - 0.07 + 0.06 * rail.x * (1.0 - across * across), rail.z)
}

pub fn sloop(s: &mut Stage) {
    hull(s);
    cabin(s);
    rig(s);
}

fn hull(s: &mut Stage) {
    let strakes = [0.0, 0.24, 0.48, 0.53, 0.63, 0.73, 0.83, 0.92, 1.0];
    for side in [1.0, -1.0] {
        let mirror = vec3(side, 1.0, 1.0);
        for (edges, paint) in strakes.windows(2).zip([OXIDE, OXIDE, NAVY, WHITE, WHITE, WHITE, WHITE, NAVY]) {
            // Each laps over the one below it.
            s.sheet(paint, [24, 3], |u, v| {
                let at =
                    planking(0.5 + side * (0.5 - u), edges[0] + (edges[1] - edges[0]) * (1.1 * v - 0.1).max(-edges[0]));
                (at + Vec3::X * 0.02 * (1.0 - v) * at.x.min(0.5)) * mirror
            });
        }
        s.tube(VARNISH, [6, 24], |t| (planking(t, 1.0) * mirror, 0.05));
    }
    s.sheet(VARNISH, [2, 8], |u, v| planking(0.0, v) * vec3(1.0 - 2.0 * u, 1.0, 1.0));
    for plank in spread(-1.0, 1.0 - 2.0 / 14.0, 14) {
        s.sheet(s.vary(TEAK, 0.2), [1, 20], |u, v| on_deck(v, -(plank + u * 2.0 / 14.0)));
    }
    s.beam(VARNISH, vec3(0.0, -0.7, -3.15), vec3(0.0, 0.95, -3.45), [0.06, 0.34]);
    s.tube(VARNISH, [6, 4], |t| (vec3(0.0, 0.9 + 0.25 * t * t, -3.45 + 1.4 * t), 0.035 - 0.012 * t));
}

fn cabin(s: &mut Stage) {
    s.beam(WHITE, vec3(0.0, 0.8, -1.0), vec3(0.0, 0.82, 0.85), [1.2, 0.52]);
    s.sheet(TEAK, [6, 1], |u, v| vec3(0.66 - 1.32 * u, 1.07 + 0.4 * u * (1.0 - u), -1.08 + 2.0 * v));
    s.block(VARNISH, vec3(0.0, 1.12, -0.65), [0.55, 0.09, 0.7]);
    s.block(VARNISH, vec3(0.0, 0.66, -1.01), [0.5, 0.48, 0.04]);
    for side in [1.0, -1.0] {
        s.beam(VARNISH, vec3(0.62 * side, 0.74, -2.6), vec3(0.62 * side, 0.76, -1.0), [0.05, 0.22]);
        for z in [-0.6, -0.05, 0.5] {
            s.lump(Stuff::Gloss.hex(0x14202c), vec3(0.6 * side, 0.9, z), vec3(0.015, 0.07, 0.13), 10, 0.0);
        }
    }
}

fn rig(s: &mut Stage) {
    let mast = |height: f32| vec3(0.0, height, 1.1 - 0.03 * height);
    let (sprit, boom, peak) = (vec3(0.0, 1.35, 4.6), vec3(1.2, 1.75, -2.9), vec3(1.15, 8.4, -1.2));
    for (from, to, girth) in [
        (mast(0.6), mast(8.0), 0.075),
        (mast(1.55), boom, 0.055),
        (mast(6.0), peak, 0.045),
        (on_deck(0.85, 0.0), sprit, 0.06),
    ] {
        s.tube(VARNISH, [8, 1], |t| (from.lerp(to, t), girth * (1.0 - 0.35 * t)));
    }
    let shrouds = [0.55, 0.63].into_iter().flat_map(|along| [1.0, -1.0].map(|side| (on_deck(along, side), mast(6.8))));
    for (from, to) in
        shrouds.chain([(sprit, mast(7.6)), (peak, mast(7.9)), (boom, on_deck(0.05, 0.0)), (sprit, planking(1.0, 0.3))])
    {
        s.rod(ROPE, from, to, 0.016);
    }
    sail(s, [mast(1.62), mast(5.95)], [boom + Vec3::Y * 0.07, peak - Vec3::Y * 0.06], 0.45);
    sail(
        s,
        [sprit.lerp(mast(7.6), 0.04), sprit.lerp(mast(7.6), 0.9)],
        [vec3(1.15, 1.5, 1.0), sprit.lerp(mast(7.6), 0.9)],
        0.4,
    );
    s.sheet(Stuff::Cloth.hex(0xc83020), [8, 1], |u, v| {
        mast(8.0) + vec3(0.5 * u + 0.05 * (9.0 * u).sin(), 0.2 * (v - 0.5) * (1.0 - u), -0.6 * u)
    });
}

/// Cloths sewn side by side, between the foot and the head of its front and back edges.
fn sail(s: &mut Stage, luff: [Vec3; 2], leech: [Vec3; 2], belly: f32) {
    const CLOTHS: usize = 9;
    for cloth in 0..CLOTHS {
        s.sheet(s.vary(CANVAS, 0.05), [2, 12], |u, v| {
            let aft = (cloth as f32 + u) / CLOTHS as f32;
            let [front, back] = [luff, leech].map(|edge| edge[0].lerp(edge[1], v));
            let full = (PI * aft.powf(0.8)).sin() * (0.25 + (PI * v).sin()) + 0.5 * aft * (PI * v).sin();
            front.lerp(back, aft) + Vec3::X * belly * full * front.distance(back) / 4.0
        });
    }
}
