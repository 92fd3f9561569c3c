//! Joins a shader and its imports into one WGSL text.

use std::borrow::Cow;
use std::path::Path;

use wesl::syntax::{Attribute, GlobalDeclaration, PathOrigin};
use wesl::{CompileOptions, CompileResult, Diagnostic, EscapeMangler, Feature, ModulePath, ResolveError, SourceMap};

use super::{Shader, ShaderFile, locate};
use crate::error::error;
use crate::{Error, Result};

pub(super) struct Linked<'a> {
    shader: &'a Shader,
    result: CompileResult,
    pub text: String,
}

pub(super) fn link(shader: &Shader, is_kernel: bool) -> Result<Linked<'_>> {
    let mut options = CompileOptions {
        // naga validates the result, after the generated functions have joined it.
        validate: false,
        keep: is_kernel.then(|| vec!["cell".into(), "Params".into()]),
        ..CompileOptions::default()
    };
    options.features.default = Feature::Disable;
    options.features.flags.extend(shader.flags.iter().map(|flag| (flag.clone(), Feature::Enable)));
    let result =
        wesl::compile_sourcemap(&root_module(), &Files(shader), &EscapeMangler, &options).map_err(|error| {
            let Diagnostic { error, detail } = Diagnostic::from(error);
            let path = detail.display_name.as_deref().unwrap_or(&shader.root.path);
            match (detail.source, detail.span) {
                (Some(source), Some(span)) => locate::error_in(path, &source, span.start, error),
                _ => locate::error_near_name(path, shader.text_at(path).as_deref(), &error.to_string()),
            }
        })?;
    let linked = Linked { shader, text: result.to_string(), result };
    if is_kernel && !linked.declares("cell") {
        return Err(error!(Shader, "{}: a kernel needs a function named `cell`", shader.root.path));
    }
    Ok(linked)
}

/// No file stem looks like this, so no import can collide with the root.
fn root_module() -> ModulePath {
    ModulePath::new(PathOrigin::Absolute, vec!["__root".into()])
}

impl Shader {
    fn text_at(&self, path: &str) -> Option<Cow<'static, str>> {
        let mut all = std::iter::once(&self.root).chain(&self.imports).chain(self.aliases.iter().map(|own| &own.1));
        let held = all.find(|file| file.path == path).cloned();
        held.or_else(|| ShaderFile::read(Path::new(path)).ok()).map(|file| file.text)
    }

    fn file(&self, module: &ModulePath) -> Option<ShaderFile> {
        if *module == root_module() {
            return Some(self.root.clone());
        }
        let name = module.components.join("/");
        let held = self.imports.iter().find(|file| Path::new(&*file.path).file_stem() == Some(name.as_ref()));
        self.aliases.iter().find(|own| own.0 == name).map(|own| &own.1).or(held).cloned().or_else(|| {
            let stem = self.folder.as_ref()?.join(&name);
            ["wesl", "wgsl"].iter().find_map(|extension| ShaderFile::read(&stem.with_extension(extension)).ok())
        })
    }
}

/// Keeps wesl's trait out of the public API.
struct Files<'a>(&'a Shader);

impl wesl::Resolver for Files<'_> {
    fn resolve_source<'a>(&'a self, module: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let file =
            self.0.file(module).ok_or_else(|| ResolveError::ModuleNotFound(module.clone(), "no such file".into()))?;
        Ok(file.text.trim_start_matches('\u{feff}').to_owned().into())
    }

    fn display_name(&self, module: &ModulePath) -> Option<String> {
        self.0.file(module).map(|file| file.path.into_owned())
    }
}

impl Linked<'_> {
    pub fn declares(&self, name: &str) -> bool {
        self.result.syntax.global_declarations.iter().any(|item| locate::name_of(item).as_deref() == Some(name))
    }

    pub fn is_vertex_only(&self) -> bool {
        let has = |stage: Attribute| {
            self.result.syntax.global_declarations.iter().any(|item| match item.node() {
                GlobalDeclaration::Function(function) => function.attributes.iter().any(|a| *a.node() == stage),
                _ => false,
            })
        };
        has(Attribute::Vertex) && !has(Attribute::Fragment)
    }

    /// A declaration's name as its author wrote it.
    pub fn written_name<'a>(&'a self, linked_name: &'a str) -> &'a str {
        self.result.sourcemap.get_decl(linked_name).map_or(linked_name, |(_, name)| name)
    }

    /// An error that names the file and line behind a span of the linked text.
    pub fn error_at(&self, span: Option<naga::Span>, message: String) -> Error {
        let sources = &self.result.sourcemap;
        let words = message.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').map(|piece| {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            format!("{}{}", self.written_name(word), &piece[word.len()..])
        });
        let message: String = words.collect();
        let located = span.and_then(naga::Span::to_range).and_then(|range| {
            let (declaration, offset) = locate::original(&self.result.syntax, &self.text, range.start)?;
            let root = root_module();
            let module = declaration.and_then(|name| Some(sources.get_decl(&name)?.0)).unwrap_or(&root);
            Some(locate::error_in(sources.get_display_name(module)?, sources.get_source(module)?, offset, &message))
        });
        located.unwrap_or_else(|| error!(Shader, "{}: {message}", self.shader.root.path))
    }
}
