//! The cost model, against sums done by hand.

use diptych::hal::*;
use diptych::profile::{Bottleneck, Profile, Profiler, calibrate};
use diptych::renderer::Output;
use diptych::world::{SceneSource, World};

use crate::support::{DEVICES, open, open_under};

const PIXELS: f64 = 128.0 * 64.0;

/// One pass over 128×64 pixels: a fragment stage that reads `map`, after so many more vertices that each fetch from it.
fn predict(gpu: &mut Gpu, body: &str, [map, target]: [Format; 2], blend: Blend, vertices: u32) -> (f64, Bottleneck) {
    let fetched = if vertices > 0 { "textureLoad(map, vec2u(corner), 0).x" } else { "0.0" };
    let text = format!(
        "@group(0) @binding(0) var map: texture_2d<f32>;
        fn tap(at: vec2f) -> vec4f {{ return textureLoad(map, bitcast<vec2i>(at), 0); }}
        @vertex fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {{
            return vec4f(f32(corner == 1u) * 4.0 - 1.0, f32(corner == 2u) * 4.0 - 1.0, {fetched}, 1.0);
        }}
        @fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {{ {body} }}"
    );
    let shader = Shader::new(ShaderFile { path: "cost.wgsl".into(), text: text.into() });
    let pipeline = gpu.create_pipeline(&shader, &PipelineDesc { blend, ..PipelineDesc::new(&[target]) }).unwrap();
    let (map, mut profiler) = (gpu.create_texture("map", TextureDesc::new(map, [1, 1])).unwrap(), Profiler::default());
    profiler.begin_frame(gpu, 0).unwrap();
    let mut frame = gpu.frame();
    let picture = frame.transient(target, [128, 64]);
    frame
        .pass("any")
        .color(picture, Load::Keep)
        .pipeline(pipeline)
        .bind(0, &[map.into()])
        .draw(0..vertices.max(3), 0..1);
    frame.submit().unwrap();
    let profile = profiler.finish(gpu).unwrap();
    assert_eq!((profile.passes[0].fragments, profile.predicted_cpu_ms.worst), (Some(PIXELS as u64), Some(0.01)));
    (profile.passes[0].predicted_ms.unwrap() / 1e3, profile.passes[0].bottleneck.unwrap())
}

#[test]
fn a_pass_costs_the_largest_of_its_four_times_on_the_arcade_board() {
    use Format::*;
    let (clock, taps) = (350e6, "return tap(at.xy) + tap(at.yx) + tap(at.zw);");
    let chain = "var v = at; for (var i = 0; i < 40; i++) { v = v * v.yzwx + at; } return v;";
    let cases = [
        (chain, [Rgba8, Rgba8], Blend::Replace, 0, PIXELS * 40.0 / (2.0 * 16.0 * clock), Bottleneck::Arithmetic),
        (taps, [Rgba8, Rgba8], Blend::Replace, 0, PIXELS * 3.0 / (16.0 * clock), Bottleneck::Fetch),
        (taps, [Rgba16f, Rgba8], Blend::Replace, 0, PIXELS * 6.0 / (16.0 * clock), Bottleneck::Fetch),
        (taps, [Rgba32f, Rgba8], Blend::Replace, 0, PIXELS * 12.0 / (16.0 * clock), Bottleneck::Fetch),
        ("return at;", [Rgba8, Rgba16f], Blend::Replace, 0, PIXELS * 8.0 / 32e9, Bottleneck::Bandwidth),
        ("return at;", [Rgba8, Rgba16f], Blend::Add, 0, PIXELS * 16.0 / 32e9, Bottleneck::Bandwidth),
        ("return at;", [R32f, Rgba8], Blend::Replace, 3300, 3300.0 / 33e6, Bottleneck::Vertex),
    ];
    for device in DEVICES {
        let gpu = &mut open_under(device, "arcade");
        for (body, formats, blend, vertices, seconds, bottleneck) in cases {
            let found = predict(gpu, body, formats, blend, vertices);
            assert!(
                (found.0 / seconds - 1.0).abs() < 1e-6 && found.1 == bottleneck,
                "{body} {formats:?}: {found:?}, not {seconds}"
            );
        }
    }
}

