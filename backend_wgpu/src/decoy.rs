//! Mesa 22's software Vulkan driver looks for uniforms to inline, and can crash if it finds some in a stage's fourth block.
//! There, a block that nothing reads takes that place. To leave room for one before any binding, binding `n` is wgpu's `2n + 1`.

use diptych_hal::{Binding, BindingKind, Program};
use wgpu::naga::{Module, ShaderStage};

pub(crate) fn is_needed(adapter: &wgpu::Adapter) -> bool {
    let info = adapter.get_info();
    info.driver == "llvmpipe" && info.driver_info.starts_with("Mesa 22.")
}

/// wgpu's number for a binding. That of its decoy is one less.
pub(crate) fn spread(index: u32) -> u32 {
    2 * index + 1
}

/// The HAL's number for one of wgpu's bindings. A decoy is given what the binding after it is.
pub(crate) fn source(binding: u32) -> usize {
    binding as usize / 2
}

pub(crate) fn renumbered(module: &Module) -> Module {
    let mut module = module.clone();
    let bindings = module.global_variables.iter_mut().filter_map(|own| own.1.binding.as_mut());
    bindings.for_each(|own| own.binding = spread(own.binding));
    module
}

/// The stages in which a binding is the fourth uniform block.
pub(crate) fn stages_of(program: &Program, binding: &Binding) -> Vec<ShaderStage> {
    let is_block = |own: &Binding| matches!(own.kind, BindingKind::Uniform { .. });
    let place = |own: &Binding| (own.slot.group, own.slot.index);
    let earlier = program.bindings.iter().filter(|own| is_block(own) && place(own) < place(binding));
    let is_fourth = |stage: &ShaderStage| earlier.clone().filter(|own| own.stages.contains(stage)).count() == 3;
    binding.stages.iter().copied().filter(|own| is_block(binding) && is_fourth(own)).collect()
}
