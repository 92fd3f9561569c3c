//! What a camera does to light before it is developed: temporal anti-aliasing, depth of field and motion blur.

use diptych_assets::setting::MAX_DISTANCE;
use diptych_assets::table;
use diptych_hal::{Blend, Capabilities, Format, Frame, Gpu, Result, Shader, Texture, block, shader_file};
use glam::{IVec2, Vec4};

use super::{Antialias, Post};
use crate::canvas::Canvas;
use crate::cover::{Cover, Covers};
use crate::memory::Recall;
use crate::shaders::shader;
use crate::{Background, Camera};

table! {
    /// Blurs what is out of focus, and the `[post.depth_of_field]` table of a scene.
    #[derive(Copy)]
    pub struct DepthOfField {
        /// The metres along the view at which things are sharp; absent, those to what the camera looks at.
        focus: Option<f32> = None => 1e-3..=MAX_DISTANCE;
        /// The diameter of the lens in metres: its focal length over its f-number.
        aperture: f32 = 0.025 => 0.0..=1e3;
        /// The greatest radius of a blur, as a share of the picture's height.
        largest: f32 = 0.02 => 0.001..=0.05;
    }
}

table! {
    /// Draws out what moves on the screen, and the `[post.motion_blur]` table of a scene.
    #[derive(Copy)]
    pub struct MotionBlur {
        /// The share of 1/60 s for which the shutter is open.
        shutter: f32 = 0.5 => 0.0..=4.0;
        /// The longest streak, as a share of the picture's height.
        longest: f32 = 0.05 => 0.001..=0.2;
    }
}

block! {
    struct Span { stride: IVec2, first: IVec2, count: IVec2, _padding: IVec2 }
}

/// Each new picture counts for at least this much.
const FRESHEST: f32 = 0.1;

fn tiles(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("tiles.wesl"), capabilities).block::<Span>()
}

fn focus(capabilities: &Capabilities) -> Shader {
    shader(shader_file!("focus.wesl"), capabilities)
}

