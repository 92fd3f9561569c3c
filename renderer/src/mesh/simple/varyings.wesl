// What the simple model's vertices hand to its pixels. All eight vectors are in use, so scalars ride in their `w`.

struct Varyings {
    @builtin(position) clip: vec4f,
    // For most maps, then for the occlusion map or the light map.
    @location(0) uvs: vec4f,
    @location(1) normal: vec4f,
    // As long as the normal map is strong, with its handedness.
    @location(2) tangent: vec4f,
    // Half way between the eye and the sun; the position if it mirrors; on a puddle, its ripples' coordinates and depth.
    @location(3) aim: vec4f,
    // What a white matt surface sends back of all lights but the sun.
    @location(4) ambient: vec4f,
    // Its colour, dimmed by haze, and its alpha.
    @location(5) tint: vec4f,
    // Light that no map or shadow changes, and the strength of its highlight.
    @location(6) added: vec4f,
    // See `in_map`.
    @location(7) shadow: vec4f,
    @if(INDEXED) @location(8) @interpolate(flat, either) material: u32,
}

// Scenery keeps its place in the silhouettes here. All else keeps its place in the map of wetness, and its backlight.
fn riders(in: Varyings) -> vec4f {
    return vec4f(in.normal.w, in.aim.w, in.ambient.w, in.shadow.w);
}
