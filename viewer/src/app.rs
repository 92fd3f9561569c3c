//! The viewer's loop.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use diptych_assets::Image;
use diptych_hal::{ErrorKind, Gpu};
use diptych_world::SceneSource;
use glam::{UVec2, Vec2, Vec3};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::document::{Document, unused};
use crate::hud::{Action, Hud};
use crate::screen::{Screen, no_window, place};
use crate::session::{Loaded, Session, shader_files};
use crate::watch::{SCREENSHOT_PREFIX, Watch};
use crate::{EguiPainter, Error, Result};

/// How often a window that cannot be seen looks again.
const NAP: Duration = Duration::from_millis(100);
/// A device that is lost so many times with no picture between is given up.
const MOST_LOSSES: u32 = 3;

/// Opens a device in a window: on the backend that it opened last or, if asked to switch, on another.
pub type Opener = Box<dyn FnMut(diptych_hal::Window, bool) -> diptych_hal::Result<Gpu>>;

/// A scene in a window.
pub struct Viewer {
    source: SceneSource,
    open: Opener,
    /// The size that the window starts with, in pixels; absent, the scene's.
    pub size: Option<UVec2>,
    /// The frame to start at, paused.
    pub frame: Option<u32>,
    /// A folder whose shader files replace the built-in ones of the same names, and are reloaded too.
    pub shaders: Option<PathBuf>,
    /// Is told all that the window tells.
    pub log: fn(&str),
}

impl Viewer {
    /// A viewer that tells nothing outside its window.
    pub fn new(source: SceneSource, open: Opener) -> Self {
        Self { source, open, size: None, frame: None, shaders: None, log: |_| {} }
    }

    /// Runs until the window is closed. A process can do this once, on its main thread.
    ///
    /// # Errors
    /// Those of [`SceneSource::load`] and [`World::new`](diptych_world::World::new), `Misuse` if the scene's files cannot be
    /// watched, and `Gpu` if no window or device opens or the device keeps failing.
    pub fn run(self) -> Result {
        self.run_in(EventLoop::new)
    }

    /// Does as [`run`](Self::run) in an event loop of your own making, which is made once the scene has loaded.
    ///
    /// # Errors
    /// Those of [`run`](Self::run). An error of `events` becomes a `Gpu` that says no window can be opened.
    pub fn run_in<E: std::fmt::Display>(self, events: impl FnOnce() -> Result<EventLoop<()>, E>) -> Result {
        let document = Document { source: self.source.clone(), edits: Vec::new() };
        let first = Some(Loaded::of(&document, self.shaders.as_deref())?);
        let (watch, (context, painter, hud, shown, failure, losses)) =
            (Watch::new().map_err(unwatched)?, Default::default());
        let mut app = App {
            viewer: self,
            document,
            first,
            watch,
            context,
            painter,
            hud,
            shown,
            failure,
            losses,
            drawn: Instant::now(),
        };
        events().map_err(no_window)?.run_app(&mut app).map_err(no_window)?;
        app.failure.map_or(Ok(()), Err)
    }
}

fn unwatched(cause: notify::Error) -> Error {
    Error::Misuse(format!("the scene's files cannot be watched: {cause}"))
}

struct App {
    viewer: Viewer,
    document: Document,
    /// Until there is a window.
    first: Option<Loaded>,
    watch: Watch,
    context: egui::Context,
    painter: EguiPainter,
    hud: Hud,
    shown: Option<(Session, Screen)>,
    failure: Option<Error>,
    losses: u32,
    drawn: Instant,
}

impl App {
    fn start(&mut self, events: &ActiveEventLoop, loaded: Loaded) -> Result {
        let size = self.viewer.size.unwrap_or(loaded.scene.size);
        loaded.scene.warnings.iter().for_each(|warning| (self.viewer.log)(&format!("warning: {warning}")));
        let mut screen = Screen::open(events, &mut self.viewer.open, false, &self.context, size, None)?;
        let mut session = Session::new(&mut screen.gpu, loaded)?;
        (session.goal, session.is_paused) = (self.viewer.frame, self.viewer.frame.is_some());
        self.context.set_theme(egui::Theme::Dark);
        self.shown = Some((session, screen));
        self.watch_files()
    }

    fn watch_files(&mut self) -> Result {
        self.watch
            .add(self.document.source.files().into_iter().chain(shader_files(self.viewer.shaders.as_deref())))
            .map_err(unwatched)
    }

    /// A switch takes the state along. A lost device has taken it with it.
    fn reopen(&mut self, events: &ActiveEventLoop, switches: bool) -> Result {
        let Some((session, old)) = &mut self.shown else { return Ok(()) };
        let (saved, size) =
            (switches.then(|| session.world.save(&mut old.gpu)).transpose()?, old.size().unwrap_or(session.world.size));
        let mut screen = Screen::open(events, &mut self.viewer.open, switches, &self.context, size, Some(&old.window))?;
        self.shown = Some((session.moved_to(&mut screen.gpu, saved.as_ref())?, screen));
        self.painter.change_device();
        Ok(())
    }

    fn reload(&mut self) -> Result<String> {
        self.document.source = self.document.source.reread()?;
        self.watch_files()?;
        let loaded = Loaded::of(&self.document, self.viewer.shaders.as_deref())?;
        self.shown.as_mut().map_or(Ok(()), |(session, screen)| session.replace(&mut screen.gpu, loaded))?;
        Ok("reloaded".into())
    }

