@if(CASCADES) import package::cascades::sun_maps;
import package::hdr::luminance;
import package::lighting::smooth_sampler;

struct Projector {
    // A frame's share of the texture, the columns, and half a texel's share of a frame.
    grid: vec4f,
    // From the world to the sun's picture.
    sun_rows: mat2x4f,
    sun_frames: vec4f,
    sun_gain: f32,
}

@group(0) @binding(17) var slides: texture_2d<f32>;
@group(0) @binding(18) var<uniform> own_projector: Projector;

fn projector() -> Projector {
    @if(CASCADES) return sun_maps.projector;
    @if(!CASCADES) return own_projector;
}

fn slide(frame: f32, uv: vec2f) -> vec3f {
    let row = floor((frame + 0.5) / projector().grid.z);
    return textureSampleLevel(slides, smooth_sampler, (vec2f(frame - row * projector().grid.z, row) + uv) * projector().grid.xy, 0.0).rgb;
}

// What a function lets through. `frames` holds two of them, the share of the second, and its strength.
fn projected(uv: vec2f, frames: vec4f, gain: f32) -> vec3f {
    let inside = clamp(uv, projector().grid.ww, 1.0 - projector().grid.ww);
    return mix(vec3f(1.0), mix(slide(frames.x, inside), slide(frames.y, inside), frames.z) * gain, frames.w);
}

fn under_sun_function(position: vec3f) -> f32 {
    return luminance(projected(fract(vec4f(position, 1.0) * projector().sun_rows), projector().sun_frames, projector().sun_gain));
}