const fn tiling([rows, columns, around]: [&'static str; 3]) -> [Cover; 3] {
    [Cover::new(rows, tiles), Cover::new(columns, tiles), Cover::new(around, tiles)]
}

const FLOW: Cover = Cover::new("motion.flow", |own| shader(shader_file!("flow.wesl"), own));
const TEMPORAL: Cover = Cover::new("post.temporal", |own| shader(shader_file!("temporal.wesl"), own));
const STREAKS: Cover = Cover::new("motion.blur", |own| shader(shader_file!("streaks.wesl"), own));
const MOTION_TILES: [Cover; 3] = tiling(["motion.rows", "motion.columns", "motion.tiles"]);
const PAIR: [Format; 2] = [Format::Rgba16f; 2];
const CIRCLES: Cover = Cover::new("focus.circles", focus).writing(&PAIR, Blend::Replace);
const COMPOSE: Cover = Cover::new("focus.compose", focus);
const FOCUS_TILES: [Cover; 3] = tiling(["focus.rows", "focus.columns", "focus.tiles"]);

fn gather(background: &Background) -> Cover {
    let cover = Cover::new("focus.gather", focus).writing(&PAIR, Blend::Replace);
    cover.with([("OPAQUE", *background == Background::Map)])
}

pub fn prepare(gpu: &mut Gpu, covers: &mut Covers, post: &Post, background: &Background) -> Result<()> {
    let all: [(bool, &[Cover]); 6] = [
        (post.follows_motion(), &[FLOW]),
        (post.antialias == Antialias::Taa, &[TEMPORAL]),
        (post.motion_blur.is_some(), &[STREAKS]),
        (post.motion_blur.is_some(), &MOTION_TILES),
        (post.depth_of_field.is_some(), &[CIRCLES, gather(background), COMPOSE]),
        (post.depth_of_field.is_some(), &FOCUS_TILES),
    ];
    all.into_iter().filter(|own| own.0).try_for_each(|own| covers.require(gpu, own.1))
}

/// Blends the picture into its history. Also returns each pixel's motion, if anything needs that.
pub fn accumulate(
    frame: &mut Frame,
    covers: &Covers,
    post: &Post,
    recall: &Recall,
    canvas: Canvas,
) -> (Canvas, Option<Texture>) {
    let flow = post.follows_motion().then(|| covers.full(frame, &canvas, FLOW, &(), &[]));
    let Some([earlier, history]) = recall.histories else { return (canvas, flow) };
    let params = Vec4::new((1.0 / (recall.age as f32 + 1.0)).max(FRESHEST), recall.gain, 0.0, 0.0);
    let earlier = if recall.age > 0 { earlier } else { canvas.lights.nothing };
    covers.onto(frame, &canvas, TEMPORAL, &[history], &params, &[flow.into(), earlier.into()]);
    (canvas.with_color(history), flow)
}

/// For each tile of some texels a side, the longest vector in it and in those around it.
fn longest_around(
    frame: &mut Frame,
    covers: &Covers,
    canvas: &Canvas,
    steps: [Cover; 3],
    source: Texture,
    side: u32,
) -> Texture {
    let spans = [([side, 1], 0, [side, 1]), ([1, side], 0, [1, side]), ([1, 1], -1, [3, 3])];
    steps.into_iter().zip(spans).fold(source, |source, (cover, (stride, first, count))| {
        let [stride, count] = [stride, count].map(glam::UVec2::from);
        let size = (frame.size_of(source) + stride - 1) / stride;
        let span = Span {
            stride: stride.as_ivec2(),
            first: IVec2::splat(first),
            count: count.as_ivec2(),
            _padding: IVec2::ZERO,
        };
        covers.sized(frame, canvas, cover, size, &span, &[source.into()])
    })
}

impl DepthOfField {
    pub(crate) fn draw(
        &self,
        frame: &mut Frame,
        covers: &Covers,
        camera: &Camera,
        background: &Background,
        canvas: Canvas,
    ) -> Canvas {
        if self.aperture <= 0.0 {
            return canvas;
        }
        let (half, largest) = ((canvas.size + 1) / 2, (self.largest * canvas.size.y as f32).max(2.0));
        let (side, focus) = ((largest / 2.0).ceil(), self.focus.unwrap_or(camera.distance()));
        // The radius in pixels of what is infinitely far. An orthographic picture is taken to be as high at the focus.
        let height = 2.0 * canvas.view.up.length() * if camera.height.is_some() { 1.0 } else { focus };
        let params = Vec4::new(focus, self.aperture / 2.0 / height * canvas.size.y as f32, largest, side);
        let [circles, near] = PAIR.map(|format| frame.transient(format, half));
        covers.onto(frame, &canvas, CIRCLES, &[circles, near], &params, &[]);
        let nearest = longest_around(frame, covers, &canvas, FOCUS_TILES, near, side as u32);
        let blurred = PAIR.map(|format| frame.transient(format, half));
        covers.onto(frame, &canvas, gather(background), &blurred, &params, &[circles, near, nearest].map(Into::into));
        canvas.with_color(covers.full(frame, &canvas, COMPOSE, &params, &blurred.map(Into::into)))
    }
}

impl MotionBlur {
    pub(crate) fn draw(
        &self,
        frame: &mut Frame,
        covers: &Covers,
        recall: &Recall,
        flow: Texture,
        canvas: Canvas,
    ) -> Canvas {
        if self.shutter <= 0.0 {
            return canvas;
        }
        let reach = (self.longest * canvas.size.y as f32 / 2.0).max(1.0);
        let fastest = longest_around(frame, covers, &canvas, MOTION_TILES, flow, reach.ceil() as u32);
        let params = Vec4::new(self.shutter / recall.steps / 2.0, reach, reach.ceil(), 0.0);
        canvas.with_color(covers.full(frame, &canvas, STREAKS, &params, &[flow.into(), fastest.into()]))
    }
}
