//! What a shader needs bound, and what passes between its stages.

use naga::valid::ModuleInfo;
use naga::{AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, Module, ScalarKind, TypeInner};

use super::Fault;
use super::link::Linked;
use crate::{Format, TextureKind};

/// `@group(group) @binding(index)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The number in `@group`.
    pub group: u32,
    /// The number in `@binding`.
    pub index: u32,
}

/// What a shader gets from a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SampleKind {
    /// Floats, which may be the raw values of a depth texture.
    Float,
    /// Unsigned integers.
    Uint,
    /// The result of a depth comparison.
    Depth,
}

/// The type of a shader's resource. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind {
    /// A uniform block.
    Uniform {
        /// Its size in bytes.
        size: u32,
    },
    /// A storage buffer.
    Storage {
        /// The least size that it takes, in bytes.
        size: u32,
        /// Whether the shader may write it.
        writable: bool,
    },
    /// A texture that is read.
    Texture {
        /// How its layers are addressed.
        kind: TextureKind,
        /// What the shader gets from it.
        sample: SampleKind,
        /// The sampler that it is sampled with; without one it is only loaded from.
        sampler: Option<Slot>,
    },
    /// A texture that is written.
    StorageTexture {
        /// How its layers are addressed.
        kind: TextureKind,
        /// The layout of a texel.
        format: Format,
    },
    /// A sampler.
    Sampler {
        /// Whether it is a `sampler_comparison`.
        comparison: bool,
    },
}

impl BindingKind {
    pub(crate) fn is_written(self) -> bool {
        matches!(self, Self::Storage { writable: true, .. } | Self::StorageTexture { .. })
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Uniform { .. } | Self::Storage { .. } => "buffer",
            Self::Texture { .. } | Self::StorageTexture { .. } => "texture",
            Self::Sampler { .. } => "sampler",
        }
    }
}

/// A resource that a shader uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in the source.
    pub name: String,
    /// Where it is bound.
    pub slot: Slot,
    /// Its type.
    pub kind: BindingKind,
    /// Its variable in the program's module.
    pub variable: Handle<GlobalVariable>,
    /// The stages that use it.
    pub stages: Vec<naga::ShaderStage>,
}

pub(super) fn bindings(module: &Module, info: &ModuleInfo, linked: &Linked) -> Result<Vec<Binding>, Fault> {
    let entries = || (0..module.entry_points.len()).map(|i| (module.entry_points[i].stage, info.get_entry_point(i)));
    let slot_of = |variable: Handle<GlobalVariable>| {
        module.global_variables[variable].binding.map(|at| Slot { group: at.group, index: at.binding })
    };
    let mut bindings: Vec<Binding> = Vec::new();
    for (variable, global) in module.global_variables.iter() {
        let stages: Vec<_> = entries().filter(|(_, uses)| !uses[variable].is_empty()).map(|(stage, _)| stage).collect();
        let Some(slot) = slot_of(variable).filter(|_| !stages.is_empty()) else { continue };
        let name = linked.written_name(global.name.as_deref().unwrap_or_default()).to_owned();
        let fault = |problem: &str| (module.global_variables.get_span(variable), format!("`{name}` {problem}"));

        let pairs = entries().flat_map(|(_, uses)| &uses.sampling_set).filter(|pair| pair.image == variable);
        let mut samplers = pairs.filter_map(|pair| slot_of(pair.sampler));
        let sampler = samplers.next();
        if samplers.any(|other| Some(other) != sampler) {
            return Err(fault("is used with two samplers, which GLSL cannot express; bind the texture twice"));
        }
        if bindings.iter().any(|other| other.slot == slot) {
            return Err(fault("has the same group and binding as another resource"));
        }
        let kind = binding_kind(module, global, sampler).ok_or_else(|| fault("has a type that cannot be bound"))?;
        bindings.push(Binding { name, slot, kind, variable, stages });
    }
    bindings.sort_by_key(|binding| binding.slot);
    Ok(bindings)
}

fn binding_kind(module: &Module, global: &GlobalVariable, sampler: Option<Slot>) -> Option<BindingKind> {
    let ty = &module.types[global.ty].inner;
    Some(match (global.space, ty) {
        (AddressSpace::Uniform, _) => BindingKind::Uniform { size: ty.size(module.to_ctx()) },
        (AddressSpace::Storage { access }, _) => BindingKind::Storage {
            size: ty.size(module.to_ctx()),
            writable: access.contains(naga::StorageAccess::STORE),
        },
        (_, &TypeInner::Sampler { comparison }) => BindingKind::Sampler { comparison },
        (_, &TypeInner::Image { dim, arrayed, class }) => {
            let kind = match (dim, arrayed) {
                (ImageDimension::D2, false) => TextureKind::D2,
                (ImageDimension::D2, true) => TextureKind::Array,
                (ImageDimension::Cube, false) => TextureKind::Cube,
                (ImageDimension::D3, false) => TextureKind::D3,
                _ => return None,
            };
            let sample = match class {
                ImageClass::Sampled { kind: ScalarKind::Float, multi: false } => SampleKind::Float,
                ImageClass::Sampled { kind: ScalarKind::Uint, multi: false } => SampleKind::Uint,
                ImageClass::Depth { multi: false } => SampleKind::Depth,
                ImageClass::Storage { format, access: naga::StorageAccess::STORE } => {
                    let name = format!("{format:?}").to_lowercase();
                    let format = Format::COLOR.iter().copied().find(|own| own.storage_name() == Some(&name))?;
                    return Some(BindingKind::StorageTexture { kind, format });
                }
                _ => return None,
            };
            BindingKind::Texture { kind, sample, sampler }
        }
        _ => return None,
    })
}

/// An `@location` input or output of an entry point.
#[derive(PartialEq)]
pub(crate) struct Location<'a> {
    pub index: u32,
    pub ty: &'a TypeInner,
    pub interpolation: Option<naga::Interpolation>,
    pub sampling: Option<naga::Sampling>,
}

/// The inputs and the outputs of an entry point.
pub(crate) fn locations<'a>(module: &'a Module, function: &naga::Function) -> [Vec<Location<'a>>; 2] {
    fn collect<'a>(module: &'a Module, ty: Handle<naga::Type>, binding: &Option<naga::Binding>) -> Vec<Location<'a>> {
        match (binding, &module.types[ty].inner) {
            (&Some(naga::Binding::Location { location, interpolation, sampling, .. }), ty) => {
                vec![Location { index: location, ty, interpolation, sampling }]
            }
            (None, TypeInner::Struct { members, .. }) => {
                members.iter().flat_map(|member| collect(module, member.ty, &member.binding)).collect()
            }
            _ => Vec::new(),
        }
    }
    [
        function.arguments.iter().flat_map(|argument| collect(module, argument.ty, &argument.binding)).collect(),
        function.result.iter().flat_map(|result| collect(module, result.ty, &result.binding)).collect(),
    ]
}
