// One band of the sea's surface. With `NEAR` it shows what is under it and mirrors the picture.

import package::brdf::grazing;
import package::brine::{INDEX, UP, brine, chop_map, in_map, kept_over, own_light, ripple_map, sunken_light, sunlight, swell_map};
import package::hdr::storable;
import package::lighting::{clarity, environment_light, lighting, mottle, repeating, rough_ambient, smooth_sampler};
import package::mirrored::{along_view, behind, depth_behind, mirrored};
import package::shading::{Surface, direct_light};
import package::shadow::roughly_sunlit;
import package::swell::{cascade_shift, earlier_shift, sea};
import package::view::{on_screen, point_at, toward_eye, view};

struct Band {
    // The least and the greatest corner of the band within it.
    inner: vec4f,
    corner: vec2f,
    quad: f32,
    quads: u32,
    // 1 if its edge is to reach the horizon.
    horizon: f32,
}

@group(2) @binding(1) var<uniform> band: Band;

const F0: f32 = 0.02;
// The distance by which the near bands have come to look like the far ones.
const OPAQUE: f32 = 240.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) rest: vec2f,
}

// A cascade fades where the quads grow too large for its strongest waves.
fn drawn_shift(rest: vec2f, cascade: i32, quad: f32) -> vec3f {
    let weight = saturate(2.0 - quad * sea.repeats[cascade] * select(f32(sea.cells) * 0.1, 70.0, cascade == 0));
    // It is fetched even at no weight: Mesa's Vulkan driver crashes on these fetches in a branch.
    return mix(cascade_shift(rest, cascade), earlier_shift(rest, cascade), brine.back) * weight;
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let at = vec2u(index % (band.quads + 1u), index / (band.quads + 1u));
    let half = 0.5 * f32(band.quads) * band.quad;
    var rest = band.corner + vec2f(at) * band.quad;
    // Toward its edge, every other vertex slides on to its neighbour, until the quads are those of the next band.
    let out = abs(rest - view.eye.xz) / half;
    rest -= vec2f(at & vec2u(1u)) * (band.quad * saturate(4.0 * max(out.x, out.y) - 2.7));
    let away = abs(rest - view.eye.xz);
    let quad = max(away.x, away.y) * 2.8 / f32(band.quads);
    var shift = drawn_shift(rest, 0, quad) + drawn_shift(rest, 1, quad) + drawn_shift(rest, 2, quad);
    let is_far = band.horizon * f32(any(at == vec2u(0u)) || any(at == vec2u(band.quads)));
    shift *= 1.0 - band.horizon * saturate(4.0 * max(out.x, out.y) - 2.7);
    rest = mix(rest, view.eye.xz + (rest - view.eye.xz) * 300.0, is_far);
    let position = vec3f(rest.x, sea.level, rest.y) + shift;
    return Varyings(view.world_to_clip * vec4f(position, 1.0), position, rest);
}

// Its slope, its foam, and the variance of the slopes that are too small to see. `along` is a pixel's long side on the sea.
fn filtered(map: texture_2d<f32>, repeats: f32, rest: vec2f, along: vec2f, width: f32) -> vec4f {
    let level = log2(max(width * repeats * f32(sea.cells), 1.0));
    let uv = in_map(rest, repeats);
    let own = 0.5 * (textureSampleLevel(map, repeating, uv + along * (0.25 * repeats), level) + textureSampleLevel(map, repeating, uv - along * (0.25 * repeats), level));
    let slope = own.xy * saturate(6.0 - level);
    return vec4f(slope, own.z, max(own.w - dot(slope, slope), 0.0));
}

@if(NEAR)
fn from_below(position: vec3f, bend: vec3f, deep: vec3f) -> vec3f {
    let own = along_view(position);
    let straight = on_screen(position);
    let shifted = on_screen(position + bend * clamp(depth_behind(straight) - own, 0.0, 3.0));
    // What stands in front of the water must not be seen through it.
    let uv = mix(straight, shifted, saturate(4.0 * (depth_behind(shifted) - own)));
    let bed = point_at(uv, depth_behind(uv));
    let seen = textureSampleLevel(behind, smooth_sampler, uv, 0.0).rgb * sunken_light(bed);
    return mix(deep, seen, kept_over(distance(position, bed)));
}

