// The sun's atlas: cascades, objects' maps and close-ups. A point takes the finest that covers it.

import package::functions::Projector;
import package::pcf::{Filter, filtered, plane_of, tap_on};
import package::shadow::shadow_map;

struct SunMap {
    // From the world to its own coordinates and depth.
    rows: mat3x4f,
    // Its corner and side in the atlas, and a texel's width in metres. The side is 0 past the last map.
    cell: vec4f,
    // The way to its light, and the depth that a texel's width spans.
    toward: vec3f,
    unit: f32,
    bias: vec2f,
    // Between which it is read.
    depths: vec2f,
}

struct SunMaps {
    maps: array<SunMap, 12>,
    // It is here too, since a shader may have few uniform blocks.
    projector: Projector,
    // From the world to how far the shadows have faded with distance.
    fade: vec4f,
    texel: f32,
    softness: f32,
}

@group(0) @binding(19) var<uniform> sun_maps: SunMaps;

// One map gives way to the next over 1/20 of its side.
const HANDOVER: f32 = 20.0;
// The texels on each side of a map that the filter may reach into.
const MARGIN: f32 = 6.0;

// The metres that the filter should span, if that is more than it does.
var<private> footprint: f32;

fn shadow_fade(position: vec3f) -> f32 {
    return saturate(dot(sun_maps.fade, vec4f(position, 1.0)));
}

// `taps` is 1, 4 or 16.
fn in_cascades(position: vec3f, normal: vec3f, taps: i32) -> f32 {
    var shaded = 0.0;
    var left = 1.0 - shadow_fade(position);
    for (var index = 0; index < 12; index++) {
        let map = sun_maps.maps[index];
        if map.cell.z == 0.0 || left == 0.0 {
            break;
        }
        let at = vec4f(position + normal * map.cell.w, 1.0) * map.rows;
        let reach = 0.5 - MARGIN * sun_maps.texel / map.cell.z;
        let weight = saturate((reach - max(abs(at.x - 0.5), abs(at.y - 0.5))) * HANDOVER);
        if weight == 0.0 || at.z < map.depths.x || at.z > map.depths.y {
            continue;
        }
        let lean = (vec4f(normal, 0.0) * map.rows).xy * (map.cell.w * map.cell.z / sun_maps.texel);
        let slope = lean / max(dot(normal, map.toward), 1e-3);
        let softness = clamp(footprint / (3.0 * map.cell.w), sun_maps.softness, 3.0);
        let plane = plane_of(vec3f(map.cell.xy + at.xy * map.cell.z, at.z), slope, map.unit, Filter(sun_maps.texel, softness, map.bias));
        if taps == 1 {
            shaded += left * weight * (1.0 - tap_on(shadow_map, plane, vec2f(0.0)));
        } else {
            shaded += left * weight * (1.0 - filtered(shadow_map, plane, taps > 4));
        }
        left -= left * weight;
    }
    return saturate(1.0 - shaded);
}
