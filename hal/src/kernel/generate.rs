//! Writes the WGSL around a kernel: its entry points, and the functions that hide how a grid is stored.

use super::{FIRST_GRID_BINDING, GridKind, MAX_GRIDS};
use crate::error::ensure;
use crate::{Capabilities, Result};

pub(crate) fn grid_functions(grids: &[(String, GridKind)], capabilities: &Capabilities) -> Result<String> {
    ensure!(grids.len() <= MAX_GRIDS, OverLimit, "it reads {} grids, but the limit is {MAX_GRIDS}", grids.len());
    let mut text = String::new();
    for (index, (name, kind)) in grids.iter().enumerate() {
        let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        ensure!(is_identifier, Shader, "the grid name {name:?} is not made of letters, digits and `_`");
        let format = kind.format();
        ensure!(!format.is_integer(), Unsupported, "grid `{name}` must hold floats, not {format:?}");
        // FP32 is filtered by hand even where the device could do it, so that every device agrees to the last bits.
        let by_hand = format.is_float32() || format.is_depth();
        let templates = match kind {
            GridKind::D2(_) if by_hand => [LOAD_2D, MIX_2D],
            GridKind::D2(_) => [LOAD_2D, SAMPLE_2D],
            GridKind::D3(_) if kind.is_dispatched(capabilities) => [LOAD_3D, if by_hand { MIX_3D } else { SAMPLE_3D }],
            GridKind::D3(_) => [LOAD_ATLAS, if by_hand { MIX_3D } else { SAMPLE_ATLAS }],
        };
        text += &templates
            .concat()
            .replace("$shape", &format!("grid_shapes[{}]", index + 1))
            .replace("$binding", &(FIRST_GRID_BINDING + index).to_string())
            .replace("$name", name);
    }
    Ok(text + &SHARED.replace("$count", &(MAX_GRIDS + 1).to_string()))
}

pub(crate) fn entry_points(output: GridKind, count: usize, has_params: bool, capabilities: &Capabilities) -> String {
    let format = output.format();
    let several = several_outputs(count, output.is_dispatched(capabilities));
    let entry = match output {
        _ if count > 1 => [SIZE_2D, &several, ""],
        GridKind::D2(_) if output.is_dispatched(capabilities) => [SIZE_2D, DISPATCH_2D, ""],
        GridKind::D3(_) if output.is_dispatched(capabilities) => [SIZE_3D, DISPATCH_3D, ""],
        GridKind::D2(_) => [SIZE_2D, COVER, DRAW_2D],
        GridKind::D3(_) => [SIZE_3D, COVER, DRAW_ATLAS],
    };
    let rounding = match format.channel_bytes() {
        1 => ROUND_8,
        2 => ROUND_16,
        _ => ROUND_32,
    };
    let workgroup = output.workgroup();
    (entry.concat() + rounding + if has_params { PARAMS } else { "" })
        .replace("$format", format.storage_name().unwrap_or_default())
        .replace("$workgroup", &format!("{}, {}, {}", workgroup.x, workgroup.y, workgroup.z))
}

fn several_outputs(count: usize, is_dispatched: bool) -> String {
    let each = |line: &str| {
        let binding =
            |index: usize| if index == 0 { 2 } else { FIRST_GRID_BINDING + MAX_GRIDS + index - 1 }.to_string();
        (0..count)
            .map(|index| line.replace("$binding", &binding(index)).replace("$index", &index.to_string()))
            .collect::<String>()
    };
    if is_dispatched {
        let outputs =
            each("@group(3) @binding($binding) var kernel_output_$index: texture_storage_2d<$format, write>;");
        outputs
            + &DISPATCH_SEVERAL
                .replace("$stores", &each("textureStore(kernel_output_$index, at, kernel_round(values[$index]));"))
    } else {
        let entry = DRAW_SEVERAL.replace("$members", &each("@location($index) value_$index: vec4f,"));
        entry.replace("$values", &each("kernel_round(values[$index]),")) + COVER
    }
}

const SHARED: &str = "
@group(3) @binding(0) var<uniform> grid_shapes: array<vec4i, $count>;
@group(3) @binding(1) var grid_sampler: sampler;
";

const PARAMS: &str = "@group(0) @binding(0) var<uniform> params: Params;";

const LOAD_2D: &str = "
@group(3) @binding($binding) var $name_cells: texture_2d<f32>;
fn $name_size() -> vec2i { return $shape.xy; }
fn $name_load(at: vec2i) -> vec4f { return textureLoad($name_cells, clamp(at, vec2i(0), $shape.xy - 1), 0); }
";

const LOAD_3D: &str = "
@group(3) @binding($binding) var $name_cells: texture_3d<f32>;
fn $name_size() -> vec3i { return $shape.xyz; }
fn $name_load(at: vec3i) -> vec4f { return textureLoad($name_cells, clamp(at, vec3i(0), $shape.xyz - 1), 0); }
";

const LOAD_ATLAS: &str = "
@group(3) @binding($binding) var $name_cells: texture_2d<f32>;
fn $name_size() -> vec3i { return $shape.xyz; }
fn $name_corner(z: i32) -> vec2i { return vec2i(z % $shape.w, z / $shape.w) * $shape.xy; }
fn $name_load(at: vec3i) -> vec4f {
    let inside = clamp(at, vec3i(0), $shape.xyz - 1);
    return textureLoad($name_cells, $name_corner(inside.z) + inside.xy, 0);
}
";

