//! What only a device with compute can do, and the others must refuse.

use diptych_hal::{Attribute, BufferUsage, ErrorKind, Format, Gpu, IndexFormat, Load, PipelineDesc, Topology};

use super::Outcome;
use super::tools::*;

/// Each workgroup appends a point, and counts it in the arguments of a draw.
const APPEND: &str = "
@group(0) @binding(0) var<storage, read_write> arguments: array<atomic<u32>, 5>;
@group(0) @binding(1) var<storage, read_write> columns: array<f32>;
@compute @workgroup_size(1) fn append(@builtin(workgroup_id) id: vec3u) {
    columns[atomicAdd(&arguments[0], 1u)] = f32(2u * id.x);
}";

const PLOT: &str = "
@vertex fn place(@location(0) column: f32) -> @builtin(position) vec4f {
    return vec4f((column + 0.5) / 4.0 - 1.0, 0.0, 0.0, 1.0);
}
@fragment fn shade() -> @location(0) vec4f { return vec4f(1.0); }";

pub fn compute_feeds_indirect_commands_or_is_refused(gpu: &mut Gpu) -> Outcome {
    let append = gpu.create_compute_pipeline(&shader(APPEND));
    let workgroups = gpu.upload("workgroups", BufferUsage::Storage, &[3u32, 1, 1]);
    if !gpu.capabilities().compute {
        expect_refusal("a compute shader", append, ErrorKind::Unsupported)?;
        return expect_refusal("a storage buffer", workgroups, ErrorKind::Unsupported);
    }
    let (append, workgroups) = (append?, workgroups?);
    let desc = PipelineDesc { topology: Topology::Points, ..to_floats().vertices(&[Attribute::F32]) };
    let plot = gpu.create_pipeline(&shader(PLOT), &desc)?;
    let indices = gpu.upload("indices", BufferUsage::Index, &[2u32, 1, 0, 3])?;
    for indexed in [false, true] {
        let arguments = gpu.upload("arguments", BufferUsage::Storage, &[0u32, 1, 0, 0, 0])?;
        let columns = gpu.upload("columns", BufferUsage::Storage, &[7f32; 4])?;
        let row = target(gpu, Format::Rgba32f, [8, 1])?;
        let mut frame = gpu.frame();
        frame
            .pass("append")
            .pipeline(append)
            .bind(0, &[arguments.into(), columns.into()])
            .dispatch_indirect(workgroups);
        let mut pass = frame.pass("plot").color(row, Load::ZERO);
        pass.pipeline(plot).vertices(0, columns).indices(indices, IndexFormat::U32).draw_indirect(arguments, indexed);
        frame.submit()?;
        expect_equal("the points", &reds(&gpu.read_floats(row)?), &[1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0])?;
        expect_equal("the arguments", &Format::R32u.decode(&gpu.read_buffer(arguments)?), &[3.0, 1.0, 0.0, 0.0, 0.0])?;
    }
    let ragged = gpu.upload("a draw and a fifth", BufferUsage::Storage, &[0u32; 6])?;
    let (columns, row) =
        (gpu.upload("columns", BufferUsage::Vertex, &[0f32; 4])?, target(gpu, Format::Rgba32f, [8, 1])?);
    let kind = if gpu.capabilities().multi_draw { ErrorKind::Mismatch } else { ErrorKind::Unsupported };
    let mut frame = gpu.frame();
    let mut pass = frame.pass("plot").color(row, Load::ZERO);
    pass.pipeline(plot).vertices(0, columns).indices(indices, IndexFormat::U32).multi_draw_indirect(ragged);
    expect_refusal("arguments that end within a draw", frame.submit(), kind)
}
