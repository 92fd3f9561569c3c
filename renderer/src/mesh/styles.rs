//! The shaders and the cube maps that materials name.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU32;

use diptych_hal::{Gpu, PassRecorder, Resource, Shader, Texture};

use super::material::BoundMaterial;
use super::variant::Variant;
use crate::custom::{Code, Given, Modules};
use crate::depot::Depot;
use crate::{Result, Scene};

/// Stands for a name in a shader's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(NonZeroU32);

impl Name {
    /// Where it only matters that there is one.
    pub const ANY: Self = Self(NonZeroU32::MIN);

    pub fn of(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Self(NonZeroU32::MIN | hasher.finish() as u32)
    }
}

struct Style {
    name: Name,
    signature: u64,
    modules: Modules,
    displacement: f32,
    given: Given,
}

#[derive(Default)]
pub struct Styles {
    shaders: Vec<Style>,
    /// Each with what multiplies it.
    cubes: Vec<(Name, Texture, f32)>,
}

impl Styles {
    /// Returns whether any shader must be compiled anew.
    pub fn update(&mut self, gpu: &mut Gpu, depot: &mut Depot, scene: &Scene) -> Result<bool> {
        let mut is_changed = false;
        for (index, (table, own)) in scene.shaders.iter().enumerate() {
            let code = Code::new(["shaders", table], (&own.file, &own.code), &own.params, scene.supplies)?;
            let (name, signature) = (Name::of(table), code.signature(own.displacement > 0.0));
            let (displacement, given) = (own.displacement, Given::new(own.params.values(), scene.time));
            match self.shaders.get_mut(index).filter(|known| (known.name, known.signature) == (name, signature)) {
                Some(known) => (known.displacement, known.given) = (displacement, given),
                None => {
                    is_changed = true;
                    self.shaders.insert(index, Style { name, signature, modules: code.modules(), displacement, given });
                }
            }
        }
        self.shaders.truncate(scene.shaders.len());
        self.cubes.clear();
        for (name, own) in scene.cubes {
            let cube = scene.supplies.cube(name)?;
            self.cubes.push((Name::of(name), depot.cube(gpu, cube)?, own.intensity * cube.gain_to_unit_mean()));
        }
        Ok(is_changed)
    }

    fn shader(&self, variant: &Variant) -> Option<&Style> {
        variant.custom.and_then(|name| self.shaders.iter().find(|own| own.name == name))
    }

    fn cube(&self, variant: &Variant) -> Option<&(Name, Texture, f32)> {
        variant.cube.and_then(|name| self.cubes.iter().find(|own| own.0 == name))
    }

    /// Refuses a material that names what the scene lacks.
    pub fn check(&self, material: &BoundMaterial) -> Result<()> {
        let BoundMaterial { source, variant, .. } = material;
        let shader = source.shader.as_ref().filter(|_| self.shader(variant).is_none()).map(|own| (own, "shaders"));
        let lacking =
            shader.or(source.cube.as_ref().filter(|_| self.cube(variant).is_none()).map(|own| (own, "cubes")));
        lacking.map_or(Ok(()), |(name, table)| {
            Err(crate::Error::Model(format!(
                "material `{}` names `{name}`, which is not among the scene's `{table}`",
                source.name
            )))
        })
    }

    /// How far a variant's shader may move its vertices.
    pub fn displacement(&self, variant: &Variant) -> f32 {
        self.shader(variant).map_or(0.0, |own| own.displacement)
    }

    pub fn add_to(&self, shader: Shader, variant: &Variant) -> Shader {
        match self.shader(variant) {
            Some(own) => own.modules.add_to(shader).flag("CUSTOM", true).flag("DISPLACED", own.displacement > 0.0),
            None => shader,
        }
    }

    /// Binds a material, with what it names.
    pub fn bind(&self, pass: &mut PassRecorder, material: &[Resource; 17], variant: &Variant) {
        if !variant.is_styled() {
            pass.bind(1, material);
            return;
        }
        let (mut given, cube) = (self.shader(variant).map_or(Given::new([], 0.0), |own| own.given), self.cube(variant));
        given.displacement = self.shader(variant).map_or(0.0, |own| own.displacement);
        given.cube_scale = cube.map_or(0.0, |own| own.2);
        let mut all = [Resource::None; 19];
        all[..17].copy_from_slice(material);
        (all[17], all[18]) = (pass.uniforms(&given).into(), cube.map(|own| own.1).into());
        pass.bind(1, &all);
    }
}
