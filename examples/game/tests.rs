//! The game plays itself with no window: `cargo test --example game`.

use diptych::DeviceOptions;
use diptych::conformance::{Case, Subject};
use diptych::glam::Vec2;
use diptych::hal::{Gpu, Target, Texture};
use diptych::renderer::Output;
use diptych::world::{Error, LoadedScene, World};

use crate::game::{Game, Input, level};
use crate::hud::Hud;

/// Runs straight ahead: through the pool, and into a jar.
struct Run {
    world: World,
    game: Game,
    hud: Hud,
}

impl Run {
    fn new(gpu: &mut Gpu, scene: &LoadedScene) -> Result<Self, Error> {
        Ok(Self { world: World::new(gpu, scene)?, game: Game::new(scene)?, hud: Hud::new(gpu)? })
    }
}

impl Subject for Run {
    fn step(&mut self, gpu: &mut Gpu) -> Result<(), Error> {
        self.game.aim_camera(&mut self.world, diptych::sims::STEP);
        self.game.step(gpu, &mut self.world, Input { way: Vec2::NEG_Y, stomps: false })
    }

    fn draw(&mut self, gpu: &mut Gpu) -> Result<Texture, Error> {
        let picture = self.world.draw(gpu, Output::Display)?;
        self.hud.draw(gpu, &self.game, picture)?;
        Ok(picture)
    }
}

#[test]
fn it_looks_the_same_on_every_backend() {
    let scene = level().unwrap().set("size=[320, 192]").unwrap().load().unwrap();
    let case = Case::of_subject("game", move |gpu| Run::new(gpu, &scene)).at([1, 30]);
    diptych::lineup().unwrap().run(&case).unwrap().assert_passed();
}

#[test]
fn wading_and_breaking_a_jar_fit_a_steam_deck() {
    let target = Target::find("steam-deck").unwrap();
    let scene = level().unwrap().for_target(&target).load().unwrap();
    let gpu = &mut DeviceOptions::default().open(target).unwrap();
    let mut run = Run::new(gpu, &scene).unwrap();
    let play = |gpu: &mut Gpu, _, is_drawn: bool| {
        run.step(gpu)?;
        is_drawn.then(|| run.draw(gpu)).transpose().map(drop)
    };
    let report = diptych::profile::profile(gpu, [120, 300], play).unwrap();
    assert!(report.passed(), "{report}");
    assert_eq!(run.game.jars.len(), 5);
}

#[test]
fn a_stomp_breaks_a_jar_and_the_seal_raises_a_whirlwind() {
    let scene = level().unwrap().set("models.hero.position=[2.6, 0, 0.4]").unwrap().load().unwrap();
    let gpu = &mut diptych::open("gl".parse().unwrap()).unwrap();
    let Run { mut world, mut game, .. } = Run::new(gpu, &scene).unwrap();
    (0..30).for_each(|step| game.step(gpu, &mut world, Input { stomps: step == 0, ..Input::default() }).unwrap());
    let air = world.effects.field(gpu, "wind.velocity").unwrap();
    assert!(game.jars.len() == 5 && air.values.iter().any(|own| own.abs() > 4.0));
}
