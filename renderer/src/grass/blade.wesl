import package::lighting::{arriving, clarity, lighting, rough_ambient};
import package::mark::{lifted, mark};
import package::meadow::{glow, meadow};
import package::shadow::roughly_sunlit;
import package::view::{toward_eye, unit, view};
import package::waves::{chances, swing};

// In multiples of the detail's distance.
const CURVED_WITHIN: f32 = 1.2;
const FARTHEST: f32 = 12.0;
const CHARCOAL: vec3f = vec3f(0.016, 0.014, 0.013);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The light that a shadow takes away, and the rest. For a diagnostic, the first is the normal.
    @location(1) sun: vec3f,
    @location(2) rest: vec3f,
}

// The way that bodies have pushed it, as long as the share that they have flattened.
@if(TRODDEN)
fn pushed(place: vec2f, way: vec2f) -> vec2f {
    let uv = (place - meadow.trodden_corner) / meadow.trodden_side;
    let inside = saturate(8.0 * (0.5 - max(abs(uv.x - 0.5), abs(uv.y - 0.5))));
    if inside == 0.0 {
        return vec2f(0.0);
    }
    let at = vec2i(uv * vec2f(trodden_size()));
    let own = trodden_load(at);
    let rise = vec2f(trodden_load(at + vec2i(1, 0)).x, trodden_load(at + vec2i(0, 1)).x) - own.x;
    return unit(vec3f(rise / own.y * 3.0 + way, 0.0)).xy * (inside * smoothstep(0.0, 0.85, 1.0 - own.x / own.y));
}

// How far up a blade one of its corners is, and on which side.
fn corner_of(within: u32) -> vec2f {
    @if(!EDGES) let strip = within / 3u + within % 3u;
    @if(EDGES) let strip = within / 6u + ((within % 6u + 1u) >> 1u) % 3u;
    let along = f32(strip >> 1u) * select(0.5, 1.0, meadow.triangles == 1u);
    return vec2f(along, (2.0 * f32(strip & 1u) - 1.0) * f32(along < 1.0));
}

