//! The depth range, its precision, and depth as a texture.

use diptych_hal::{
    Attachment, Attribute, Compare, Format, Gpu, Load, PipelineDesc, Sampler, Stencil, StencilChange, Texture,
    TextureDesc, TextureKind, Topology,
};

use super::Outcome;
use super::tools::*;

/// Draws points, each given as its column, its depth and a value, and returns the values and depths that stay.
fn draw_points(gpu: &mut Gpu, points: &[[f32; 3]], width: u32, compare: Compare, clear: f32) -> Outcome<[Vec<f32>; 2]> {
    let plot = shader(format_args!(
        "struct Varyings {{ @builtin(position) clip: vec4f, @location(0) value: f32 }}
        @vertex fn place(@location(0) point: vec3f) -> Varyings {{
            return Varyings(vec4f((point.x + 0.5) * 2.0 / {width}.0 - 1.0, 0.0, point.y, 1.0), point.z);
        }}
        @fragment fn shade(in: Varyings) -> @location(0) vec4f {{ return vec4f(in.value); }}"
    ));
    let desc = to_floats().vertices(&[Attribute::F32x3]).depth(compare, true);
    let pipeline = gpu.create_pipeline(&plot, &PipelineDesc { topology: Topology::Points, ..desc })?;
    let (color, depth) = (target(gpu, Format::Rgba32f, [width, 1])?, target(gpu, Format::Depth32f, [width, 1])?);
    let mut frame = gpu.frame();
    let vertices = frame.elements(points);
    let mut pass = frame.pass("points").color(color, Load::ZERO).depth(depth, Load::Clear([clear; 4]));
    pass.pipeline(pipeline).vertices(0, vertices).draw(0..points.len() as u32, 0..1);
    frame.submit()?;
    Ok([reds(&gpu.read_floats(color)?), gpu.read_floats(depth)?])
}

pub fn depth_is_clipped_to_0_and_1(gpu: &mut Gpu) -> Outcome {
    let points = [[0.0, -0.01, 1.0], [1.0, 0.0, 1.0], [2.0, 0.5, 1.0], [3.0, 1.0, 1.0], [4.0, 1.01, 1.0]];
    let [drawn, depths] = draw_points(gpu, &points, 5, Compare::Always, 0.25)?;
    expect_near("what is drawn", &drawn, &[0.0, 1.0, 1.0, 1.0, 0.0], 1e-6)?;
    expect_near("the depth stored", &depths, &[0.25, 0.0, 0.5, 1.0, 0.25], 1e-6)
}

pub fn reversed_depth_separates_distant_planes(gpu: &mut Gpu) -> Outcome {
    // With a near plane at 0.1 m: planes 10 cm apart at 10 km, or 10 m apart at 1 km where depth is rescaled.
    let distances = if gpu.capabilities().exact_depth { [10_000.0, 10_000.1] } else { [1000.0, 1010.0] };
    let [near, far] = distances.map(|distance| 0.1 / distance);
    let points = [[0.0, near, 1.0], [0.0, far, 2.0], [1.0, far, 2.0], [1.0, near, 1.0]];
    let [winners, _] = draw_points(gpu, &points, 2, Compare::GreaterEqual, 0.0)?;
    expect_near("the nearer plane, in either order", &winners, &[1.0; 2], 1e-6)
}

/// Clears each layer of a new depth texture to `(layer + 1) / 8`.
fn stepped(gpu: &mut Gpu, kind: TextureKind, layers: u32) -> Outcome<Texture> {
    let texture = gpu.create_texture("depth", TextureDesc::target(Format::Depth32f, [4, 4]).layered(kind, layers))?;
    let mut frame = gpu.frame();
    for layer in 0..layers {
        frame.pass("clear").depth(Attachment { texture, level: 0, layer }, Load::Clear([(layer + 1) as f32 / 8.0; 4]));
    }
    frame.submit()?;
    Ok(texture)
}

