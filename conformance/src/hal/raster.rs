//! Where fragments land, and how they are combined with a target.

use diptych_hal::{
    Attribute, Blend, BufferUsage, Cull, ErrorKind, Format, Gpu, IndexFormat, ListedDraw, Load, PipelineDesc, Rect,
    TextureDesc, Topology,
};

use super::Outcome;
use super::tools::*;

/// Draws vertices given in clip space; red is 1 on a front face and 2 on a back face.
const FACING: &str = "
@vertex fn place(@location(0) at: vec2f) -> @builtin(position) vec4f { return vec4f(at, 0.0, 1.0); }
@fragment fn shade(@builtin(front_facing) front: bool) -> @location(0) vec4f { return vec4f(select(2.0, 1.0, front)); }";

fn draw_corners(gpu: &mut Gpu, desc: PipelineDesc, corners: &[[f32; 2]], size: [u32; 2]) -> Outcome<Vec<f32>> {
    let pipeline = gpu.create_pipeline(&shader(FACING), &desc.vertices(&[Attribute::F32x2]))?;
    let picture = target(gpu, Format::Rgba32f, size)?;
    let mut frame = gpu.frame();
    let vertices = frame.elements(corners);
    let mut pass = frame.pass("corners").color(picture, Load::ZERO);
    pass.pipeline(pipeline).vertices(0, vertices).draw(0..corners.len() as u32, 0..1);
    frame.submit()?;
    Ok(reds(&gpu.read_floats(picture)?))
}

pub fn the_origin_is_top_left(gpu: &mut Gpu) -> Outcome {
    let top_left = draw_corners(gpu, to_floats(), &[[-1.0, 1.0], [-1.0, -0.2], [0.2, 1.0]], [2, 2])?;
    expect_equal("a triangle at clip space's -x, +y", &top_left, &[1.0, 0.0, 0.0, 0.0])?;

    let position = gpu.create_pipeline(&filling("", "vec4f(pixel.xy, dpdx(pixel.x), dpdy(pixel.y))"), &to_floats())?;
    let picture = target(gpu, Format::Rgba32f, [2, 2])?;
    fill(gpu, picture, Load::ZERO, position, &[])?;
    let wanted = [[0.5, 0.5, 1.0, 1.0], [1.5, 0.5, 1.0, 1.0], [0.5, 1.5, 1.0, 1.0], [1.5, 1.5, 1.0, 1.0]];
    expect_equal("positions and their derivatives", &gpu.read_floats(picture)?, wanted.as_flattened())?;

    let copy = shader(format_args!(
        "{COVER}
        @group(0) @binding(0) var source: texture_2d<f32>;
        @group(0) @binding(1) var nearest: sampler;
        struct Varyings {{ @builtin(position) clip: vec4f, @location(0) uv: vec2f }}
        @vertex fn place(@builtin(vertex_index) corner: u32) -> Varyings {{
            return Varyings(vec4f(cover(corner), 0.0, 1.0), cover(corner) * vec2f(0.5, -0.5) + 0.5);
        }}
        @fragment fn shade(in: Varyings) -> @location(0) vec4f {{ return textureSample(source, nearest, in.uv); }}"
    ));
    let copy = gpu.create_pipeline(&copy, &PipelineDesc::new(&[Format::Rgba8]))?;
    let corners = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0], [1.0; 4]];
    let mut source = texture(gpu, TextureDesc::new(Format::Rgba8, [2, 2]), corners.as_flattened())?;
    for passes in 0..3 {
        expect_equal(format_args!("after {passes} passes"), &gpu.read_floats(source)?, corners.as_flattened())?;
        let next = target(gpu, Format::Rgba8, [2, 2])?;
        fill(gpu, next, Load::ZERO, copy, &[source.into(), diptych_hal::Sampler::NEAREST.into()])?;
        source = next;
    }
    Ok(())
}

