//! A wooded peak in the sea. A beach faces south, over a lagoon with a reef at its edge.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::generate::noise::{patches, ramp};
use crate::generate::set::country::{CLUTTER, FOLIAGE, Kind};
use crate::generate::set::kit::corals::{coral, knoll, shoal};
use crate::generate::set::kit::crowns::scrub;
use crate::generate::set::kit::palms::palm;
use crate::generate::set::kit::rocks::fallen_block;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

const SAND: Paint = Stuff::Ground.hex(0xecdcb8);
const SOIL: Paint = Stuff::Ground.hex(0x384426);
const CRAG: Paint = Stuff::Ground.hex(0x6c6258);
const WEED: Paint = Stuff::Ground.hex(0x585c38);
const ROCK: Paint = Stuff::Stone.hex(0xa8a094);
const LIMESTONE: Paint = Stuff::Dirt.hex(0xbca488);
const LEAVES: [Paint; 2] = [Stuff::Sprays.hex(0x243c20), Stuff::Sprays.hex(0x688440)];

const REACH: f32 = 111.0;
const MIDDLE: Vec2 = vec2(0.0, -22.0);
const REEF: Vec2 = vec2(14.0, 52.0);

/// The metres inland from the waterline.
fn inland(at: Vec2) -> f32 {
    let bay = 15.0 * ramp(38.0, 0.0, at.distance(vec2(0.0, 24.0)));
    40.0 - ((at - MIDDLE) * vec2(0.72, 1.0)).length() - bay + 13.0 * (patches(at, 34.0, 3) - 0.5)
}

fn height(at: Vec2) -> f32 {
    let (inland, ridged) = (inland(at), 1.0 - (2.0 * patches(at, 17.0, 5) - 1.0).abs());
    let beach = if inland > 0.0 { 2.4 * (0.04 * inland).tanh() } else { 0.085 * inland };
    let peaks = 21.0 * ramp(34.0, -3.0, at.distance(vec2(-14.0, -32.0)))
        + 10.0 * ramp(26.0, 0.0, at.distance(vec2(24.0, -28.0)));
    let bed = 1.1 * (patches(at, 9.0, 7) - 0.5) * ramp(-12.0, -35.0, inland);
    let rim = 32.0 * ramp(78.0, REACH + 6.0, at.length() + 26.0 * (patches(at, 45.0, 11) - 0.5).max(-0.1));
    beach + peaks * (0.65 + 0.45 * ridged) * ramp(4.0, 22.0, inland) + bed - rim
}

fn steepness(at: Vec2) -> f32 {
    Vec2::from(Vec2::AXES.map(|axis| height(at + axis) - height(at - axis))).length() / 2.0
}

fn color(at: Vec2) -> Paint {
    let ragged = inland(at) + 6.0 * (patches(at, 5.0, 2) - 0.5);
    let weed = ramp(0.5, 0.62, patches(at, 11.0, 9)) * ramp(-20.0, -30.0, ragged);
    SAND.toward(SOIL, ramp(9.0, 14.0, ragged)).toward(CRAG, ramp(1.0, 1.4, steepness(at))).toward(WEED, 0.8 * weed)
}

fn ground(at: Vec2) -> Vec3 {
    vec3(at.x, height(at), at.y)
}

pub fn build(s: &mut Stage) {
    const POINTS: usize = 150;
    let lines = || spread(-REACH, REACH, POINTS);
    let points: Vec<_> = lines().flat_map(|north| lines().map(move |x| ground(vec2(x, -north)))).collect();
    s.retouch(
        |s| s.part(Kind::Ground.named("ground"), |s| s.grid(SAND, POINTS, &points)),
        |vertex| (vertex.uvs, vertex.color) = ([vertex.position.xz(); 2], color(vertex.position.xz()).tint.extend(1.0)),
    );
    s.part(FOLIAGE, woods);
    s.part(Kind::Solid.named("rocks"), |s| {
        for at in scattered(s, MIDDLE, 70.0, 46, |at| inland(at).abs() < 5.0 && at.x.abs() > 36.0) {
            fallen_block(s, ROCK, ground(at), 0.8 + 3.6 * s.random().powi(3), 18);
        }
        for at in scattered(s, REEF, 8.0, 22, |_| true) {
            let size = s.between(0.7, 1.7);
            knoll(s, s.vary(LIMESTONE, 0.2), ground(at), vec3(1.1, 0.75, 1.1) * size, 30);
            let crest = |s: &Stage| ground(at) + (s.jitter().with_y(0.0) * 0.6 + Vec3::Y * 0.5) * size;
            s.part(CLUTTER, |s| (0..4).for_each(|_| coral(s, crest(s), s.between(0.45, 0.85))));
        }
    });
    s.part(CLUTTER, |s| {
        scattered(s, REEF, 10.0, 50, |_| true).into_iter().for_each(|at| coral(s, ground(at), s.between(0.4, 1.0)));
        shoal(s, 0xf0c820, ground(REEF + vec2(-2.0, 3.0)) + Vec3::Y * 1.7, vec3(2.0, 0.6, 1.2), 80.0, 40);
        shoal(s, 0xc8d4e0, ground(REEF + vec2(4.0, -3.0)) + Vec3::Y * 2.0, vec3(2.6, 0.7, 1.6), -60.0, 70);
    });
}

/// Places in a square that suit.
fn scattered(s: &Stage, middle: Vec2, reach: f32, count: usize, suits: impl Fn(Vec2) -> bool) -> Vec<Vec2> {
    (0..100 * count).map(|_| middle + s.jitter().xy() * reach).filter(|&at| suits(at)).take(count).collect()
}

fn woods(s: &mut Stage) {
    for at in scattered(s, MIDDLE, 60.0, 330, |at| inland(at) > 13.0 && steepness(at) < 1.25) {
        let radius = s.between(1.6, 3.4) * (0.6 + 0.4 * ramp(13.0, 19.0, inland(at)));
        scrub(s, LEAVES, ground(at) + Vec3::Y * 0.2 * radius, radius, 30);
    }
    for at in scattered(s, MIDDLE, 62.0, 64, |at| (6.0..17.0).contains(&inland(at)) && at.y > -34.0) {
        let seaward = (at - MIDDLE).normalize() * s.between(0.5, 3.5) + s.jitter().xy() * 1.3;
        palm(s, ground(at), s.between(6.5, 12.0), vec3(seaward.x, 0.0, seaward.y), 24);
    }
}
