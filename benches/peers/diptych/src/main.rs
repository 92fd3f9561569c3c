//! Diptych, through a world: one static model that has a node for each mesh, or a place for each instance; or an actor
//! for each character.
//! Words after the scene: `gl` or `wgpu`; `passes`, which prints the last frame's; `awake`, which spins while it
//! waits, since a core that has slept through a long frame is slower in the next; then any settings, as `key=value`.

mod models;

use std::error::Error;

use common::{FAR, FOV_Y, HEIGHT, Meter, NEAR, Object, Scene, TO_LIGHT, WIDTH, eye};
use diptych_backend_gl::{GlBackend, GlOptions};
use diptych_backend_wgpu::WgpuBackend;
use diptych_hal::{Backend, Gpu, Target};
use diptych_renderer::Output;
use diptych_world::{Actor, LoadedScene, Playback, SceneSource, World};
use glam::Affine3A;

/// Nothing that the peers lack: one light, and no shadow, sky, tone map or anti-aliasing. Nothing is too small to draw.
fn load(scene: &Scene, settings: &[String]) -> Result<LoadedScene, Box<dyn Error>> {
    let [x, y, z] = TO_LIGHT;
    let text = format!(
        "size = [{WIDTH}, {HEIGHT}]
        camera = {{ position = {:?}, look_at = [0, 0, 0], fov = {}, near = {NEAR}, far = {FAR} }}
        environment = {{ intensity = 0, resolution = 32, background = '#000000' }}
        sun = {{ azimuth = {}, elevation = {}, illuminance = 3, shadows = false }}
        post = {{ exposure = 0, tonemap = 'none', antialias = false }}
        detail.smallest = 0",
        eye(0),
        FOV_Y.to_degrees(),
        x.atan2(z).to_degrees(),
        y.asin().to_degrees(),
    );
    let mut loaded = settings.iter().try_fold(SceneSource::new("peers", &text, ""), |all, own| all.set(own))?.load()?;
    if let Some(own) = &scene.character {
        let first = Actor::new(models::character(own, &scene.objects[0]))?;
        for (index, own) in scene.objects.iter().enumerate() {
            let mut actor = first.clone();
            actor.transform.translation = own.position.into();
            actor.animator.play(&Playback { start: Some(common::character::start(index)), ..Playback::of("walk") })?;
            loaded.actors.spawn(actor);
        }
        return Ok(loaded);
    }
    let place = |own: &Object| Affine3A::from_translation(own.position.into());
    loaded.actors.spawn(match scene.instanced {
        true => Actor::scenery(models::boxes(&scene.objects[..1], false), scene.objects.iter().map(place))?,
        false => Actor::scenery(models::boxes(&scene.objects, true), [Affine3A::IDENTITY])?,
    });
    Ok(loaded)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut meter = Meter::start();
    let scene = Scene::from_args();
    let (settings, words): (Vec<_>, Vec<_>) = std::env::args().skip(2).partition(|own| own.contains('='));
    let has = |word: &str| words.iter().any(|own| own == word);
    let backend: Box<dyn Backend> = match has("gl") {
        true => Box::new(GlBackend::open(&GlOptions::default(), |_| true)?),
        false => Box::new(WgpuBackend::open(|_| true)?),
    };
    let loaded = load(&scene, &settings)?;
    let gpu = &mut Gpu::new(backend, Target::native());
    let mut world = World::new(gpu, &loaded)?;
    let id = world.actors.iter().next().expect("it was spawned").0;
    gpu.set_reporting(has("passes") || has("awake"));

    let mut last = None;
    while let Some(frame) = meter.next_frame() {
        world.camera.position = eye(frame).into();
        if let Some(places) = world.actors.get_mut(id)?.places.as_mut().filter(|_| scene.moving) {
            places.update_all(|index, own| own.translation = scene.objects[index].at(frame).into());
        }
        world.step(gpu)?;
        let picture = world.draw(gpu, Output::Display)?;
        let shared = std::cell::RefCell::new(&mut *gpu);
        meter.end_frame(
            || {
                let gpu = &mut *shared.borrow_mut();
                while gpu.reports_pending() > 0 {
                    last = gpu.poll_report().expect("the device works");
                }
                gpu.finish().expect("the device works")
            },
            || shared.borrow_mut().read_texture(picture).expect("the device works"),
        );
    }
    last.iter()
        .filter(|_| has("passes"))
        .flat_map(|own| &own.passes)
        .for_each(|own| eprintln!("{} {:?}", own.name, own.gpu_ms));
    meter.report(&format!("diptych-{}", words.join("-")), &scene, &gpu.info().name);
    Ok(())
}
