use std::rc::Rc;

use diptych_hal::{Gpu, Texture};
use diptych_world::{Allowance, Gameplay, LoadedScene, SceneSource, Viewpoint, World};
use glam::UVec2;

use crate::game::Playthrough;
use crate::{Limit, Result, Subject};

/// Puts a case's subject on a device, at frame 0.
pub(crate) type Maker = Rc<dyn Fn(&mut Gpu) -> Result<Box<dyn Subject>>>;

#[derive(Clone)]
pub(crate) enum Origin {
    /// With the name of one of its `conform.cameras`.
    Scene(SceneSource, Option<String>),
    Code(Maker),
    /// Each backend alone, against computed values.
    Checks,
}

/// Something to compare backends on.
#[derive(Clone)]
#[non_exhaustive]
pub struct Case {
    /// What reports call it.
    pub name: String,
    /// The path of its snapshot in their folder, without `.png`.
    pub key: String,
    /// The frames whose pictures are compared.
    pub frames: Vec<u32>,
    /// Whether tiny differences grow as it runs. Backends are then compared from a shared state, and by statistics.
    pub chaotic: bool,
    /// Changes to the usual limits.
    pub allowance: Option<Allowance>,
    pub(crate) origin: Origin,
    /// Whether it is a built-in scene in the suite. Its states are then left to the small cases, since software drivers take
    /// minutes over them at full size. Its native pictures are simulated independently even if it is chaotic.
    pub(crate) is_showcase: bool,
    /// The size of a new snapshot, if not that of its pictures.
    pub(crate) snapshot_size: Option<UVec2>,
    pub(crate) ablations: Vec<(String, Origin)>,
    /// What each ablation must break.
    pub(crate) ablation_limit: Limit,
}

struct Passes<F>(Rc<F>);

impl<F: Fn(&mut Gpu) -> Result<Texture>> Subject for Passes<F> {
    fn draw(&mut self, gpu: &mut Gpu) -> Result<Texture> {
        (self.0)(gpu)
    }
}

impl Case {
    /// A scene as its `[conform]` table says: one case for its camera, and one for each that the table adds.
    ///
    /// # Errors
    /// [`Error::Scene`](crate::Error::Scene) if its text or one of its overrides does not parse.
    pub fn of_scene(source: SceneSource) -> Result<Vec<Self>> {
        let scene = source.parse()?;
        let is_wild =
            scene.wind.is_some() || scene.fire.is_some() || !scene.debris.is_empty() || !scene.destruction.is_empty();
        let settings = scene.conform;
        let file = std::path::Path::new(source.name()).file_name().unwrap_or_default().to_string_lossy();
        let case = |camera: Option<&String>| {
            let suffix = camera.map(|camera| format!("@{camera}")).unwrap_or_default();
            Self {
                key: format!("{file}{}", percent_encoding::utf8_percent_encode(&suffix, UNSAFE_IN_NAMES)),
                frames: settings.frames.clone(),
                chaotic: settings.chaotic.unwrap_or(is_wild),
                allowance: settings.limits.clone(),
                ..Self::new(&format!("{}{suffix}", source.name()), Origin::Scene(source.clone(), camera.cloned()))
            }
        };
        Ok([None].into_iter().chain(settings.cameras.keys().map(Some)).map(case).collect())
    }

    /// A game in a level, whose `[conform]` table gives the frames and limits. `start` sets up its rules, and each backend
    /// plays them. They must spawn and remove the same actors on each, so that cannot hang on anything chaotic.
    ///
    /// A level with a simulation is played for 300 steps, or 301 if it is chaotic, whichever frames are looked at, so script input for all of them. The
    /// game aims the camera, and `conform.cameras` is not used.
    ///
    /// # Errors
    /// Those of [`SceneSource::load`].
    pub fn of_game<G: Gameplay + 'static>(
        level: SceneSource,
        start: impl Fn(&mut Gpu, &LoadedScene, &mut World) -> Result<G> + 'static,
    ) -> Result<Self> {
        let scene = level.load()?;
        let origin = Origin::Code(Rc::new(move |gpu| {
            let mut world = World::new(gpu, &scene)?;
            match start(gpu, &scene, &mut world) {
                Ok(game) => Ok(Box::new(Playthrough { game, world, steps: 0 })),
                Err(error) => {
                    world.destroy(gpu);
                    Err(error)
                }
            }
        }));
        Ok(Self { origin, ..Self::of_scene(level)?.remove(0) })
    }

    /// Passes of your own: `draw` submits them, and returns the texture that they end in.
    pub fn of_passes(name: &str, draw: impl Fn(&mut Gpu) -> Result<Texture> + 'static) -> Self {
        let draw = Rc::new(draw);
        Self::of_subject(name, move |_| Ok(Passes(draw.clone())))
    }

    /// A simulation or anything else of your own, which `make` puts on a device.
    pub fn of_subject<S: Subject + 'static>(name: &str, make: impl Fn(&mut Gpu) -> Result<S> + 'static) -> Self {
        Self::new(name, Origin::Code(Rc::new(move |gpu| Ok(Box::new(make(gpu)?)))))
    }

    pub(crate) fn new(name: &str, origin: Origin) -> Self {
        let (key, name) = (name.into(), name.into());
        Self {
            name,
            key,
            frames: vec![0],
            chaotic: false,
            allowance: None,
            origin,
            is_showcase: false,
            snapshot_size: None,
            ablations: Vec::new(),
            ablation_limit: Limit::STRICT,
        }
    }

    /// Looks at other frames. Ablations are dropped, since a feature need not show in them.
    pub fn at(self, frames: impl IntoIterator<Item = u32>) -> Self {
        Self { frames: frames.into_iter().collect(), ablations: Vec::new(), ..self }
    }

    /// Marks it as chaotic.
    pub fn chaotic(self) -> Self {
        Self { chaotic: true, ..self }
    }

    /// Adds an ablation: the same case less one feature, whose last picture must fail the strict limit against this
    /// one's. That proves that the case can see the feature.
    pub fn unlike(mut self, ablated: Self) -> Self {
        self.ablations.push((ablated.name, ablated.origin));
        self
    }

    /// Its scene, if it is one.
    pub fn source(&self) -> Option<&SceneSource> {
        if let Origin::Scene(source, _) = &self.origin { Some(source) } else { None }
    }

    /// In rising order, each once.
    pub(crate) fn sorted_frames(&self) -> Vec<u32> {
        std::collections::BTreeSet::from_iter(self.frames.iter().copied()).into_iter().collect()
    }
}

const UNSAFE_IN_NAMES: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'@').remove(b'-').remove(b'_').remove(b' ');

impl Origin {
    /// Loads it. A scene can be given another size. The checks have no subject.
    pub fn maker(&self, size: Option<UVec2>) -> Result<Option<Maker>> {
        let (source, camera) = match self {
            Self::Scene(source, camera) => (source.clone(), camera),
            Self::Code(maker) => return Ok(Some(maker.clone())),
            Self::Checks => return Ok(None),
        };
        let mut scene =
            size.into_iter().try_fold(source, |source, size| source.set(&format!("size={size}")))?.load()?;
        if let Some(&Viewpoint { camera, mount, .. }) = camera.as_ref().and_then(|name| scene.viewpoints.get(name)) {
            (scene.camera, scene.mount, scene.is_directed) = (camera, mount, false);
        }
        Ok(Some(Rc::new(move |gpu| Ok(Box::new(World::new(gpu, &scene)?)))))
    }
}
