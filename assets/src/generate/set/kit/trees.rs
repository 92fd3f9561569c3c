//! Trees, each with its root at the origin.

use glam::{Vec3, vec3};

use super::plants::{LAUREL, Sprig};
use crate::generate::set::shapes::droop;
use crate::generate::set::stage::{Stage, polar};
use crate::generate::set::stuff::{Paint, Stuff};

const BARK: Paint = Stuff::Wood.hex(0x58483c);

/// A crooked tree about 4 m tall that carries its leaves in flat layers, as a maple or a garden pine does.
pub fn spreading(s: &mut Stage, sprig: Sprig, colors: [Paint; 2], sprigs_per_bough: usize) {
    const BOUGHS: usize = 13;
    let (lean, phase) = (s.jitter().with_y(0.0) * 0.5, s.between(0.0, 360.0));
    let trunk = |t: f32| lean * t + polar(phase + 400.0 * t, 0.16) + Vec3::Y * (3.6 * t - 0.1);
    s.tube(BARK, [8, 10], |t| (trunk(t), 0.03 + 0.11 * (1.0 - t) + 0.1 * (1.0 - t).powi(10)));
    for bough in 0..BOUGHS {
        let share = bough as f32 / (BOUGHS - 1) as f32;
        let fork = trunk(0.25 + 0.65 * share);
        let out = polar(phase + 137.5 * bough as f32, s.between(1.5, 2.0) * (1.0 - 0.85 * share * share));
        let (tip, kink) = (fork + out + Vec3::Y * s.between(0.6, 1.0), s.jitter() * 0.5);
        s.tube(BARK, [5, 5], |t| (droop(fork, tip, -0.2, t) + kink * t * (1.0 - t), 0.055 - 0.04 * t));
        let gain = s.between(0.75, 1.2);
        let radii = vec3(0.8, 0.27, 0.8) * s.between(0.8, 1.1);
        sprig.cloud(s, colors.map(|paint| paint.times(gain)), tip, radii, sprigs_per_bough);
        s.lump(colors[0].on(Stuff::Foliage), tip, radii * 0.62, 6, 0.3);
    }
}

/// A round-headed tree about 6 m tall, for the distance.
pub fn woodland(s: &mut Stage, colors: [Paint; 2], sprigs_per_mass: usize) {
    s.tube(BARK, [5, 2], |t| (Vec3::Y * (4.0 * t - 1.0), 0.25 - 0.1 * t));
    for mass in 0..6 {
        let middle = polar(137.5 * mass as f32, 1.7 - 0.27 * mass as f32) + Vec3::Y * (2.2 + 0.55 * mass as f32);
        let radii = vec3(1.45, 1.05, 1.45) * s.between(0.8, 1.1);
        Sprig { length: 0.36, ..LAUREL }.shrub(s, colors, middle + 0.3 * s.jitter(), radii, sprigs_per_mass);
    }
}