@vertex
fn place(@location(0) tile: vec2f, @builtin(vertex_index) index: u32) -> Varyings {
    @if(!EDGES) let corners = 3u * meadow.triangles;
    @if(EDGES) let corners = 6u * meadow.triangles;
    let blade = index / corners;
    let corner = corner_of(index - blade * corners);
    let seed = u32(i32(tile.x)) + 4099u * u32(i32(tile.y));
    let chance = chances(blade, seed);
    // Steps of the plastic number's powers never fall into clumps or rows; a nudge hides their pattern.
    let even = vec2f((vec2u(0xc13fa9a9u, 0x91e10da5u) * (blade + 7919u * seed)) >> vec2u(8u)) / 16777216.0;
    let offset = (tile + fract(even + chance.zw * inverseSqrt(meadow.blades))) * meadow.tile + meadow.anchor;
    let cells = offset / meadow.size * vec2f(ground_size());
    let off_middle = fract(cells) - 0.5;
    // A blade may go by a neighbouring cell, so that no cell's edge shows.
    let near = vec2i(cells + (chance.yz - 0.5) * 0.8);
    let ground = ground_load(vec2i(cells));
    let lean = sway_load(near);
    let scorch = scorch_load(near);
    let place = meadow.corner + offset;
    let root = vec3f(place.x, ground.x + dot(ground.yz, off_middle * meadow.size / vec2f(ground_size())), place.y);

    let away = max(distance(root, view.eye) / meadow.detail, 1.0);
    let grown = saturate(3.0 * meadow.blades / (away * away * (f32(blade) + 0.5)) - 3.0);
    let inside = min(offset - meadow.outline_corner, meadow.outline_corner + meadow.outline - offset) / (0.06 * meadow.outline);
    let patches = swing(place.x * vec4f(0.043, -0.071, 0.19, 0.47) + place.y * vec4f(0.057, 0.037, -0.23, 0.41) + 0.2 * swing(place.yxyx * vec4f(0.031, 0.083, 0.13, 0.29)));
    let vigour = (0.55 + 0.6 * chance.x * chance.x + dot(patches, vec4f(0.1, 0.08, 0.08, 0.07))) * 1.2 * saturate(min(inside.x, inside.y)) * saturate(0.25 * (FARTHEST - away));
    // Fire takes the side of a cell that it came from first.
    let burnt = saturate(scorch.x * (3.2 + 1.2 * chance.w + 2.0 * dot(cells - vec2f(near) - 0.5, scorch.yz)));
    let height = meadow.height * vigour * ground.w * mix(1.0, 0.14 * chance.y, burnt * burnt);

    let flutter = swing(meadow.turns * vec4f(19.0, 27.0, 11.0, 13.0) + chance.wzxy * vec4f(1.0, 1.0, 0.3, 0.3) - dot(place, vec2f(0.23, 0.11)));
    let strength = length(lean.xy);
    var tilt = lean.xy * (0.75 + 0.22 * flutter.z) + (chance.zw - 0.5) * 0.6 + flutter.xy * (0.09 * strength);
    var flat = 0.0;
    @if(TRODDEN) {
        let push = pushed(place + (chance.yz - 0.5) * 0.12, tilt);
        flat = length(push);
        tilt = tilt * (1.0 - flat) + push * (1.25 + 0.15 * chance.x);
    }
    let tip = unit(vec3f(tilt.x, 1.0 - 0.45 * dot(tilt, tilt) + flat * dot(tilt, ground.yz), tilt.y)) * height;
    let curved = saturate((CURVED_WITHIN - away) * 5.0) * corner.x * (1.0 - corner.x) * (1.0 - 0.8 * flat);
    let spine = root + tip * corner.x + (vec3f(0.0, height, 0.0) - tip) * (0.8 * curved);
    let to_eye = toward_eye(root);
    let across = unit(cross(tip + vec3f(0.0, 1e-4, 0.0), to_eye + vec3f(chance.y - 0.5, 0.0, chance.x - 0.5)));
    let width = 0.018 * meadow.height * away * grown * f32(height > 0.0) * (1.0 - corner.x + curved);
    let position = spine + across * (corner.y * width);
    let normal = unit(vec3f(tilt.x - ground.y, 1.2, tilt.y - ground.z) + 0.4 * (chance.yxz - 0.5));
    let clip = view.world_to_clip * vec4f(lifted(position), 1.0);
    @if(!SHADE) return Varyings(clip, position, normal, vec3f(0.0));

    @if(SHADE) {
        let ripeness = saturate(corner.x * (0.9 + 0.5 * chance.y) + dot(patches, vec4f(0.16, -0.12, 0.1, 0.05)) + 0.04 * away);
        let fresh = mix(meadow.color, meadow.tip_color, ripeness) * (0.85 + 0.3 * chance.z);
        let albedo = mix(fresh, CHARCOAL, saturate(burnt * (2.5 + 3.0 * corner.x)));
        // Blades shade one another's feet, and pass on light from behind.
        let open = mix(0.3 + 0.7 * corner.x, 0.9, saturate(0.12 * away));
        let toward = lighting.lights[0].toward;
        let behind = saturate(0.5 - 0.5 * dot(to_eye, toward));
        let direct = (0.35 + 0.55 * saturate(dot(normal, toward)) + 0.6 * behind * behind + 0.3 * strength * corner.x) * open;
        var ambient = rough_ambient(normal) * (0.3 + 0.7 * open);
        for (var index = 1u; index < 35u; index++) {
            if lighting.lights[index].inverse_range < 0.0 {
                break;
            }
            ambient += lighting.lights[index].color * (arriving(lighting.lights[index], position).w * 0.2 * open);
        }
        let embers = glow(min(scorch.w, 1.0) * saturate(8.0 * burnt) * saturate(3.0 - 3.0 * burnt) * corner.x * (0.7 + 0.3 * flutter.x));
        let clear = clarity(distance(position, view.eye));
        let rest = mix(lighting.haze.rgb, albedo * ambient + embers, clear);
        return Varyings(clip, position, albedo * lighting.sun_on_white * (direct * clear), rest);
    }
}

@if(SHADE)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    return vec4f(min(in.rest + in.sun * roughly_sunlit(in.position, vec3f(0.0, 1.0, 0.0)), vec3f(30000.0)), 1.0);
}

@if(!SHADE)
@fragment
fn diagnose(in: Varyings) -> @location(0) vec4f {
    return mark(unit(in.sun));
}