pub fn viewports_and_scissors_count_from_the_top(gpu: &mut Gpu) -> Outcome {
    let pipeline = gpu.create_pipeline(&filling("", "vec4f(pixel.y)"), &to_floats())?;
    let picture = target(gpu, Format::Rgba32f, [4, 4])?;
    let mut frame = gpu.frame();
    let mut pass = frame.pass("rectangles").color(picture, Load::ZERO);
    pass.pipeline(pipeline).viewport(Rect { x: 1, y: 0, width: 3, height: 3 });
    pass.scissor(Rect { x: 0, y: 1, width: 3, height: 3 }).draw(0..3, 0..1);
    frame.submit()?;
    let wanted = [[0.0; 4], [0.0, 1.5, 1.5, 0.0], [0.0, 2.5, 2.5, 0.0], [0.0; 4]];
    expect_equal("their overlap", &reds(&gpu.read_floats(picture)?), wanted.as_flattened())
}

pub fn culling_follows_the_winding(gpu: &mut Gpu) -> Outcome {
    let counter_clockwise = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
    let reversed = [0, 2, 1].map(|corner| counter_clockwise[corner]);
    for (corners, is_clockwise) in [(counter_clockwise, false), (reversed, true)] {
        for clockwise in [false, true] {
            let is_front = is_clockwise == clockwise;
            for (cull, is_kept) in [(Cull::None, true), (Cull::Back, is_front), (Cull::Front, !is_front)] {
                let found = draw_corners(gpu, PipelineDesc { cull, clockwise, ..to_floats() }, &corners, [1, 1])?;
                let wanted = f32::from(is_kept) * if is_front { 1.0 } else { 2.0 };
                expect_equal(format_args!("{corners:?}, {cull:?}, clockwise {clockwise}"), &found, &[wanted])?;
            }
        }
    }
    Ok(())
}

pub fn draws_start_at_any_vertex_and_instance(gpu: &mut Gpu) -> Outcome {
    let echo = shader(
        "struct Varyings { @builtin(position) clip: vec4f, @location(0) seen: vec4f }
        @vertex fn place(
            @builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32,
            @location(0) of_vertex: f32, @location(1) of_instance: f32,
        ) -> Varyings {
            let clip = vec4f((f32(instance) + 0.5) / 3.0 - 1.0, 0.0, 0.0, 1.0);
            return Varyings(clip, vec4f(f32(vertex), f32(instance), of_vertex, of_instance));
        }
        @fragment fn shade(in: Varyings) -> @location(0) vec4f { return in.seen; }",
    );
    let desc = to_floats().vertices(&[Attribute::F32]).instances(&[Attribute::F32]);
    let pipeline = gpu.create_pipeline(&echo, &PipelineDesc { topology: Topology::Points, ..desc })?;
    let vertices = gpu.upload("vertices", BufferUsage::Vertex, &[10f32, 11.0, 12.0, 13.0, 14.0])?;
    let instances = gpu.upload("instances", BufferUsage::Vertex, &[20f32, 21.0, 22.0, 23.0, 24.0, 25.0])?;
    let short = gpu.upload("short indices", BufferUsage::Index, &[0u16, 1])?;
    let long = gpu.upload("long indices", BufferUsage::Index, &[0u32, 0, 4])?;
    let row = target(gpu, Format::Rgba32f, [6, 1])?;
    let mut frame = gpu.frame();
    let mut pass = frame.pass("bases").color(row, Load::ZERO);
    pass.pipeline(pipeline).vertices(0, vertices).vertices(1, instances).draw(2..3, 3..5).draw(1..2, 0..2);
    pass.indices(short, IndexFormat::U16).draw_indexed(1..2, 2, 5..6);
    pass.indices(long, IndexFormat::U32).draw_indexed(2..3, 0, 2..3);
    frame.submit()?;
    let wanted = [1.0, 1.0, 4.0, 2.0, 2.0, 3.0].into_iter().zip(0u8..).flat_map(|(vertex, instance)| {
        let instance = f32::from(instance);
        [vertex, instance, 10.0 + vertex, 20.0 + instance]
    });
    expect_near("indices and attributes", &gpu.read_floats(row)?, &wanted.collect::<Vec<_>>(), 1e-4)
}

