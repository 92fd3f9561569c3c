// What the sea mirrors: this frame's opaque picture or a capture, and beyond those a cube.

import package::brine::{brine, kept_over, own_light};
import package::hdr::decode;
import package::lighting::{ROUGHEST_LEVEL, authored, environment_light, smooth_sampler};
import package::sea::sea;
import package::view::{on_screen, view};

// With how far along the view each pixel is in alpha.
@group(1) @binding(5) var behind: texture_2d<f32>;
@group(1) @binding(6) var capture: texture_2d<f32>;
@group(1) @binding(7) var own_map: texture_cube<f32>;

fn far_light(way: vec3f, roughness: f32) -> vec3f {
    @if(!OWN_MAP) return environment_light(way, roughness);
    @if(OWN_MAP) return decode(textureSampleLevel(own_map, smooth_sampler, way, roughness * ROUGHEST_LEVEL)) * (brine.map_scale * authored());
}

// Multiplied by how much of it there is. What it shows is taken to stand a few metres off.
fn captured(start: vec3f, way: vec3f) -> vec4f {
    let point = start + way * (0.5 + 0.12 * distance(start, view.eye));
    let uv = on_screen(vec3f(point.x, start.y + sea.level - point.y - 0.5 * (start.y - sea.level), point.z));
    return textureSampleLevel(capture, smooth_sampler, vec2f(1.0 - uv.x, uv.y), 0.0) * brine.reflection;
}

fn depth_behind(uv: vec2f) -> f32 {
    return textureLoad(behind, vec2i(clamp(uv * view.size, vec2f(0.5), view.size - 0.5)), 0).a;
}

fn along_view(position: vec3f) -> f32 {
    return dot(position - view.eye, view.forward);
}

// What it meets, multiplied by how sure that is.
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
    let sureness = saturate(12.0 * min(margin.x, margin.y)) * f32(along_view(point) > view.near && (way.y < 0.0 || point.y > sea.level - sea.reach));
    // A ray that goes down is one that the surface has turned back into the water.
    let wet = f32(way.y < 0.0);
    let seen = textureSampleLevel(behind, smooth_sampler, uv, 0.0).rgb * kept_over(wet * max(sea.level - point.y, 0.0));
    return vec4f(mix(2.0 * own_light(1.0), seen, kept_over(wet * span.y)), 1.0) * (sureness * brine.reflection);
}
