//! What every shader of the renderer can import, and the cache of their variants.

use std::collections::HashMap;
use std::hash::Hash;

use diptych_hal::{Capabilities, Gpu, HdrStorage, Pipeline, Result, Shader, ShaderFile, shader_file};

use crate::baked::{Bakery, Room};
use crate::character::Persona;
use crate::custom::Given;
use crate::light::{Lighting, PackedLight, Projector};
use crate::mist::Mist;
use crate::shadow::{SunMap, SunMaps};
use crate::view::View;

const LIBRARY: [ShaderFile; 26] = [
    shader_file!("canvas.wesl"),
    shader_file!("afterlight/entries.wesl"),
    shader_file!("afterlight/ledger.wesl"),
    shader_file!("character/persona.wesl"),
    shader_file!("custom/given.wesl"),
    shader_file!("decals/painted.wesl"),
    shader_file!("light/indirect.wesl"),
    shader_file!("mist/mist.wesl"),
    shader_file!("prepass/marks.wesl"),
    shader_file!("prepass/motion.wesl"),
    shader_file!("waves.wesl"),
    shader_file!("view.wesl"),
    shader_file!("hdr.wesl"),
    shader_file!("baked/baked.wesl"),
    shader_file!("light/brdf.wesl"),
    shader_file!("light/functions/functions.wesl"),
    shader_file!("light/lamps.wesl"),
    shader_file!("light/lighting.wesl"),
    shader_file!("light/shading.wesl"),
    shader_file!("diagnostic/mark.wesl"),
    shader_file!("prepass/screen.wesl"),
    shader_file!("prepass/surfaces.wesl"),
    shader_file!("screen/sparse.wesl"),
    shader_file!("shadow/cascades.wesl"),
    shader_file!("shadow/pcf.wesl"),
    shader_file!("shadow/shadow.wesl"),
];

pub(crate) fn shader(root: ShaderFile, capabilities: &Capabilities) -> Shader {
    let shader = Shader::new(root).imports(LIBRARY).flag("HDR_ALPHA", capabilities.hdr_storage == HdrStorage::HdrAlpha);
    let shader = shader.block::<View>().block::<Lighting>().block::<PackedLight>().block::<Projector>();
    shader
        .block::<SunMap>()
        .block::<SunMaps>()
        .block::<Bakery>()
        .block::<Room>()
        .block::<Persona>()
        .block::<Given>()
        .block::<Mist>()
}

/// Pipelines or kernels, compiled when a scene first needs them.
pub(crate) struct Variants<K, T = Pipeline>(HashMap<K, T>);

impl<K, T> Default for Variants<K, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, T: Copy + Into<Pipeline>> Variants<K, T> {
    pub fn require(&mut self, key: K, compile: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.0.get(&key) {
            Some(&known) => Ok(known),
            None => Ok(*self.0.entry(key).or_insert(compile()?)),
        }
    }

    /// A variant that was required before the frame began.
    pub fn get(&self, key: &K) -> &T {
        &self.0[key]
    }

    pub fn forget(&mut self, gpu: &mut Gpu, is_stale: impl Fn(&K) -> bool) {
        self.0.extract_if(|key, _| is_stale(key)).for_each(|(_, own)| gpu.destroy_pipeline(own));
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.0.into_values().for_each(|pipeline| gpu.destroy_pipeline(pipeline));
    }
}

/// Whether a shader that has many uniforms of its own must leave out half the list of lights, by `FEW_LIGHTS`.
pub fn is_cramped(capabilities: &Capabilities) -> bool {
    capabilities.fragment_uniforms < 300
}
