//! The game plays itself with no window: `cargo test --example game`.

use diptych::DeviceOptions;
use diptych::conformance::Case;
use diptych::glam::Vec2;
use diptych::hal::{Gpu, Target, Texture};
use diptych::renderer::Output;
use diptych::world::{Error, Gameplay, LoadedScene, World};

use crate::game::{Game, Input, level};
use crate::hud::Hud;

/// Runs straight ahead: through the pool, and into a jar.
struct Run {
    game: Game,
    hud: Hud,
}

impl Run {
    fn new(gpu: &mut Gpu, scene: &LoadedScene, _: &mut World) -> Result<Self, Error> {
        Ok(Self { game: Game::new(scene)?, hud: Hud::new(gpu)? })
    }
}

impl Gameplay for Run {
    fn step(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<(), Error> {
        self.game.aim_camera(world, diptych::sims::STEP);
        self.game.step(gpu, world, Input { way: Vec2::NEG_Y, stomps: false })
    }

    fn draw(&mut self, gpu: &mut Gpu, world: &mut World) -> Result<Texture, Error> {
        let picture = world.draw(gpu, Output::Display)?;
        self.hud.draw(gpu, &self.game, picture)?;
        Ok(picture)
    }

    fn destroy(self, gpu: &mut Gpu) {
        self.hud.destroy(gpu);
    }
}

#[test]
fn it_looks_the_same_on_every_backend() -> Result<(), Error> {
    let case = Case::of_game(level()?.set("size=[320, 192]")?, Run::new)?.at([1, 120]);
    diptych::lineup()?.run(&case)?.assert_passed();
    Ok(())
}

#[test]
fn wading_and_breaking_a_jar_fit_a_steam_deck() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = &mut DeviceOptions::default().open(Target::find("steam-deck")?)?;
    let (report, run) = diptych::profile_game(gpu, level()?, [120, 300], Run::new)?;
    assert!(report.passed(), "{report}");
    assert_eq!(run.game.jars.len(), 5);
    Ok(())
}

#[test]
fn a_stomp_breaks_a_jar_and_the_seal_raises_a_whirlwind() {
    let scene = level().unwrap().set("models.hero.position=[2.6, 0, 0.4]").unwrap().load().unwrap();
    let gpu = &mut diptych::open("gl".parse().unwrap()).unwrap();
    let (mut world, mut game) = (World::new(gpu, &scene).unwrap(), Game::new(&scene).unwrap());
    (0..30).for_each(|step| game.step(gpu, &mut world, Input { stomps: step == 0, ..Input::default() }).unwrap());
    let air = world.effects.field(gpu, "wind.velocity").unwrap();
    assert!(game.jars.len() == 5 && air.values.iter().any(|own| own.abs() > 4.0));
}
