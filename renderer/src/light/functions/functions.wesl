@if(CASCADES) import package::cascades::sun_maps;
import package::hdr::luminance;
import package::lighting::{LISTED_LIGHTS, lighting, smooth_sampler};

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
    @if(!CASCADES && (SIMPLE || FEW_LIGHTS || !SUN_FUNCTION)) return own_projector;
    // With one more block, Mesa 22's Vulkan driver crashes on the shaders of plants. So where there is room it is read from behind the lights.
    @if(!CASCADES && !SIMPLE && !FEW_LIGHTS && SUN_FUNCTION) {
        let head = lighting.lights[LISTED_LIGHTS];
        let tail = lighting.lights[LISTED_LIGHTS + 1u];
        let rows = mat2x4f(vec4f(head.toward, head.cone_scale), vec4f(head.color, head.cone_offset));
        return Projector(vec4f(head.position, head.inverse_range), rows, vec4f(tail.position, tail.inverse_range), tail.toward.x);
    }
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
