//! Runs a subject on one device.

use std::any::Any;
use std::rc::Rc;

use diptych_assets::Image;
use diptych_hal::{Format, Gpu};
use glam::Vec4;

use crate::case::Maker;
use crate::difference::is_blank;
use crate::{Result, Subject};

pub(crate) struct Shot {
    pub frame: u32,
    pub picture: Rc<Image>,
    /// The state that it was drawn from, if that was asked for.
    pub saved: Option<Box<dyn Any>>,
}

pub(crate) struct Run {
    pub shots: Vec<Shot>,
    /// Why it proves nothing, however well it agrees.
    pub flaw: Option<String>,
    /// Those of the last frame.
    pub passes: Vec<String>,
}

/// How a run comes to each frame.
#[derive(Clone, Copy)]
pub(crate) enum Way<'a> {
    Alone,
    Saving,
    Following(&'a Run),
}

pub(crate) fn with_subject<T>(
    maker: &Maker,
    gpu: &mut Gpu,
    act: impl FnOnce(&mut dyn Subject, &mut Gpu) -> Result<T>,
) -> Result<T> {
    let mut subject = maker(gpu)?;
    let result = act(subject.as_mut(), gpu);
    subject.destroy(gpu);
    result
}

/// `frames` rise.
pub(crate) fn play(maker: &Maker, gpu: &mut Gpu, frames: &[u32], way: Way) -> Result<Run> {
    with_subject(maker, gpu, |subject, gpu| {
        let mut run = Run { shots: Vec::new(), flaw: None, passes: Vec::new() };
        for (index, &frame) in frames.iter().enumerate() {
            match way {
                Way::Following(Run { shots, .. }) if let Some(saved) = &shots[index].saved => {
                    subject.restore(gpu, &**saved)?
                }
                _ => subject.advance(gpu, frame - run.shots.last().map_or(0, |last| last.frame))?,
            }
            let saved = matches!(way, Way::Saving).then(|| subject.save(gpu)).transpose()?;
            saved.iter().for_each(|_| subject.forget_pictures());
            let picture = picture(subject, gpu)?;
            run.passes = gpu.last_frame().passes.iter().map(|pass| pass.name.clone()).collect();
            let flaw = non_finite(subject, gpu)?
                .or(is_blank(&picture).then(|| "the picture is blank".into()))
                .or(subject.flaw());
            run.flaw = run.flaw.or(flaw.map(|flaw| format!("at frame {frame}, {flaw}")));
            run.shots.push(Shot { frame, picture: picture.into(), saved });
        }
        Ok(run)
    })
}

pub(crate) fn picture(subject: &mut dyn Subject, gpu: &mut Gpu) -> Result<Image> {
    let texture = subject.draw(gpu)?;
    let (desc, values) = (gpu.texture(texture)?, gpu.read_floats(texture)?);
    let (size, channels) = (desc.size.truncate(), desc.format.channels());
    Ok(Image::from_fn(size, |at| match values[(at.y * size.x + at.x) as usize * channels..][..channels] {
        [grey] => Vec4::splat(grey).with_w(1.0),
        [red, green] => Vec4::new(red, green, 0.0, 1.0),
        ref all => Vec4::from_slice(all),
    }))
}

/// The frame is drawn once more for this: capturing runs it pass by pass, which is not how a game runs it.
fn non_finite(subject: &mut dyn Subject, gpu: &mut Gpu) -> Result<Option<String>> {
    let holds_floats =
        |_: &str, format: Format| format.channel_bytes() > 1 && !format.is_integer() && !format.is_depth();
    let (drawn, captures) = gpu.capture(holds_floats, |gpu| subject.draw(gpu));
    let first = captures.into_iter().find(|capture| !capture.values.iter().all(|value| value.is_finite()));
    drawn.map(|_| first.map(|capture| format!("pass `{}` writes NaN or infinity", capture.pass)))
}
