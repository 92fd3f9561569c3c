//! Holds a profile to budgets, and to an earlier profile.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use diptych_assets::setting;
use diptych_hal::Target;
use serde::{Deserialize, Serialize};

use super::{MEGABYTE, Profile, Spread};
use crate::profiler::sum;

/// A pass has not regressed unless it has grown by this share of the whole frame too.
const NEGLIGIBLE: f64 = 0.005;

/// What a [`Check`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", tag = "of", content = "name")]
#[non_exhaustive]
pub enum Measure {
    /// The time of a frame, in milliseconds.
    Frame,
    /// The time of the passes of this name and those under it, in milliseconds.
    Passes(String),
    /// What the device holds, in megabytes of 2²⁰ bytes.
    Memory,
}

/// A figure against its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// What it is about, which also gives its unit.
    #[serde(flatten)]
    pub measure: Measure,
    /// The figure, in milliseconds or, for memory, in megabytes.
    pub value: f64,
    /// The most that `value` may be, in milliseconds or, for memory, in megabytes.
    pub limit: f64,
    /// Whether `value` is within `limit`.
    pub passed: bool,
}

impl Check {
    fn new(measure: Measure, figures: Option<(f64, f64)>) -> Option<Self> {
        figures.map(|(value, limit)| Self { measure, value, limit, passed: value <= limit })
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { value, limit, .. }, verdict) = (self, if self.passed { "within" } else { "over" });
        match &self.measure {
            Measure::Frame => write!(f, "the frame takes {value:.2} ms, {verdict} {limit:.2} ms"),
            Measure::Passes(name) => write!(f, "`{name}` takes {value:.3} ms, {verdict} {limit:.3} ms"),
            Measure::Memory => write!(f, "memory holds {value:.1} MB, {verdict} {limit:.1} MB"),
        }
    }
}

impl Profile {
    pub(super) fn hold_to_target(&mut self, target: &Target) {
        let frame = self.predicted_ms.worst.or(self.measured_ms.worst).zip(target.budget_ms);
        let memory = target.limits.memory_mb.map(|limit| (self.memory_bytes as f64 / MEGABYTE, limit.into()));
        self.add_budgets([Check::new(Measure::Frame, frame), Check::new(Measure::Memory, memory)]);
    }

    /// Holds passes to budgets in milliseconds, in their own worst frames. `water` stands for the sum of `water.*`. A
    /// name that fits no pass that ran gets a note.
    pub fn hold_passes_to(&mut self, budgets: &BTreeMap<String, f64>) {
        for (name, &limit) in budgets {
            let prefix = name.strip_suffix(".*").unwrap_or(name);
            let is_under =
                |pass: &str| pass.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            let names: Vec<_> = self.passes.iter().map(|pass| pass.name.as_str()).collect();
            if !names.iter().any(|own| is_under(own)) {
                self.notes
                    .push(format!("The budget `{name}` names no pass that ran. {}", setting::advise(name, &names)));
            }
            let worst = self.spread_of(is_under).worst;
            self.add_budgets([Check::new(Measure::Passes(name.clone()), worst.map(|worst| (worst, limit)))]);
        }
    }

    /// Finds what has grown by more than a share, such as 0.1 for a tenth, since an earlier profile of the same target:
    /// memory, and the frame and its passes at their worst if they are predicted, or at their median if they are
    /// measured.
    ///
    /// # Errors
    /// If the earlier one has another target, other rates or another size of picture, or has only times that were
    /// measured on another device.
    pub fn compare_with(&mut self, earlier: &Self, threshold: f64) -> Result<(), String> {
        if (&earlier.target, earlier.is_predicted()) != (&self.target, self.is_predicted()) {
            return Err(format!("it is of the target `{}`, not `{}`", earlier.target, self.target));
        }
        if (earlier.size, &earlier.rates) != (self.size, &self.rates) {
            return Err("its pictures had another size, or its target other rates".into());
        }
        if !earlier.timeline.iter().map(|own| own.frame).eq(self.timeline.iter().map(|own| own.frame)) {
            self.notes.push("The baseline is of other frames.".into());
        }
        if !self.is_predicted() && earlier.device != self.device {
            return Err(format!("it was measured with {}, so its times say nothing of this device's", earlier.device));
        }
        // JSON may round the last bit.
        let threshold = threshold + 1e-12;
        let pick = |spread: Spread| if self.is_predicted() { spread.worst } else { spread.median };
        let frame = |own: &Self| pick(own.predicted_ms).or(pick(own.measured_ms));
        let floor = NEGLIGIBLE * frame(earlier).unwrap_or(0.0);
        let passes = self.passes.iter().map(|pass| {
            let [now, then] = [&*self, earlier].map(|own| pick(own.spread_of(|name| name == pass.name)));
            let then = then.unwrap_or(0.0);
            Check::new(Measure::Passes(pass.name.clone()), now.map(|now| (now, then + floor.max(then * threshold))))
        });
        let [now, then] = [self.memory_bytes, earlier.memory_bytes].map(|bytes| bytes as f64 / MEGABYTE);
        let whole = [
            Check::new(Measure::Frame, frame(self).zip(frame(earlier).map(|then| then * (1.0 + threshold)))),
            Check::new(Measure::Memory, Some((now, then * (1.0 + threshold)))),
        ];
        self.regressions = whole.into_iter().chain(passes).flatten().filter(|check| !check.passed).collect();
        Ok(())
    }

    fn spread_of(&self, is_wanted: impl Fn(&str) -> bool) -> Spread {
        Spread::of(self.timeline.iter().map(|moment| {
            sum(self
                .passes
                .iter()
                .zip(self.judged(moment))
                .filter(|(pass, _)| is_wanted(&pass.name))
                .map(|(_, &ms)| ms))
        }))
    }

    fn add_budgets(&mut self, checks: impl IntoIterator<Item = Option<Check>>) {
        self.budgets.extend(checks.into_iter().flatten());
        self.within_budget = self.budgets.iter().map(|check| check.passed).reduce(|a, b| a && b);
    }
}