/// As a game would, with the picture.
fn captured(gpu: &mut Gpu, changes: &[&str]) -> Profile {
    let small = ["size=[160, 96]", "environment.resolution=32", "sun.shadow_size=256", "water.pool.cells=64"];
    let source =
        small.iter().chain(changes).try_fold(SceneSource::find("pool").unwrap(), |own, change| own.set(change));
    let (mut world, mut profiler) = (World::new(gpu, &source.unwrap().load().unwrap()).unwrap(), Profiler::default());
    for _ in 0..2 {
        profiler.begin_frame(gpu, world.frame() + 1).unwrap();
        let picture = world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).unwrap();
        profiler.end_frame(gpu, Some(picture)).unwrap();
    }
    let profile = profiler.finish(gpu).unwrap();
    world.destroy(gpu);
    profile
}

#[test]
fn every_backend_predicts_the_same_passes_and_blames_the_same_models() {
    let glass = "models.pane={ shape.sphere = {}, position = [1, 1, 2], material.transmission = 1 }";
    let [first, rest @ ..] = DEVICES.map(|device| captured(&mut open_under(device, "arcade"), &[glass]));
    for other in rest {
        assert_eq!((first.passes.len(), &first.models[0].name), (other.passes.len(), &other.models[0].name));
        for (own, other) in first.passes.iter().zip(&other.passes) {
            let ratio = own.predicted_ms.unwrap() / other.predicted_ms.unwrap();
            assert!(own.name == other.name && (ratio - 1.0).abs() < 0.002, "{own:?} {other:?}");
        }
    }
    assert_eq!(first.picture.unwrap().size, [160, 96].into());
    assert!(first.passes.iter().all(|pass| !pass.is_assumed));
}

#[test]
fn the_cost_follows_the_lights_that_a_frame_really_has() {
    let gpu = &mut open_under(DEVICES[0], "arcade");
    let lights = ["lights.a.range=50", "lights.b.range=50"];
    let [none, one, two] = [0, 1, 2].map(|count| {
        let profile = captured(gpu, &[&lights[..count], &["size=[800, 480]", "shading=physical"]].concat());
        profile.passes.iter().find(|pass| pass.name == "scene.opaque").unwrap().predicted_ms.unwrap()
    });
    assert!(one > 1.1 * none && ((two - one) / (one - none) - 1.0).abs() < 0.35, "{none} {one} {two}");
}

#[test]
fn a_survey_counts_each_vertex_once_and_leaves_no_trace() {
    for gpu in &mut DEVICES.map(open) {
        let scene = crate::support::with_model(
            crate::support::scene(&[]),
            diptych::assets::Model::single(crate::support::square(1.0), Default::default()),
        );
        let mut world = World::new(gpu, &scene).unwrap();
        let (plain, before) = (world.picture(gpu).unwrap(), gpu.usage());
        assert!(
            gpu.last_frame().passes.iter().all(|pass| pass.labels.is_empty()) && gpu.take_survey().passes.is_empty()
        );
        gpu.set_surveying(true);
        assert!(world.picture(gpu).unwrap() == plain && gpu.usage().memory_bytes == before.memory_bytes);
        let square = gpu.take_survey().passes.remove(0).batches.remove(0);
        assert_eq!((square.calls[0].invocations, square.calls[0].primitives, square.fragments), (4, 2, 17 * 17));
        gpu.end_surveys();
        assert_eq!(gpu.usage().objects, before.objects);
    }
}

#[test]
fn calibration_gives_a_target_that_reads_back_and_frees_what_it_used() {
    let mut gpu = open(DEVICES[2]);
    let target = calibrate(&mut gpu).unwrap();
    assert_eq!(Target::parse(&target.to_toml()).unwrap(), target);
    assert!(target.rates.is_some_and(|rates| rates.calibrated && rates.operations > 1e6 && rates.compute.is_some()));
    assert!(gpu.holdings().iter().all(|own| own.name != "bench"));
}
