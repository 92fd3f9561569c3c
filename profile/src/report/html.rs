//! A profile as one web page that needs no other file and no script.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Moment, Profile};

/// The plot within the chart, in its own units.
const LEFT: f64 = 44.0;
const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 280.0;
/// A longer run shows the worst frame of each stretch.
const MOST_COLUMNS: usize = 300;
const COLORS: [&str; 10] =
    ["#4e8fd6", "#e8964a", "#56b596", "#b07ad0", "#d9c252", "#6cc3dd", "#dd7f9c", "#8fae58", "#a98b72", "#8d95a5"];

/// What stands between backticks is code.
fn prose(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

impl Profile {
    /// The report as a web page.
    pub fn html(&self) -> String {
        let picture = self.picture.as_ref().map(|picture| BASE64_STANDARD.encode(picture.to_small_png(&[])));
        let page = html! {
            (DOCTYPE)
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            title { (self.title) }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 { (self.title) }
            p.quiet { (self.heading()) }
            @for (passed, line) in self.verdicts() {
                p.verdict { span.badge.failed[!passed] { @if passed { "pass" } @else { "FAIL" } } " " (prose(&line)) }
            }
            @for line in &self.advice { p.advice { (prose(line)) } }
            (self.chart())
            @if let Some(picture) = picture {
                h2 { "The worst frame" }
                img alt="The worst frame" src={ "data:image/png;base64," (picture) };
            }
            @for rows in self.tables() {
                table {
                    tr { @for heading in &rows[0] { th { (heading) } } }
                    @for row in &rows[1..] { tr { @for text in row { td { (text) } } } }
                }
            }
            @for line in &self.notes { p.quiet { (prose(line)) } }
        };
        page.into_string()
    }

    /// Passes that share the first word of their names stack as one.
    fn groups(&self) -> Vec<(&str, Vec<usize>)> {
        let mut groups: Vec<(&str, Vec<usize>)> = Vec::new();
        for (index, pass) in self.passes.iter().enumerate() {
            let word = pass.name.split('.').next().unwrap_or_default();
            match groups.iter_mut().find(|(own, _)| *own == word) {
                Some((_, members)) => members.push(index),
                None => groups.push((word, vec![index])),
            }
        }
        groups
    }

    fn chart(&self) -> Markup {
        let total = |moment: &Moment| moment.predicted_ms.or(moment.measured_ms).unwrap_or(0.0);
        let stretches = self.timeline.chunks(self.timeline.len().div_ceil(MOST_COLUMNS).max(1));
        let columns: Vec<_> =
            stretches.filter_map(|own| own.iter().max_by(|a, b| total(a).total_cmp(&total(b)))).collect();
        let top = 1.12 * columns.iter().map(|own| total(own)).chain(self.budget_ms).fold(1e-3, f64::max);
        let (step, groups) = (WIDTH / columns.len().max(1) as f64, self.groups());
        let (x, y) = (|column: usize| LEFT + column as f64 * step, |ms: f64| HEIGHT * (1.0 - ms / top));
        let bars = |moment: &Moment| -> Vec<_> {
            let times =
                groups.iter().map(|(_, members)| members.iter().filter_map(|&at| self.judged(moment)[at]).sum::<f64>());
            times.scan(0.0, |below, ms| Some((std::mem::replace(below, *below + ms), ms))).collect()
        };
        let line = columns
            .iter()
            .enumerate()
            .map(|(at, own)| format!("{:.1},{2:.1} {:.1},{2:.1} ", x(at), x(at + 1), y(total(own))));
        let tick = [1.0, 2.0, 5.0, 10.0]
            .map(|own| own * 10f64.powf((top / 6.0).log10().floor()))
            .into_iter()
            .find(|own| top / own <= 6.0);
        let ticks = (0..).map(|index| f64::from(index) * tick.unwrap_or(top)).take_while(|&ms| ms < 0.97 * top);
        html! {
            h2 { @if self.is_predicted() { "Predicted" } @else { "Measured" } " milliseconds of each frame" }
            svg viewBox={ "0 0 " (LEFT + WIDTH) " " (HEIGHT + 24.0) } role="img" {
                @for ms in ticks {
                    line.grid x1=(LEFT) x2=(LEFT + WIDTH) y1=(y(ms)) y2=(y(ms)) {}
                    text x=(LEFT - 6.0) y=(y(ms) + 4.0) text-anchor="end" { (ms as f32) }
                }
                @for (at, moment) in columns.iter().enumerate() {
                    g.frame {
                        title { "frame " (moment.frame) ": " (format!("{:.2} ms", total(moment))) }
                        @for ((below, ms), color) in bars(moment).into_iter().zip(COLORS.iter().cycle()) {
                            rect x=(x(at) as f32) width=(step as f32) y=(y(below + ms) as f32) height=((HEIGHT * ms / top) as f32) fill=(color) {}
                        }
                    }
                    @if at % columns.len().div_ceil(10) == 0 {
                        text x=(x(at) + step / 2.0) y=(HEIGHT + 18.0) text-anchor="middle" { (moment.frame) }
                    }
                }
                polyline.total points=(line.collect::<String>()) {}
                @if let Some(budget) = self.budget_ms {
                    line.budget x1=(LEFT) x2=(LEFT + WIDTH) y1=(y(budget)) y2=(y(budget)) {}
                }
            }
            p.legend {
                @for ((name, _), color) in groups.iter().zip(COLORS.iter().cycle()) {
                    span { i style={ "background:" (color) } {} (name) }
                }
                span { i.total {} "frame" }
                @if let Some(budget) = self.budget_ms { span { i.budget {} "budget, " (budget) " ms" } }
            }
        }
    }
}