/// Compares layer `x` with a depth just before and just behind its own, inside a branch.
fn compare_layers(gpu: &mut Gpu, depth: Texture, layers: u32, ty: &str, coordinates: &str) -> Outcome {
    let declarations = format!(
        "@group(0) @binding(0) var depths: {ty};
        @group(0) @binding(1) var comparing: sampler_comparison;
        fn face(x: i32) -> vec3f {{ return vec3f(vec3i(x / 2) == vec3i(0, 1, 2)) * f32(1 - x % 2 * 2); }}
        fn passes(x: i32, shift: f32) -> f32 {{
            if x < 0 {{ return 9.0; }}
            return textureSampleCompareLevel(depths, comparing, {coordinates}, f32(x + 1) / 8.0 + shift);
        }}"
    );
    let compare = filling(&declarations, "vec4f(passes(x, -0.01), passes(x, 0.01), 0.0, 0.0)");
    let found = evaluate(gpu, &compare, &[depth.into(), Sampler::comparing(Compare::Less).into()], layers)?;
    expect_equal(ty, &found, &[1.0, 0.0, 0.0, 0.0].repeat(layers as usize))
}

pub fn one_depth_texture_is_compared_then_loaded(gpu: &mut Gpu) -> Outcome {
    let depth = stepped(gpu, TextureKind::D2, 1)?;
    let load = filling("@group(0) @binding(0) var depths: texture_2d<f32>;", "textureLoad(depths, vec2i(1), 0).xxxx");
    for _ in 0..2 {
        compare_layers(gpu, depth, 1, "texture_depth_2d", "vec2f(0.5)")?;
        expect_equal("the depth loaded", &evaluate(gpu, &load, &[depth.into()], 1)?, &[0.125; 4])?;
    }
    Ok(())
}

pub fn every_layer_and_face_can_be_compared(gpu: &mut Gpu) -> Outcome {
    let (array, cube) = (stepped(gpu, TextureKind::Array, 3)?, stepped(gpu, TextureKind::Cube, 6)?);
    compare_layers(gpu, array, 3, "texture_depth_2d_array", "vec2f(0.5), x")?;
    compare_layers(gpu, cube, 6, "texture_depth_cube", "face(x)")
}

pub fn a_stencil_counts_faces_by_their_side(gpu: &mut Gpu) -> Outcome {
    // Each instance covers the columns before its own. The first two face the eye.
    let bands = shader(
        "@vertex fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) band: u32) -> @builtin(position) vec4f {
            let side = select(1.0, -1.0, band < 2u);
            return vec4f(select(0.5 * f32(band) - 1.0, -9.0, corner == 0u), side * select(f32(corner) * -12.0 + 18.0, 0.0, corner == 0u), 0.5, 1.0);
        }
        @fragment fn shade() -> @location(0) vec4f { return vec4f(1.0); }",
    );
    let counts = Stencil { front: StencilChange::Increment, back: StencilChange::Decrement, ..Stencil::IGNORED };
    let zeroes = Stencil { front: StencilChange::Zero, ..Stencil::IGNORED };
    let [counting, zeroing, showing] =
        [(counts, false), (zeroes, false), (Stencil::MARKED, true)].map(|(stencil, is_seen)| {
            gpu.create_pipeline(
                &bands,
                &PipelineDesc {
                    write_mask: [is_seen; 4],
                    ..to_floats().depth(Compare::Always, false).stencil(stencil)
                },
            )
        });
    let (counting, zeroing, showing) = (counting?, zeroing?, showing?);
    let (color, depth) = (target(gpu, Format::Rgba32f, [4, 1])?, target(gpu, Format::DepthStencil, [4, 1])?);
    // Each run also shows that a clear resets the last one's counts.
    for (steps, wanted) in [
        (&[(counting, 1), (counting, 3)][..], [0.0, 1.0, 1.0, 0.0]),
        (&[(counting, 2), (zeroing, 1)], [0.0, 1.0, 0.0, 0.0]),
    ] {
        let mut frame = gpu.frame();
        let mut pass = frame.pass("bands").color(color, Load::ZERO).depth(depth, Load::ZERO);
        steps
            .iter()
            .chain(&[(showing, 4)])
            .for_each(|&(pipeline, band)| _ = pass.pipeline(pipeline).draw(0..3, band..band + 1));
        frame.submit()?;
        expect_equal("the marked columns", &reds(&gpu.read_floats(color)?), &wanted)?;
    }
    Ok(())
}
