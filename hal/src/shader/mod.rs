//! WGSL with imports and conditions, compiled once into a [`Program`] that every backend accepts.

mod block;
mod link;
mod locate;
mod portability;
mod reflect;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use block::Block;
use naga::valid::{Capabilities as Features, ModuleInfo, ValidationFlags, Validator};
pub use reflect::{Binding, BindingKind, SampleKind, Slot};
pub(crate) use reflect::{Location, locations};

use crate::error::error;
use crate::{Capabilities, GridKind, Result, kernel};

/// The text of one `.wesl` or `.wgsl` file. Others import it as `package::<file stem>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderFile {
    /// What errors call it.
    pub path: Cow<'static, str>,
    /// Its source.
    pub text: Cow<'static, str>,
}

impl ShaderFile {
    /// A file held in memory.
    pub const fn new(path: &'static str, text: &'static str) -> Self {
        Self { path: Cow::Borrowed(path), text: Cow::Borrowed(text) }
    }

    /// Reads a file.
    ///
    /// # Errors
    /// The system's, if the file cannot be read or is not UTF-8.
    pub fn read(path: &Path) -> std::io::Result<Self> {
        Ok(Self { path: path.display().to_string().into(), text: std::fs::read_to_string(path)?.into() })
    }
}

/// Embeds the shader at a path relative to the calling Rust file, as a [`ShaderFile`].
#[macro_export]
macro_rules! shader_file {
    ($path:literal) => {
        $crate::ShaderFile::new($path, include_str!($path))
    };
}

/// One variant of a shader: a root file, what it may import, and the conditions that hold.
#[derive(Clone, Debug)]
pub struct Shader {
    root: ShaderFile,
    imports: Vec<ShaderFile>,
    aliases: Vec<(&'static str, ShaderFile)>,
    folder: Option<PathBuf>,
    flags: Vec<String>,
    grids: Vec<(String, GridKind)>,
    blocks: Vec<block::Layout>,
    pub(crate) outputs: usize,
}

impl Shader {
    /// A shader whose entry points are in `root`.
    pub fn new(root: ShaderFile) -> Self {
        let (imports, folder, flags, grids, blocks) = Default::default();
        Self { root, imports, aliases: Vec::new(), folder, flags, grids, blocks, outputs: 1 }
    }

    /// Reads the root from disk. `import package::name` then also finds `name.wesl` or `name.wgsl` beside it.
    ///
    /// # Errors
    /// `Shader` if the file cannot be read or is not UTF-8.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let root = ShaderFile::read(path).map_err(|cause| error!(Shader, "{}: {cause}", path.display()))?;
        Ok(Self { folder: path.parent().map(Path::to_path_buf), ..Self::new(root) })
    }

    /// Makes files available to `import`.
    pub fn imports(mut self, files: impl IntoIterator<Item = ShaderFile>) -> Self {
        self.imports.extend(files);
        self
    }

    /// Makes a file available as `package::<name>`, whatever it is called.
    pub fn import_as(mut self, name: &'static str, file: ShaderFile) -> Self {
        self.aliases.push((name, file));
        self
    }

    /// Has `import package::name` also find `name.wesl` or `name.wgsl` in a folder.
    pub fn searching(self, folder: Option<&Path>) -> Self {
        Self { folder: folder.map(Path::to_path_buf), ..self }
    }

    /// Sets a condition for `@if(NAME)`. One never set is false.
    pub fn flag(mut self, name: &str, on: bool) -> Self {
        self.flags.extend(on.then(|| name.into()));
        self
    }

