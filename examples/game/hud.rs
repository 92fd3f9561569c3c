//! The interface, which egui lays out and Diptych paints on either backend.

use diptych::hal::{Gpu, Result, Texture};
use diptych::viewer::egui::{self, Align2, Color32, RichText};
use diptych::viewer::{EguiPainter, Overlay};

use crate::game::Game;

pub struct Hud {
    context: egui::Context,
    painter: EguiPainter,
    overlay: Overlay,
}

impl Hud {
    pub fn new(gpu: &mut Gpu) -> Result<Self> {
        Ok(Self { context: egui::Context::default(), painter: EguiPainter::default(), overlay: Overlay::new(gpu)? })
    }

    pub fn draw(&mut self, gpu: &mut Gpu, game: &Game, picture: Texture) -> Result<()> {
        let size = gpu.texture(picture)?.size.as_vec3();
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, [size.x, size.y].into()));
        let score = match game.jars.len() {
            0 => format!("All broken in {:.1} s", game.seconds),
            left => format!("Jars left: {left}    {:.1} s", game.seconds),
        };
        let help = "WASD or the arrows run, Space stomps, B changes the backend";
        let mut output = self.context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
            for (text, size, side, inset) in
                [(&*score, 26.0, Align2::CENTER_TOP, 16.0), (help, 14.0, Align2::CENTER_BOTTOM, -16.0)]
            {
                egui::Area::new(egui::Id::unique(side)).anchor(side, [0.0, inset]).show(ui, |ui| {
                    let plate =
                        egui::Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(8).inner_margin(10);
                    plate.show(ui, |ui| {
                        ui.add(egui::Label::new(RichText::new(text).size(size).color(Color32::WHITE)).extend())
                    });
                });
            }
        });
        self.painter.draw_over(gpu, &mut self.overlay, &self.context, &mut output, picture)
    }

    /// The game drops its device whole; its tests share theirs.
    #[cfg(test)]
    pub fn destroy(self, gpu: &mut Gpu) {
        self.painter.destroy(gpu);
        self.overlay.destroy(gpu);
    }
}
