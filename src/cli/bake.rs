//! `diptych bake`.

use std::path::{Path, PathBuf};

use clap::Args;
use diptych::assets::{Field, FileError, output};
use diptych::bake::{Baker, Shard};
use diptych::hal::Target;
use diptych::renderer;

use super::flags::{SceneFlags, extension};
use super::frames::ShardFlag;
use super::{Failure, Result, log, print, progress};

#[derive(Args)]
pub struct Bake {
    #[command(flatten)]
    scene: SceneFlags,
    /// Where to write it [default: `bake.file`, or beside the scene]
    #[arg(short, long, value_name = "OUT.bake")]
    output: Option<PathBuf>,
    /// Also write the light map, with the name of each scenario added
    #[arg(long, value_name = "OUT.exr")]
    export: Option<PathBuf>,
    #[command(flatten)]
    shard: ShardFlag,
}

impl Bake {
    pub fn run(self) -> Result {
        let source = self.scene.source(&Target::native())?;
        self.output.iter().try_for_each(|own| extension(own, &["bake"]).map(drop))?;
        self.export.iter().try_for_each(|own| extension(own, &["exr"]).map(drop))?;
        let path = self.output.clone().or(source.bake_path()?);
        let path =
            path.ok_or_else(|| Failure::input("a built-in scene has no place for a bake: give one with `-o`"))?;
        try_writing(&path)?;
        let levels = source.levels()?;
        let baker = Baker::new(&levels).map_err(|error| source.locate(error.into()))?;
        let (about, wanted) = (baker.summary(), levels[0].1.settings.density);
        log(format_args!(
            "{} triangles in {} charts: {} texels of a {}×{} light map, at {:.1} a metre, and {} probes",
            about.triangles, about.charts, about.texels, about.size.x, about.size.y, about.density, about.probes
        ));
        if about.density < wanted {
            log(format_args!("warning: {wanted} texels a metre do not fit `bake.size`"));
        }

        let [index, count] = self.shard.numbers();
        let mut share = Shard::default();
        if count > 1 {
            trace(&baker, &mut share, &self.shard.share(baker.lacking(&Shard::default())));
            let own = PathBuf::from(format!("{}.{index}-of-{count}", path.display()));
            share.save(&own)?;
            print(own.display())?;
        }
        let mut joined = Vec::new();
        for shard in shards_of(&path) {
            match Shard::load(&shard).map(|own| baker.owns(&own).then_some(own)) {
                Ok(Some(own)) => {
                    share.join(own);
                    joined.push(shard);
                }
                Ok(None) => log(format_args!("warning: {} is of another bake, and is left out", shard.display())),
                Err(error) => log(format_args!("warning: {error}, and is left out")),
            }
        }
        let lacking = baker.lacking(&share);
        if count == 1 {
            trace(&baker, &mut share, &lacking);
        }
        let Some(bake) = baker.finish(&share) else {
            log("other shards are lacking: bring them here, and bake once more without `--shard`");
            return Ok(());
        };
        bake.save(&path)?;
        // Another shard's run may have removed them already.
        joined.iter().for_each(|own| _ = std::fs::remove_file(own));
        print(path.display())?;
        self.export.iter().try_for_each(|own| export(&bake, own))
    }
}

/// Finds out before hours of tracing, and not after.
fn try_writing(bake: &Path) -> Result {
    let trial =
        if bake.is_dir() { bake.into() } else { PathBuf::from(format!("{}.{}", bake.display(), std::process::id())) };
    output::write(&trial, |_| Ok(())).map_err(|error| FileError::new(bake, error.cause))?;
    _ = std::fs::remove_file(trial);
    Ok(())
}

fn trace(baker: &Baker, share: &mut Shard, jobs: &[usize]) {
    let bar = progress("jobs", jobs.len());
    baker.trace(share, jobs, || bar.inc(1));
}

/// The files beside a bake whose names add `.K-of-N` to its own.
fn shards_of(bake: &Path) -> Vec<PathBuf> {
    let is_shard = |path: &PathBuf| {
        let numbers = path.extension().and_then(|own| own.to_str()?.split_once("-of-"));
        path.file_stem() == bake.file_name()
            && numbers.is_some_and(|(k, n)| k.parse::<u32>().and(n.parse::<u32>()).is_ok())
    };
    let folder = bake.parent().filter(|own| !own.as_os_str().is_empty()).unwrap_or(Path::new("."));
    folder.read_dir().into_iter().flatten().flatten().map(|own| own.path()).filter(is_shard).collect()
}

fn escaped(letter: char) -> String {
    if letter.is_alphanumeric() || "-_".contains(letter) {
        letter.into()
    } else {
        format!("%{:02x}", u32::from(letter))
    }
}

fn export(bake: &renderer::Bake, path: &Path) -> Result {
    for (name, map) in bake.scenarios().filter_map(|name| Some((name, bake.scenario(name)?.light_map))) {
        let path = match name.chars().map(escaped).collect::<String>() {
            name if name.is_empty() => path.into(),
            name => path.with_extension(format!("{name}.exr")),
        };
        let values = map.pixels.iter().flat_map(|own| own.to_array()).collect();
        Field { shape: vec![map.size.y as usize, map.size.x as usize, 3], values }.save_exr(&path)?;
        print(path.display())?;
    }
    Ok(())
}
