struct View {
    world_to_clip: mat4x4f,
    eye: vec3f,
    near: f32,
    // From the middle of the picture to its right and top edges: with perspective, one metre from the eye.
    right: vec3f,
    // What is `distance` along `forward` has a clip z of `distance * depth_scale + depth_offset`.
    depth_scale: f32,
    up: vec3f,
    depth_offset: f32,
    forward: vec3f,
    // 1, or 0 if orthographic.
    perspective: f32,
    // What can be seen through is drawn only between these heights.
    heights: vec2f,
    // Of the picture, in pixels.
    size: vec2f,
    // The eye and 1 or, if orthographic, the way to it and 0.
    gaze: vec4f,
    // A pixel's size, as a share of the picture's.
    pixel: vec2f,
    // Where the top left of the picture lies in clip space, but for the jitter of temporal anti-aliasing.
    corner: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;

// The point that shows at `uv`, so far along `forward`.
fn point_at(uv: vec2f, distance: f32) -> vec3f {
    let clip = uv * vec2f(2.0, -2.0) + view.corner;
    let across = view.right * clip.x + view.up * clip.y;
    return view.eye + view.forward * distance + across * mix(1.0, distance, view.perspective);
}

fn on_screen(position: vec3f) -> vec2f {
    let clip = view.world_to_clip * vec4f(position, 1.0);
    return clip.xy / max(clip.w, view.near * view.perspective) * vec2f(0.5, -0.5) + 0.5;
}

// How far along `forward` a stored depth is. Infinity is only very far.
fn distance_of(depth: f32) -> f32 {
    return (view.depth_offset - depth * (1.0 - view.perspective)) / max(depth * view.perspective - view.depth_scale, 1e-9);
}

fn toward_eye(position: vec3f) -> vec3f {
    return unit(view.gaze.xyz - position * view.gaze.w);
}

// One triangle that covers the picture.
fn cover(corner: u32) -> vec2f {
    return vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
}

// A zero vector stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot(vec4f(vector, 1e-18), vec4f(vector, 1e-18)));
}

// A zero vector would give NaN, which bloom spreads into blocks.
fn normalize_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(otherwise, vector * inverseSqrt(max(squared, 1e-36)), squared > 1e-36);
}
