// Each point changes one entry of the index.

import package::brick::{clip_of, index_texel};

@group(0) @binding(0) var<uniform> size: vec2f;

struct Entry {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) value: f32,
}

@vertex
fn place(@location(0) edit: vec2f) -> Entry {
    return Entry(clip_of(vec2f(index_texel(i32(edit.x))) + 0.5, size), edit.y);
}

@fragment
fn write(entry: Entry) -> @location(0) vec4f {
    return vec4f(entry.value);
}
