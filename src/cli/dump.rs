use std::path::PathBuf;

use clap::Args;
use diptych::assets::setting::find_name;

use super::flags::{Stage, StartFlag, extension};
use super::{Failure, Result, frames, log_warnings, print, progress};

#[derive(Args)]
pub struct Dump {
    /// Print the names of the scene's fields
    #[arg(long, conflicts_with_all = ["field", "state", "output"])]
    list: bool,
    /// The field to write
    #[arg(long, value_name = "NAME", required_unless_present_any = ["list", "state"])]
    field: Option<String>,
    /// Write the whole state instead, for `--from` on any backend
    #[arg(long, conflicts_with = "field")]
    state: bool,
    /// For a field, a .npy or .exr of float32
    #[arg(short, long, value_name = "OUT", required_unless_present = "list")]
    output: Option<PathBuf>,
    /// The frame to step on to first; there are 60 in a second
    #[arg(long, value_name = "N", value_parser = frames::frame)]
    frame: Option<u32>,
    #[command(flatten)]
    start: StartFlag,
    #[command(flatten)]
    stage: Stage,
}

impl Dump {
    pub fn run(self) -> Result {
        let scene = self.stage.load()?;
        let fields = scene.effects.fields();
        let Some(path) = self.output else { return fields.iter().try_for_each(print) };
        let kind = self.field.as_ref().map(|_| extension(&path, &["npy", "exr"])).transpose()?;
        let known =
            self.field.as_ref().map(|name| find_name("field of the scene", name, fields.iter().map(String::as_str)));
        known.transpose().map_err(|problem| Failure::input(format_args!("--field {problem}")))?;

        let mut gpu = self.stage.open()?;
        let mut world = self.start.world(&mut gpu, &scene)?;
        let frame = self.frame.unwrap_or(world.frame());
        // A field needs no exposure, which seeking would meter on the way.
        let steps = if self.state { 0..0 } else { world.frame()..frame };
        progress("steps", steps.len()).wrap_iter(steps).try_for_each(|_| world.step(&mut gpu))?;
        world.seek(&mut gpu, frame)?;
        log_warnings(&mut world);
        match self.field.map(|name| world.effects.field(&mut gpu, &name)).transpose()? {
            Some(field) if kind == Some("npy") => field.save_npy(&path),
            Some(field) => field.save_exr(&path),
            None => world.save(&mut gpu)?.save(&path),
        }?;
        print(path.display())
    }
}
