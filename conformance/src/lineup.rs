//! Runs a case on every backend, and measures each against the first.

use std::iter::{once, repeat_n};
use std::rc::Rc;

use diptych_assets::Image;
use diptych_hal::{Backend, Gpu, Target};

use crate::blame::{Move, Threshold, first_differing_pass};
use crate::case::Maker;
use crate::difference::{STATISTICS_LIMIT, statistics_difference};
use crate::hal::CHECKS;
use crate::play::{self, Run, Way, play, with_subject};
use crate::report::Findings;
use crate::{
    Case, CaseReport, Comparison, Error, Limit, Measure, PictureDifference, Result, Snapshot, Snapshots, State,
    state_difference, state_limit,
};

/// Simulations are compared after this many steps.
const STATE_STEPS: u32 = 300;

/// One backend, opened twice: under `portable` for the strict comparison, and under another target for the native one.
pub struct Contender {
    name: String,
    gpus: [Gpu; 2],
}

const PORTABLE: usize = 0;
const NATIVE: usize = 1;

impl Contender {
    /// Calls `open` once for each target. Reports call it `name`. `native` is usually [`Target::native`].
    ///
    /// # Errors
    /// The first that `open` returns.
    pub fn new<E>(
        name: &str,
        native: Target,
        mut open: impl FnMut() -> Result<Box<dyn Backend>, E>,
    ) -> Result<Self, E> {
        Ok(Self { name: name.into(), gpus: [Gpu::new(open()?, Target::portable()), Gpu::new(open()?, native)] })
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its device under the target for the native comparison.
    pub fn gpu(&self) -> &Gpu {
        &self.gpus[NATIVE]
    }

    /// Runs every one of [`CHECKS`] under both targets. This needs no other backend.
    pub fn check_hal(&mut self) -> CaseReport {
        let mut findings = Findings::default();
        self.add_checks(&mut findings);
        findings.report(format!("hal on {}", self.name), None)
    }

    fn add_checks(&mut self, findings: &mut Findings) {
        for (gpu, check) in [PORTABLE, NATIVE].into_iter().flat_map(|gpu| CHECKS.iter().map(move |check| (gpu, check)))
        {
            let problem = check.run(&mut self.gpus[gpu]).err().map(|failure| failure.to_string());
            let subject = format!("{} under {}", check.name, self.gpus[gpu].target().name);
            findings.add(&self.name, Comparison::Hal, subject, Measure::Check { problem });
        }
    }
}

/// The backends to compare.
#[non_exhaustive]
pub struct Lineup {
    /// The backend that the others are held to.
    pub reference: Contender,
    /// The backends that are held to the reference. With none, every case fails.
    pub others: Vec<Contender>,
    /// The stored pictures that all backends are held to.
    pub snapshots: Snapshots,
}

/// One case while it runs.
struct Trial<'a> {
    case: &'a Case,
    maker: Maker,
    frames: Vec<u32>,
    findings: Findings,
    /// Every backend's runs: its name, which of its devices, and what it drew.
    runs: Vec<(String, usize, Run)>,
}

impl Lineup {
    /// A lineup with no snapshots.
    pub fn new(reference: Contender, others: Vec<Contender>) -> Self {
        Self { reference, others, snapshots: Snapshots::None }
    }

    /// Makes every comparison that applies to a case. One that fails is a finding, and no error.
    ///
    /// # Errors
    /// If the case cannot be run at all: its scene does not load, or its subject or a device fails. [`Error::Misuse`]
    /// if a new snapshot cannot be written.
    pub fn run(&mut self, case: &Case) -> Result<CaseReport> {
        let mut findings = Findings::default();
        let Some(maker) = case.origin.maker(None)? else {
            self.all().for_each(|contender| contender.add_checks(&mut findings));
            return Ok(findings.report(case.name.clone(), None));
        };
        if self.others.is_empty() || case.frames.is_empty() {
            return Ok(CaseReport::failed(&case.name, "there is no second backend, or no frame, to compare"));
        }
        let mut trial = Trial { case, maker, frames: case.sorted_frames(), findings, runs: Vec::new() };
        let allowance = case.allowance.clone().unwrap_or_default();
        self.compare_pictures(&mut trial, PORTABLE, Comparison::Strict, Limit::STRICT.with(allowance.strict))?;
        self.compare_pictures(&mut trial, NATIVE, Comparison::Native, Limit::NATIVE.with(allowance.native))?;
        if !case.is_showcase {
            self.compare_states(&mut trial, allowance.state)?;
        }
        self.compare_ablations(&mut trial)?;
        if self.snapshots != Snapshots::None {
            self.compare_snapshot(&mut trial, Limit::SNAPSHOT.with(allowance.snapshot))?;
        }
        Ok(trial.findings.report(case.name.clone(), case.allowance.as_ref().map(|own| own.reason.clone())))
    }

