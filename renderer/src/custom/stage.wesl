// What a user's pass is given.

import package::lighting::repeating;

@group(3) @binding(0) var own_picture: texture_2d<f32>;

struct Pixel {
    // From the top left, in pixels and from 0 to 1.
    at: vec2i,
    uv: vec2f,
    // The picture so far: exposed light, or sRGB on the display. Before the light, it is 1.
    color: vec4f,
    // Of what it shows: in the world, and the metres along the view.
    position: vec3f,
    distance: f32,
    // In seconds.
    time: f32,
}

// The pass's `texture`, which repeats: in linear colours times alpha or, as `data` or on the display, as it is stored.
fn texture_at(uv: vec2f) -> vec4f {
    return textureSampleLevel(own_picture, repeating, uv, 0.0);
}