    fn redraw(&mut self) -> Result<Vec<Action>> {
        let seconds = std::mem::replace(&mut self.drawn, Instant::now()).elapsed().as_secs_f64();
        let Some((session, screen, size)) =
            self.shown.as_mut().and_then(|(session, screen)| screen.size().map(|size| (session, screen, size)))
        else {
            return Ok(Vec::new());
        };
        let picture = session.draw(&mut screen.gpu, seconds, size);
        session.world.take_warnings().iter().for_each(|warning| (self.viewer.log)(&format!("warning: {warning}")));
        let frame = place(screen.gpu.target(), session.world.size, size);
        if let Ok(picture) = picture {
            screen.overlay.quad(frame, Some(picture), [255; 4]);
        }
        if self.hud.shows_lines {
            add_lines(screen, session, frame);
        }
        let (input, mut actions) = (screen.input.take_egui_input(&screen.window), Vec::new());
        let mut output = self
            .context
            .run_ui(input, |ui| actions.extend(self.hud.show(ui, &screen.gpu, session, self.document.edits.len())));
        self.painter.paint(&mut screen.gpu, &mut screen.overlay, &self.context, &mut output)?;
        screen.input.handle_platform_output(&screen.window, std::mem::take(&mut output.platform_output));
        screen.present(size)?;
        let state = if session.is_paused && session.goal.is_none() {
            format!(", paused at frame {}", session.frame())
        } else {
            String::new()
        };
        screen.window.set_title(&format!(
            "{} on {}{state} - Diptych",
            self.document.source.name(),
            screen.gpu.info().backend
        ));
        self.losses *= u32::from(picture.is_err());
        // The HUD must go on working when the scene does not.
        self.report(picture.map(|_| String::new())).map(|()| actions)
    }

    fn act(&mut self, events: &ActiveEventLoop, action: Action) -> Result<String> {
        let Some((session, Screen { gpu, .. })) = &mut self.shown else { return Ok(String::new()) };
        Ok(match action {
            Action::Edit(edit) => {
                session.edit(gpu, &mut self.document, edit)?;
                self.hud.problem = None;
                String::new()
            }
            Action::Save => format!("saved {}", self.document.save(&gpu.target().name)?.display()),
            Action::Screenshot => {
                let (picture, path) = (
                    session.picture(gpu)?,
                    unused(|number| format!("{SCREENSHOT_PREFIX}{:04}{number}.png", session.world.frame())),
                );
                let image =
                    Image { size: session.world.size, pixels: gpu.read_texture(picture)?.as_chunks().0.to_vec() };
                image.save(&path).map_err(|error| Error::Misuse(error.to_string()))?;
                format!("saved {}", path.display())
            }
            Action::SwitchBackend => self.reopen(events, true).map(|()| "switched".into())?,
            Action::Quit => {
                events.exit();
                String::new()
            }
        })
    }

    /// Shows what was done or what went wrong. Only a lost device is still an error.
    fn report(&mut self, outcome: Result<String>) -> Result {
        match outcome {
            Ok(news) if news.is_empty() => {}
            Ok(news) => {
                (self.viewer.log)(&news);
                self.hud.news = news;
            }
            Err(Error::Gpu(error)) if error.kind() == ErrorKind::DeviceLost => return Err(error.into()),
            Err(error) => {
                if self.hud.problem.replace(error.to_string()) != self.hud.problem {
                    (self.viewer.log)(&format!("error: {error}"));
                }
            }
        }
        Ok(())
    }

    fn turn(&mut self, events: &ActiveEventLoop) -> Result {
        if self.watch.has_settled() {
            let reloaded = self.reload().inspect(|_| self.hud.problem = None);
            self.report(reloaded)?;
        }
        self.redraw()?.into_iter().try_for_each(|action| {
            let done = self.act(events, action);
            self.report(done)
        })
    }

    fn recover(&mut self, events: &ActiveEventLoop, error: Error) -> Result {
        self.losses += 1;
        if self.losses > MOST_LOSSES || !matches!(&error, Error::Gpu(own) if own.kind() == ErrorKind::DeviceLost) {
            return Err(error);
        }
        self.reopen(events, false)?;
        self.report(Ok(format!("{error}; it has been opened again")))
    }

    fn end_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if let Err(error) = outcome {
            self.failure = Some(error);
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let started = self.first.take().map_or(Ok(()), |loaded| self.start(events, loaded));
        self.end_on_error(events, started);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some((_, screen)) = self.shown.as_mut().filter(|(_, screen)| screen.window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => {
                let turned = self.turn(events).or_else(|error| self.recover(events, error));
                self.end_on_error(events, turned);
            }
            event => _ = screen.input.on_window_event(&screen.window, &event),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(ControlFlow::wait_duration(NAP));
        self.shown
            .iter()
            .filter(|(_, screen)| screen.size().is_some())
            .for_each(|(_, screen)| screen.window.request_redraw());
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before its display does.
        self.shown = None;
    }
}

/// The world's axes, a cross on each light, and the rim of each water.
fn add_lines(screen: &mut Screen, Session { world, .. }: &Session, frame: [Vec2; 2]) {
    let mut line = |ends, color| screen.overlay.debug_line(&world.camera, frame, ends, color);
    for (axis, color) in Vec3::AXES.into_iter().zip([[255, 70, 70, 255], [70, 255, 70, 255], [90, 130, 255, 255]]) {
        line([Vec3::ZERO, axis], color);
        world
            .lights
            .values()
            .for_each(|light| line([-0.15, 0.15].map(|side| light.position + axis * side), [255, 230, 90, 255]));
    }
    for water in world.effects.waters.iter().map(|water| water.settings()) {
        let corner = |turn: usize| {
            water.position()
                + Vec3::new(
                    water.size().x * [-0.5, 0.5][turn / 2 % 2],
                    0.0,
                    water.size().y * [-0.5, 0.5][turn.div_ceil(2) % 2],
                )
        };
        (0..4).for_each(|turn| line([corner(turn), corner(turn + 1)], [90, 230, 255, 255]));
    }
}
