//! What would work on one backend and not on another is refused on all, with the same error.

use diptych_hal::{Attribute, BufferUsage, ErrorKind, Format, Gpu, Load, Resource, Sampler, TextureDesc};

use super::Outcome;
use super::tools::*;

pub fn unportable_shaders_are_refused(gpu: &mut Gpu) -> Outcome {
    let uniform = |ty: &str| format!("struct Block {{ {ty} }} @group(0) @binding(0) var<uniform> given: Block;");
    let textured = |ty: &str| {
        format!(
            "@group(0) @binding(0) var t: {ty}; @group(0) @binding(1) var a: sampler; @group(0) @binding(2) var b: sampler;"
        )
    };
    let (plain, depth) = (textured("texture_2d<f32>"), textured("texture_depth_2d"));
    let flat = "struct Varyings { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) id: u32 }
        @vertex fn place() -> Varyings { return Varyings(vec4f(0.0), 1u); }
        @fragment fn shade(in: Varyings) -> @location(0) vec4f { return vec4f(f32(in.id)); }";
    let shaders = [
        ("two rows", filling(&uniform("m: mat2x2f"), "given.m[1].xyxy")),
        ("@align", filling(&uniform("a: f32, @align(32) b: f32"), "vec4f(given.b)")),
        ("@size", filling(&uniform("@size(16) a: f32, b: f32"), "vec4f(given.b)")),
        ("sampler", filling(&plain, "textureSample(t, a, pixel.xy) + textureSample(t, b, pixel.xy)")),
        ("textureGather", filling(&plain, "textureGather(0, t, a, pixel.xy)")),
        ("compared", filling(&depth, "vec4f(textureLoad(t, vec2i(0), 0))")),
        ("compared", filling(&depth, "vec4f(textureSample(t, a, pixel.xy))")),
        ("countOneBits", filling("", "vec4f(f32(countOneBits(x)))")),
        ("pack2x16", filling("", "vec4f(f32(pack2x16float(pixel.xy)))")),
        ("flat, either", shader(flat)),
    ];
    shaders.into_iter().try_for_each(|(cause, shader)| {
        let error = gpu.create_pipeline(&shader, &to_floats()).err();
        let is_named = error.as_ref().is_some_and(|e| e.kind() == ErrorKind::Shader && e.to_string().contains(cause));
        expect(is_named, format_args!("a shader error should mention \"{cause}\", but is {error:?}"))
    })
}

pub fn mistakes_get_typed_errors(gpu: &mut Gpu) -> Outcome {
    let copy = filling("@group(0) @binding(0) var source: texture_2d<f32>;", "textureLoad(source, vec2i(0), 0)");
    let pipeline = gpu.create_pipeline(&copy, &to_floats())?;
    let mut floats = || target(gpu, Format::Rgba32f, [1, 1]);
    let (source, picture, gone) = (floats()?, floats()?, floats()?);
    let bytes = target(gpu, Format::Rgba8, [1, 1])?;
    gpu.destroy_texture(gone);
    let fills = [
        ("nothing bound", picture, Resource::None, ErrorKind::Missing),
        ("a sampler for a texture", picture, Sampler::LINEAR.into(), ErrorKind::Mismatch),
        ("a destroyed texture", picture, gone.into(), ErrorKind::StaleHandle),
        ("reading the target", picture, picture.into(), ErrorKind::Feedback),
        ("the wrong format", bytes, source.into(), ErrorKind::Mismatch),
    ];
    for (what, target, resource, kind) in fills {
        expect_refusal(what, fill(gpu, target, Load::Clear([1.0; 4]), pipeline, &[resource]), kind)?;
    }
    expect_equal("a target after refused frames", &gpu.read_floats(picture)?, &[0.0; 4])?;

    let mut frame = gpu.frame();
    frame.partial_uniforms(&[0f32; 8], 16);
    expect_refusal("a block's start that is longer than it", frame.submit(), ErrorKind::Mismatch)?;

    let streamed = gpu.create_pipeline(&filling("", "pixel"), &to_floats().vertices(&[Attribute::F32]))?;
    let two = gpu.upload("two vertices", BufferUsage::Vertex, &[0f32; 2])?;
    let mut frame = gpu.frame();
    frame.pass("overrun").color(picture, Load::Keep).pipeline(streamed).vertices(0, two).draw(0..3, 0..1);
    expect_refusal("too few vertices", frame.submit(), ErrorKind::OutOfBounds)?;
    expect_refusal("a write past the end", gpu.write_buffer(two.buffer, 8, &[0; 4]), ErrorKind::OutOfBounds)?;
    expect_refusal("too few texels", gpu.write_texture(picture, 0, &[0; 4]), ErrorKind::Mismatch)?;
    let wide = TextureDesc::new(Format::R8, [gpu.capabilities().texture_side + 1, 1]);
    expect_refusal("too wide a texture", gpu.create_texture("wide", wide), ErrorKind::OverLimit)
}