    /// Sets several conditions for `@if(NAME)`.
    pub fn flags<'a>(self, all: impl IntoIterator<Item = (&'a str, bool)>) -> Self {
        all.into_iter().fold(self, |own, (name, on)| own.flag(name, on))
    }

    /// Gives the shader `<name>_size()`, `<name>_load(cell)` and `<name>_sample(uv)`, which clamp at the edges and
    /// work however the device stores the grid. Grids take up group 3, and are bound in the order declared.
    pub fn grid(mut self, name: &str, kind: GridKind) -> Self {
        self.grids.push((name.into(), kind));
        self
    }

    /// Makes a kernel fill up to four 2D grids of one kind and size. Its `cell` then returns a matrix, with a column for each.
    pub fn outputs(self, count: usize) -> Self {
        Self { outputs: count, ..self }
    }

    /// Checks, when compiling, that the WGSL struct of the same name as `B` has `B`'s fields at `B`'s offsets.
    pub fn block<B: Block>(mut self) -> Self {
        self.blocks.push(block::Layout::of::<B>());
        self
    }

    /// Links and validates the shader for a device. Needs no GPU.
    ///
    /// # Errors
    /// `Shader` if it does not link or validate, is not portable, or differs from a [`Block`]; `OverLimit` for more
    /// than 8 grids; `Unsupported` for a grid of integers.
    pub fn compile(&self, capabilities: &Capabilities) -> Result<Program> {
        self.compile_as(None, capabilities)
    }

    pub(crate) fn with_replacements(&self, files: &[ShaderFile]) -> Self {
        let mut shader = self.clone();
        for own in std::iter::once(&mut shader.root).chain(&mut shader.imports) {
            let name = Path::new(&*own.path).file_name();
            if let Some(file) = files.iter().find(|file| Path::new(&*file.path).file_name() == name) {
                *own = file.clone();
            }
        }
        shader
    }

    /// With an `output`, the root's `cell` function is wrapped as a kernel.
    pub(crate) fn compile_as(&self, output: Option<GridKind>, capabilities: &Capabilities) -> Result<Program> {
        let mut linked = link::link(self, output.is_some())?;
        let mut generated = kernel::grid_functions(&self.grids, capabilities).map_err(|e| e.within(&self.root.path))?;
        match output {
            Some(output) => {
                generated += &kernel::entry_points(output, self.outputs, linked.declares("Params"), capabilities)
            }
            // ES links no program without a fragment stage.
            None if linked.is_vertex_only() => generated += "@fragment fn depth_only() {}",
            None => {}
        }
        linked.text += &generated;

        let module = naga::front::wgsl::parse_str(&linked.text).map_err(|error| {
            let notes = error.notes().map(|note| format!("; {note}")).collect::<String>();
            linked.error_at(error.labels().next().map(|(span, _)| span), format!("{}{notes}", error.message()))
        })?;
        let info = Validator::new(ValidationFlags::all(), Features::default()).validate(&module).map_err(|error| {
            let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |e| e.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            linked.error_at(error.spans().last().map(|(span, _)| *span), message)
        })?;
        let at_source = |(span, message)| linked.error_at(Some(span), message);
        let must_translate = output.is_some() || module.entry_points.iter().any(|e| !e.stage.compute_like());
        if must_translate {
            portability::check(&module).map_err(at_source)?;
        }
        self.blocks.iter().try_for_each(|layout| layout.check(&module, &linked)).map_err(at_source)?;
        let bindings = reflect::bindings(&module, &info, &linked).map_err(at_source)?;
        Ok(Program { name: self.root.path.to_string(), module, info, bindings, grids: self.grids.clone() })
    }
}

/// A problem at a place in the linked text.
type Fault = (naga::Span, String);

/// A linked and validated shader, as backends receive it.
#[derive(Debug)]
pub struct Program {
    /// The path of its root file.
    pub name: String,
    /// Its code.
    pub module: naga::Module,
    /// naga's analysis of the code.
    pub info: ModuleInfo,
    /// The resources that its entry points use, in the order of their slots.
    pub bindings: Vec<Binding>,
    pub(crate) grids: Vec<(String, GridKind)>,
}

impl Program {
    /// Its entry point for a stage.
    pub fn entry(&self, stage: naga::ShaderStage) -> Option<&naga::EntryPoint> {
        self.module.entry_points.iter().find(|entry| entry.stage == stage)
    }
}
