//! Subtractive meshes and portals in a scene.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use diptych_assets::generate::Shape;
use diptych_assets::setting::{self, MAX_DISTANCE, SettingError};
use diptych_assets::{Bounds, Field, Model, Transform, choice};
use diptych_hal::Gpu;
use diptych_renderer::{
    Beyond, Carve, Environment, EnvironmentSettings, Exposure, Opening, Output, Portal, Role, SkyPreset,
};
use glam::{EulerRot, Quat, UVec2, Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::media::{Reader, unread};
use crate::{Actor, ActorId, Actors, Error, LoadedScene, Result, SceneSource, World};

/// A room reaches so far past its opening's plane, and stops so far above its sill: the face of a wall is cut, and a floor is not.
const MARGIN: f32 = 0.005;

choice! {
    /// What shows where a model has carved.
    pub enum CarveKind {
        /// Its own back faces, as in a niche, a crater or a cutaway.
        Lined = "lined",
        /// What lies behind, as through a window.
        Open = "open",
    }
}

/// What a subtractive actor does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cutting {
    /// It only carves.
    Plain(CarveKind),
    /// It is the room of a portal, whose placement follows its own.
    Portal(Box<Portal>),
}

impl Cutting {
    pub(crate) fn carve(&self) -> Carve<'_> {
        match self {
            Self::Plain(CarveKind::Lined) => Carve::Lined,
            Self::Plain(CarveKind::Open) => Carve::Open,
            Self::Portal(own) => Carve::Portal(own),
        }
    }
}

/// The `[portals.<name>]` table of a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PortalSettings {
    /// The middle of its sill, on the face of the wall. It faces +z.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Degrees about x, y and z, as for a model.
    #[schemars(with = "[f32; 3]")]
    pub rotation: Vec3,
    /// The width and the height of its opening.
    #[schemars(with = "[f32; 2]")]
    pub size: Vec2,
    /// That's outline.
    pub opening: Opening,
    /// The width, the height and the depth of the box behind it, which can be walked in.
    #[schemars(with = "[f32; 3]")]
    pub room: Vec3,
    /// A closed model in place of that box, with its origin on the sill.
    pub file: Option<PathBuf>,
    /// The other world, as an equirectangular picture in nits.
    pub map: Option<PathBuf>,
    /// Or as a scene, seen from its camera at its start.
    pub scene: Option<PathBuf>,
    /// Or, without either, as a procedural sky.
    pub sky: SkyPreset,
    /// The side of its cube map; absent, a third more than the picture's height.
    pub resolution: Option<u32>,
    /// Turns the other world, in degrees about x, y and z.
    #[schemars(with = "[f32; 3]")]
    pub tilt: Vec3,
    /// From 0, where that world is infinitely far, to 1, where it is painted on the room's walls.
    pub perspective: f32,
    /// Multiplies its light.
    pub intensity: f32,
    #[doc(hidden)]
    #[serde(skip)]
    pub _more: (),
}

impl Default for PortalSettings {
    fn default() -> Self {
        let (position, rotation, opening, file, map, scene, sky, resolution, tilt) = Default::default();
        let (size, room) = (Vec2::new(1.4, 2.4), Vec3::new(10.0, 6.0, 10.0));
        Self {
            position,
            rotation,
            size,
            opening,
            room,
            file,
            map,
            scene,
            sky,
            resolution,
            tilt,
            perspective: 0.3,
            intensity: 1.0,
            _more: (),
        }
    }
}

fn turn(degrees: Vec3) -> Quat {
    let [pitch, yaw, roll] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)
}

#[derive(Clone, Debug)]
enum Source {
    Made(Arc<Beyond>),
    Scene(Arc<LoadedScene>),
}

/// A portal whose other world may yet have to be drawn.
#[derive(Clone, Debug)]
pub(crate) struct Doorway {
    actor: ActorId,
    settings: PortalSettings,
    source: Source,
}

