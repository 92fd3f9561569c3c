//! The rules: break every jar. Nothing here knows of a window, so the tests play it too.

use std::path::Path;

use diptych::glam::{Quat, Vec2, Vec3};
use diptych::hal::Gpu;
use diptych::sims::collision::{Collider, ColliderId, CollisionWorld, Convex, Filter, Shape};
use diptych::sims::wind::{Emitter, EmitterShape, Flow};
use diptych::sims::{Hit, STEP};
use diptych::world::{ActorId, Error, LoadedScene, Playback, SceneSource, World};

/// From the feet to the middle of the body, which clears kerbs.
const WAIST: Vec3 = Vec3::new(0.0, 1.05, 0.0);
const TO_CAMERA: Vec3 = Vec3::new(0.0, 2.1, 5.0);

/// Beside this file, wherever it is copied to. A game that ships would look beside its executable.
pub fn level() -> Result<SceneSource, Error> {
    SceneSource::find(Path::new(env!("CARGO_MANIFEST_DIR")).join(file!()).with_file_name("level.toml"))
}

/// What the player asks for in one step.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// Along x and z.
    pub way: Vec2,
    pub stomps: bool,
}

/// All of the game that is not in its world.
#[derive(Clone)]
pub struct Game {
    hero: ActorId,
    /// Where the hero stood before the last step.
    feet: Vec3,
    colliders: CollisionWorld,
    body: (Convex, ColliderId),
    pool: ColliderId,
    seal: (ColliderId, Vec3),
    is_wading: bool,
    clip: &'static str,
    pub jars: Vec<ActorId>,
    pub seconds: f32,
}

impl Game {
    pub fn new(scene: &LoadedScene) -> Result<Self, Error> {
        let (hero, court) = (scene.actors.find("hero")?, scene.actors.get(scene.actors.find("court")?)?);
        let (pool, seal) = (scene.effects.waters["pool"].position(), scene.decals["seal"].position);
        let (body, start) = (Convex::capsule(0.9, 0.3)?, scene.actors.get(hero)?.transform.translation);

        let mut colliders = CollisionWorld::default();
        colliders.add(Collider::new(Shape::of_model(court.model(), court.transform.scale)?, court.transform))?;
        Ok(Self {
            hero,
            feet: start,
            body: (body.clone(), colliders.add(Collider::new(body, start + WAIST))?),
            pool: colliders.add(Collider::new(Convex::cylinder(2.0, 1.2)?, pool).trigger())?,
            seal: (colliders.add(Collider::new(Convex::cylinder(2.0, 0.4)?, seal).trigger())?, seal),
            colliders,
            is_wading: false,
            clip: "Idle",
            jars: scene.actors.iter().filter(|own| own.1.name.starts_with("jar")).map(|own| own.0).collect(),
            seconds: 0.0,
        })
    }

    /// Plays 1/60 s.
    pub fn step(&mut self, gpu: &mut Gpu, world: &mut World, input: Input) -> Result<(), Error> {
        self.steer(world, input.way)?;
        let feet = self.keep_out_of_walls(world)?;
        self.cross_triggers(world)?;
        if input.stomps {
            world.destruction.hit(Hit { position: feet, radius: 1.4, outward: 4.0, ..Hit::default() })?;
        }
        world.step(gpu)?;

        self.jars.retain(|jar| !world.destruction.just_broken().contains(jar));
        self.seconds += if self.jars.is_empty() { 0.0 } else { STEP };
        Ok(())
    }

    /// Follows the hero, for a frame that has taken so many seconds.
    pub fn aim_camera(&self, world: &mut World, seconds: f32) {
        world.camera.look_at = world.camera.look_at.lerp(self.feet + WAIST, 1.0 - (-6.0 * seconds).exp());
        world.camera.position = world.camera.look_at + TO_CAMERA;
    }

    /// The clips carry the hero, so its feet never slide.
    fn steer(&mut self, world: &mut World, way: Vec2) -> Result<(), Error> {
        let hero = world.actors.get_mut(self.hero)?;
        let (gait, speed) = if self.is_wading { ("Walk", 1.6) } else { ("Run", 0.9) };
        let clip = if way == Vec2::ZERO { "Idle" } else { gait };
        if std::mem::replace(&mut self.clip, clip) != clip {
            hero.animator.play(&Playback { fade: 0.2, speed, ..Playback::of(clip) })?;
        }
        if way != Vec2::ZERO {
            hero.transform.rotation = hero.transform.rotation.slerp(Quat::from_rotation_y(way.x.atan2(way.y)), 0.25);
        }
        Ok(())
    }

    /// Takes the last step's stride again, sliding along whatever it meets. Returns where the hero then stands.
    fn keep_out_of_walls(&mut self, world: &mut World) -> Result<Vec3, Error> {
        let ((shape, id), place) = (&self.body, &mut world.actors.get_mut(self.hero)?.transform.translation);
        let (filter, mut stride) = (Filter { except: Some(*id), ..Filter::default() }, *place - self.feet);
        for _ in 0..2 {
            let impact = self.colliders.sweep(shape, self.feet + WAIST, stride, &filter)?;
            let (share, wall) =
                impact.map_or((1.0, Vec3::ZERO), |own| (own.share, own.normal.with_y(0.0).normalize_or_zero()));
            self.feet += stride * share + wall * 1e-3;
            stride = (1.0 - share) * (stride - wall * stride.dot(wall));
        }
        self.colliders.place(*id, self.feet + WAIST)?;
        *place = self.feet;
        Ok(self.feet)
    }

    fn cross_triggers(&mut self, world: &mut World) -> Result<(), Error> {
        let mut is_on_seal = false;
        self.colliders.update_triggers(|_, crossing| match crossing.trigger {
            _ if crossing.other != self.body.1 => {}
            trigger if trigger == self.pool => self.is_wading = crossing.is_entering,
            trigger => is_on_seal |= trigger == self.seal.0 && crossing.is_entering,
        });
        if let Some(wind) = world.effects.wind.as_mut().filter(|_| is_on_seal) {
            let (shape, flow, position) = (EmitterShape::Cylinder, Flow::Swirl, self.seal.1 + Vec3::Y);
            wind.spawn(&Emitter {
                shape,
                flow,
                position,
                radius: Some(3.0),
                speed: 9.0,
                life: Some(5.0),
                ..Emitter::default()
            })?;
        }
        Ok(())
    }
}
