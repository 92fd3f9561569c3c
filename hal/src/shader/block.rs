//! Keeps a Rust struct and its WGSL twin from drifting apart.

use super::Fault;
use super::link::Linked;

/// A Rust struct that mirrors a WGSL struct of the same name. Declare one with [`block!`](crate::block).
pub trait Block: bytemuck::Pod {
    /// The name of both structs.
    const NAME: &'static str;
    /// The name and byte offset of each field.
    const FIELDS: &'static [(&'static str, usize)];
}

/// Declares a `#[repr(C)]`, `Pod` struct that is a [`Block`]. Fields whose names start with `_` are padding.
///
/// The crate that uses it needs `bytemuck` as a dependency of its own, with the feature `derive`.
///
/// ```
/// diptych_hal::block! {
///     struct Params { direction: [f32; 3], speed: f32 }
/// }
/// ```
#[macro_export]
macro_rules! block {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $ty:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, ::bytemuck::Pod, ::bytemuck::Zeroable)]
        $vis struct $name { $($(#[$field_meta])* $field_vis $field: $ty),* }

        impl $crate::Block for $name {
            const NAME: &'static str = stringify!($name);
            const FIELDS: &'static [(&'static str, usize)] =
                &[$((stringify!($field), ::std::mem::offset_of!($name, $field))),*];
        }
    };
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    name: &'static str,
    fields: &'static [(&'static str, usize)],
}

impl Layout {
    pub fn of<B: Block>() -> Self {
        Self { name: B::NAME, fields: B::FIELDS }
    }

    /// A variant that does not use the struct has nothing to check.
    pub fn check(&self, module: &naga::Module, linked: &Linked) -> Result<(), Fault> {
        let rust: Vec<_> = self.fields.iter().copied().filter(|(name, _)| !name.starts_with('_')).collect();
        for (handle, ty) in module.types.iter() {
            let naga::TypeInner::Struct { members, .. } = &ty.inner else { continue };
            if ty.name.as_deref().map(|name| linked.written_name(name)) != Some(self.name) {
                continue;
            }
            let wgsl: Vec<_> = members.iter().map(|m| (m.name.as_deref().unwrap_or(""), m.offset as usize)).collect();
            if let Some(index) = (0..rust.len().max(wgsl.len())).find(|&index| rust.get(index) != wgsl.get(index)) {
                let [wgsl, rust] = [&wgsl, &rust].map(|fields| {
                    fields.get(index).map_or("nothing".into(), |(name, offset)| format!("`{name}` at byte {offset}"))
                });
                return Err((
                    module.types.get_span(handle),
                    format!("`{}` has {wgsl} where Rust has {rust}", self.name),
                ));
            }
        }
        Ok(())
    }
}
