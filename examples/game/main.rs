//! A small game in a window of its own: `cargo run --release --example game -- gl`, or `wgpu`.
//!
//! Run into the jars, wade through the pool, and step on the seal. It outlives its device: if that is lost, or B is pressed,
//! it opens another and carries on.

mod game;
mod hud;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use diptych::glam::{UVec2, Vec2};
use diptych::hal::{ErrorKind, Gpu, Target};
use diptych::renderer::Output;
use diptych::viewer::winit::application::ApplicationHandler;
use diptych::viewer::winit::event::WindowEvent;
use diptych::viewer::winit::event_loop::{ActiveEventLoop, EventLoop};
use diptych::viewer::winit::keyboard::{KeyCode, PhysicalKey};
use diptych::viewer::winit::window::{Window, WindowId};
use diptych::world::{Error, LoadedScene, ResumePoint, World};
use diptych::{BackendName, DeviceOptions};
use game::{Game, Input};
use hud::Hud;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A slow machine plays slowly, and does not fall ever further behind.
const LONGEST_FRAME: f64 = 0.1;

/// All that goes with a device.
struct Screen {
    world: World,
    hud: Hud,
    gpu: Gpu,
    window: Arc<Window>,
}

struct App {
    backend: BackendName,
    scene: LoadedScene,
    game: Game,
    /// Taken when a jar breaks, since taking one waits for the device.
    checkpoint: Option<(ResumePoint, Game)>,
    screen: Option<Screen>,
    held: HashSet<KeyCode>,
    stomps: bool,
    clock: Instant,
    outcome: Result,
}

impl App {
    /// A window that one API has drawn to may refuse another, so each device gets its own.
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        self.screen = None;
        let window = Arc::new(events.create_window(Window::default_attributes())?);
        let options = DeviceOptions { backend: self.backend, ..Default::default() };
        let mut gpu = options.open_in(window.clone(), Target::native())?;
        let world;
        (world, self.game) = match &self.checkpoint {
            Some((point, game)) => (point.resume(&mut gpu)?, game.clone()),
            None => (World::new(&mut gpu, &self.scene)?, Game::new(&self.scene)?),
        };
        self.backend = gpu.info().backend.parse()?;
        self.screen = Some(Screen { world, hud: Hud::new(&mut gpu)?, gpu, window });
        self.held.clear();
        Ok(())
    }

    fn keep(&mut self) -> std::result::Result<(), Error> {
        if let Some(Screen { world, gpu, .. }) = &mut self.screen {
            self.checkpoint = Some((world.resume_point(gpu, &self.scene)?, self.game.clone()));
        }
        Ok(())
    }

    /// On a machine with only one backend it stays on that.
    fn change_backend(&mut self, events: &ActiveEventLoop) -> Result {
        self.keep()?;
        let other = if self.backend == BackendName::Gl { BackendName::Wgpu } else { BackendName::Gl };
        let former = std::mem::replace(&mut self.backend, other);
        self.open(events).or_else(|refusal| {
            eprintln!("{refusal}");
            self.backend = former;
            self.open(events)
        })
    }

    fn way(&self) -> Vec2 {
        use KeyCode::*;
        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        Vec2::new(held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]), held([KeyS, ArrowDown]) - held([KeyW, ArrowUp]))
    }

    fn frame(&mut self) -> std::result::Result<(), Error> {
        let (way, jars) = (self.way(), self.game.jars.len());
        let Some(Screen { world, hud, gpu, window }) = &mut self.screen else { return Ok(()) };
        let seconds = std::mem::replace(&mut self.clock, Instant::now()).elapsed().as_secs_f64().min(LONGEST_FRAME);
        world.advance_with(gpu, seconds, |world, gpu| {
            self.game.step(gpu, world, Input { way, stomps: std::mem::take(&mut self.stomps) })
        })?;
        self.game.aim_camera(world, seconds as f32);
        world.size = UVec2::from(<[u32; 2]>::from(window.inner_size())).max(UVec2::ONE);
        let picture = world.draw(gpu, Output::Display)?;
        hud.draw(gpu, &self.game, picture)?;
        gpu.present(picture)?;
        window.set_title(&format!("Jars on {}: {} left", self.backend.word(), self.game.jars.len()));
        if self.game.jars.len() < jars { self.keep() } else { Ok(()) }
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => match self.frame() {
                Err(Error::Gpu(error)) if error.kind() == ErrorKind::DeviceLost => self.open(events)?,
                other => other?,
            },
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                match event.physical_key {
                    PhysicalKey::Code(key) if !event.state.is_pressed() => _ = self.held.remove(&key),
                    PhysicalKey::Code(KeyCode::Escape) => events.exit(),
                    PhysicalKey::Code(KeyCode::Space) => self.stomps = true,
                    PhysicalKey::Code(KeyCode::KeyB) => self.change_backend(events)?,
                    PhysicalKey::Code(key) => _ = self.held.insert(key),
                    PhysicalKey::Unidentified(_) => {}
                }
            }
            WindowEvent::Focused(false) => self.held.clear(),
            _ => {}
        }
        Ok(())
    }

    fn end_if_failed(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let outcome = self.open(events);
        self.end_if_failed(events, outcome);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.handle(events, event);
        self.end_if_failed(events, outcome);
    }

    fn about_to_wait(&mut self, _: &ActiveEventLoop) {
        self.screen.iter().for_each(|own| own.window.request_redraw());
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A device must go before its display does.
        self.screen = None;
    }
}

fn main() -> Result {
    let scene = game::level()?.load()?;
    let mut app = App {
        backend: std::env::args().nth(1).as_deref().unwrap_or("auto").parse()?,
        game: Game::new(&scene)?,
        scene,
        checkpoint: None,
        screen: None,
        held: HashSet::new(),
        stomps: false,
        clock: Instant::now(),
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
