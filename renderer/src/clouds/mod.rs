//! Clouds that are placed one by one. They are drawn in order of depth among all else that can be seen through.

mod billboards;
mod marched;
mod settings;
mod shape;
mod voxels;

use billboards::{Billboards, Face};
use diptych_assets::{Bounds, Scratch};
use diptych_hal::{Frame, Gpu, Result};
use glam::{Affine3A, Vec3};
use marched::{BILLOWS, Marcher};
use settings::Form;
pub use settings::{Cloud, CloudKind, CloudTexture, MAX_BILLBOARDS, MAX_MARCHED_CLOUDS};
use shape::Recipe;
use voxels::Voxels;

use crate::canvas::Canvas;
use crate::light::Lighting;
use crate::view::View;
use crate::{Scene, Skyscape};

/// A cloud at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    cloud: &'a Cloud,
    bounds: Bounds,
    /// In radians about y.
    turn: f32,
    /// The seconds for which it has billowed.
    age: f64,
    /// The index of its shape, or of its picture.
    form: usize,
    /// From the eye to its middle.
    pub distance: f32,
}

impl<'a> Placed<'a> {
    fn new(scene: &Scene, sky: &Skyscape, cloud: &'a Cloud, form: usize) -> Self {
        let age = sky.age_at(scene.time);
        let middle = (cloud.position.as_dvec3() + cloud.velocity.as_dvec3() * age).as_vec3();
        let turn = ((f64::from(cloud.rotation) + f64::from(cloud.spin) * age) % 360.0).to_radians() as f32;
        let bounds = match cloud.kind {
            CloudKind::Marched => Bounds::centered(Vec3::ZERO, cloud.size)
                .transformed(&(Affine3A::from_translation(middle) * Affine3A::from_rotation_y(turn))),
            CloudKind::Billboard => Bounds::centered(middle, Vec3::splat(cloud.size.truncate().length())),
        };
        Self { cloud, bounds, turn, age, form, distance: middle.distance(scene.camera.position) }
    }
}

/// The boxes of a scene's clouds.
pub(crate) fn reach<'a>(scene: &'a Scene) -> impl Iterator<Item = Bounds> + 'a {
    scene.sky.into_iter().flat_map(|sky| sky.settings.clouds.values().map(|own| Placed::new(scene, sky, own, 0).bounds))
}

#[derive(Default)]
pub(crate) struct Clouds {
    marcher: Option<Marcher>,
    billboards: Billboards,
    noise: Option<Voxels>,
    /// For each cloud of the scene that was last prepared, by name.
    forms: Vec<usize>,
}

fn index_in<T: PartialEq>(all: &mut Vec<T>, own: T) -> usize {
    all.iter().position(|known| *known == own).unwrap_or_else(|| {
        all.push(own);
        all.len() - 1
    })
}

impl Clouds {
    pub fn prepare(&mut self, gpu: &mut Gpu, scene: &Scene) -> Result<()> {
        let Some(sky) = scene.sky.filter(|own| !own.settings.clouds.is_empty()) else { return Ok(()) };
        let (mut recipes, mut faces) = (Scratch::<Recipe>::default(), Scratch::<Face>::default());
        let form = |(name, cloud): (&String, &Cloud)| match (cloud.kind, sky.textures.get(name).map(|own| &own.0)) {
            (CloudKind::Marched, Some(Form::Volume(own))) => {
                index_in(&mut recipes, Recipe::new(name, cloud, Some(own.clone())))
            }
            (CloudKind::Marched, _) => index_in(&mut recipes, Recipe::new(name, cloud, None)),
            (CloudKind::Billboard, Some(Form::Picture(own))) => index_in(&mut faces, Face::Given(own.clone())),
            (CloudKind::Billboard, _) => index_in(&mut faces, Face::Baked(Recipe::new(name, cloud, None))),
        };
        self.forms.clear();
        self.forms.extend(sky.settings.clouds.iter().map(form));
        let noise = self.noise.get_or_insert_with(|| Voxels::billows(BILLOWS));
        self.billboards.prepare(gpu, &faces, noise)?;
        if recipes.is_empty() {
            return Ok(());
        }
        let marcher = match &mut self.marcher {
            Some(marcher) => marcher,
            none => none.insert(Marcher::new(gpu, noise)?),
        };
        marcher.prepare(gpu, &recipes, sky.settings.cloud_cells)
    }

    /// Those that are in sight, the farthest first.
    pub fn in_sight<'a>(&self, scene: &Scene<'a>, view: &View) -> Scratch<Placed<'a>, Placed<'static>> {
        let (Some(sky), sight) = (scene.sky, view.sight()) else { return Scratch::default() };
        let all = sky.settings.clouds.values().zip(&self.forms).map(|(own, &form)| Placed::new(scene, sky, own, form));
        let mut seen: Scratch<_, _> = all.filter(|own| sight.sees(&own.bounds)).collect();
        seen.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        seen
    }

    /// Draws some that have nothing else between them, the farthest first.
    pub fn draw(&self, frame: &mut Frame, scene: &Scene, clouds: &[Placed], lighting: &Lighting, canvas: &Canvas) {
        for run in clouds.chunk_by(|a, b| a.cloud.kind == b.cloud.kind) {
            match (run[0].cloud.kind, self.marcher.as_ref().zip(scene.sky)) {
                (CloudKind::Marched, Some((marcher, sky))) => marcher.draw(frame, run, &sky.settings, lighting, canvas),
                _ => self.billboards.draw(frame, run, canvas),
            }
        }
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.marcher.into_iter().for_each(|own| own.destroy(gpu));
        self.billboards.destroy(gpu);
    }
}
