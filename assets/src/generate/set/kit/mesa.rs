//! Bedded sandstone: canyon walls, buttes, and the talus at their feet.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};

use crate::generate::noise::{hash, patches, ramp};
use crate::generate::set::facets::Shell;
use crate::generate::set::stage::{Stage, spread};
use crate::generate::set::stuff::{Paint, Stuff};

pub const SAND: Paint = Stuff::Ground.hex(0xecb884);
pub const SCREE: Paint = Stuff::Ground.hex(0xc4845c);
pub const RED_ROCK: Paint = Stuff::Stone.hex(0xc07c58);
pub const PALE_ROCK: Paint = Stuff::Stone.hex(0xdcb490);
pub const SHALE: Paint = Stuff::Stone.hex(0x945844);
const RUST: Paint = Stuff::Stone.hex(0xb0684a);
const SALMON: Paint = Stuff::Stone.hex(0xd0906a);

/// The height of each bed's top, how far its face stands back, and its colour. All rocks share them.
const BEDS: [(f32, f32, Paint); 15] = [
    (3.4, 0.0, RUST),
    (4.3, 0.8, SHALE),
    (8.6, 0.3, RED_ROCK),
    (9.5, 1.2, SHALE),
    (11.0, 0.7, PALE_ROCK),
    (18.4, 1.5, SALMON),
    (19.5, 2.5, SHALE),
    (21.2, 1.9, PALE_ROCK),
    (22.4, 3.3, RUST),
    (29.5, 3.5, RED_ROCK),
    (30.6, 4.7, SHALE),
    (33.0, 4.2, PALE_ROCK),
    (38.0, 5.8, SALMON),
    (39.0, 6.8, SHALE),
    (45.0, 6.4, RUST),
];
const TALUS_ROWS: usize = 5;
/// How deep its foot is buried.
const ROOT: f32 = -1.5;

/// A flat-topped rock whose outline keeps about `radius` from a spine.
#[derive(Clone, Copy)]
pub struct Mesa {
    pub spine: [Vec2; 2],
    pub radius: f32,
    pub height: f32,
    /// How high the rubble lies against it.
    pub talus: f32,
    /// The distance between its columns of points, where it faces the origin.
    pub spacing: f32,
    pub seed: u32,
}

/// One column of points.
struct Station {
    hub: Vec2,
    out: Vec2,
    /// The distance round the outline.
    along: f32,
}

impl Mesa {
    /// Returns points on its talus, for rubble and scrub to stand on.
    pub fn build(&self, s: &mut Stage) -> Vec<Vec3> {
        let columns: Vec<_> = self.stations(s).iter().map(|station| self.column(station)).collect();
        let rings = (0..columns[0].len()).flat_map(|row| columns.iter().map(move |column| column[row]));
        let is_loose = |quad: usize, normal: Vec3| quad / columns.len() <= TALUS_ROWS || normal.y > 0.9;
        let stuff = |quad, normal| if is_loose(quad, normal) { Stuff::Ground } else { Stuff::Stone };
        s.shell(&Shell::of_rings(columns.len(), rings.collect()), 30.0, stuff);
        let slopes = columns.iter().flat_map(|column| column[2..=TALUS_ROWS + 1].windows(2));
        slopes.map(|ends| ends[0].0.lerp(ends[1].0, s.random())).collect()
    }

    fn stations(&self, s: &Stage) -> Vec<Station> {
        let [from, to] = self.spine;
        let (length, heading) = (from.distance(to), (to - from).normalize_or(Vec2::X));
        let half = length + PI * self.radius;
        let station = |along: f32| {
            let (start, heading) = if along < half { (from, heading) } else { (to, -heading) };
            let turned = (along % half - length).max(0.0) / self.radius;
            let out = Vec2::from_angle(-turned).rotate(heading.perp());
            Station { hub: start + heading * (along % half).min(length), out, along }
        };
        let next = |last: &Station| {
            let at = last.hub + last.out * self.radius;
            let seen = s.to_set(vec3(at.x, 0.0, at.y));
            let behind = ramp(0.3, 0.8, last.out.dot(seen.xz().normalize()));
            let sparse = behind * (self.radius / 8.0) + ramp(90.0, 150.0, at.length());
            let along = last.along + self.spacing * (1.0 + sparse);
            (along < 2.0 * half - 0.4 * self.spacing).then(|| station(along))
        };
        std::iter::successors(Some(station(0.0)), next).collect()
    }

