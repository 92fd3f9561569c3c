// Looks along a mirrored ray through this frame's opaque picture.

import package::brine::brine;
import package::lighting::smooth_sampler;
import package::swell::sea;
import package::view::{on_screen, view};

// With how far along the view each pixel is in alpha.
@group(1) @binding(4) var behind: texture_2d<f32>;

fn depth_behind(uv: vec2f) -> f32 {
    return textureLoad(behind, vec2i(clamp(uv * view.size, vec2f(0.5), view.size - 0.5)), 0).a;
}

fn along_view(position: vec3f) -> f32 {
    return dot(position - view.eye, view.forward);
}

// What it meets, and how sure that is.
fn mirrored(start: vec3f, way: vec3f) -> vec4f {
    let own = along_view(start);
    let growth = pow(400.0, 1.0 / brine.reflection_steps);
    var span = vec2f(0.0, 0.05 + 0.01 * own);
    var is_met = false;
    for (var index = 0; index < 64; index++) {
        let point = start + way * span.y;
        let there = depth_behind(on_screen(point));
        // What stands before the water hides the ray, and is not what it meets.
        is_met = there < along_view(point) && there > along_view(start + way * span.x) - 0.3 * span.y - 0.1 && there > own - 0.1 - span.y * saturate(-dot(way, view.forward));
        if is_met || f32(index) >= brine.reflection_steps {
            break;
        }
        span = vec2f(span.y, span.y * growth);
    }
    if !is_met {
        return vec4f(0.0);
    }
    for (var index = 0; index < 5; index++) {
        let middle = 0.5 * (span.x + span.y);
        let point = start + way * middle;
        span = select(vec2f(middle, span.y), vec2f(span.x, middle), depth_behind(on_screen(point)) < along_view(point));
    }
    let point = start + way * span.y;
    let uv = on_screen(point);
    let margin = min(uv, 1.0 - uv);
    let sureness = saturate(12.0 * min(margin.x, margin.y)) * f32(along_view(point) > view.near && point.y > sea.level - sea.reach);
    return vec4f(textureSampleLevel(behind, smooth_sampler, uv, 0.0).rgb, sureness * brine.reflection);
}
