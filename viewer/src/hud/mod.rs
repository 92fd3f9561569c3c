//! What the viewer shows over the picture, and what the user asks for through it.

mod cost;
mod settings;
mod tracks;

use diptych_hal::Gpu;
use diptych_renderer::Diagnostic;
use egui::{Align2, Color32, Key, Modifiers, RichText, Sense, Ui};

use crate::document::Edit;
use crate::session::Session;
use crate::steering::Steering;

const BAD: Color32 = Color32::from_rgb(240, 96, 88);
/// The scrubber reaches at least this far.
const SHORTEST_SCRUB: u32 = 600;

/// What needs more than the session.
#[derive(Clone, Debug)]
pub enum Action {
    Edit(Edit),
    Save,
    Screenshot,
    SwitchBackend,
    Quit,
}

#[derive(Default)]
pub struct Hud {
    pub is_hidden: bool,
    pub shows_lines: bool,
    /// What is wrong, until it is mended.
    pub problem: Option<String>,
    /// What was last done.
    pub news: String,
    scrub_end: u32,
    hides_tracks: bool,
    settings: settings::Editor,
}

impl Hud {
    pub fn show(&mut self, ui: &mut Ui, gpu: &Gpu, session: &mut Session, edits: usize) -> Vec<Action> {
        let (context, mut actions) = (ui.ctx().clone(), Vec::new());
        if let Some(last) = session.world.take_events().into_iter().rfind(|own| !own.is_skipped) {
            self.news = format!("event `{}` {}", last.name, last.event.data);
        }
        let backdrop = ui.interact(ui.max_rect(), ui.scope_id().with("backdrop"), Sense::DRAG);
        let has_keys = !context.egui_wants_keyboard_input();
        let steering = Steering::of(&backdrop, &context.input(Clone::clone), has_keys);
        if steering != Steering::default() {
            session.camera = Some(steering.applied_to(session.world.camera));
        }
        if has_keys {
            self.keys(&context, session, &mut actions);
        }
        let frame = egui::Frame::window(&context.global_style()).multiply_with_opacity(0.92);
        let window = |title: &str| egui::Window::new(title).frame(frame).resizable(false);
        if let Some(problem) = &self.problem {
            window("problem")
                .title_bar(false)
                .anchor(Align2::CENTER_CENTER, [0.0; 2])
                .order(egui::Order::Foreground)
                .show(&context, |ui| {
                    ui.set_max_width(0.7 * backdrop.rect.width());
                    ui.label(RichText::new(problem).monospace().color(BAD));
                });
        }
        if self.is_hidden {
            return actions;
        }
        let height = backdrop.rect.height() - 150.0;
        window("Frame")
            .anchor(Align2::LEFT_TOP, [8.0; 2])
            .default_width(300.0)
            .show(&context, |ui| cost::show(ui, gpu, session.cost.as_ref(), height));
        window("Settings")
            .anchor(Align2::RIGHT_TOP, [-8.0, 8.0])
            .default_width(290.0)
            .default_open(backdrop.rect.width() > 900.0)
            .show(&context, |ui| {
                let scrolled = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                actions.extend(
                    scrolled.show(ui, |ui| self.settings.show(ui, &session.loaded.settings)).inner.map(Action::Edit),
                );
                let save = ui
                    .add_enabled(edits > 0, egui::Button::new(format!("Save {edits} changes")))
                    .on_hover_text("Ctrl+S");
                actions.extend(save.clicked().then_some(Action::Save));
            });
        window("time")
            .title_bar(false)
            .anchor(Align2::CENTER_BOTTOM, [0.0, -8.0])
            .show(&context, |ui| self.transport(ui, session, &mut actions));
        actions
    }