    /// From the middle of its underside to the middle of its top.
    fn column(&self, station: &Station) -> Vec<(Vec3, Vec3)> {
        let outline = station.hub + station.out * self.radius;
        let noise = |size: f32, seed: u32| patches(outline, size, self.seed * 16 + seed);
        let place = |radius: f32, y: f32| (station.hub + station.out * radius).extend(y).xzy();
        let middle = |y: f32| self.spine[0].midpoint(self.spine[1]).extend(y).xzy();
        let broad = self.radius * (1.0 + 0.7 * (noise(0.9 * self.radius, 0) - 0.5));
        let foot = self.talus * (0.25 + 1.1 * ramp(0.25, 0.75, noise(14.0, 1)));
        let rim = self.height * (1.0 - 0.05 * self.pillar(station, 7).0);
        let (wall, reach) = (self.face(station, broad, foot).0, 1.5 * (foot - ROOT) + 2.0 * noise(4.0, 3));
        let mut points = vec![(middle(ROOT), SAND.tint), (place(wall.max(broad) + reach, ROOT), SAND.tint)];
        for t in spread(0.0, 1.0, TALUS_ROWS + 1).skip(1) {
            let radius = (wall.max(broad) + reach) * (1.0 - t) + wall * t;
            let y = ROOT + (foot - ROOT) * t * (0.6 + 0.4 * t);
            let rubble = 0.3 + ramp(0.0, 2.5, y) * (0.25 + 0.7 * noise(3.0, 4));
            let paint = SAND.toward(SCREE, rubble.min(1.0));
            points.push((place(radius, y), paint.tint));
        }
        // Rows that the talus covers, or that lie over the rim, fall together and make no triangles.
        for y in levels().chain([rim]).map(|y| y.clamp(foot, rim)) {
            let (radius, tint) = self.face(station, broad, y);
            points.push((place(radius, y), tint));
        }
        let crown = 0.5 * self.face(station, broad, rim).0.min(0.6 * self.radius);
        points.extend([(place(crown, self.height), SCREE.tint), (middle(self.height + 0.3), SCREE.tint)]);
        points
    }

    /// The radius and the tint of the bare rock at a height.
    fn face(&self, station: &Station, broad: f32, y: f32) -> (f32, Vec3) {
        let bed = BEDS.partition_point(|&(top, ..)| top < y).min(BEDS.len() - 1);
        let ((top, setback, paint), outline) = (BEDS[bed], station.hub + station.out * self.radius);
        let (size, storey) = ((self.radius / 22.0).clamp(0.5, 1.3), bed as u32 / 4);
        let (chance, across) = self.pillar(station, storey);
        let buttress = 2.6 * (chance - 0.5) - 1.8 * ramp(0.22, 0.0, across.min(1.0 - across));
        let block = hash(ivec2((station.along / (3.3 * size) + 0.37 * bed as f32) as i32, bed as i32), self.seed);
        let terrace = setback * (0.3 + 1.4 * patches(outline, 17.0, self.seed + storey));
        let worn = 0.45 * ramp(0.5, 0.0, top - y) + 1.2 * patches(outline + 0.8 * y, 3.5, self.seed);
        // Higher beds have worn back along more of the outline, which leaves benches and a stepped skyline.
        let firmness = patches(outline, (0.5 * self.radius).max(7.0), self.seed + 9) + 0.8 * (1.0 - top / self.height);
        let bench = (0.36 * self.radius).min(6.5) * ramp(0.72, 0.56, firmness);
        let radius = broad - bench + size * (buttress + 0.8 * block - terrace - worn + 0.5);
        let varnish = ramp(0.5, 0.75, patches(outline, 2.2, self.seed + storey)) * ramp(8.0, 0.0, top - y);
        let paint = paint.toward(RED_ROCK, 0.5 * chance).times(0.88 + 0.2 * block);
        (radius.max(0.2 * self.radius), paint.toward(SHALE.times(0.7), 0.5 * varnish).tint)
    }

    /// Upright joints split each storey into pillars: a random value for this one, and the share of the way across it.
    fn pillar(&self, station: &Station, storey: u32) -> (f32, f32) {
        let width = (0.3 * self.radius).max(4.0 * self.spacing);
        let count =
            station.along / width + 1.3 * patches(vec2(station.along, 3.0 * storey as f32), 2.0 * width, self.seed);
        (hash(ivec2(count as i32, storey as i32), self.seed), count.fract())
    }
}

/// The heights of the rows. Thick beds have a belly and a rounded shoulder.
fn levels() -> impl Iterator<Item = f32> {
    let bottoms = [0.0].into_iter().chain(BEDS.map(|(top, ..)| top));
    bottoms.zip(BEDS).flat_map(|(bottom, (top, ..))| {
        let (belly, shoulder) = (top - bottom > 5.5, top - bottom > 2.0);
        [Some(bottom + 0.1), belly.then(|| bottom.midpoint(top)), shoulder.then_some(top - 0.55), Some(top)]
            .into_iter()
            .flatten()
    })
}