// The sky lies in a circle overhead, and outside that the surface mirrors the deep.
fn from_within(position: vec3f, ray: vec3f, normal: vec3f) -> vec3f {
    let out = refract(ray, -normal, INDEX);
    let through = (1.0 - mix(F0, 1.0, grazing(saturate(dot(out, normal))))) * f32(any(out != vec3f(0.0)));
    var above = environment_light(out + 1e-3 * UP, 0.05) + lighting.lights[0].color * (6.0 * pow(saturate(dot(out, lighting.lights[0].toward)), 200.0));
    @if(NEAR) {
        let uv = on_screen(position + 0.3 * (normal - UP));
        above = select(above, textureSampleLevel(behind, smooth_sampler, uv, 0.0).rgb, depth_behind(uv) < 20000.0 && depth_behind(uv) > along_view(position));
    }
    return mix(2.0 * own_light(1.0), above, through);
}

@fragment
fn shade(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let to_eye = toward_eye(in.position);
    let away = distance(in.position, view.eye);
    // From the view alone, since derivatives differ between devices.
    let narrow = 2.0 * length(view.up) * view.pixel.y * mix(1.0, away, view.perspective);
    let long = narrow / max(abs(to_eye.y), 0.02);
    let along = to_eye.xz * long;
    let width = max(narrow, 0.2 * long);
    let swell = filtered(swell_map, sea.repeats.x, in.rest, along, width);
    let chop = filtered(chop_map, sea.repeats.y, in.rest, along, width);
    let waves = swell + chop + filtered(ripple_map, sea.repeats.z, in.rest, along, width);
    let normal = normalize(vec3f(-waves.x, 1.0, -waves.y));
    let roughness = sqrt(sqrt(waves.w + 0.0004));
    let sunlit = roughly_sunlit(in.position, UP);

    // Light comes through a crest from behind.
    let crest = saturate((in.position.y - sea.level) / (brine.wave_height + 1e-3) + 0.35);
    let backlit = saturate(0.5 - 0.5 * dot(to_eye, lighting.lights[0].toward)) * crest * crest * (1.0 - abs(to_eye.y));
    var below = own_light(sunlit) + kept_over(9.0) * lighting.lights[0].color * (0.07 * backlit * sunlit);
    // Facets that turn away are hidden behind others, so those that are seen lean toward the eye.
    let facing = max(dot(normal, to_eye), 0.0) + 0.6 * sqrt(waves.w) * (1.0 - abs(to_eye.y)) + 0.02;
    let bounced = reflect(-to_eye, normal);
    let way = normalize(vec3f(bounced.x, abs(bounced.y) + 0.8 * sqrt(waves.w), bounced.z));
    var above = environment_light(way, 0.6 * roughness);
    var foam = swell.z + 0.35 * chop.z * saturate(0.3 + 4.0 * swell.z);
    @if(NEAR) {
        let clear = saturate(4.0 - away * (4.0 / OPAQUE));
        below = mix(below, from_below(in.position, refract(-to_eye, normal, 1.0 / INDEX) - refract(-to_eye, UP, 1.0 / INDEX), below), clear);
        let found = mirrored(in.position, way);
        above = mix(above, found.rgb, found.a * clear);
        // It foams where it laps on anything.
        foam += 0.55 * clear * saturate(1.0 - 2.5 * abs(depth_behind(in.clip.xy * view.pixel) - along_view(in.position)) * (abs(to_eye.y) + 0.15));
    }
    var light = mix(below, above, mix(F0, 1.0, grazing(saturate(facing))));
    let glints = direct_light(Surface(in.position, normalize(normal + to_eye * saturate(0.05 - dot(normal, to_eye))), to_eye, vec3f(0.0), vec3f(F0), 1.0, vec2f(0.0), roughness), sunlit);
    // Real slopes have no long tail, as the lighting model's do, so the faint skirt of the glitter is taken off.
    light += 0.4 * glints * glints / (glints + 0.25 * lighting.lights[0].color + 1e-6);
    // Foam is a lace that closes as it thickens.
    let veins = 0.45 * abs(2.0 * mottle(in.rest * 2.3 + 3.0 * chop.xy) - 1.0) + 0.35 * abs(2.0 * mottle(in.rest.yx * 7.1 + in.rest * 2.9) - 1.0) + 0.2 * mottle(in.rest * 23.0);
    let cover = mix(smoothstep(0.0, 0.3, foam * 0.8 - veins), 0.8 * foam * sqrt(foam), saturate(5.0 * width));
    light = mix(light, 0.8 * (rough_ambient(UP) + sunlight() * sunlit), 0.9 * saturate(cover));
    // A crest that folds over shows its back to an eye that is well above the water.
    let is_above = is_front || view.eye.y > sea.level + 0.8 * brine.wave_height + 0.02;
    light = select(from_within(in.position, -to_eye, normal), mix(lighting.haze.rgb, light, clarity(away)), is_above);
    if all(in.rest > band.inner.xy + 1e-3) && all(in.rest < band.inner.zw - 1e-3) {
        discard;
    }
    return vec4f(storable(light), 1.0);
}
