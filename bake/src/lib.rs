//! Diptych's baker: a path tracer that makes light maps, probes and reflections. It needs no GPU.
//!
//! Every path follows from the seed and from what it starts at, so the result does not depend on threads or on shards.
//!
//! ```no_run
//! # fn run(level: diptych_renderer::BakeInput) -> Result<(), Box<dyn std::error::Error>> {
//! diptych_bake::Baker::new(&[(String::new(), level)])?.bake().save("level.bake")?;
//! # Ok(()) }
//! ```

mod chance;
mod light_map;
mod lights;
mod paths;
mod probes;
mod rays;
mod reflections;
mod shard;
mod soup;
mod unwrap;

use diptych_assets::SettingError;
use diptych_renderer::{Bake, BakeInput, BakedLight, LightMapLayout, ProbeVolume};
use light_map::Texel;
use paths::Tracer;
use rayon::prelude::*;
pub use shard::Shard;
pub use soup::MAX_TRIANGLES;
use unwrap::Atlas;

/// In one job.
const TEXELS: usize = 512;
const PROBES: usize = 32;

/// A part of the tracing.
#[derive(Clone, Copy)]
struct Job {
    scenario: usize,
    /// Absent, it is of the light map.
    volume: Option<usize>,
    first: usize,
    count: usize,
}

struct Scenario<'a> {
    name: &'a str,
    tracer: Tracer<'a>,
    volumes: Vec<ProbeVolume>,
}

/// A scene's scenarios, unwrapped and ready to trace.
pub struct Baker<'a> {
    scenarios: Vec<Scenario<'a>>,
    atlas: Atlas,
    texels: Vec<Texel>,
    jobs: Vec<Job>,
    fingerprint: u64,
}

/// What a bake will hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The triangles of the scenery, counting every copy.
    pub triangles: usize,
    /// The pieces that the scenery is unwrapped into.
    pub charts: usize,
    /// The size of the light map, in texels.
    pub size: glam::UVec2,
    /// The texels of the light map that are traced.
    pub texels: usize,
    /// The light map's texels a metre.
    pub density: f32,
    /// The probes of the first scenario.
    pub probes: usize,
}

