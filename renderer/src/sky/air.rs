//! The Earth's air: molecules, dust and ozone, in kilometres. Light that is scattered more than once is taken to be the same
//! from all sides, as Hillaire does.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};
use rayon::prelude::*;

const RADIUS: f32 = 6360.0;
const TOP: f32 = 80.0;
/// The shares of light that a kilometre scatters or absorbs, where each is thickest.
const MOLECULES: Vec3 = vec3(5.802e-3, 13.558e-3, 33.1e-3);
const DUST: f32 = 1.2e-2;
/// Ozone's is widened to all that an eye sees as red and as green: at single wavelengths, dusk comes out lime.
const OZONE: Vec3 = vec3(1.6e-3, 3.0e-3, 0.1e-3);
/// The share of what dust stops that it scatters, and how much of that goes onward.
const DUST_ALBEDO: f32 = 0.9;
const DUST_LEAN: f32 = 0.76;
const EARTH_ALBEDO: f32 = 0.25;

/// Something that depends on height and on the sine of the sun's elevation. Cells crowd near the ground and the horizon.
struct Table {
    size: [usize; 2],
    cells: Vec<Vec3>,
}

impl Table {
    fn new(size @ [heights, sines]: [usize; 2], value: impl Fn(f32, f32) -> Vec3 + Sync) -> Self {
        let cell = |index: usize| {
            let (up, along) =
                ((index / sines) as f32 / (heights - 1) as f32, (index % sines) as f32 / (sines - 1) as f32);
            value(TOP * up * up, (2.0 * along - 1.0) * (2.0 * along - 1.0).abs())
        };
        Self { size, cells: (0..heights * sines).into_par_iter().map(cell).collect() }
    }

    fn at(&self, height: f32, sine: f32) -> Vec3 {
        let shares = [(height.max(0.0) / TOP).sqrt(), 0.5 + 0.5 * sine.abs().sqrt().copysign(sine)];
        let [up, along] = [0, 1].map(|axis| shares[axis].clamp(0.0, 0.9999) * (self.size[axis] - 1) as f32);
        let first = up as usize * self.size[1] + along as usize;
        let row = |first: usize| self.cells[first].lerp(self.cells[first + 1], along.fract());
        row(first).lerp(row(first + self.size[1]), up.fract())
    }
}

/// A stretch of a ray, whose place is counted along the level and up from the Earth's middle.
struct Stretch {
    height: f32,
    up: Vec2,
    /// What molecules and dust there would send to the ray's start, and what is left of light from beyond.
    molecules: Vec3,
    dust: Vec3,
    kept: Vec3,
}

/// The stretches of a ray from a height, and whether it ends on the ground.
fn ray(turbidity: f32, height: f32, sine: f32, count: usize) -> (Vec<Stretch>, bool) {
    let (start, way) = (Vec2::Y * (RADIUS + height), Vec2::new((1.0 - sine * sine).max(0.0).sqrt(), sine));
    let reach = |top: f32| (start.y * sine).powi(2) + (top - height) * (2.0 * RADIUS + top + height);
    let is_grounded = sine < 0.0 && reach(0.0) > 0.0;
    let length = -start.y * sine + if is_grounded { -reach(0.0).sqrt() } else { reach(TOP).max(0.0).sqrt() };
    let stretches = (0..count).scan(Vec3::ONE, |kept, index| {
        let [from, to] = [index, index + 1].map(|own| length * (own as f32 / count as f32).powi(2));
        let (up, radius) = (start + way * 0.5 * (from + to)).normalize_and_length();
        let height = (radius - RADIUS).max(0.0);
        let (molecules, dust) = (MOLECULES * (-height / 8.0).exp(), turbidity * DUST * (-height / 1.2).exp());
        let stopping = molecules + dust + OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0);
        let through = (-stopping * (to - from)).exp();
        let weight = *kept * (1.0 - through) / stopping;
        *kept *= through;
        Some(Stretch { height, up, molecules: weight * molecules, dust: weight * dust * DUST_ALBEDO, kept: *kept })
    });
    (stretches.collect(), is_grounded)
}

