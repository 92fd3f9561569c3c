//! Kernels give the CPU's results, as fragment passes and as dispatches.

use diptych_hal::{Format, Gpu, GridDesc, GridKind};
use glam::{IVec3, UVec3};

use super::Outcome;
use super::tools::*;

/// Runs a kernel once, from a grid named `source` that holds `values`.
fn run(gpu: &mut Gpu, text: &str, from: GridDesc, values: &[f32], to: GridDesc) -> Outcome<Vec<f32>> {
    let (source, output) = (gpu.create_grid("source", from)?, gpu.create_grid("output", to)?);
    gpu.write_grid(source, values)?;
    let kernel = gpu.create_kernel(&shader(text).grid("source", source.kind()), output.kind())?;
    let mut frame = gpu.frame();
    frame.kernel("kernel", &kernel).read(source).write(output).run(&3f32);
    frame.submit()?;
    Ok(gpu.read_grid(output)?)
}

fn cells(size: UVec3) -> impl Iterator<Item = IVec3> {
    let size = size.as_ivec3();
    (0..size.element_product()).map(move |at| IVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y)))
}

/// Linear, so that its value between cells is known too.
fn ramp(at: glam::Vec3) -> f32 {
    at.dot([1.0, 16.0, 128.0].into())
}

/// Sizes that no workgroup or atlas divides, and reads that cross every edge.
fn shifted_difference(gpu: &mut Gpu, desc: GridDesc, size: UVec3, vector: &str) -> Outcome {
    let text = format!(
        "struct Params {{ gain: f32 }}
        fn cell(at: {vector}) -> vec4f {{
            return params.gain * source_load(at + 1) - source_load(at - 2) + f32(output_size().y * source_size().x);
        }}"
    );
    let load = |at: IVec3| ramp(at.clamp(IVec3::ZERO, size.as_ivec3() - 1).as_vec3());
    let wanted = cells(size).map(|at| 3.0 * load(at + 1) - load(at - 2) + (size.x * size.y) as f32);
    let found = run(gpu, &text, desc, &cells(size).map(load).collect::<Vec<_>>(), desc)?;
    expect_equal("the cells", &found, &wanted.collect::<Vec<_>>())
}

pub fn a_2d_kernel_matches_the_cpu(gpu: &mut Gpu) -> Outcome {
    shifted_difference(gpu, GridDesc::d2(Format::R32f, [13, 9]), UVec3::new(13, 9, 1), "vec2i")
}

pub fn a_3d_kernel_matches_the_cpu(gpu: &mut Gpu) -> Outcome {
    shifted_difference(gpu, GridDesc::d3(Format::R32f, [5, 6, 7]), UVec3::new(5, 6, 7), "vec3i")
}

pub fn grids_are_sampled_linearly(gpu: &mut Gpu) -> Outcome {
    for format in [Format::Rgba32f, Format::Rgba16f, Format::R16f] {
        for (size, vector) in [(UVec3::new(5, 4, 1), "vec2"), (UVec3::new(5, 4, 3), "vec3")] {
            let desc =
                |format| if size.z == 1 { GridDesc::d2(format, size.truncate()) } else { GridDesc::d3(format, size) };
            let text = format!(
                "fn cell(at: {vector}i) -> vec4f {{ return source_sample(({vector}f(at) + 0.75) / {vector}f(source_size())); }}"
            );
            let values: Vec<_> = cells(size).flat_map(|at| vec![ramp(at.as_vec3()); format.channels()]).collect();
            let wanted: Vec<_> = cells(size).map(|at| ramp((at.as_vec3() + 0.25).min((size - 1).as_vec3()))).collect();
            let found = run(gpu, &text, desc(format), &values, desc(Format::R32f))?;
            // Texture units weigh texels to 8 bits.
            let tolerance = if format.is_float32() { 1e-3 } else { 0.8 };
            expect_near(format_args!("{:?}", desc(format)), &found, &wanted, tolerance)?;
        }
    }
    Ok(())
}

pub fn kernels_round_to_nearest(gpu: &mut Gpu) -> Outcome {
    let values: Vec<_> = (0..256).map(|index| (index as f32 * 0.618_034).fract() * 0.93f32.powi(index)).collect();
    [Format::Rgba16f, Format::Rgba8].into_iter().try_for_each(|format| {
        let [from, to] = [Format::Rgba32f, format].map(|format| GridDesc::d2(format, [8, 8]));
        let found = run(gpu, "fn cell(at: vec2i) -> vec4f { return source_load(at); }", from, &values, to)?;
        expect_equal(format_args!("{format:?}"), &found, &format.decode(&format.encode(&values)))
    })
}

pub fn a_kernel_fills_one_mip_level(gpu: &mut Gpu) -> Outcome {
    let (kind, found) = (GridKind::D2(Format::Rgba16f), gpu.create_grid("found", GridDesc::d2(Format::R32f, [3, 1]))?);
    let fill = gpu.create_kernel(
        &shader("fn cell(at: vec2i) -> vec4f { return vec4f(f32(100 * output_size().x + at.x)); }"),
        kind,
    )?;
    let read = "@group(1) @binding(0) var levels: texture_2d<f32>;
        fn cell(at: vec2i) -> vec4f { return textureLoad(levels, vec2i(11 >> u32(at.x), 0), at.x); }";
    let read = gpu.create_kernel(&shader(read), found.kind())?;
    let mut frame = gpu.frame();
    let levels = frame.transient_with_levels(kind.format(), [12, 5], 3);
    [2, 0, 1].into_iter().for_each(|level| frame.kernel("fill", &fill).write(levels).level(level).run(&()));
    frame.kernel("read", &read).bind(1, &[levels.into()]).write(found).run(&());
    frame.submit()?;
    expect_equal("the last texel of each level", &gpu.read_grid(found)?, &[1211.0, 605.0, 302.0])
}