impl PortalSettings {
    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        if self.map.is_some() && self.scene.is_some() {
            return Err(SettingError::new("scene", "cannot be given with `map`"));
        }
        setting::point("position", self.position)?;
        setting::each_within("rotation", self.rotation.to_array(), -36_000.0..=36_000.0)?;
        setting::each_within("tilt", self.tilt.to_array(), -36_000.0..=36_000.0)?;
        setting::each_within("size", self.size.to_array(), 0.01..=MAX_DISTANCE)?;
        setting::each_within("room", self.room.to_array(), 0.02..=MAX_DISTANCE)?;
        if self.file.is_none() && self.size.cmpgt(self.room.truncate()).any() {
            return Err(SettingError::new("room", "must be at least as wide and as high as `size`"));
        }
        setting::each_within("resolution", self.resolution, 16..=4096)?;
        setting::within("perspective", self.perspective, 0.0..=1.0)?;
        setting::within("intensity", self.intensity, 0.0..=1e9)
    }

    fn side(&self, picture: UVec2) -> u32 {
        self.resolution.unwrap_or((picture.y + picture.y / 3).clamp(16, 2048))
    }

    fn transform(&self) -> Transform {
        Transform { translation: self.position, rotation: turn(self.rotation), scale: Vec3::ONE }
    }

    fn room(&self, read: Reader) -> Result<Arc<Model>, SettingError> {
        let Some(path) = &self.file else {
            let mut room = Shape::Box { size: self.room, bevel: 0.0 }.build()?;
            room.nodes[0].rest = Transform::at(Vec3::new(0.0, self.room.y / 2.0 + MARGIN, MARGIN - self.room.z / 2.0));
            return Ok(room.into());
        };
        read(path).map_err(unread("file"))
    }

    fn source(&self, picture: UVec2) -> Result<Source> {
        let Some(path) = &self.scene else {
            let settings =
                EnvironmentSettings { map: self.map.clone(), sky: self.sky, ..EnvironmentSettings::default() };
            return Ok(Source::Made(
                Beyond::of_environment(&Environment::new(&settings, None)?, self.side(picture))?.into(),
            ));
        };
        // A path that names no file may name a built-in scene.
        let name = path
            .file_name()
            .filter(|_| !path.exists() && path.extension().is_none() && path.with_file_name(".").is_dir())
            .map_or(path.as_path(), AsRef::as_ref);
        let loaded = SceneSource::find(name).and_then(|source| {
            match source.parse()?.portals.values().any(|own| own.scene.is_some()) {
                true => Err(Error::Scene("it has a portal to a scene itself".into())),
                false => source.load(),
            }
        });
        Ok(Source::Scene(
            loaded.map_err(|cause| SettingError::new("scene", format_args!("cannot be loaded: {cause}")))?.into(),
        ))
    }

    /// Carries over all but its room and its other world.
    pub(crate) fn apply(&self, actor: &mut Actor) {
        actor.transform = self.transform();
        if let Some(Cutting::Portal(own)) = &mut actor.cutting {
            (own.size, own.opening, own.tilt) = (self.size, self.opening, turn(self.tilt));
            (own.perspective, own.intensity) = (self.perspective, self.intensity);
        }
    }
}

/// Spawns each portal's room.
pub(crate) fn doorways(
    portals: &BTreeMap<String, PortalSettings>,
    picture: UVec2,
    actors: &mut Actors,
    read: Reader,
) -> Result<Vec<Doorway>> {
    let mut doorway = |name: &String, settings: &PortalSettings| {
        let mut room = Actor::new(settings.room(read)?)?;
        (room.name, room.role, room.transform) = (name.clone(), Role::Scenery, settings.transform());
        room.cutting = Some(Cutting::Plain(CarveKind::Open));
        check_carver(room.model(), "file")?;
        Ok(Doorway { source: settings.source(picture)?, actor: actors.spawn(room), settings: settings.clone() })
    };
    portals
        .iter()
        .map(|(name, own)| doorway(name, own).map_err(|error: Error| error.under(&["portals", name])))
        .collect()
}

