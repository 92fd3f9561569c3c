use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use diptych::BackendName;
use diptych::assets::Model;
use diptych::conformance::{Case, CaseReport, Report, Snapshots};
use diptych::world::SceneSource;

use super::flags::{AdapterFlags, Overrides, TargetFlag, extension, load};
use super::frames::{FrameFlags, ShardFlag};
use super::{Failure, Result, folder, json, print, progress};

#[derive(Args)]
pub struct Conform {
    /// Scene files, models, folders of them or built-in scenes; with none, the built-in suite
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Write report.html, report.json and junit.xml to this folder
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also hold every backend to the pictures stored in this folder
    #[arg(long, value_name = "DIR")]
    snapshots: Option<PathBuf>,
    /// First store the pictures that are missing there or have changed
    #[arg(long, requires = "snapshots")]
    update_snapshots: bool,
    /// Run nothing, but join the reports of a run's shards: their folders or report.json files
    #[arg(long, value_name = "REPORT", num_args = 1..)]
    #[arg(conflicts_with_all = ["scenes", "snapshots", "shard", "frame", "frames", "size", "set", "unset"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    shard: ShardFlag,
    #[command(flatten)]
    frames: FrameFlags,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    adapter: AdapterFlags,
    #[command(flatten)]
    target: TargetFlag,
}

impl Conform {
    pub fn run(self) -> Result {
        let (report, trouble) = if self.merge.is_empty() { self.compare()? } else { (self.merged()?, None) };
        let (passed, saved) = (report.passed, self.report.iter().try_for_each(|folder| report.save(folder)));
        print(if self.json { json(&report.without_pictures()) } else { report.to_string() })?;
        saved?;
        trouble.or((!passed).then(|| Failure::check("the backends do not conform"))).map_or(Ok(()), Err)
    }

    fn merged(&self) -> Result<Report> {
        let shards = self.merge.iter().map(|path| Report::load(path)).collect::<Result<_, _>>()?;
        Report::merge(shards).map_err(Failure::input)
    }

    /// A case that cannot be run does not cost the results of the others. The first such is returned too.
    fn compare(&self) -> Result<(Report, Option<Failure>)> {
        let cases = self.cases()?;
        let run = cases.iter().map(|case| case.name.clone()).collect();
        let cases = self.shard.share(cases);
        if cases.is_empty() {
            super::log("warning: this shard has no case, as there are more shards than cases");
        }
        let mut sources: Vec<_> = cases.iter().filter_map(Case::source).filter(|_| !self.scenes.is_empty()).collect();
        sources.dedup_by_key(|source| source.name().to_owned());
        sources.into_iter().try_for_each(|source| load(source).map(drop))?;

        let mut lineup = self.adapter.options(BackendName::Auto).lineup(&self.target.find()?)?;
        lineup.snapshots = match self.snapshots.clone() {
            Some(folder) if self.update_snapshots => Snapshots::Updating(folder),
            Some(folder) => Snapshots::Folder(folder),
            None if self.scenes.is_empty() => Snapshots::BuiltIn,
            None => Snapshots::None,
        };
        let mut trouble = None;
        let reports = progress("cases", cases.len()).wrap_iter(cases.iter()).map(|case| {
            lineup.run(case).unwrap_or_else(|error| {
                let report = CaseReport::failed(&case.name, &error.to_string());
                trouble.get_or_insert(Failure::from(error).within(&case.name));
                report
            })
        });
        let reports = reports.collect();
        let mut report = Report::new(&lineup, reports);
        (report.shard, report.run) = (self.shard.numbers(), run);
        // The other shards hold the run's cases.
        report.passed |= cases.is_empty() && !report.run.is_empty();
        Ok((report, trouble))
    }

    /// The folders from the one that holds the snapshots' down to a scene, however either was named.
    fn beside_snapshots(&self, source: &SceneSource) -> Option<String> {
        let root = std::path::absolute(self.snapshots.as_ref()?).ok()?.parent()?.canonicalize().ok()?;
        let scene = Path::new(source.name()).canonicalize().ok().filter(|own| own.is_file())?;
        Some(scene.parent()?.strip_prefix(root).ok()?.iter().map(|folder| format!("{}/", folder.display())).collect())
    }

    fn cases(&self) -> Result<Vec<Case>> {
        let mut cases =
            if self.scenes.is_empty() { Case::suite(|source| self.overrides.applied_to(source))? } else { Vec::new() };
        for given in &self.scenes {
            for folder::Found { source, under } in folder::scenes(given)? {
                let (under, source) = (self.beside_snapshots(&source).unwrap_or(under), moving(source)?);
                let own = Case::of_scene(self.overrides.applied_to(source.for_target(&self.target.find()?))?)?;
                cases.extend(own.into_iter().map(|mut case| {
                    case.key.insert_str(0, &under);
                    case
                }));
            }
        }
        let mut keys = BTreeMap::new();
        for case in cases.iter().filter(|_| self.snapshots.is_some()) {
            if let Some(other) = keys.insert(case.key.to_lowercase(), &case.name).filter(|&other| *other != case.name) {
                let problem =
                    format!("{other} and {} would share one snapshot; name a folder that holds both", case.name);
                return Err(Failure::input(problem));
            }
        }
        let Some(frames) = self.frames.list() else { return Ok(cases) };
        Ok(cases.into_iter().map(|case| case.at(frames.clone())).collect())
    }
}

/// A model by itself plays its first clip, so that its animation is compared too.
fn moving(source: SceneSource) -> Result<SceneSource> {
    let path = Path::new(source.name());
    let model = extension(path, &["gltf", "glb"]).ok().and_then(|_| Model::load(path).ok());
    let Some(clip) = model.as_ref().and_then(|model| model.clips.first()) else { return Ok(source) };
    Ok(source.set(&format!("models.model.clip={}", toml::Value::from(clip.name.as_str())))?)
}
