//! What the renderer keeps of its last picture, to tell how things have moved since.

use std::ops::Range;

use diptych_hal::{BufferSlice, Format, Frame, Gpu, Result, Texture, TextureDesc};
use diptych_sims::STEP;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec4};

use crate::view::View;
use crate::{Antialias, Camera, Post, Scene};

/// A picture that is older than so many seconds says nothing of this one.
const LONGEST_GAP: f64 = 0.25;
/// Halton's points in bases 2 and 3, in eighteenths of a pixel from its middle and shifted so that their mean lies there.
const JITTER: [[f32; 2]; 8] =
    [[1.0, -3.0], [-3.5, 3.0], [5.5, -7.0], [-5.75, -1.0], [3.25, 5.0], [-1.25, -5.0], [7.75, 1.0], [-7.0, 7.0]];

#[derive(Clone, Copy, PartialEq)]
struct Moment {
    time: f64,
    take: u32,
    size: UVec2,
    camera: Camera,
}

#[derive(Default)]
pub(crate) struct Picture {
    moment: Option<Moment>,
    world_to_clip: Mat4,
    pre_exposure: f32,
    nodes: Vec<Affine3A>,
    /// Where each instance's lie, by its identity.
    owners: Vec<(u64, Range<usize>)>,
    history: Option<(Texture, UVec2)>,
    /// The pictures that its history holds.
    age: u32,
}

impl Picture {
    pub fn nodes_of(&self, identity: u64) -> Option<&[Affine3A]> {
        let found = self.owners.binary_search_by_key(&identity, |own| own.0).ok()?;
        Some(&self.nodes[self.owners[found].1.clone()])
    }
}

/// What a frame knows of the one before it.
#[derive(Clone, Copy)]
pub(crate) struct Recall {
    /// That picture's view, with this one's jitter.
    pub world_to_clip: Mat4,
    /// The steps since, but at least half of one.
    pub steps: f32,
    /// The pictures in its history, and what brings their light to this one's pre-exposure.
    pub age: u32,
    pub gain: f32,
    /// That history, and the one to write.
    pub histories: Option<[Texture; 2]>,
}

impl Recall {
    /// `LastPicture` of `motion.wesl`.
    pub fn send(&self, frame: &mut Frame) -> BufferSlice {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.world_to_clip;
        frame.uniforms(&[x_axis, y_axis, z_axis, w_axis, Vec4::splat(self.steps * STEP)])
    }

    /// Nothing has moved.
    pub fn none(view: &View) -> Self {
        Self { world_to_clip: view.world_to_clip, steps: 1.0, age: 0, gain: 1.0, histories: None }
    }
}

/// The latest picture, and the one before it. To draw the same moment again starts from that once more, and so gives the same.
#[derive(Default)]
pub(crate) struct Memory([Picture; 2]);

fn moment(scene: &Scene, size: UVec2) -> Option<Moment> {
    Some(Moment { time: scene.time, take: scene.take, size, camera: *scene.camera })
}

impl Memory {
    pub fn prepare(&mut self, gpu: &mut Gpu, post: &Post, size: UVec2) -> Result<()> {
        for own in self
            .0
            .iter_mut()
            .filter(|own| post.antialias == Antialias::Taa && own.history.is_none_or(|own| own.1 != size))
        {
            own.history.take().into_iter().for_each(|own| gpu.destroy_texture(own.0));
            own.age = 0;
            own.history = Some((gpu.create_texture("history", TextureDesc::target(Format::Rgba16f, size))?, size));
        }
        Ok(())
    }

    /// Whether the latest picture is of this very moment, and has its history.
    pub fn holds(&self, scene: &Scene, size: UVec2) -> bool {
        self.0[0].moment == moment(scene, size) && self.0[0].age > 0
    }

    /// The picture before the latest, unless a cut or a gap lies between them.
    pub fn earlier(&self) -> Option<&Picture> {
        let (now, then) = self.0[0].moment.zip(self.0[1].moment)?;
        let follows =
            (now.take, now.size) == (then.take, then.size) && (0.0..=LONGEST_GAP).contains(&(now.time - then.time));
        follows.then_some(&self.0[1])
    }

    /// Makes a scene the latest picture, and jitters its view.
    pub fn note(&mut self, scene: &Scene, post: &Post, size: UVec2, view: &mut View) -> Recall {
        if self.0[0].moment != moment(scene, size) {
            self.0.swap(0, 1);
        }
        let now = &mut self.0[0];
        (now.moment, now.world_to_clip, now.age) =
            (moment(scene, size).filter(|_| post.follows_motion()), view.world_to_clip, 0);
        now.nodes.clear();
        now.owners.clear();
        for own in
            scene.instances.iter().filter(|own| post.follows_motion() && own.identity != 0 && own.places.is_none())
        {
            now.owners.push((own.identity, now.nodes.len()..now.nodes.len() + own.nodes.len()));
            now.nodes.extend_from_slice(own.nodes);
        }
        now.owners.sort_unstable_by_key(|own| own.0);
        let histories = self.0[1].history.zip(self.0[0].history).map(|(then, now)| [then.0, now.0]);
        let histories = histories.filter(|_| post.antialias == Antialias::Taa);
        let Some(earlier) = self.earlier() else { return Recall { histories, ..Recall::none(view) } };
        let age = if histories.is_some() { earlier.age } else { 0 };
        // Between steps, each picture needs a point of its own.
        let turn = if scene.lag == 0.0 { (scene.time / f64::from(STEP)).round() as usize } else { age as usize };
        let jitter = if age > 0 { Vec2::from(JITTER[turn % JITTER.len()]) / 9.0 / size.as_vec2() } else { Vec2::ZERO };
        let shift = view.jitter(jitter);
        let steps = earlier.moment.map_or(1.0, |own| (scene.time - own.time) as f32 / STEP).max(0.5);
        Recall { world_to_clip: shift * earlier.world_to_clip, steps, age, gain: 1.0, histories }
    }

    /// Notes the latest picture's pre-exposure, and returns what brings the one before to that.
    pub fn expose(&mut self, pre_exposure: f32) -> f32 {
        self.0[0].pre_exposure = pre_exposure;
        self.earlier().map_or(1.0, |own| pre_exposure / own.pre_exposure)
    }

    /// After a frame that has written the latest picture's history.
    pub fn keep(&mut self, recall: &Recall) {
        self.0[0].age = recall.histories.map_or(0, |_| recall.age.wrapping_add(1).max(1));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_iter().flat_map(|own| own.history).for_each(|own| gpu.destroy_texture(own.0));
    }
}
