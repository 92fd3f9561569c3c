//! What insta keeps: each case's picture and passes, generated GLSL, and the scene schema. `cargo insta review` updates
//! them.

use diptych::backend_gl::GlApi;
use diptych::conformance::{Case, Limit, PictureDifference, Snapshot};
use diptych::hal::naga::ShaderStage;
use diptych::hal::{Format, GridKind, Shader, ShaderFile, Target};
use insta::internals::SnapshotContents;

use crate::support::{DEVICES, open};

#[derive(Clone)]
struct WithinLimit;

impl insta::Comparator for WithinLimit {
    fn matches(&self, stored: &insta::Snapshot, new: &insta::Snapshot) -> bool {
        let decoded = [stored, new].map(|own| match own.contents() {
            SnapshotContents::Binary(Some(bytes)) => Snapshot::decode(bytes, 0).ok(),
            _ => None,
        });
        let [Some(stored), Some(new)] = decoded else { return false };
        stored.frame == new.frame
            && PictureDifference::between(&stored.picture, &new.picture, Limit::SNAPSHOT).is_within_limit()
    }

    fn dyn_clone(&self) -> Box<dyn insta::Comparator> {
        Box::new(Self)
    }
}

#[test]
fn each_case_keeps_its_picture_and_its_passes() {
    let (mut lineup, mut lists) = (diptych::lineup().unwrap(), String::new());
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../conformance/snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_comparator(Box::new(WithinLimit));
    for case in Case::suite(Ok).unwrap() {
        let Some((snapshot, passes)) = lineup.portrait(&case).unwrap() else { continue };
        settings.bind(|| insta::assert_binary_snapshot!(&format!("{}.png", case.key), snapshot.encode()));
        lists += &format!("{}\n    {}\n", case.name, passes.join("\n    "));
    }
    insta::assert_snapshot!("passes", lists);
}

#[test]
fn generated_glsl_is_as_reviewed() {
    let text = "@group(0) @binding(0) var<uniform> scale: vec4f;
        struct Varyings { @builtin(position) clip: vec4f, @location(0) @interpolate(flat, either) instance: u32 }
        @vertex fn place(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Varyings {
            return Varyings(heights_load(vec3i(i32(vertex) % -3)) * scale, instance);
        }
        @fragment fn shade(in: Varyings) -> @location(0) vec4f { return heights_sample(in.clip.xyz) * f32(in.instance); }";
    let shader = Shader::new(ShaderFile::new("sample.wgsl", text)).grid("heights", GridKind::D3(Format::Rgba16f));
    let program = shader.compile(&Target::portable().restrict(*open(DEVICES[0]).capabilities())).unwrap();
    for (name, api) in [("glsl_330", GlApi::Core), ("glsl_300_es", GlApi::Es)] {
        let stages = [ShaderStage::Vertex, ShaderStage::Fragment]
            .map(|stage| diptych::backend_gl::glsl(&program, stage, api).unwrap());
        insta::assert_snapshot!(name, stages.join("\n"));
    }
}

#[test]
fn the_published_schema_is_this_version_s() {
    // Both are parsed from text, which can round the last digit of a number.
    let [published, own] =
        [include_str!("../../docs/scene.schema.json"), &diptych::world::SceneSettings::schema().to_string()]
            .map(|own| serde_json::from_str::<serde_json::Value>(own).unwrap());
    pretty_assertions::assert_eq!(published, own, "write it anew with `diptych schema`");
}
