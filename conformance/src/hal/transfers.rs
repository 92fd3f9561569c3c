//! What comes back to the CPU: texels, bytes and reports.

use diptych_hal::{
    Attachment, BufferDesc, BufferUsage, ErrorKind, Format, Gpu, Load, ReadSource, TextureDesc, TextureKind,
};

use super::Outcome;
use super::tools::*;

/// Distinct values that the format holds exactly.
fn pattern(format: Format, count: usize) -> Vec<f32> {
    let scale = if format.channel_bytes() == 1 { 255.0 } else { 1.0 };
    (0..count).map(|index| (index * 7 % 251 + 1) as f32 / scale).collect()
}

pub fn every_format_and_width_comes_back(gpu: &mut Gpu) -> Outcome {
    let shapes = [(TextureKind::D2, 1), (TextureKind::Array, 2), (TextureKind::D3, 3)];
    for &format in Format::COLOR {
        for (width, (kind, layers)) in [1, 3, 63, 64, 65].into_iter().flat_map(|width| shapes.map(|s| (width, s))) {
            let desc = TextureDesc::new(format, [width, 2]).layered(kind, layers);
            let values = pattern(format, desc.bytes() / format.channel_bytes());
            let source = texture(gpu, desc, &values)?;
            expect_equal(format_args!("{kind:?} {format:?} of width {width}"), &gpu.read_floats(source)?, &values)?;
            gpu.destroy_texture(source);
        }
    }
    Ok(())
}

pub fn every_format_can_be_drawn_to_and_read(gpu: &mut Gpu) -> Outcome {
    for format in Format::COLOR.iter().copied().filter(|&format| format != Format::Rgba8Srgb) {
        let texture = gpu.create_texture("volume", TextureDesc::target(format, [1, 1]).layered(TextureKind::D3, 2))?;
        let values = pattern(format, 4);
        let mut frame = gpu.frame();
        let clear = Load::Clear([values[0], values[1], values[2], values[3]]);
        frame.pass("second slice").color(Attachment { texture, level: 0, layer: 1 }, clear);
        frame.submit()?;
        let wanted = [&[0.0; 4][..format.channels()], &values[..format.channels()]].concat();
        expect_equal(format_args!("{format:?}"), &gpu.read_floats(texture)?, &wanted)?;
    }
    Ok(())
}

pub fn new_objects_hold_zeros(gpu: &mut Gpu) -> Outcome {
    // Drivers hand freed memory out again as it was left.
    let desc = TextureDesc::target(Format::Rgba16f, [64, 64]);
    let used = texture(gpu, desc, &[3.0; 4 * 64 * 64])?;
    gpu.finish()?;
    gpu.destroy_texture(used);
    for format in [desc.format, Format::Depth32f] {
        let fresh = gpu.create_texture("fresh", TextureDesc { format, ..desc })?;
        expect_equal(format_args!("{format:?}"), &gpu.read_floats(fresh)?, &vec![0.0; format.channels() * 64 * 64])?;
    }
    let buffer = gpu.create_buffer("fresh", BufferDesc { usage: BufferUsage::Vertex, size: 16 })?;
    gpu.write_buffer(buffer, 8, &[1, 2, 3, 4])?;
    let bytes = gpu.read_buffer(buffer.slice(4, 12))?;
    expect(bytes == [0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0], format_args!("a buffer holds {bytes:?}"))
}

pub fn a_polled_readback_keeps_its_moment(gpu: &mut Gpu) -> Outcome {
    let pixel = target(gpu, Format::R32f, [1, 1])?;
    let mut readbacks = Vec::new();
    for value in [1.0, 2.0, 3.0] {
        let mut frame = gpu.frame();
        frame.pass("clear").color(pixel, Load::Clear([value; 4]));
        frame.submit()?;
        readbacks.push((value, gpu.start_readback(ReadSource::Texture(pixel, 0))?));
    }
    gpu.finish()?;
    readbacks.into_iter().rev().try_for_each(|(value, readback)| {
        let bytes = gpu.poll_readback(readback)?.unwrap_or_default();
        expect_equal("a finished readback", &Format::R32f.decode(&bytes), &[value])?;
        expect_refusal("polling it again", gpu.poll_readback(readback), ErrorKind::StaleHandle)
    })
}

pub fn passes_are_counted_and_timed(gpu: &mut Gpu) -> Outcome {
    let pipeline = gpu.create_pipeline(&filling("", "pixel"), &to_floats())?;
    let picture = target(gpu, Format::Rgba32f, [64, 64])?;
    gpu.set_reporting(true);
    let mut frame = gpu.frame();
    frame.pass("empty").color(picture, Load::ZERO);
    frame.pass("busy").color(picture, Load::Keep).pipeline(pipeline).draw(0..3, 0..5).draw(0..6, 0..1);
    let submitted = frame.submit();
    gpu.set_reporting(false);
    submitted.and_then(|()| gpu.finish())?;
    let passes = gpu.poll_report()?.unwrap_or_default().passes;
    let counts: Vec<_> = passes.iter().map(|pass| (pass.name.as_str(), pass.draws, pass.triangles)).collect();
    expect(counts == [("empty", 0, 0), ("busy", 2, 7)], format_args!("the report holds {counts:?}"))?;
    expect(passes.iter().all(|pass| pass.gpu_ms.is_none_or(|ms| ms > 0.0)), "a time is 0 where it should be absent")?;
    expect(gpu.poll_report()?.is_none(), "one frame gave two reports")
}
