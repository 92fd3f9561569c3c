use std::path::{Path, PathBuf};

use clap::Args;
use diptych::assets::output::Animation;
use diptych::renderer::Output;
use diptych::sims::STEPS_PER_SECOND;

use super::flags::{Stage, StartFlag, extension};
use super::frames::{FrameFlags, ShardFlag};
use super::{Failure, Result, log, log_warnings, print, progress, show};

#[derive(Args)]
pub struct Render {
    /// A .png, an .exr of linear light, or an .apng. With --frames, `####` or `%04d` in a name takes the frame's
    /// number, which otherwise goes at its end
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Draw `normals`, `depth`, `overdraw`, `wireframe`, the geometry's `distance` or `occlusion`, the wind's `flow` or
    /// `pressure`, or what a pass wrote, such as `shadow.map`
    #[arg(long, value_name = "VIEW")]
    show: Option<String>,
    /// Draw only those of --frames whose files do not exist yet
    #[arg(long, requires = "frames")]
    resume: bool,
    #[command(flatten)]
    start: StartFlag,
    #[command(flatten)]
    frames: FrameFlags,
    #[command(flatten)]
    shard: ShardFlag,
    #[command(flatten)]
    stage: Stage,
}

impl Render {
    pub fn run(self) -> Result {
        let kind = extension(&self.output, &["png", "exr", "apng"])?;
        if kind == "apng" && (self.resume || self.shard.numbers()[1] > 1) {
            return Err(Failure::input("an .apng is one file, so --shard cannot split it, nor --resume continue it"));
        }
        let listed = self.frames.list().map(|own| self.shard.share(own));
        if listed.as_ref().is_some_and(Vec::is_empty) {
            log("warning: this shard has no frame, as there are more shards than frames");
        }
        // A file appears only once it is whole.
        let is_wanted = |&frame: &u32| !self.resume || !numbered(&self.output, frame).is_file();
        let kept = listed.iter().flatten().filter(|own| !is_wanted(own)).count();
        if kept > 0 {
            log(format_args!("{kept} of the frames exist, and are kept as they are"));
        }
        let listed = listed.map(|own| Vec::from_iter(own.into_iter().filter(is_wanted)));
        let (scene, mut gpu) = self.stage.load_and_open()?;
        let mut world = self.start.world(&mut gpu, &scene)?;
        let frames = listed.unwrap_or_else(|| self.shard.share(vec![world.frame()]));

        let (count, delay) = (frames.len() as u32, (self.frames.every, STEPS_PER_SECOND as u16));
        let output = if kind == "exr" { Output::Linear } else { Output::Display };
        let (bar, mut animation) = (progress("frames", frames.len()), None);
        for frame in bar.wrap_iter(frames.into_iter()) {
            let drawn = show::draw(&mut world, &mut gpu, frame, self.show.as_deref(), output)?;
            bar.suspend(|| log_warnings(&mut world));
            if kind == "apng" {
                let picture = show::to_image(&drawn);
                let started =
                    animation.take().map_or_else(|| Animation::new(&self.output, picture.size, count, delay), Ok);
                animation.insert(started?).push(&picture)?;
                continue;
            }
            let path = if self.frames.frames.is_some() { numbered(&self.output, frame) } else { self.output.clone() };
            if kind == "exr" { drawn.save_exr(&path) } else { show::to_image(&drawn).save(&path) }?;
            bar.suspend(|| print(path.display()))?;
        }
        let Some(animation) = animation else { return Ok(()) };
        animation.finish()?;
        print(self.output.display())
    }
}

fn numbered(path: &Path, frame: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let hashes = stem.rfind('#').map(|last| {
        let before = stem[..last].trim_end_matches('#');
        (before, last + 1 - before.len(), &stem[last + 1..])
    });
    let printf = stem.rsplit_once('%').and_then(|(before, rest)| {
        let (digits, after) = rest.split_once('d')?;
        Some((before, usize::from(format!("0{digits}").parse::<u8>().ok()?), after))
    });
    let stem = match hashes.or(printf) {
        Some((before, width, after)) => format!("{before}{frame:0width$}{after}"),
        None => format!("{stem}_{frame:04}"),
    };
    path.with_file_name(format!("{stem}.{}", path.extension().unwrap_or_default().display()))
}

#[test]
fn a_frame_number_takes_the_place_that_the_name_gives_it() {
    let names = [("a/b.png", "a/b_0012.png"), ("#/b###c.PNG", "#/b012c.PNG"), ("b%05d.exr", "b00012.exr")];
    for (given, wanted) in names.into_iter().chain([("%d.png", "12.png"), ("50% red.v2.png", "50% red.v2_0012.png")]) {
        assert_eq!(numbered(given.as_ref(), 12), Path::new(wanted));
    }
}
