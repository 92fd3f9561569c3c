use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use diptych_assets::{Checked, Dials, Mobility, SettingError, Shading, setting};
use diptych_sims::{Fire, Fog, Grass, Ocean, Puddles, Shower, Snow, Surroundings, Water, Wetness};
use glam::Affine3A;

use crate::{
    Ambient, BakedLight, Camera, CapsuleBody, Carrier, Carving, Character, Closeup, Culling, Decal, Detail,
    EnvironmentSettings, Light, LightingSettings, MAX_DECALS, MAX_LIGHTS, ModelId, Places, Post, Quality, Role,
    Skyscape, Slides, Streaming, Sun, Supplies, Treatment, UserMaterial,
};

/// What [`Scene::render_scale`] can be, as a factor of the picture's size.
pub const RENDER_SCALES: std::ops::RangeInclusive<f32> = 0.25..=2.0;

/// One appearance of a model.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    /// What a profile calls it.
    pub name: &'a str,
    /// Tells it from all others, and stays the same from picture to picture until it jumps. With 0 it has no motion of its own.
    pub identity: u64,
    /// What the after-light stage knows it by, from 1 to [`MAX_ID`](crate::MAX_ID). Several can share one.
    pub id: u16,
    /// Whether the after-light stage and decals take it for a character.
    pub is_character: bool,
    /// Its own light and its skin. What is static has neither.
    pub character: Option<&'a Character<'a>>,
    /// From [`Renderer::add_model`](crate::Renderer::add_model).
    pub model: ModelId,
    /// Where each of its nodes lies in the world, as [`Model::place_nodes`](diptych_assets::Model::place_nodes) gives.
    pub nodes: &'a [Affine3A],
    /// Its morph weights and changes to its materials, as in its [`Pose`](diptych_assets::Pose).
    pub dials: &'a Dials,
    /// Whether it blocks light.
    pub casts_shadow: bool,
    /// The side, in texels, of a map of the sun's shadows around it alone.
    pub shadow_size: Option<u32>,
    /// A map of the sun's shadows around one of its nodes, and the index of that node.
    pub closeup: Option<(&'a Closeup, usize)>,
    /// Its light from a bake's probes; absent, each part takes what is around it now.
    pub ambient: Option<&'a Ambient>,
    /// What it is on a stage. In scenery, nodes with the tag `prop` are props.
    pub role: Role,
    /// The index of the instance that it is an accessory of.
    pub holder: Option<usize>,
    /// A light that shines on it and on nothing else.
    pub fill: Option<Light>,
    /// Where its cloth is wet.
    pub wetness: Option<&'a Wetness>,
    /// The simulation or the terrain that places its vertices, if one does.
    pub carrier: Option<Carrier<'a>>,
    /// Whether it cuts others, or is cut by them.
    pub carving: Carving<'a>,
    /// Makes it static: all its nodes are shown moved by each of these. Its opaque, rigid parts then stay on the device for
    /// as long as the places live, are scenery, and take no fill light and no wetness.
    pub places: Option<&'a Places>,
    #[doc(hidden)]
    pub _more: (),
}

