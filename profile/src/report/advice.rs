//! Says in words what the figures mean, and what would lower them.

use diptych_hal::Gpu;

use super::{Measure, Profile};
use crate::shader::ASSUMED_ROUNDS;
use crate::{PassProfile, Share};

/// A cause is worth a word if it takes this share of the frame.
const NOTABLE: f64 = 0.25;
/// Advice is for a frame that takes more than this share of its budget, and aims below it.
const TIGHT: f64 = 0.85;

pub fn notes(gpu: &Gpu, passes: &[PassProfile]) -> Vec<String> {
    let target = gpu.target();
    let prediction = target.rates.as_ref().map(|rates| {
        let basis = if rates.calibrated { "measured rates" } else { "published and assumed rates" };
        format!("Times on `{}` are predictions from {basis}; simulations on the CPU are not in them.", target.name)
    });
    let guesses = passes.iter().filter(|pass| pass.is_assumed).map(|PassProfile { name, .. }| {
        format!("`{name}` has a loop with no known bound, which is taken to make {ASSUMED_ROUNDS} rounds.")
    });
    let software = gpu.info().software.then(|| "A software driver's measured times say nothing of a GPU's.".into());
    let endless = target.budget_ms.is_none().then(|| "The target has no `budget_ms`, so no frame is too long.".into());
    prediction.into_iter().chain(endless).chain(target.note.clone()).chain(guesses).chain(software).collect()
}

pub fn advise(profile: &Profile) -> Vec<String> {
    let memory = profile.budgets.iter().find(|check| check.measure == Measure::Memory && !check.passed);
    let memory = memory.zip(profile.holdings.first()).map(|(_, largest)| {
        format!("Most memory is held by {largest}. Lower `texture_size`, `sun.shadow_size` or `render_scale`.")
    });
    let budget = profile.budget_ms.unwrap_or(f64::INFINITY);
    let Some(frame) = profile.predicted_ms.worst.filter(|&ms| ms > TIGHT * budget) else {
        return Vec::from_iter(memory);
    };
    let times = || profile.passes.iter().filter_map(|pass| pass.vertex_ms.zip(pass.pixel_ms));
    let (vertex, pixel) = times().fold((0.0, 0.0), |sums, (vertex, pixel)| (sums.0 + vertex, sums.1 + pixel));
    let most = |count: fn(&Share) -> u64| {
        let chief = profile.models.iter().max_by_key(|own| count(own));
        chief.map_or(String::new(), |own| format!(", {} of them for `{}`", count(own), own.name))
    };
    let fits =
        |scale: &f64| times().map(|(vertex, pixel)| vertex.max(pixel * scale * scale)).sum::<f64>() <= TIGHT * budget;
    let scaling = match (5..20).rev().map(|twentieths| f64::from(twentieths) / 20.0).find(fits) {
        Some(scale) => format!("Lower `render_scale` to about {scale:.2} of what it is, or lower `quality`"),
        None => "A lower `render_scale` or `quality` helps, but is not enough".into(),
    };
    let cpu = profile.predicted_cpu_ms.worst.unwrap_or(0.0);
    let causes = [
        (
            vertex,
            format!(
                "Vertices alone take {vertex:.1} ms: the frame has {} triangles{}. Use fewer or simpler models, and \
             `shadow = false` on those whose shadows do not matter.",
                profile.triangles,
                most(|own| own.triangles)
            ),
        ),
        (pixel, format!("Pixels alone take {pixel:.1} ms. {scaling}.")),
        (
            if cpu > TIGHT * budget { cpu } else { 0.0 },
            format!(
                "Draws take {cpu:.1} ms of the CPU: there are {}{}. Copies of a model share one only if it has no skin.",
                profile.draws,
                most(|own| own.draws)
            ),
        ),
    ];
    let mut causes: Vec<_> = causes.into_iter().filter(|&(ms, _)| ms > budget.min(NOTABLE * frame)).collect();
    causes.sort_by(|a, b| b.0.total_cmp(&a.0));
    memory.into_iter().chain(causes.into_iter().map(|(_, advice)| advice)).collect()
}
