//! What comparisons found, as data, text, HTML and JUnit XML.

mod findings;
mod html;
mod junit;
mod text;

use std::collections::BTreeMap;
use std::path::Path;

use diptych_assets::{FileError, limits, output};
use diptych_hal::DeviceInfo;
pub(crate) use findings::Findings;
pub use findings::{Comparison, Exhibit, Finding, Measure};
use serde::{Deserialize, Serialize};

use crate::Lineup;

/// The findings of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseReport {
    /// The case's name.
    pub name: String,
    /// Whether there are findings, and all passed.
    pub passed: bool,
    /// If it has limits of its own, the reason.
    pub own_limits: Option<String>,
    /// Its findings, in the order made.
    pub findings: Vec<Finding>,
}

impl CaseReport {
    /// The report of a case that could not be run.
    pub fn failed(name: &str, problem: &str) -> Self {
        let mut findings = Findings::default();
        findings.add("all", Comparison::Soundness, "run".into(), Measure::Check { problem: Some(problem.into()) });
        findings.report(name.into(), None)
    }

    /// For a test: panics with the findings, unless all passed.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed, "{self}");
    }
}

/// The findings of a whole run, or of one shard of it. It serialises as the `conform` command's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of the JSON.
    pub format: u32,
    /// Whether there are cases, and all passed.
    pub passed: bool,
    /// `[K, N]`: it holds the Kth of N shares of the cases.
    pub shard: [usize; 2],
    /// The names of the cases of all shares.
    pub run: Vec<String>,
    /// The contender that the others were held to.
    pub reference: String,
    /// The device of each contender.
    pub devices: BTreeMap<String, DeviceInfo>,
    /// The reports of its cases, in the order run.
    pub cases: Vec<CaseReport>,
}

impl Report {
    /// The version of the JSON.
    pub const FORMAT: u32 = 1;

    /// Gathers what a lineup found.
    pub fn new(lineup: &Lineup, cases: Vec<CaseReport>) -> Self {
        let contenders = lineup.others.iter().chain([&lineup.reference]);
        let devices = contenders.map(|each| (each.name().into(), each.gpu().info().clone())).collect();
        Self::of(lineup.reference.name().into(), devices, cases)
    }

    fn of(reference: String, devices: BTreeMap<String, DeviceInfo>, cases: Vec<CaseReport>) -> Self {
        let passed = !cases.is_empty() && cases.iter().all(|case| case.passed);
        Self {
            format: Self::FORMAT,
            passed,
            shard: [1, 1],
            run: cases.iter().map(|case| case.name.clone()).collect(),
            reference,
            devices,
            cases,
        }
    }

    /// Joins the shards of one run. One that is absent becomes a case that fails.
    ///
    /// # Errors
    /// If there is no report, two are of the same share, or they differ in their cases or in the number of shares.
    pub fn merge(mut shards: Vec<Self>) -> Result<Self, String> {
        shards.sort_by_key(|report| report.shard);
        let Self { shard: [_, count], reference, .. } = shards.first().ok_or("there is no report to merge")?;
        let (count, reference) = (*count, reference.clone());
        if let Some(pair) = shards.windows(2).find(|pair| pair[0].shard == pair[1].shard || pair[1].shard[1] != count) {
            let [[a, n], [b, m]] = [pair[0].shard, pair[1].shard];
            return Err(format!("shards {a}/{n} and {b}/{m} are not two shares of one run"));
        }
        let run = shards[0].run.clone();
        if let Some(Self { shard: [index, _], .. }) = shards.iter().find(|report| report.run != run) {
            return Err(format!(
                "shard {index}/{count} is of other cases than the rest, so they are not shares of one run"
            ));
        }
        let absent = (1..=count).filter(|&index| shards.iter().all(|report| report.shard[0] != index));
        let absent: Vec<_> = absent
            .map(|index| CaseReport::failed(&format!("shard {index}/{count}"), "its report is missing"))
            .collect();
        let (mut devices, mut cases) = (BTreeMap::new(), Vec::new());
        for Self { shard: [index, _], devices: own, cases: share, .. } in shards {
            for (name, device) in own {
                let is_new = devices.get(&name).is_some_and(|known| *known != device);
                devices.insert(if is_new { format!("{name} in shard {index}") } else { name }, device);
            }
            cases.extend(share.into_iter().enumerate());
        }
        // Shards took the cases in turn.
        cases.sort_by_key(|&(turn, _)| turn);
        Ok(Self {
            run,
            ..Self::of(reference, devices, cases.into_iter().map(|(_, case)| case).chain(absent).collect())
        })
    }

    /// Writes `report.html`, `report.json` and `junit.xml` to a folder.
    ///
    /// # Errors
    /// If the folder or one of the files cannot be written.
    pub fn save(&self, folder: &Path) -> Result<(), FileError> {
        output::write(&folder.join("report.json"), |out| Ok(serde_json::to_writer_pretty(out, self)?))?;
        output::write(&folder.join("junit.xml"), |out| Ok(junit::of(self).serialize(out)?))?;
        output::write(&folder.join("report.html"), |out| {
            out.extend(html::page(self).into_string().into_bytes());
            Ok(())
        })
    }

    /// Reads a `report.json`, or the one in a folder.
    ///
    /// # Errors
    /// If the file cannot be read, is not a report of this [format](Self::FORMAT), or gives a shard that is out of
    /// range.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let path = if path.is_dir() { path.join("report.json") } else { path.into() };
        let read = limits::read(&path).and_then(|bytes| {
            serde_json::from_slice::<Self>(&bytes).map_err(|cause| format!("it is not a conformance report: {cause}"))
        });
        let checked = read.and_then(|report| match (report.format, report.shard) {
            (Self::FORMAT, [index, count @ ..=10_000]) if (1..=count).contains(&index) => Ok(report),
            (Self::FORMAT, _) => Err("its shard is out of range".into()),
            _ => Err(format!("its format is not {}, the only one that this version reads", Self::FORMAT)),
        });
        checked.map_err(|cause| FileError::new(&path, cause))
    }

    /// This report without its pictures, which are most of its size.
    pub fn without_pictures(mut self) -> Self {
        self.cases.iter_mut().flat_map(|case| &mut case.findings).for_each(|finding| finding.exhibit = None);
        self
    }
}
