//! Users' own WGSL. Theirs is one function in a module, which a shader of ours imports as `package::user`.

mod passes;
mod settings;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use diptych_assets::SettingError;
use diptych_hal::{Shader, ShaderFile, block, shader_file};
use glam::Vec4;
pub(crate) use passes::UserPasses;
pub use settings::{MAX_PARAMS, MAX_PASSES, Param, PassPoint, UserMaterial, UserPass};

use crate::Supplies;
use crate::supplies::lacking;

block! {
    pub(crate) struct Given { params: [Vec4; MAX_PARAMS], time: f32, pub cube_scale: f32, pub displacement: f32, _padding: f32 }
}

impl Given {
    pub fn new<'a>(params: impl IntoIterator<Item = &'a Param>, time: f64) -> Self {
        let mut given = Self { time: time as f32, ..bytemuck::Zeroable::zeroed() };
        given.params.iter_mut().zip(params).for_each(|(room, own)| *room = own.padded());
        given
    }
}

/// The WGSL of one table of a scene.
pub(crate) struct Code<'a> {
    table: [&'a str; 2],
    file: Option<&'a Path>,
    text: &'a str,
    params: &'a BTreeMap<String, Param>,
}

impl<'a> Code<'a> {
    pub fn new(
        table: [&'a str; 2],
        (file, code): (&'a Option<PathBuf>, &'a Option<String>),
        params: &'a BTreeMap<String, Param>,
        supplies: &'a Supplies,
    ) -> Result<Self, SettingError> {
        let text = code.as_deref().or_else(|| Some(&supplies.shaders.get(file.as_ref()?)?.text));
        Ok(Self { table, file: file.as_deref(), text: text.ok_or_else(|| lacking("file").under(&table))?, params })
    }

    /// Changes whenever it must be compiled anew.
    pub fn signature(&self, more: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.file, self.text, more).hash(&mut hasher);
        self.params.iter().for_each(|(name, own)| (name, own.numbers().len()).hash(&mut hasher));
        hasher.finish()
    }

    pub fn modules(&self) -> Modules {
        let mut params = String::from("import package::given::given as _given;\n");
        for (index, (name, own)) in self.params.iter().enumerate() {
            let count = own.numbers().len();
            let (ty, part) = (["f32", "vec2f", "vec3f", "vec4f"][count - 1], &"xyzw"[..count]);
            _ = writeln!(params, "fn {name}() -> {ty} {{ return _given.params[{index}].{part}; }}");
        }
        let label = |key: &str| format!("`{}.{key}`", self.table.join("."));
        let path = self.file.map_or_else(|| label("code"), |own| own.display().to_string());
        Modules {
            user: ShaderFile { path: path.into(), text: self.text.to_owned().into() },
            params: ShaderFile { path: label("params").into(), text: params.into() },
            folder: self.file.and_then(Path::parent).map(Path::to_path_buf),
        }
    }
}

/// What a shader needs to import a user's code.
pub(crate) struct Modules {
    user: ShaderFile,
    params: ShaderFile,
    folder: Option<PathBuf>,
}

impl Modules {
    pub fn add_to(&self, shader: Shader) -> Shader {
        let shader = shader.import_as("user", self.user.clone()).import_as("params", self.params.clone());
        shader.imports([shader_file!("stage.wesl")]).searching(self.folder.as_deref())
    }
}