pub fn a_list_moves_its_block_from_draw_to_draw(gpu: &mut Gpu) -> Outcome {
    let echo = shader(
        "@group(1) @binding(0) var<uniform> block: vec4f;
        struct Varyings { @builtin(position) clip: vec4f, @location(0) seen: vec4f }
        @vertex fn place(@location(0) of_vertex: f32, @location(1) column: f32) -> Varyings {
            return Varyings(vec4f((column + 0.5) / 3.0 - 1.0, 0.0, 0.0, 1.0), vec4f(of_vertex + block.x));
        }
        @fragment fn shade(in: Varyings) -> @location(0) vec4f { return in.seen; }",
    );
    let desc = to_floats().vertices(&[Attribute::F32]).instances(&[Attribute::F32]);
    let pipeline = gpu.create_pipeline(&echo, &PipelineDesc { topology: Topology::Points, ..desc })?;
    let numbers = gpu.upload("numbers", BufferUsage::Vertex, &[0f32, 1.0, 2.0, 3.0, 4.0, 5.0])?;
    let indices = gpu.upload("indices", BufferUsage::Index, &[0u32, 2])?;
    let blocks = gpu.upload("blocks", BufferUsage::Uniform, &[[10f32; 64], [20.0; 64], [30.0; 64]])?;
    let row = target(gpu, Format::Rgba32f, [6, 1])?;
    let one = |[first_index, base_vertex, first_instance, block_offset]: [u32; 4]| ListedDraw {
        indices: 1,
        instances: 1,
        first_index,
        base_vertex,
        first_instance,
        block_offset,
    };
    let mut draw = |moved: [u32; 4]| {
        let mut frame = gpu.frame();
        let mut pass = frame.pass("lists").color(row, Load::ZERO);
        pass.pipeline(pipeline).vertices(0, numbers).vertices(1, numbers).indices(indices, IndexFormat::U32);
        pass.bind(1, &[blocks.buffer.slice(0, 16).into()]).draw_list(&[[1, 1, 0, 512], moved].map(one), Some(1));
        pass.draw_list(&[ListedDraw { instances: 2, ..one([0, 4, 2, 0]) }, one([1, 0, 4, 0])], None);
        pass.draw_indexed(0..1, 5, 5..6);
        frame.submit()
    };
    for wrong in [[2, 0, 0, 0], [0, 6, 0, 0], [0, 0, 6, 0], [0, 0, 0, 768]] {
        expect_refusal(format_args!("a listed draw at {wrong:?}"), draw(wrong), ErrorKind::OutOfBounds)?;
    }
    expect_refusal("a block that is moved by 16 bytes", draw([0, 0, 0, 16]), ErrorKind::Mismatch)?;
    draw([0, 1, 1, 256])?;
    expect_near("the row", &reds(&gpu.read_floats(row)?), &[33.0, 21.0, 14.0, 14.0, 12.0, 15.0], 1e-4)
}

pub fn a_point_lights_one_pixel(gpu: &mut Gpu) -> Outcome {
    let pixels = [0u8, 7, 9, 28, 63];
    let points = pixels.map(|at| [(f32::from(at % 8) + 0.5) / 4.0 - 1.0, 1.0 - (f32::from(at / 8) + 0.5) / 4.0]);
    let found = draw_corners(gpu, PipelineDesc { topology: Topology::Points, ..to_floats() }, &points, [8, 8])?;
    let lit: Vec<_> = (0..).zip(found).filter(|&(_, red)| red > 0.0).map(|(at, _)| at).collect();
    expect(pixels[..] == lit, format_args!("pixels {lit:?} are lit, not {pixels:?}"))
}

pub fn a_clear_ignores_earlier_state(gpu: &mut Gpu) -> Outcome {
    let desc = PipelineDesc { write_mask: [false, true, false, false], ..to_floats() };
    let pipeline = gpu.create_pipeline(&filling("", "vec4f(9.0)"), &desc.depth(diptych_hal::Compare::Always, false))?;
    let (color, depth) = (target(gpu, Format::Rgba32f, [2, 1])?, target(gpu, Format::Depth32f, [2, 1])?);
    for value in [0.25, 0.75] {
        let mut frame = gpu.frame();
        let mut pass = frame.pass("masked").color(color, Load::Clear([value; 4])).depth(depth, Load::Clear([value; 4]));
        pass.pipeline(pipeline).scissor(Rect { x: 0, y: 0, width: 1, height: 1 }).draw(0..3, 0..1);
        frame.submit()?;
    }
    expect_equal("colour", &gpu.read_floats(color)?, &[0.75, 9.0, 0.75, 0.75, 0.75, 0.75, 0.75, 0.75])?;
    expect_equal("depth", &gpu.read_floats(depth)?, &[0.75; 2])
}

