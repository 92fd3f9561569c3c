//! What shaders read from textures.

use diptych_hal::{Attachment, Compression, ErrorKind, Format, Gpu, Load, Sampler, TextureDesc, TextureKind, Wrap};

use super::Outcome;
use super::tools::*;

fn sampling(ty: &str, arguments: &str) -> diptych_hal::Shader {
    let declarations = format!("@group(0) @binding(0) var source: {ty}<f32>; @group(0) @binding(1) var how: sampler;");
    filling(&declarations, &format!("textureSampleLevel(source, how, {arguments})"))
}

pub fn two_textures_share_a_sampler(gpu: &mut Gpu) -> Outcome {
    let both = filling(
        "@group(0) @binding(0) var first: texture_2d<f32>;
        @group(0) @binding(1) var second: texture_2d<f32>;
        @group(0) @binding(2) var how: sampler;",
        "vec4f(textureSample(first, how, vec2f(0.5)).x, textureSample(second, how, vec2f(0.5)).x, 0.0, 0.0)",
    );
    let desc = TextureDesc::new(Format::R16f, [2, 1]);
    let (first, second) = (texture(gpu, desc, &[1.0, 3.0])?, texture(gpu, desc, &[4.0, 8.0])?);
    let found = evaluate(gpu, &both, &[first.into(), second.into(), Sampler::LINEAR.into()], 1)?;
    expect_near("their means", &found, &[2.0, 6.0, 0.0, 0.0], 0.02)
}

pub fn every_format_filters_or_is_refused(gpu: &mut Gpu) -> Outcome {
    let midway = sampling("texture_2d", "vec2f(0.5), 0.0");
    Format::COLOR.iter().copied().filter(|format| !format.is_integer()).try_for_each(|format| {
        let values = [0.0, 1.0].map(|value| vec![value; format.channels()]).concat();
        let source = texture(gpu, TextureDesc::new(format, [2, 1]), &values)?;
        let found = evaluate(gpu, &midway, &[source.into(), Sampler::LINEAR.into()], 1);
        if format.is_float32() && !gpu.capabilities().float32_filter {
            return expect_refusal(format_args!("{format:?}"), found, ErrorKind::Unsupported);
        }
        expect_near(format_args!("{format:?}"), &reds(&found?), &[0.5], 0.01)
    })
}

pub fn wrap_modes_and_levels_pick_the_right_texel(gpu: &mut Gpu) -> Outcome {
    let desc = TextureDesc::target(Format::R16f, [4, 1]).with_levels(3);
    let source = texture(gpu, desc, &[1.0, 2.0, 3.0, 4.0])?;
    let beyond = sampling("texture_2d", "vec2f(1.375, 0.5), 0.0");
    for (wrap, wanted) in [(Wrap::Clamp, 4.0), (Wrap::Repeat, 2.0), (Wrap::Mirror, 3.0)] {
        let sampler = Sampler { wrap: [wrap; 2], ..Sampler::NEAREST };
        let found = evaluate(gpu, &beyond, &[source.into(), sampler.into()], 1)?;
        expect_equal(format_args!("{wrap:?}"), &reds(&found), &[wanted])?;
    }
    gpu.write_texture(source, 1, &desc.format.encode(&[10.0; 2]))?;
    let mut frame = gpu.frame();
    frame.pass("last level").color(Attachment { texture: source, level: 2, layer: 0 }, Load::Clear([20.0; 4]));
    frame.submit()?;
    let levels = sampling("texture_2d", "vec2f(0.5), 1.0 + 0.5 * f32(x)");
    let found = evaluate(gpu, &levels, &[source.into(), Sampler::LINEAR.into()], 3)?;
    expect_near("levels 1, 1.5 and 2", &reds(&found), &[10.0, 15.0, 20.0], 0.1)
}

