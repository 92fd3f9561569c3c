use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use diptych_assets::Image;
use serde::{Deserialize, Serialize};

use crate::difference::heat_map;
use crate::{CaseReport, Limit, PictureDifference};

/// A case keeps the pictures of this many failures.
const MOST_EXHIBITS: usize = 6;

/// The kinds of comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Comparison {
    /// Pictures under `portable`, so from the same passes.
    Strict,
    /// Pictures with each backend going its own way.
    Native,
    /// A picture against the stored one.
    Snapshot,
    /// A stable simulation after a long run.
    State,
    /// A chaotic simulation, one step after a shared state.
    Step,
    /// A chaotic simulation after a long run, by its mean and its spread.
    Statistics,
    /// A picture against one that lacks a feature.
    Ablation,
    /// That pictures are not blank and values are finite.
    Soundness,
    /// One backend against computed values.
    Hal,
}

/// What was measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Measure {
    /// Two pictures that must agree.
    Picture(PictureDifference),
    /// Two pictures that must not agree.
    Ablation(PictureDifference),
    /// Two states of a simulation.
    State {
        /// How far apart they are, as a share of the field's peak or, for statistics, of its root mean square; `None`
        /// if a value is not finite or their shapes differ.
        difference: Option<f32>,
        /// The most that `difference` may be.
        limit: f32,
    },
    /// Something that holds or not.
    Check {
        /// What was wrong, if anything.
        problem: Option<String>,
    },
}

/// Two pictures and their heat map, as PNG files in base64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exhibit {
    /// The picture that the other was held to, as a PNG file in base64.
    pub reference: String,
    /// The picture that was judged, as a PNG file in base64.
    pub other: String,
    /// Where the two look different, as a PNG file in base64; `None` if their sizes differ.
    pub heat_map: Option<String>,
}

/// One comparison of one backend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The name of its [`Contender`](crate::Contender).
    pub backend: String,
    /// Its kind.
    pub comparison: Comparison,
    /// What was compared, such as `strict frame 20` or `state water.pool.height`.
    pub subject: String,
    /// Whether it came out as it must.
    pub passed: bool,
    /// For a backend's first failure of this kind, the first pass whose output differs.
    pub first_pass: Option<String>,
    /// The figures.
    #[serde(flatten)]
    pub measure: Measure,
    /// Its pictures. They are kept for a case's first failures, and otherwise for its worst of each kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exhibit: Option<Exhibit>,
}

impl Finding {
    /// A check that passed has nothing to show but that.
    pub(super) fn has_news(&self) -> bool {
        self.measure != Measure::Check { problem: None }
    }
}

/// A case's findings so far.
#[derive(Default)]
pub(crate) struct Findings {
    all: Vec<Finding>,
    /// The index of a finding, its FLIP error, and its pictures.
    pictures: Vec<(usize, f32, [Rc<Image>; 2])>,
}

impl Findings {
    pub fn add(&mut self, backend: &str, comparison: Comparison, subject: String, measure: Measure) -> &mut Finding {
        let passed = match &measure {
            Measure::Picture(difference) => difference.is_within_limit(),
            Measure::Ablation(difference) => !difference.is_within_limit(),
            Measure::State { difference, limit } => difference.is_some_and(|difference| difference <= *limit),
            Measure::Check { problem } => problem.is_none(),
        };
        self.all.push_mut(Finding {
            backend: backend.into(),
            comparison,
            subject,
            passed,
            first_pass: None,
            measure,
            exhibit: None,
        })
    }

    pub fn add_soundness(&mut self, backend: &str, of: Comparison, flaw: &Option<String>) {
        self.add(backend, Comparison::Soundness, format!("{of} soundness"), Measure::Check { problem: flaw.clone() });
    }

    pub fn add_pictures(
        &mut self,
        backend: &str,
        comparison: Comparison,
        subject: String,
        pictures: [&Rc<Image>; 2],
        limit: Limit,
    ) -> &mut Finding {
        let difference = PictureDifference::between(pictures[0], pictures[1], limit);
        self.pictures.push((self.all.len(), difference.flip, pictures.map(Rc::clone)));
        self.add(backend, comparison, subject, Measure::Picture(difference))
    }

    pub fn all_passed(&self) -> bool {
        self.all.iter().all(|finding| finding.passed)
    }

    pub fn report(self, name: String, own_limits: Option<String>) -> CaseReport {
        let (passed, Self { mut all, pictures }) = (!self.all.is_empty() && self.all_passed(), self);
        let mut shown: Vec<_> = pictures.iter().filter(|(index, ..)| !all[*index].passed).take(MOST_EXHIBITS).collect();
        for kind in [Comparison::Strict, Comparison::Native, Comparison::Snapshot] {
            let is_of_kind = |(index, ..): &&(usize, f32, _)| all[*index].comparison == kind;
            if !shown.iter().any(is_of_kind) {
                shown.extend(pictures.iter().filter(is_of_kind).max_by(|a, b| a.1.total_cmp(&b.1)));
            }
        }
        let encode = |picture: &Image| BASE64_STANDARD.encode(picture.to_small_png(&[]));
        for (index, _, [reference, other]) in shown {
            let heat_map = heat_map(reference, other).as_ref().map(encode);
            all[*index].exhibit = Some(Exhibit { reference: encode(reference), other: encode(other), heat_map });
        }
        CaseReport { name, passed, own_limits, findings: all }
    }
}
