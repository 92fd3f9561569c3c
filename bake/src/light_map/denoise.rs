//! Lets light flow between texels that are neighbours in the world, as far as noise explains their difference. So it crosses the
//! borders of charts but no wall.

use diptych_assets::luminance;
use foldhash::HashMap;
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::Texel;
use crate::paths::Tracer;

/// In texels.
const REACH: f32 = 1.75;
const ROUNDS: u32 = 16;
/// The variances that a difference may span before it counts as an edge.
const TOLERANCE: f32 = 6.0;

fn neighbours(texels: &[Texel], is_open: &[bool], tracer: &Tracer) -> Vec<Vec<u32>> {
    let cell = |own: &Texel| (own.position / (REACH * own.size)).floor().as_ivec3();
    let mut cells = HashMap::<(u32, IVec3), Vec<u32>>::default();
    for (index, own) in (0..).zip(texels).filter(|own| is_open[own.0 as usize]) {
        cells.entry((own.size.to_bits(), cell(own))).or_default().push(index);
    }
    let later = |(index, own): (usize, &Texel)| {
        let around = (0..if is_open[index] { 27 } else { 0 })
            .map(|step| cell(own) + IVec3::new(step, step / 3, step / 9) % 3 - 1);
        let is_near = |&other: &u32| {
            let (is_later, other) = (other as usize > index, &texels[other as usize]);
            let apart = (other.position - own.position) / own.size;
            let is_level = || apart.dot(own.normal).abs().max(apart.dot(other.normal).abs()) < 0.3;
            is_later
                && apart.length_squared() < REACH * REACH
                && own.normal.dot(other.normal) > 0.93
                && is_level()
                && own.sees(other, 0.2, tracer)
        };
        Vec::from_iter(
            around.filter_map(|at| cells.get(&(own.size.to_bits(), at))).flatten().copied().filter(is_near).take(24),
        )
    };
    let later: Vec<_> = texels.par_iter().enumerate().map(later).collect();
    let mut all = later.clone();
    for (index, others) in (0..).zip(later) {
        others.into_iter().for_each(|other| all[other as usize].push(index));
    }
    all
}

pub fn denoise(texels: &[Texel], is_open: &[bool], light: &mut Vec<Vec3>, mut variances: Vec<f32>, tracer: &Tracer) {
    let links = neighbours(texels, is_open, tracer);
    // One lucky path can outshine all around it, and would only be spread into a blot.
    let dimmed = |index: usize| {
        let others =
            links[index].iter().map(|&own| luminance(light[own as usize]) + 2.0 * variances[own as usize].sqrt());
        let (own, most) = (luminance(light[index]), others.reduce(f32::max).unwrap_or(f32::MAX));
        let share = if own > most && variances[index].sqrt() > 0.4 * (own - most) { most / own } else { 1.0 };
        (light[index] * share, variances[index] * share * share)
    };
    (*light, variances) = (0..texels.len()).into_par_iter().map(dimmed).unzip();
    let flows = |index: usize| {
        let (own, links) = (&links[index], &links);
        own.iter().map(move |&other| (other as usize, 1.0 / (own.len().max(links[other as usize].len()) + 1) as f32))
    };
    for round in 0..ROUNDS {
        // A few paths say little of their own variance, so that is smoothed first.
        if round < 3 {
            let smoothed = |own: usize| {
                variances[own] + flows(own).map(|(other, rate)| rate * (variances[other] - variances[own])).sum::<f32>()
            };
            variances = (0..texels.len()).into_par_iter().map(smoothed).collect();
        }
        // What is left of the noise in a difference falls quickly from round to round.
        let left = TOLERANCE / ((1 + round) as f32).powf(1.7);
        let flowed = |own: usize| {
            let flow = |(other, rate): (usize, f32)| {
                let apart = light[other] - light[own];
                apart
                    * (rate
                        / (1.0
                            + (luminance(apart).powi(2) / (left * (variances[own] + variances[other]) + 1e-30))
                                .powi(2)))
            };
            light[own] + flows(own).map(flow).sum::<Vec3>()
        };
        *light = (0..texels.len()).into_par_iter().map(flowed).collect();
    }
}
