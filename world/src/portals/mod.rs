//! Openings in a scene through which another world shows.

mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;

use diptych_assets::{Bounds, Field, SettingError};
use diptych_hal::Gpu;
use diptych_renderer::{Beyond, Environment, EnvironmentSettings, Exposure, Output, Portal, Role};
use glam::{UVec2, Vec2, Vec3};
pub use settings::PortalSettings;
pub(crate) use settings::shared_rooms;

use crate::carving::check_carver;
use crate::media::Reader;
use crate::{Actor, ActorId, Actors, CarveKind, Cutting, Error, LoadedScene, Result, SceneSource, World};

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