/// Everything to draw at one moment. Of all this, the renderer remembers only what is static and, for blurs, where things were.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// Where it is seen from.
    pub camera: &'a Camera,
    /// Its models.
    pub instances: &'a [Instance<'a>],
    /// Changes to the environment's sun.
    pub sun: Option<&'a Sun>,
    /// Its time of day and its clouds.
    pub sky: Option<&'a Skyscape>,
    /// Its lights besides the sun and the environment's: at most [`MAX_LIGHTS`].
    pub lights: &'a [Light],
    /// How its lights are drawn.
    pub lighting: &'a LightingSettings,
    /// The frames of its lights' functions, and of the sun's.
    pub slides: &'a Slides,
    /// Its baked light, which takes the place of the environment's on meshes, and of lights that are static.
    pub baked: Option<&'a Arc<BakedLight>>,
    /// What casts capsule shadows.
    pub capsules: &'a [CapsuleBody],
    /// Its water.
    pub waters: &'a [Water],
    /// Its open sea.
    pub ocean: Option<&'a Ocean>,
    /// Its puddles.
    pub puddles: Option<&'a Puddles>,
    /// Its snow.
    pub snow: Option<&'a Snow>,
    /// Its ground fog.
    pub fog: Option<&'a Fog>,
    /// Its effects. One whose particles are meshes shows only as the [`Carrier`] of an instance.
    pub showers: &'a [Shower],
    /// Its collision space and its wind, which diagnostics and dust show.
    pub surroundings: Option<Surroundings<'a>>,
    /// Its fire.
    pub fire: Option<&'a Fire>,
    /// Its grass.
    pub grass: Option<&'a Grass>,
    /// How its water is shaded. Each of a model's materials says so for itself.
    pub shading: Shading,
    /// How light becomes a picture.
    pub post: &'a Post,
    /// Its fog, its after-light stage, its grades and users' passes.
    pub treatment: &'a Treatment,
    /// Its decals: at most [`MAX_DECALS`], painted in the order of their names.
    pub decals: &'a BTreeMap<String, Decal>,
    /// The shaders that materials name.
    pub shaders: &'a BTreeMap<String, UserMaterial>,
    /// The cube maps that materials name.
    pub cubes: &'a BTreeMap<String, EnvironmentSettings>,
    /// The files that its treatment, decals, shaders, cubes and skins name.
    pub supplies: &'a Supplies,
    /// Changes at each cut. Anti-aliasing and motion blur then take nothing from earlier pictures.
    pub take: u32,
    /// Multiplies the size at which it is drawn, within [`RENDER_SCALES`]. The picture is then resized.
    pub render_scale: f32,
    /// Lowers the other settings.
    pub quality: Quality,
    /// What may be left out because it cannot be seen.
    pub culling: Culling,
    /// What may be left out because it is far away.
    pub detail: Detail,
    /// Which mip levels are on the device, of the models that were prepared for it.
    pub streaming: Option<Streaming>,
    /// Whether the picture is wanted on time, rather than with every mip level that it needs.
    pub is_hurried: bool,
    /// The seconds by which the moment lies before the simulations' last step.
    pub lag: f32,
    /// The moment, in seconds. Exposure adapts by the time since the last picture, and starts afresh if time goes back.
    pub time: f64,
    /// Whether the picture keeps to itself: automatic exposure forgets it, and it takes no shadows from an earlier one.
    pub stands_alone: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl<'a> Instance<'a> {
    /// A model that moves and casts a shadow, with its nodes at some places in the world.
    pub fn new(model: ModelId, nodes: &'a [Affine3A]) -> Self {
        static NO_DIALS: Dials = Dials(BTreeMap::new());
        Self {
            name: "",
            identity: 0,
            id: 1,
            is_character: false,
            character: None,
            model,
            nodes,
            dials: &NO_DIALS,
            casts_shadow: true,
            shadow_size: None,
            closeup: None,
            ambient: None,
            role: Role::Fighter,
            holder: None,
            fill: None,
            wetness: None,
            carrier: None,
            carving: Carving::Whole,
            places: None,
            _more: (),
        }
    }
}

/// What a scene that sets nothing borrows.
#[derive(Default)]
struct Plain {
    lighting: LightingSettings,
    slides: Slides,
    post: Post,
    treatment: Treatment,
    decals: BTreeMap<String, Decal>,
    shaders: BTreeMap<String, UserMaterial>,
    cubes: BTreeMap<String, EnvironmentSettings>,
    supplies: Supplies,
}

