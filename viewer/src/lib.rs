//! Diptych's window: a [`Viewer`] with cameras, a HUD and live reload, on any backend.
//!
//! What it draws over a picture is public, for a game's own interface. An [`Overlay`] gathers screen quads and debug
//! lines, and an [`EguiPainter`] adds egui's meshes to one.

mod app;
mod document;
mod hud;
mod overlay;
mod painter;
mod screen;
mod session;
mod steering;
mod watch;

pub use app::{Opener, Viewer};
pub use diptych_world::Error;
pub use overlay::{Overlay, OverlayVertex};
pub use painter::EguiPainter;
pub use {egui, egui_winit, winit};

type Result<T = (), E = Error> = std::result::Result<T, E>;
