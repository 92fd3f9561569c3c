// Finds things in the texture of `binned.rs`. A walk over the items near a point reads:
//
//     let entries = entries_near(load(bin_of(position, bins_per_metre)), position);
//     for (var entry = entries.x; entry < entries.y; entry++) {
//         let item = item_in(load(entry >> 2u), entry);

fn binned_texel(index: i32) -> vec2i {
    return vec2i(index & 511, index >> 9u);
}

fn bin_of(position: vec3f, bins_per_metre: f32) -> i32 {
    let bin = vec2i(floor(position.xz * bins_per_metre)) & vec2i(31);
    return 32 * bin.y + bin.x;
}

fn entries_near(bin: vec4f, position: vec3f) -> vec2i {
    return select(vec2i(0), vec2i(bin.xy), position.y >= bin.z && position.y <= bin.w);
}

// The first of an item's five texels.
fn item_in(four: vec4f, entry: i32) -> i32 {
    let two = select(four.xy, four.zw, (entry & 2) != 0);
    return i32(select(two.x, two.y, (entry & 1) != 0));
}

fn rotated(vector: vec3f, turn: vec4f) -> vec3f {
    return vector + 2.0 * cross(turn.xyz, cross(turn.xyz, vector) + turn.w * vector);
}

fn unrotated(vector: vec3f, turn: vec4f) -> vec3f {
    return rotated(vector, vec4f(-turn.xyz, turn.w));
}

// A zero vector stays zero.
fn direction_of(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot(vector, vector) + 1e-18);
}