const SAMPLE_2D: &str = "
fn $name_sample(uv: vec2f) -> vec4f { return textureSampleLevel($name_cells, grid_sampler, uv, 0.0); }
";

const SAMPLE_3D: &str = "
fn $name_sample(uvw: vec3f) -> vec4f { return textureSampleLevel($name_cells, grid_sampler, uvw, 0.0); }
";

const SAMPLE_ATLAS: &str = "
fn $name_slice(xy: vec2f, z: i32) -> vec4f {
    let uv = (vec2f($name_corner(z)) + xy) / vec2f(textureDimensions($name_cells));
    return textureSampleLevel($name_cells, grid_sampler, uv, 0.0);
}
fn $name_sample(uvw: vec3f) -> vec4f {
    let at = clamp(uvw * vec3f($shape.xyz), vec3f(0.5), vec3f($shape.xyz) - 0.5);
    let z = i32(at.z - 0.5);
    return mix($name_slice(at.xy, z), $name_slice(at.xy, min(z + 1, $shape.z - 1)), fract(at.z - 0.5));
}
";

const MIX_2D: &str = "
fn $name_row(at: vec2i, t: f32) -> vec4f { return mix($name_load(at), $name_load(at + vec2i(1, 0)), t); }
fn $name_sample(uv: vec2f) -> vec4f {
    let at = uv * vec2f($shape.xy) - 0.5;
    let first = vec2i(floor(at));
    let t = at - floor(at);
    return mix($name_row(first, t.x), $name_row(first + vec2i(0, 1), t.x), t.y);
}
";

const MIX_3D: &str = "
fn $name_row(at: vec3i, t: f32) -> vec4f { return mix($name_load(at), $name_load(at + vec3i(1, 0, 0)), t); }
fn $name_slice(at: vec3i, t: vec2f) -> vec4f { return mix($name_row(at, t.x), $name_row(at + vec3i(0, 1, 0), t.x), t.y); }
fn $name_sample(uvw: vec3f) -> vec4f {
    let at = uvw * vec3f($shape.xyz) - 0.5;
    let first = vec3i(floor(at));
    let t = at - floor(at);
    return mix($name_slice(first, t.xy), $name_slice(first + vec3i(0, 0, 1), t.xy), t.z);
}
";

const SIZE_2D: &str = "fn output_size() -> vec2i { return grid_shapes[0].xy; }";
const SIZE_3D: &str = "fn output_size() -> vec3i { return grid_shapes[0].xyz; }";

const DISPATCH_2D: &str = "
@group(3) @binding(2) var kernel_output: texture_storage_2d<$format, write>;
@compute @workgroup_size($workgroup) fn kernel_main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if all(at < output_size()) { textureStore(kernel_output, at, kernel_round(cell(at))); }
}
";

const DISPATCH_3D: &str = "
@group(3) @binding(2) var kernel_output: texture_storage_3d<$format, write>;
@compute @workgroup_size($workgroup) fn kernel_main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec3i(id);
    if all(at < output_size()) { textureStore(kernel_output, at, kernel_round(cell(at))); }
}
";

const DISPATCH_SEVERAL: &str = "
@compute @workgroup_size($workgroup) fn kernel_main(@builtin(global_invocation_id) id: vec3u) {
    let at = vec2i(id.xy);
    if all(at < output_size()) { let values = cell(at); $stores }
}
";

const DRAW_SEVERAL: &str = "
struct KernelOutputs { $members }
@fragment fn kernel_main(@builtin(position) pixel: vec4f) -> KernelOutputs {
    let values = cell(vec2i(pixel.xy));
    return KernelOutputs($values);
}
";

const COVER: &str = "
@vertex fn kernel_cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
";

const DRAW_2D: &str = "
@fragment fn kernel_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return kernel_round(cell(vec2i(pixel.xy)));
}
";

const DRAW_ATLAS: &str = "
@fragment fn kernel_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let shape = grid_shapes[0];
    let tile = vec2i(pixel.xy) / shape.xy;
    let at = vec3i(vec2i(pixel.xy) - tile * shape.xy, tile.y * shape.w + tile.x);
    if at.z >= shape.z { return vec4f(0.0); }
    return kernel_round(cell(at));
}
";

const ROUND_8: &str = "fn kernel_round(value: vec4f) -> vec4f { return floor(saturate(value) * 255.0 + 0.5) / 255.0; }";

/// To the nearest even FP16, by its bits; below 2^-14 the spacing is a constant 2^-24.
const ROUND_16: &str = "
fn kernel_round(value: vec4f) -> vec4f {
    let bits = bitcast<vec4u>(clamp(value, vec4f(-65504.0), vec4f(65504.0)));
    let normal = bitcast<vec4f>((bits + 0xfffu + ((bits >> vec4u(13u)) & vec4u(1u))) & vec4u(0xffffe000u));
    let tiny = floor(value * 16777216.0 + 0.5) / 16777216.0;
    return select(normal, tiny, abs(value) < vec4f(0.00006103515625));
}
";

const ROUND_32: &str = "fn kernel_round(value: vec4f) -> vec4f { return value; }";
