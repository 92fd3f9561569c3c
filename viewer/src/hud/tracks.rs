//! A scene's timeline, with a row for each track. Dragging in it scrubs.

use diptych_world::TimelineTrack;
use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};

const FRAMES_PER_SECOND: f64 = 60.0;
const ROW: f32 = 13.0;
const NAMES: f32 = 200.0;
const LANES: f32 = 380.0;
const TALLEST: f32 = 170.0;

/// The frame by which all that ends has ended.
pub fn last_frame(tracks: &[TimelineTrack]) -> u32 {
    let times = tracks.iter().flat_map(|own| own.spans.as_flattened()).filter(|own| own.is_finite());
    (times.fold(0.0, |last, &own| own.max(last)) * FRAMES_PER_SECOND).ceil() as u32
}

fn color_of(group: &str) -> Color32 {
    let hue = group.bytes().fold(0u32, |sum, own| (sum * 31 + u32::from(own)) % 97) as f32 / 97.0;
    egui::ecolor::Hsva::new(hue, 0.6, 0.7, 1.0).into()
}

/// Returns the frame that is asked for, if one is.
pub fn show(ui: &mut Ui, tracks: &[TimelineTrack], checkpoints: &[u32], frame: u32, end: u32) -> Option<u32> {
    let rows = egui::ScrollArea::vertical().max_height(TALLEST).min_scrolled_height(TALLEST).show(ui, |ui| {
        let (response, painter) =
            ui.allocate_painter(vec2(NAMES + LANES, ROW * (tracks.len() + 1) as f32), Sense::click_and_drag());
        let (all, ink) = (response.rect, ui.visuals().text_color());
        let x_of = |frame: f64| all.left() + NAMES + LANES * (frame / f64::from(end)).min(1.0) as f32;
        let saved = Vec::from_iter(checkpoints.iter().map(|&own| [f64::from(own) / FRAMES_PER_SECOND; 2]));
        let rows = [("checkpoints", Color32::GRAY, &saved)]
            .into_iter()
            .chain(tracks.iter().map(|own| (&*own.name, color_of(own.group), &own.spans)));
        for (index, (name, color, spans)) in rows.enumerate() {
            let top = all.top() + ROW * index as f32;
            let names = painter.with_clip_rect(Rect::from_min_size(all.min, vec2(NAMES - 4.0, all.height())));
            names.text(pos2(all.left(), top), Align2::LEFT_TOP, name, FontId::proportional(ROW - 2.0), ink);
            for [left, right] in spans.iter().map(|own| own.map(|own| x_of(own * FRAMES_PER_SECOND))) {
                painter.rect_filled(
                    Rect::from_min_max(pos2(left - 2.0, top + 2.0), pos2(right + 2.0, top + ROW - 2.0)),
                    2.0,
                    color,
                );
            }
        }
        painter.vline(x_of(frame.into()), all.y_range(), Stroke::new(1.0, Color32::WHITE));
        let pointer = response.interact_pointer_pos()?;
        Some((((pointer.x - x_of(0.0)) / LANES).clamp(0.0, 1.0) * end as f32).round() as u32)
    });
    rows.inner
}

#[test]
fn a_press_in_the_lanes_asks_for_the_frame_under_it() {
    let (context, at) = (egui::Context::default(), pos2(NAMES + LANES / 4.0, 6.0));
    let press = egui::Event::PointerButton {
        pos: at,
        button: egui::PointerButton::Primary,
        pressed: true,
        modifiers: <_>::default(),
    };
    let asked = [vec![], vec![egui::Event::PointerMoved(at)], vec![press]].map(|events| {
        let mut asked = None;
        let mut output =
            context.run_ui(egui::RawInput { events, ..Default::default() }, |ui| asked = show(ui, &[], &[0], 0, 1200));
        output.textures_delta.clear();
        asked
    });
    assert_eq!(asked, [None, None, Some(300)]);
}
