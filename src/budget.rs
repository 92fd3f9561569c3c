//! Holds a game to a target's budget.

use diptych_hal::Gpu;
use diptych_profile::{Profile, profile};
use diptych_world::{Error, Gameplay, LoadedScene, SceneSource, World};

/// Plays a game in a level that is [fitted](SceneSource::for_target) to the device's target, and holds some `frames`, which
/// rise, to that and to the level's `[budgets]`. Frame 0 comes before any step. Returns the game too, as it ended.
///
/// The first frame is drawn once beforehand, since drivers finish compiling a shader when it is first used.
///
/// # Errors
/// If the level does not load, or the game or the device fails.
pub fn profile_game<G: Gameplay>(
    gpu: &mut Gpu,
    level: SceneSource,
    frames: impl IntoIterator<Item = u32>,
    start: impl FnOnce(&mut Gpu, &LoadedScene) -> Result<G, Error>,
) -> Result<(Profile, G), Error> {
    let (title, scene) = (level.name().to_owned(), level.for_target(gpu.target()).load()?);
    let mut game = start(gpu, &scene)?;
    let mut world = World::new(gpu, &scene).inspect_err(|_| game.destroy(gpu))?;
    let report = game.draw(gpu, &mut world).and_then(|_| {
        profile(gpu, frames, |gpu, frame, is_wanted| {
            (frame > 0).then(|| game.step(gpu, &mut world)).transpose()?;
            is_wanted.then(|| game.draw(gpu, &mut world)).transpose().map(drop)
        })
    });
    let size = world.size;
    game.destroy(gpu);
    world.destroy(gpu);
    let mut report = report?;
    (report.title, report.size) = (format!("{title} at {}×{}", size.x, size.y), Some(size.into()));
    report.hold_passes_to(&scene.budgets);
    Ok((report, game))
}