/// A warning for each portal that opens into the box of another, whose world would show once the eye is through.
pub(crate) fn shared_rooms(portals: &BTreeMap<String, PortalSettings>) -> impl Iterator<Item = String> {
    let pairs = portals.iter().flat_map(|own| portals.iter().map(move |other| (own, other)));
    let opens_into = |own: &PortalSettings, other: &PortalSettings| {
        let past = own.transform().matrix().transform_point3(Vec3::new(0.0, own.size.y / 2.0, -0.1));
        let room = Bounds::centered(other.room * Vec3::new(0.0, 0.5, -0.5), other.room);
        other.file.is_none() && room.distance(other.transform().matrix().inverse().transform_point3(past)) == 0.0
    };
    pairs.filter(move |(own, other)| own.0 != other.0 && opens_into(own.1, other.1)).map(|((own, _), (other, _))| {
        format!("portal `{own}` opens into the room of `{other}`, whose world may show inside it: make `portals.{other}.room` smaller")
    })
}

/// Refuses a model that has no inside to count.
pub(crate) fn check_carver(model: &Model, key: &str) -> Result<(), SettingError> {
    let is_plain = |own: diptych_assets::Part| {
        let material = &model.materials[own.primitive.material];
        own.skin.is_none()
            && own.primitive.targets.is_empty()
            && material.alpha != diptych_assets::AlphaMode::Blend
            && material.transmission == 0.0
    };
    // The faces of a closed mesh cancel out.
    let flat = model.flattened(glam::Affine3A::IDENTITY);
    let facings = flat.parts().flat_map(|own| {
        own.primitive
            .indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| own.primitive.vertices[index as usize].position))
    });
    let (sum, area) = facings
        .map(|[a, b, c]| (b - a).cross(c - a).as_dvec3())
        .fold((glam::DVec3::ZERO, 0.0), |all, own| (all.0 + own, all.1 + own.length()));
    let fits = model.parts().all(is_plain) && sum.length() < 1e-3 * area;
    fits.then_some(()).ok_or_else(|| SettingError::new(key, "needs a closed mesh that is opaque and rigid"))
}

impl Doorway {
    /// Draws its other world if that is a scene, and makes its room a portal.
    pub(crate) fn open(&self, gpu: &mut Gpu, picture: UVec2, actors: &mut Actors) -> Result<()> {
        let beyond = match &self.source {
            Source::Made(own) => own.clone(),
            Source::Scene(scene) => capture(gpu, scene, self.settings.side(picture))?.into(),
        };
        let Ok(actor) = actors.get_mut(self.actor) else { return Ok(()) };
        actor.cutting = Some(Cutting::Portal(Portal::new(beyond, Vec2::ONE).into()));
        self.settings.apply(actor);
        Ok(())
    }
}

fn capture(gpu: &mut Gpu, scene: &LoadedScene, side: u32) -> Result<Beyond> {
    let mut scene = LoadedScene { size: UVec2::splat(side), ..scene.clone() };
    (scene.post.exposure, scene.post.compensation, scene.post.bloom) = (Exposure::Stops(0.0), 0.0, None);
    let mut world = World::new(gpu, &scene)?;
    // What moves would stand frozen.
    world.actors.iter_mut().for_each(|(_, own)| own.is_hidden |= own.role == Role::Fighter);
    (world.mount, world.is_directed) = (None, false);
    let beyond = Beyond::of_views(world.camera.position, side, |camera| {
        world.camera = camera;
        world.seek(gpu, 0)?;
        if gpu.is_dry() {
            world.draw(gpu, Output::Linear)?;
            let side = side as usize;
            return Ok(Field { shape: vec![side, side, 4], values: vec![0.0; side * side * 4] });
        }
        world.linear_picture(gpu)
    });
    world.destroy(gpu);
    beyond
}

impl Actors {
    /// Puts each portal's opening over the origin of its placed room.
    pub(crate) fn place_portals(&mut self, bounds: impl Fn(&Actor) -> Bounds) {
        for (_, actor) in self.iter_mut().filter(|own| matches!(own.1.cutting, Some(Cutting::Portal(_)))) {
            let (origin, Bounds { min, max }) = (actor.origin, bounds(actor));
            let Some(Cutting::Portal(portal)) = &mut actor.cutting else { continue };
            let rise = Vec3::Y * portal.size.y / 2.0;
            (portal.placement, portal.room) =
                (origin * glam::Affine3A::from_translation(rise), Bounds { min: min - rise, max: max - rise });
            portal.middle = Vec3::new(0.0, 1.6f32.min(portal.size.y) - rise.y, portal.room.center().z);
        }
    }
}