/// One pixel after `source` is blended over `under`.
fn blended(gpu: &mut Gpu, format: Format, blend: Blend, source: &str, under: f32) -> diptych_hal::Result<Vec<f32>> {
    let pipeline =
        gpu.create_pipeline(&filling("", source), &PipelineDesc { blend, ..PipelineDesc::new(&[format]) })?;
    let pixel = target(gpu, format, [1, 1])?;
    fill(gpu, pixel, Load::Clear([under; 4]), pipeline, &[])?;
    gpu.read_floats(pixel)
}

pub fn blend_modes_follow_their_formulas(gpu: &mut Gpu) -> Outcome {
    let modes = [
        (Blend::Replace, [0.25, 1.0, 2.0, 0.25]),
        (Blend::Over, [0.625, 1.375, 2.375, 0.625]),
        (Blend::Add, [0.75, 1.5, 2.5, 0.75]),
        (Blend::Multiply, [0.125, 0.5, 1.0, 0.125]),
        (Blend::Max, [0.5, 1.0, 2.0, 0.5]),
    ];
    modes.into_iter().try_for_each(|(blend, wanted)| {
        let found = blended(gpu, Format::Rgba16f, blend, "vec4f(0.25, 1.0, 2.0, 0.25)", 0.5)?;
        expect_equal(format_args!("{blend:?}"), &found, &wanted)
    })
}

pub fn floats_blend_or_are_refused(gpu: &mut Gpu) -> Outcome {
    [Format::R16f, Format::Rgba16f, Format::R32f, Format::Rgba32f].into_iter().try_for_each(|format| {
        let sum = blended(gpu, format, Blend::Add, "vec4f(2.25)", 1.5);
        if format.is_float32() && !gpu.capabilities().float32_blend {
            return expect_refusal(format_args!("{format:?}"), sum, ErrorKind::Unsupported);
        }
        expect_equal(format_args!("{format:?}"), &sum?, &vec![3.75; format.channels()])
    })
}

pub fn srgb_targets_encode_on_clear_draw_and_blend(gpu: &mut Gpu) -> Outcome {
    for (format, byte) in [(Format::Rgba8Srgb, 188.0), (Format::Rgba8, 128.0)] {
        let cleared = target(gpu, format, [1, 1])?;
        let mut frame = gpu.frame();
        frame.pass("clear").color(cleared, Load::Clear([0.5; 4]));
        frame.submit()?;
        let ways = [
            ("clear", gpu.read_floats(cleared)?),
            ("draw", blended(gpu, format, Blend::Replace, "vec4f(0.5)", 0.0)?),
            ("blend", blended(gpu, format, Blend::Add, "vec4f(0.25)", 0.25)?),
        ];
        let wanted = [byte, byte, byte, 128.0].map(|byte| byte / 255.0);
        for (way, found) in ways {
            expect_near(format_args!("{format:?} by {way}"), &found, &wanted, 1.01 / 255.0)?;
        }
    }
    Ok(())
}

pub fn several_targets_take_their_own_outputs(gpu: &mut Gpu) -> Outcome {
    let both = shader(format_args!(
        "{COVER}
        struct Outputs {{ @location(0) first: vec4f, @location(1) second: vec4f }}
        @vertex fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {{
            return vec4f(cover(corner), 0.0, 1.0);
        }}
        @fragment fn shade() -> Outputs {{ return Outputs(vec4f(1.0), vec4f(7.0)); }}"
    ));
    let pipeline = gpu.create_pipeline(&both, &PipelineDesc::new(&[Format::R8, Format::Rg16f]))?;
    let (first, second) = (target(gpu, Format::R8, [1, 1])?, target(gpu, Format::Rg16f, [1, 1])?);
    let mut frame = gpu.frame();
    frame.pass("both").color(first, Load::ZERO).color(second, Load::ZERO).pipeline(pipeline).draw(0..3, 0..1);
    frame.submit()?;
    expect_equal("the targets", &[gpu.read_floats(first)?, gpu.read_floats(second)?].concat(), &[1.0, 7.0, 7.0])
}