impl<'a> Scene<'a> {
    /// Some models in the environment's light, at time 0, with every setting at its default.
    pub fn new(camera: &'a Camera, instances: &'a [Instance<'a>]) -> Self {
        static PLAIN: LazyLock<Plain> = LazyLock::new(Plain::default);
        let Plain { lighting, slides, post, treatment, decals, shaders, cubes, supplies } = &*PLAIN;
        Self {
            camera,
            instances,
            sun: None,
            sky: None,
            lights: &[],
            lighting,
            slides,
            baked: None,
            capsules: &[],
            waters: &[],
            ocean: None,
            puddles: None,
            snow: None,
            fog: None,
            showers: &[],
            surroundings: None,
            fire: None,
            grass: None,
            shading: Shading::Physical,
            post,
            treatment,
            decals,
            shaders,
            cubes,
            supplies,
            take: 0,
            render_scale: 1.0,
            quality: Quality::default(),
            culling: Culling::default(),
            detail: Detail::default(),
            streaming: None,
            is_hurried: false,
            lag: 0.0,
            time: 0.0,
            stands_alone: false,
            _more: (),
        }
    }

    /// Those that no bake stands in for.
    pub(crate) fn live_lights(&self) -> impl Iterator<Item = &'a Light> + use<'a> {
        let is_baked = self.baked.is_some();
        self.lights.iter().filter(move |own| !is_baked || own.mobility != Mobility::Static)
    }

    /// Its snow, unless terrains draw that.
    pub(crate) fn snow_sheet(&self) -> Option<&'a Snow> {
        self.snow.filter(|own| own.settings().open.is_none())
    }

    /// Whether mirror images show stand-ins. On a stage they must, since its mask holds only what the camera itself sees.
    pub(crate) fn mirrors_sketches(&self) -> bool {
        self.detail.stand_ins || self.shading != Shading::Physical || self.sun.is_some_and(|sun| sun.stage.is_some())
    }

    pub(crate) fn validate(&self) -> Result<(), SettingError> {
        setting::within("render_scale", self.render_scale, RENDER_SCALES)?;
        self.camera.validate().map_err(|error| error.under(&["camera"]))?;
        self.post.validate().map_err(|error| error.under(&["post"]))?;
        self.treatment.validate()?;
        setting::at_most("decals", self.decals.len() as u64, MAX_DECALS as u64)?;
        self.decals.check("decals").and(self.shaders.check("shaders"))?;
        self.culling.validate().map_err(|error| error.under(&["culling"]))?;
        self.detail.validate().map_err(|error| error.under(&["detail"]))?;
        self.streaming.iter().try_for_each(Streaming::validate).map_err(|error| error.under(&["streaming"]))?;
        self.sun.map(Sun::validate).transpose().map_err(|error| error.under(&["sun"]))?;
        self.sky.iter().try_for_each(|own| own.settings.validate()).map_err(|error| error.under(&["sky"]))?;
        let mut fills = self.instances.iter().flat_map(|instance| &instance.fill);
        fills.try_for_each(Light::validate).map_err(|error| error.under(&["fill"]))?;
        self.lighting.validate().map_err(|error| error.under(&["lighting"]))?;
        for own in self.instances {
            own.character.and_then(|own| own.skin).iter().try_for_each(|own| own.0.check("skin"))?;
            setting::each_within("shadow_size", own.shadow_size, 16..=8192)?;
            own.closeup.iter().try_for_each(|own| own.0.validate()).map_err(|error| error.under(&["closeup"]))?;
        }
        self.capsules
            .iter()
            .try_for_each(|own| own.look.validate())
            .map_err(|error| error.under(&["capsule_shadows"]))?;
        if self.sun.iter().flat_map(|own| &own.function).any(|own| self.slides.projection(own, 0.0).is_none())
            || self.lights.iter().flat_map(|own| own.projection).any(|own| !self.slides.shows(&own))
        {
            return Err(SettingError::new("function", "has no frames among the scene's slides"));
        }
        setting::at_most("lights", self.lights.len() as u64, MAX_LIGHTS as u64)?;
        self.lights.iter().try_for_each(Light::validate).map_err(|error| error.under(&["lights"]))
    }
}
