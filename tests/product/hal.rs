//! The HAL's checks, on every backend and on GL drivers poorer than this machine's.

use diptych::backend_gl::GlApi;
use diptych::backend_gl::{GlBackend, GlOptions};
use diptych::conformance::hal::CHECKS;
use diptych::conformance::{Case, Contender, Snapshots};
use diptych::hal::{Backend, Gpu, Target};

use crate::support::on_each_device;

fn assert_checks_pass(gpu: &mut Gpu) {
    let failures: Vec<_> = CHECKS.iter().filter_map(|check| Some((check.name, check.run(gpu).err()?))).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

fn without(api: GlApi, extensions: &[&str]) -> diptych::hal::Result<Gpu> {
    Ok(Gpu::new(backend(api, extensions)?, Target::native()))
}

fn backend(api: GlApi, extensions: &[&str]) -> diptych::hal::Result<Box<dyn Backend>> {
    let options = GlOptions {
        api,
        masked_extensions: extensions.iter().map(ToString::to_string).collect(),
        ..Default::default()
    };
    Ok(Box::new(GlBackend::open(&options, |_| true)?))
}

#[test]
fn every_check_passes_on_every_backend() {
    on_each_device(assert_checks_pass);
}

#[test]
fn core_works_without_clip_control() {
    let mut gpu = without(GlApi::Core, &["GL_ARB_clip_control"]).unwrap();
    assert!(!gpu.capabilities().exact_depth);
    assert_checks_pass(&mut gpu);
}

#[test]
fn core_draws_lists_without_multi_draw_or_base_instances() {
    for extension in ["GL_ARB_multi_draw_indirect", "GL_ARB_base_instance"] {
        assert_checks_pass(&mut without(GlApi::Core, &[extension]).unwrap());
    }
}

#[test]
fn es_works_without_its_optional_extensions() {
    let optional =
        ["GL_EXT_clip_control", "GL_OES_texture_float_linear", "GL_EXT_float_blend", "GL_EXT_disjoint_timer_query"];
    let mut gpu = without(GlApi::Es, &optional).unwrap();
    let left = gpu.capabilities();
    assert!(!left.exact_depth && !left.float32_filter && !left.float32_blend);
    assert_checks_pass(&mut gpu);

    // These read FP32 in vertex shaders, kernels and the water's depth.
    let mut lineup = diptych::lineup().unwrap();
    lineup.others = vec![Contender::new("poor es", Target::native(), || backend(GlApi::Es, &optional)).unwrap()];
    lineup.snapshots = Snapshots::BuiltIn;
    for case in Case::suite(Ok).unwrap().into_iter().filter(|case| ["rig", "restored"].contains(&case.name.as_str())) {
        let frames = case.frames.clone();
        lineup.run(&case.at(frames)).unwrap().assert_passed();
    }
}

#[test]
fn es_without_renderable_floats_is_refused_by_name() {
    let error = without(GlApi::Es, &["GL_EXT_color_buffer_float"]).err().unwrap();
    assert!(error.to_string().contains("GL_EXT_color_buffer_float"), "{error}");
}