impl<'a> Baker<'a> {
    /// Unwraps some scenarios, each with its name. They share one layout, so their scenery must have one shape.
    ///
    /// # Errors
    /// If there is no scenario, their layouts differ, a `bake` setting is out of range, or the charts do not fit
    /// `bake.size`; or if a model is not well formed, or the scenery has no opaque triangle or over [`MAX_TRIANGLES`].
    pub fn new(scenarios: &'a [(String, BakeInput)]) -> Result<Self, SettingError> {
        let [(_, first), others @ ..] = scenarios else { return Err(SettingError::new("scenarios", "has none")) };
        scenarios.iter().try_for_each(|own| own.1.settings.validate()).map_err(|error| error.under(&["bake"]))?;
        let layout = |own: &BakeInput| (own.settings.density, own.settings.size);
        if let Some((name, _)) = others.iter().find(|own| !own.1.has_shape_of(first) || layout(&own.1) != layout(first))
        {
            let problem = "changes the scenery's shape, `bake.density` or `bake.size`, which all scenarios share";
            return Err(SettingError::new(name, problem).under(&["scenarios"]));
        }
        let scenario = |(name, level): &'a (String, BakeInput)| {
            let tracer = Tracer::new(level)?;
            Ok(Scenario { name, volumes: probes::volumes(level, &tracer.soup), tracer })
        };
        let scenarios: Vec<_> = scenarios.par_iter().map(scenario).collect::<Result<_, SettingError>>()?;
        let atlas = Atlas::new(&scenarios[0].tracer.soup, &first.settings)?;
        let (texels, mut jobs) = (light_map::texels(&atlas, &scenarios[0].tracer.soup), Vec::new());
        for (scenario, own) in scenarios.iter().enumerate() {
            let grids = (0..)
                .zip(&own.volumes)
                .map(|(index, own)| (Some(index), own.counts().element_product() as usize, PROBES));
            for (volume, all, step) in [(None, texels.len(), TEXELS)].into_iter().chain(grids) {
                jobs.extend((0..all).step_by(step).map(|first| Job {
                    scenario,
                    volume,
                    first,
                    count: step.min(all - first),
                }));
            }
        }
        let fingerprint =
            scenarios.iter().fold(jobs.len() as u64, |sum, own| sum.rotate_left(7) ^ own.tracer.level.fingerprint());
        Ok(Self { scenarios, atlas, texels, jobs, fingerprint })
    }

    /// What it will make.
    pub fn summary(&self) -> Summary {
        let Scenario { tracer, volumes, .. } = &self.scenarios[0];
        Summary {
            triangles: tracer.soup.faces.len(),
            charts: self.atlas.charts.len(),
            size: self.atlas.size,
            texels: self.texels.len(),
            density: self.atlas.density,
            probes: volumes.iter().map(|own| own.counts().element_product() as usize).sum(),
        }
    }

    /// Traces and finishes all of it.
    pub fn bake(&self) -> Bake {
        let mut share = Shard::default();
        self.trace(&mut share, &self.lacking(&Shard::default()), || ());
        self.finish(&share).expect("every job was traced")
    }

    /// Whether a share is of this very bake.
    pub fn owns(&self, share: &Shard) -> bool {
        let fits = |(&index, values): (&usize, &Vec<f32>)| {
            let each = |own: &Job| if own.volume.is_some() { probes::NUMBERS } else { light_map::NUMBERS };
            self.jobs.get(index).is_some_and(|own| own.count * each(own) == values.len())
        };
        share.fingerprint == self.fingerprint && share.jobs.iter().all(fits)
    }

    /// The numbers of the jobs that a share does not have.
    pub fn lacking(&self, share: &Shard) -> Vec<usize> {
        let is_owned = self.owns(share);
        (0..self.jobs.len()).filter(|own| !is_owned || !share.jobs.contains_key(own)).collect()
    }

    /// Adds some jobs to a share, on all cores, and tells of each as it is done.
    pub fn trace(&self, share: &mut Shard, jobs: &[usize], on_done: impl Fn() + Sync) {
        if !self.owns(share) {
            *share = Shard { fingerprint: self.fingerprint, ..Shard::default() };
        }
        let trace = |&index: &usize| {
            let &Job { scenario, volume, first, count } = self.jobs.get(index)?;
            let (Scenario { tracer, volumes, .. }, all) = (&self.scenarios[scenario], first..first + count);
            let values = match volume {
                Some(own) => all.flat_map(|index| probes::trace(tracer, &volumes[own], index as u32)).collect(),
                None => self.texels[all].iter().flat_map(|own| own.trace(tracer)).collect(),
            };
            on_done();
            Some((index, values))
        };
        share.jobs.par_extend(jobs.par_iter().with_max_len(1).filter_map(trace));
    }

    /// Denoises, pads and mends what was traced, and takes the reflections from it. `None` if jobs are lacking.
    pub fn finish(&self, share: &Shard) -> Option<Bake> {
        self.lacking(share).is_empty().then_some(())?;
        let finish = |(index, Scenario { name, tracer, volumes }): (usize, &'_ Scenario<'a>)| {
            let traced = |volume| {
                let jobs = self
                    .jobs
                    .iter()
                    .zip(share.jobs.values())
                    .filter(|own| (own.0.scenario, own.0.volume) == (index, volume));
                Vec::from_iter(jobs.flat_map(|own| own.1).copied())
            };
            let mut baked = BakedLight {
                light_map: light_map::finish(&self.atlas, &self.texels, &traced(None), tracer),
                grids: (0..).zip(volumes).map(|(index, own)| probes::finish(own, &traced(Some(index)))).collect(),
                reflections: Vec::new(),
                sky: tracer.level.sky.in_the_open(),
                _more: (),
            };
            baked.reflections = reflections::capture(tracer, &self.atlas, &baked);
            (*name, tracer.level, baked)
        };
        Some(Bake::new(self.layouts(), self.scenarios.iter().enumerate().map(finish)))
    }

    fn layouts(&self) -> Vec<LightMapLayout> {
        let Tracer { level, soup, .. } = &self.scenarios[0].tracer;
        let mapped =
            soup.parts.chunk_by(|a, b| a.scenery == b.scenery).filter(|own| own.iter().any(|own| own.density > 0.0));
        let layout = |parts: &[soup::Part]| {
            let corners = parts
                .iter()
                .map(|own| if own.density > 0.0 { self.atlas.corners[own.faces.clone()].as_flattened() } else { &[] });
            LightMapLayout::new(&level.scenery[parts[0].scenery].name, corners)
        };
        mapped.map(layout).collect()
    }
}
