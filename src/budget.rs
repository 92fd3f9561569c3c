//! Holds a game to a target's budget.

use diptych_hal::Gpu;
use diptych_profile::{Profile, profile};
use diptych_world::{Error, Gameplay, LoadedScene, SceneSource, World};

/// Plays a game in a level that is [fitted](SceneSource::for_target) to the device's target, and holds some `frames` to that and
/// to the level's `[budgets]`. `start` sets up its rules, and frame 0 comes before any step. Returns the game too, as it ended:
/// [destroy](Gameplay::destroy) that if the device goes on to other work.
///
/// The first frame is drawn once beforehand, since drivers finish compiling a shader when it is first used. From here on the
/// device [allows excess memory](Gpu::allow_excess_memory), so that the report can say how much too much it holds.
///
/// # Errors
/// If the level does not load, or the game or the device fails.
pub fn profile_game<G: Gameplay>(
    gpu: &mut Gpu,
    level: SceneSource,
    frames: impl IntoIterator<Item = u32>,
    start: impl FnOnce(&mut Gpu, &LoadedScene, &mut World) -> Result<G, Error>,
) -> Result<(Profile, G), Error> {
    let (title, scene) = (level.name().to_owned(), level.for_target(gpu.target()).load()?);
    gpu.allow_excess_memory();
    let mut world = World::new(gpu, &scene)?;
    let played = start(gpu, &scene, &mut world).map(|mut game| (play(gpu, &mut game, &mut world, frames), game));
    let size = world.size;
    world.destroy(gpu);
    match played? {
        (Ok(mut report), game) => {
            (report.title, report.size) = (format!("{title} at {}×{}", size.x, size.y), Some(size.into()));
            report.hold_passes_to(&scene.budgets);
            Ok((report, game))
        }
        (Err(error), game) => {
            game.destroy(gpu);
            Err(error)
        }
    }
}

fn play(
    gpu: &mut Gpu,
    game: &mut impl Gameplay,
    world: &mut World,
    frames: impl IntoIterator<Item = u32>,
) -> Result<Profile, Error> {
    game.draw(gpu, world)?;
    profile(gpu, frames, |gpu, frame, is_wanted| {
        (frame > 0).then(|| game.step(gpu, world)).transpose()?;
        is_wanted.then(|| game.draw(gpu, world)).transpose().map(drop)
    })
}
