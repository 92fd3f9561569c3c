// How bricks are stored. One is a tile of 32×16 texels: its eight slices of 8×8, in two rows.

fn tile_corner(tile: i32) -> vec2i {
    return vec2i((tile & 127) << 5u, (tile >> 7u) << 4u);
}

fn texel_in_tile(sample: vec3i) -> vec2i {
    return vec2i(sample.x + ((sample.z & 3) << 3u), sample.y + ((sample.z >> 2u) << 3u));
}

// From a texel of any tile.
fn sample_of(texel: vec2i) -> vec3i {
    return vec3i(texel & vec2i(7), ((texel.x >> 3u) & 3) + ((texel.y >> 1u) & 4));
}

fn index_texel(place: i32) -> vec2i {
    return vec2i(place & 511, place >> 9u);
}

fn clip_of(texel: vec2f, size: vec2f) -> vec4f {
    return vec4f(texel / size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

// The corners of two triangles over a tile.
fn covering_tile(tile: i32, corner: u32, size: vec2f) -> vec4f {
    let far = vec2i(i32(corner & 1u), i32(corner > 1u && corner < 5u));
    return clip_of(vec2f(tile_corner(tile) + far * vec2i(32, 16)), size);
}

// In voxels. The byte 127 is exactly 0.
fn encoded_distance(distance: f32) -> f32 {
    return (floor(clamp(distance, -2.0, 2.0) * 63.5 + 0.5) + 127.0) / 255.0;
}

fn decoded_distances(stored: vec4f) -> vec4f {
    return (floor(stored * 255.0 + 0.5) - 127.0) / 63.5;
}