pub struct Air {
    pub turbidity: f32,
    sunlight: Table,
    /// The light from all sides, for each unit of the sun's.
    glow: Table,
}

impl Air {
    pub fn new(turbidity: f32) -> Self {
        let sunlight = Table::new([24, 129], |height, sine| match ray(turbidity, height, sine, 32) {
            (_, true) => Vec3::ZERO,
            (stretches, _) => stretches.last().map_or(Vec3::ONE, |own| own.kept),
        });
        let glow = Table::new([8, 33], |height, sun| {
            const RAYS: usize = 24;
            let (mut first, mut share) = (Vec3::ZERO, Vec3::ZERO);
            for index in 0..RAYS {
                let (stretches, is_grounded) =
                    ray(turbidity, height.max(0.05), (2 * index + 1) as f32 / RAYS as f32 - 1.0, 12);
                let toward = Vec2::new((1.0 - sun * sun).max(0.0).sqrt() * (2.4 * index as f32).cos(), sun);
                for own in &stretches {
                    first += (own.molecules + own.dust) * sunlight.at(own.height, own.up.dot(toward)) / (4.0 * PI);
                    share += own.molecules + own.dust;
                }
                let ground = stretches.last().filter(|_| is_grounded).map_or(Vec3::ZERO, |own| own.kept);
                first += ground * sunlight.at(0.0, sun) * sun.max(0.0) * EARTH_ALBEDO / PI;
            }
            first / (RAYS as f32 - share)
        });
        Self { turbidity, sunlight, glow }
    }

    /// The share of the sun's light that reaches a height in metres.
    pub fn sunlight(&self, metres: f32, sun_sine: f32) -> Vec3 {
        self.sunlight.at(metres / 1000.0, sun_sine)
    }

    /// For one elevation: the sky's light for each unit of the sun's, from the sine of the sun's elevation and the cosine of the
    /// angle round from it.
    pub fn row(&self, sine: f32) -> impl Fn(f32, f32) -> Vec3 {
        let (stretches, _) = ray(self.turbidity, 0.05, sine.max(0.0), 16);
        move |sun, round| {
            let toward = Vec2::new((1.0 - sun * sun).max(0.0).sqrt() * round, sun);
            let cosine = toward.dot(Vec2::new((1.0 - sine * sine).max(0.0).sqrt(), sine));
            let by_molecules = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
            let by_dust =
                (1.0 - DUST_LEAN.powi(2)) / (4.0 * PI * (1.0 + DUST_LEAN.powi(2) - 2.0 * DUST_LEAN * cosine).powf(1.5));
            let light = |own: &Stretch| {
                let sun = own.up.dot(toward);
                (own.molecules * by_molecules + own.dust * by_dust) * self.sunlight.at(own.height, sun)
                    + (own.molecules + own.dust) * self.glow.at(own.height, sun)
            };
            stretches.iter().map(light).sum()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sunlight_follows_beer_s_law_with_kasten_and_young_s_air_mass() {
        let (air, overhead) = (Air::new(1.0), MOLECULES * 8.0 + DUST * 1.2 + OZONE * 15.0);
        for degrees in [90f32, 45.0, 20.0, 10.0] {
            let sine = degrees.to_radians().sin();
            let mass = 1.0 / (sine + 0.50572 * (degrees + 6.07995).powf(-1.6364));
            let (found, wanted) = (air.sunlight(0.0, sine), (-overhead * mass).exp());
            assert!(found.abs_diff_eq(wanted, 0.015), "{found} is not {wanted} at {degrees}");
        }
        assert_eq!(air.sunlight(0.0, -0.02), Vec3::ZERO);
        assert!(air.sunlight(9000.0, -0.02).x > 0.05, "high clouds are still lit");
    }

    #[test]
    fn red_light_overhead_is_a_little_more_than_thin_air_scatters_once() {
        let once = MOLECULES.x * 8.0 * 3.0 / (16.0 * PI) * 1.25;
        let found = Air::new(0.0).row(1.0)(0.5, 1.0).x;
        assert!((once..1.5 * once).contains(&found), "{found} against {once}");
    }
}