pub fn arrays_of_any_length_are_arrays(gpu: &mut Gpu) -> Outcome {
    let by_layer = sampling("texture_2d_array", "vec2f(0.5), x, 0.0");
    [1u8, 6, 12].into_iter().try_for_each(|layers| {
        let values: Vec<_> = (1..=layers).map(f32::from).collect();
        let desc = TextureDesc::new(Format::R16f, [1, 1]).layered(TextureKind::Array, layers.into());
        let array = texture(gpu, desc, &values)?;
        let found = evaluate(gpu, &by_layer, &[array.into(), Sampler::LINEAR.into()], layers.into())?;
        expect_equal(format_args!("{layers} layers"), &reds(&found), &values)
    })
}

pub fn cube_edges_have_no_seam(gpu: &mut Gpu) -> Outcome {
    let faces = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|value| [value; 16]);
    let desc = TextureDesc::new(Format::R16f, [4, 4]).layered(TextureKind::Cube, 6);
    let cube = texture(gpu, desc, faces.as_flattened())?;
    let edges = sampling("texture_cube", "select(vec3f(1.0, 1.0, 0.0), vec3f(-1.0, 0.0, -1.0), x == 1), 0.0");
    let found = evaluate(gpu, &edges, &[cube.into(), Sampler::LINEAR.into()], 2)?;
    expect_near("the means of +x with +y, and of -x with -z", &reds(&found), &[2.0, 4.0], 0.05)
}

pub fn vertices_read_float_textures(gpu: &mut Gpu) -> Outcome {
    let fetch = shader(format_args!(
        "{COVER}
        @group(0) @binding(0) var source: texture_2d<f32>;
        struct Varyings {{ @builtin(position) clip: vec4f, @location(0) @interpolate(flat, either) texel: vec4f }}
        @vertex fn place(@builtin(vertex_index) corner: u32) -> Varyings {{
            return Varyings(vec4f(cover(corner), 0.0, 1.0), textureLoad(source, vec2i(0, 1), 0));
        }}
        @fragment fn shade(in: Varyings) -> @location(0) vec4f {{ return in.texel; }}"
    ));
    let wanted = [1.000_000_1, -70_000.5, 1e-20, 3e30];
    let source = texture(gpu, TextureDesc::new(Format::Rgba32f, [1, 2]), [[0.0; 4], wanted].as_flattened())?;
    expect_equal("the texel", &evaluate(gpu, &fetch, &[source.into()], 1)?, &wanted)
}

pub fn compressed_textures_are_sampled_or_refused(gpu: &mut Gpu) -> Outcome {
    let own = gpu.capabilities().compression;
    let desc = TextureDesc::new(Format::Compressed(own.unwrap_or(Compression::Bc7)), [8, 4]).with_levels(4);
    if own.is_none() {
        return expect_refusal("a compressed texture", gpu.create_texture("blocks", desc), ErrorKind::Unsupported);
    }
    // White: in BC7's mode 6 with all its ends at their greatest, and in ETC2's individual mode.
    let mut white = [0xff; 16];
    if own == Some(Compression::Bc7) {
        white[0] = 0xc0;
    } else {
        [1..8, 11..16].into_iter().for_each(|own| white[own].fill(0));
    }
    let texture = gpu.create_texture("blocks", desc)?;
    gpu.write_texture(texture, 0, [[0; 16], white].as_flattened())?;
    gpu.write_texture(texture, 2, &white)?;
    let declarations = "@group(0) @binding(0) var map: texture_2d<f32>;";
    let loads = filling(declarations, "textureLoad(map, vec2i(select(0, 5, x == 1), 0), max(x - 1, 0))");
    let found = reds(&evaluate(gpu, &loads, &[texture.into()], 4)?);
    expect_near("two blocks and two levels", &found, &[0.0, 1.0, 0.0, 1.0], 0.02)?;
    expect_refusal("reading it back", gpu.read_texture(texture), ErrorKind::Unsupported)
}