    fn keys(&mut self, context: &egui::Context, session: &mut Session, actions: &mut Vec<Action>) {
        let count = |modifiers, key| context.input_mut(|input| input.count_and_consume_key(modifiers, key));
        let pressed = |key| count(Modifiers::NONE, key) % 2 == 1;
        actions.extend((count(Modifiers::COMMAND, Key::S) > 0).then_some(Action::Save));
        let asked = [(Key::P, Action::Screenshot), (Key::B, Action::SwitchBackend), (Key::Escape, Action::Quit)];
        actions.extend(asked.into_iter().filter(|(key, _)| pressed(*key)).map(|(_, action)| action));
        session.is_paused ^= pressed(Key::Space);
        self.is_hidden ^= pressed(Key::H);
        self.shows_lines ^= pressed(Key::L);
        self.hides_tracks ^= pressed(Key::T);
        session.camera.take_if(|_| pressed(Key::C));
        if pressed(Key::V) {
            session.view = views(session).into_iter().skip_while(|&own| own != session.view).nth(1).flatten();
        }
        if pressed(Key::Home) {
            session.goal = Some(0);
        }
        let [back, on] = [Key::ArrowLeft, Key::ArrowRight].map(|key| count(Modifiers::NONE, key) as i32);
        step(session, on - back);
    }

    fn transport(&mut self, ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
        let all = session.loaded.settings.tracks();
        self.scrub_end = self.scrub_end.max(tracks::last_frame(&all)).max(SHORTEST_SCRUB);
        if !self.hides_tracks && !all.is_empty() {
            let saved = Vec::from_iter(session.checkpoints.iter().flat_map(|own| own.frames()));
            if let Some(frame) =
                tracks::show(ui, &all, &saved, session.frame(), self.scrub_end).filter(|&own| own != session.frame())
            {
                (session.goal, session.is_paused) = (Some(frame), true);
            }
        }
        let button = |ui: &mut Ui, label: &str, key: &str| ui.button(label).on_hover_text(key).clicked();
        ui.horizontal(|ui| {
            step(session, -i32::from(button(ui, "back", "One frame: Left")));
            session.is_paused ^= button(ui, if session.is_paused { "play" } else { "pause" }, "Space");
            step(session, button(ui, "step", "One frame: Right").into());
            let mut frame = session.frame();
            self.scrub_end = self.scrub_end.max(frame).max(session.loaded.scene.last_scripted_frame());
            ui.spacing_mut().slider_width = 300.0;
            if ui.add(egui::Slider::new(&mut frame, 0..=self.scrub_end)).changed() {
                (session.goal, session.is_paused) = (Some(frame), true);
            }
        });
        ui.horizontal(|ui| {
            let word = |view: Option<Diagnostic>| view.map_or("picture", Diagnostic::word);
            egui::ComboBox::from_id_salt("view").selected_text(word(session.view)).show_ui(ui, |ui| {
                for view in views(session) {
                    ui.selectable_value(&mut session.view, view, word(view));
                }
            });
            ui.checkbox(&mut self.shows_lines, "lines").on_hover_text("Axes, lights and water: L");
            self.hides_tracks ^= button(ui, "tracks", "T");
            let hint = "C. Drag to orbit, right-drag to look, middle-drag to pan, scroll to zoom, WASDQE to fly";
            if button(ui, "scene's camera", hint) {
                session.camera = None;
            }
            actions.extend(button(ui, "screenshot", "P").then_some(Action::Screenshot));
            actions.extend(button(ui, "other backend", "B").then_some(Action::SwitchBackend));
        });
        if !self.news.is_empty() {
            ui.weak(&self.news);
        }
    }
}

fn step(session: &mut Session, frames: i32) {
    if frames != 0 {
        (session.goal, session.is_paused) = (Some(session.frame().saturating_add_signed(frames)), true);
    }
}

/// The picture, then the diagnostics that the scene has something to show in.
fn views(session: &Session) -> Vec<Option<Diagnostic>> {
    let around = session.world.effects.surroundings();
    [None].into_iter().chain(Diagnostic::ALL.iter().copied().filter(|own| own.can_show(around)).map(Some)).collect()
}