    /// What the reference makes of a case for its snapshot, and the names of the passes that it takes. The HAL's
    /// checks have none.
    ///
    /// # Errors
    /// If the case's scene does not load, or its subject or the reference's device fails.
    pub fn portrait(&mut self, case: &Case) -> Result<Option<(Snapshot, Vec<String>)>> {
        let Some((maker, frame)) = case.origin.maker(case.snapshot_size)?.zip(snapshot_frame(case)) else {
            return Ok(None);
        };
        let run = play(&maker, &mut self.reference.gpus[NATIVE], &[frame], Way::Alone)?;
        Ok(Some((Snapshot::new(frame, Image::clone(&run.shots[0].picture)), run.passes)))
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Contender> {
        once(&mut self.reference).chain(&mut self.others)
    }

    fn compare_pictures(&mut self, trial: &mut Trial, which: usize, comparison: Comparison, limit: Limit) -> Result {
        let Trial { case, maker, frames, findings, runs } = trial;
        let reference = &mut self.reference.gpus[which];
        let is_shared = case.chaotic && !(case.is_showcase && which == NATIVE);
        let wanted = play(maker, reference, frames, if is_shared { Way::Saving } else { Way::Alone })?;
        findings.add_soundness(&self.reference.name, comparison, &wanted.flaw);
        let first = runs.len();
        for Contender { name, gpus } in &mut self.others {
            let found = play(maker, &mut gpus[which], frames, Way::Following(&wanted))?;
            findings.add_soundness(name, comparison, &found.flaw);
            let mut is_blamed = false;
            for (index, (wanted, found)) in wanted.shots.iter().zip(&found.shots).enumerate() {
                let subject = format!("{comparison} frame {}", found.frame);
                let finding =
                    findings.add_pictures(name, comparison, subject, [&wanted.picture, &found.picture], limit);
                if !finding.passed && !std::mem::replace(&mut is_blamed, true) {
                    let (moves, gpus) = (moves_to(&frames[..=index], is_shared), [&mut *reference, &mut gpus[which]]);
                    finding.first_pass = first_differing_pass(maker, gpus, moves, Threshold::Picture(limit))?;
                }
            }
            runs.push((name.clone(), which, found));
        }
        runs.insert(first, (self.reference.name.clone(), which, wanted));
        Ok(())
    }

    fn compare_states(&mut self, trial: &mut Trial, own_limit: Option<f32>) -> Result {
        let Trial { case, maker, findings, .. } = trial;
        // The states after a long run and, if it is chaotic, one step after a saved state.
        let simulate = |gpu: &mut Gpu, shared: Option<&dyn std::any::Any>| {
            with_subject(maker, gpu, |subject, gpu| {
                if subject.states(gpu)?.is_empty() {
                    return Ok(Default::default());
                }
                (0..STATE_STEPS).try_for_each(|_| subject.step(gpu))?;
                let long = subject.states(gpu)?;
                if !case.chaotic {
                    return Ok((long, None, Vec::new()));
                }
                let saved = subject.save(gpu)?;
                subject.restore(gpu, shared.unwrap_or(&*saved))?;
                subject.step(gpu)?;
                Ok((long, Some(saved), subject.states(gpu)?))
            })
        };
        let reference = &mut self.reference.gpus[NATIVE];
        let (long, saved, stepped) = simulate(reference, None)?;
        for Contender { name, gpus } in self.others.iter_mut().filter(|_| !long.is_empty()) {
            let (own_long, _, own_stepped) = simulate(&mut gpus[NATIVE], saved.as_deref())?;
            let (comparison, wanted, found, moves) = match case.chaotic {
                true => (Comparison::Step, &stepped, &own_stepped, vec![Move::Leap(STATE_STEPS), Move::Step]),
                false => (Comparison::State, &long, &own_long, vec![Move::Step; STATE_STEPS as usize]),
            };
            let mut is_blamed = false;
            for (index, State { name: field_name, field, stored_as }) in wanted.iter().enumerate() {
                let limit = own_limit.unwrap_or(state_limit(field, *stored_as));
                let difference = found.get(index).and_then(|own| state_difference(field, &own.field));
                let finding = findings.add(
                    name,
                    comparison,
                    format!("{comparison} {field_name}"),
                    Measure::State { difference, limit },
                );
                if !finding.passed && !std::mem::replace(&mut is_blamed, true) {
                    let gpus = [&mut *reference, &mut gpus[NATIVE]];
                    finding.first_pass =
                        first_differing_pass(maker, gpus, moves.iter().copied(), Threshold::State(limit))?;
                }
            }
            for (wanted, found) in long.iter().zip(&own_long).filter(|_| case.chaotic) {
                let measure = Measure::State {
                    difference: statistics_difference(&wanted.field, &found.field),
                    limit: STATISTICS_LIMIT,
                };
                findings.add(name, Comparison::Statistics, format!("statistics {}", wanted.name), measure);
            }
        }
        Ok(())
    }

    fn compare_ablations(&mut self, trial: &mut Trial) -> Result {
        let (other, whole) = (&mut self.others[0], trial.runs[0].2.shots.last().expect("a trial has frames"));
        for (change, origin) in &trial.case.ablations {
            let Some(maker) = origin.maker(None)? else { continue };
            let ablated = with_subject(&maker, &mut other.gpus[PORTABLE], |subject, gpu| {
                subject.advance(gpu, whole.frame).and_then(|()| play::picture(subject, gpu))
            })?;
            let difference = PictureDifference::between(&whole.picture, &ablated, trial.case.ablation_limit);
            trial.findings.add(
                &other.name,
                Comparison::Ablation,
                format!("ablation {change}"),
                Measure::Ablation(difference),
            );
        }
        Ok(())
    }

    fn compare_snapshot(&mut self, trial: &mut Trial, limit: Limit) -> Result {
        let (case, frame) = (trial.case, snapshot_frame(trial.case).expect("a trial has frames"));
        let (mut stored, mut noun) = (self.snapshots.read(&case.key, frame), "snapshot");
        if matches!(self.snapshots, Snapshots::Updating(_)) && trial.findings.all_passed() {
            let (new, _) = self.portrait(case)?.expect("a trial has a subject");
            let matches = |old: &Snapshot| {
                PictureDifference::between(&old.picture, &new.picture, Limit::STRICT).is_within_limit()
            };
            if !stored.as_ref().is_ok_and(|old| old.frame == frame && matches(old)) {
                self.snapshots.write(&case.key, &new).map_err(Error::Misuse)?;
                (stored, noun) = (Ok(new), "new snapshot");
            }
        }
        let Snapshot { frame, picture } = match stored {
            Ok(stored) => stored,
            Err(problem) => {
                trial.findings.add(
                    "all",
                    Comparison::Snapshot,
                    "snapshot".into(),
                    Measure::Check { problem: Some(problem) },
                );
                return Ok(());
            }
        };
        let fits = |shot: &&play::Shot| (shot.frame, shot.picture.size) == (frame, picture.size);
        if !trial.runs[0].2.shots.iter().any(|shot| fits(&shot)) {
            let maker = case.origin.maker(Some(picture.size))?.expect("a trial has a subject");
            let again = |own: &mut Contender| {
                Ok((own.name.clone(), NATIVE, play(&maker, &mut own.gpus[NATIVE], &[frame], Way::Alone)?))
            };
            trial.runs = self.all().map(again).collect::<Result<_>>()?;
        }
        let stored = Rc::new(picture.clone());
        for (name, _, run) in trial.runs.iter().filter(|(_, which, _)| *which == NATIVE) {
            let found = &run.shots.iter().find(fits).unwrap_or(&run.shots[0]).picture;
            trial.findings.add_pictures(
                name,
                Comparison::Snapshot,
                format!("{noun} frame {frame}"),
                [&stored, found],
                limit,
            );
        }
        Ok(())
    }
}

/// The last, unless the case is chaotic: then other machines can be expected to reach only the first.
fn snapshot_frame(case: &Case) -> Option<u32> {
    if case.chaotic { case.frames.iter().min() } else { case.frames.iter().max() }.copied()
}

/// What [`play`] did to draw these frames.
fn moves_to(frames: &[u32], chaotic: bool) -> impl Iterator<Item = Move> {
    once(&0).chain(frames).zip(frames).flat_map(move |(from, to)| {
        let way =
            if chaotic { repeat_n(Move::Leap(to - from), 1) } else { repeat_n(Move::Advance, (to - from) as usize) };
        way.chain([Move::Draw])
    })
}
