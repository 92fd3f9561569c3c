//! The command line. Results go to stdout, and everything else to stderr.

#[cfg(feature = "bake")]
mod bake;
mod conform;
mod dump;
mod failure;
mod flags;
mod folder;
mod frames;
#[cfg(unix)]
mod interrupt;
mod listing;
mod profile;
mod render;
mod show;
#[cfg(feature = "viewer")]
mod view;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

type Result<T = (), E = Failure> = std::result::Result<T, E>;

/// Renders and simulates scenes on OpenGL-class and compute GPUs, and proves that both agree.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done, 1 a check failed, 2 bad input, 3 no usable device.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the devices that can be opened
    Devices(listing::Devices),
    /// List the built-in scenes, or print one as a file to start from
    Scenes(listing::Scenes),
    /// List the built-in targets, or print one as a file to start from
    Targets(listing::Targets),
    /// Validate a scene and all that it names, without a GPU
    Check(listing::Check),
    /// Tell what a model holds, by the names that a scene file needs
    Inspect(listing::Inspect),
    /// Print a JSON Schema of scene files, for editors
    Schema,
    /// Draw frames of a scene to files
    Render(render::Render),
    /// Show a scene in a window, with its costs and its settings
    #[cfg(feature = "viewer")]
    View(view::View),
    /// Write the state of a simulation to a file
    Dump(dump::Dump),
    /// Compare the backends on scenes, or on the built-in suite
    Conform(conform::Conform),
    /// Hold a scene's worst frame to a target's budget, pass by pass
    Profile(profile::Profile),
    /// Measure this device's rates, and write them as a target
    Calibrate(profile::Calibrate),
    /// Trace a scene's light maps, probes and reflections, without a GPU
    #[cfg(feature = "bake")]
    Bake(bake::Bake),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    #[cfg(unix)]
    interrupt::listen();
    let done = match Arguments::parse().command {
        Command::Devices(command) => command.run(),
        Command::Scenes(command) => command.run(),
        Command::Targets(command) => command.run(),
        Command::Calibrate(command) => command.run(),
        #[cfg(feature = "bake")]
        Command::Bake(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Schema => print(json(&diptych::world::SceneSettings::schema())),
        Command::Render(command) => command.run(),
        #[cfg(feature = "viewer")]
        Command::View(command) => command.run(),
        Command::Dump(command) => command.run(),
        Command::Conform(command) => command.run(),
        Command::Profile(command) => command.run(),
        Command::Completions { shell } => print(completions(shell)),
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "diptych", &mut script);
    String::from_utf8_lossy(&script).into()
}

/// Writes a line of results. A reader that stops early, as `head` does, is no failure.
fn print(line: impl Display) -> Result {
    match writeln!(std::io::stdout(), "{line}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Failure::input(format_args!("the results cannot be written: {cause}")))
        }
        _ => Ok(()),
    }
}

fn log(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}

fn log_warnings(world: &mut diptych::world::World) {
    world.take_warnings().iter().for_each(|warning| log(format_args!("warning: {warning}")));
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have only text for keys")
}

/// Shown only on a terminal.
fn progress(unit: &'static str, length: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}
