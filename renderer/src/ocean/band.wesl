// A tile of the sea's surface. With `NEAR` it shows what is under it and mirrors the picture. With `MASKED` it is cut off at land.

import package::brdf::grazing;
import package::brine::{INDEX, UP, brine, chop_map, in_map, kept_over, own_light, ripple_map, sunken_light, sunlight, swell_map};
import package::hdr::storable;
import package::heroes::hero_look;
import package::lighting::{clarity, environment_light, lighting, mottle, repeating, rough_ambient, smooth_sampler};
import package::mark::{lifted, mark};
import package::mirrored::{along_view, behind, captured, depth_behind, far_light, mirrored};
import package::sea::sea;
import package::shading::{Surface, direct_light};
import package::shadow::roughly_sunlit;
import package::surf::{Charted, charted, coast_of, openness, surf_at};
import package::swell::{cascade_shift, earlier_shift, whole_shift};
import package::view::{on_screen, point_at, toward_eye, view};

const F0: f32 = 0.02;
// The distance by which the near tiles have come to look like the far ones.
const OPAQUE: f32 = 240.0;
// What shallows are taken to lie on, from there on.
const SAND: vec3f = vec3f(0.62, 0.54, 0.4);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // With the surf's heading.
    @location(1) rest: vec4f,
    @location(2) coast: vec4f,
}

// A cascade fades where the quads grow too large for its strongest waves.
fn drawn_shift(rest: vec2f, cascade: i32, quad: f32) -> vec3f {
    let weight = saturate(2.0 - quad * sea.repeats[cascade] * select(f32(sea.cells) * 0.1, 70.0, cascade == 0));
    // It is fetched even at no weight: Mesa's Vulkan driver crashes on these fetches in a branch.
    return mix(cascade_shift(rest, cascade), earlier_shift(rest, cascade), brine.back) * weight;
}

// See `Tile` in `bands.rs`. Vertices that a tile has no room for pile up on its edge.
@vertex
fn place(@builtin(vertex_index) index: u32, @location(0) band: vec4f, @location(1) span: vec4f) -> Varyings {
    let across = brine.quads / 4u + 2u;
    let at = min(vec2u(span.xy) + vec2u(index % across, index / across), vec2u(span.zw));
    var rest = band.xy + vec2f(at) * band.z;
    // Toward a band's edge, every other vertex slides on to its neighbour, until the quads are those of the next band.
    let out = abs(rest - view.eye.xz) / (0.5 * f32(brine.quads) * band.z);
    let edge = saturate(4.0 * max(out.x, out.y) - 2.7);
    rest -= vec2f(at & vec2u(1u)) * (band.z * edge);
    let away = abs(rest - view.eye.xz);
    let quad = max(max(away.x, away.y), abs(view.eye.y - sea.level) - sea.reach) * 2.8 / f32(brine.quads);
    let chart = charted(rest);
    var coast = coast_of(chart.coast);
    coast.height *= saturate(2.0 - 14.0 * quad * sea.crests);
    let cascades = mat3x3f(drawn_shift(rest, 0, quad), drawn_shift(rest, 1, quad), drawn_shift(rest, 2, quad));
    let shift = whole_shift(rest, coast, cascades, brine.back) * (1.0 - band.w * edge);
    let is_far = band.w * f32(any(at == vec2u(0u)) || any(at == vec2u(brine.quads)));
    rest = mix(rest, view.eye.xz + (rest - view.eye.xz) * 300.0, is_far);
    let position = vec3f(rest.x, sea.level, rest.y) + shift;
    var clip = view.world_to_clip * vec4f(lifted(position), 1.0);
    clip.z = select(clip.z, clamp(clip.z, 1e-6, 0.9999), brine.overview > 0.0);
    return Varyings(clip, position, vec4f(rest, chart.heading), chart.coast);
}

// Its slope, its foam, and the variance of the slopes that are too small to see. `along` is a pixel's long side on the sea.
fn filtered(map: texture_2d<f32>, repeats: f32, rest: vec2f, along: vec2f, width: f32) -> vec4f {
    let level = log2(max(width * repeats * f32(sea.cells), 1.0));
    let uv = in_map(rest, repeats);
    let own = 0.5 * (textureSampleLevel(map, repeating, uv + along * (0.25 * repeats), level) + textureSampleLevel(map, repeating, uv - along * (0.25 * repeats), level));
    let slope = own.xy * saturate(6.0 - level);
    return vec4f(slope, own.z, max(own.w - dot(slope, slope), 0.0));
}

struct Water {
    normal: vec3f,
    // The same without the shortest waves, which would scatter rays that are traced through the picture into specks.
    calm: vec3f,
    // Of the slopes that are too small to see.
    variance: f32,
    foam: f32,
    // What foam is torn by.
    chop: vec2f,
    // A pixel's, on the sea.
    width: f32,
    ground: f32,
}

fn water_at(in: Varyings, to_eye: vec3f) -> Water {
    let rest = in.rest.xy;
    @if(MASKED) let chart = charted(rest);
    @if(!MASKED) let chart = Charted(in.coast, in.rest.zw);
    let coast = coast_of(chart.coast);
    // From the view alone, since derivatives differ between devices.
    let narrow = 2.0 * length(view.up) * view.pixel.y * mix(1.0, distance(in.position, view.eye), view.perspective);
    let long = narrow / max(abs(to_eye.y), 0.02);
    let along = to_eye.xz * long;
    let width = max(narrow, 0.2 * long);
    // The thinnest sheet of water still has ripples on it.
    let open = max(openness(coast), vec3f(0.0, 0.25, 0.5));
    let swell = filtered(swell_map, sea.repeats.x, rest, along, width) * open.x;
    let chop = filtered(chop_map, sea.repeats.y, rest, along, width) * open.y;
    let ripples = filtered(ripple_map, sea.repeats.z, rest, along, width) * open.z;
    let waves = swell + chop + ripples;
    let surf = surf_at(rest, coast, brine.back);
    let hero = hero_look(rest, coast.ground, brine.back);
    let slope = waves.xy + chart.heading * surf.slope + hero.xy;
    let foam = swell.z + 0.35 * chop.z * saturate(0.3 + 4.0 * swell.z) + surf.foam + hero.z;
    let calm = slope - ripples.xy - 0.35 * chop.xy;
    return Water(normalize(vec3f(-slope.x, 1.0, -slope.y)), normalize(vec3f(-calm.x, 1.0, -calm.y)), waves.w, foam, chop.xy, width, coast.ground);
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
    // A ray bends down as it enters, so it reaches the bed much sooner than the straight one that was drawn.
    let fall = max(position.y - bed.y, 0.0);
    return mix(deep, seen, kept_over(min(distance(position, bed), 1.6 * fall + 0.1 * distance(position, bed))));
}

// The sky lies in a circle overhead, and outside that the surface mirrors the deep, or what was `found` there.
fn from_within(position: vec3f, ray: vec3f, normal: vec3f, found: vec4f) -> vec3f {
    let out = refract(ray, -normal, INDEX);
    let through = (1.0 - mix(F0, 1.0, grazing(saturate(dot(out, normal))))) * f32(any(out != vec3f(0.0)));
    var above = environment_light(out + 1e-3 * UP, 0.05) + lighting.lights[0].color * (6.0 * pow(saturate(dot(out, lighting.lights[0].toward)), 200.0));
    @if(NEAR) {
        let uv = on_screen(position + 0.3 * (normal - UP));
        above = select(above, textureSampleLevel(behind, smooth_sampler, uv, 0.0).rgb, depth_behind(uv) < 20000.0 && depth_behind(uv) > along_view(position));
    }
    return mix(own_light(1.0) * (max(2.6 + 3.0 * reflect(ray, -normal).y, 0.7) * (1.0 - found.a)) + found.rgb, above, through);
}

// Foam is a lace that closes as it thickens. This gives the share that it covers, and how white it is.
fn lace(rest: vec2f, water: Water, foam: f32) -> vec2f {
    let at = rest + 0.5 * water.chop;
    let ridges = abs(2.0 * vec3f(mottle(at * 0.83 + at.yx * vec2f(0.4, -0.4)), mottle(at * 2.3 + 2.0 * water.chop), mottle(rest.yx * 7.1 + rest * vec2f(2.9, -2.9))) - 1.0);
    let seen = saturate(1.5 - water.width * vec4f(1.5, 4.0, 12.0, 30.0));
    let veins = dot(mix(vec4f(0.38, 0.38, 0.38, 0.5), vec4f(ridges, mottle(rest * 23.0)), seen), vec4f(0.36, 0.34, 0.28, 0.2));
    let thickness = min(foam, 1.15) * 0.72 - veins;
    return vec2f(0.5 * smoothstep(-0.1 * (1.0 - seen.y), 0.14, thickness) + 0.47 * smoothstep(0.05, 0.5, thickness), 0.52 + 0.3 * saturate(thickness));
}

@if(SHADE)
@fragment
fn shade(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let to_eye = toward_eye(in.position);
    let away = distance(in.position, view.eye);
    let water = water_at(in, to_eye);
    let normal = water.normal;
    let roughness = sqrt(sqrt(water.variance + 0.0004));
    let sunlit = roughly_sunlit(in.position, UP);
    let daylight = rough_ambient(UP) + sunlight() * sunlit;

    // Light comes through a crest from behind.
    let crest = saturate((in.position.y - sea.level) / (sea.wave_height + 1e-3) + 0.35);
    let backlit = saturate(0.5 - 0.5 * dot(to_eye, lighting.lights[0].toward)) * crest * crest * (1.0 - abs(to_eye.y));
    let deep = own_light(sunlit) + kept_over(9.0) * lighting.lights[0].color * (0.07 * backlit * sunlit);
    var below = deep;
    @if(SHORES) below = mix(deep, SAND * daylight * kept_over(max(-water.ground, 0.0)), kept_over(max(-2.0 * water.ground, 0.0)) * saturate(2.0 + water.ground / 30.0));
    // Facets that turn away are hidden behind others, so those that are seen lean toward the eye.
    let facing = max(dot(normal, to_eye), 0.0) + 0.6 * sqrt(water.variance) * (1.0 - abs(to_eye.y)) + 0.02;
    let bounced = reflect(-to_eye, normal);
    let way = normalize(vec3f(bounced.x, abs(bounced.y) + 0.8 * sqrt(water.variance), bounced.z));
    // A crest that folds over shows its back to an eye that is well above the water.
    let is_above = is_front || view.eye.y > sea.level + 0.55 * sea.reach + 0.02;
    var found = vec4f(0.0);
    @if(CAPTURED) found = captured(in.position, normalize(vec3f(bounced.x, abs(bounced.y), bounced.z))) * f32(is_above);
    var foam = water.foam;
    var film = 1.0;
    @if(NEAR) {
        let clear = saturate(4.0 - away * (4.0 / OPAQUE));
        below = mix(below, from_below(in.position, refract(-to_eye, normal, 1.0 / INDEX) - refract(-to_eye, UP, 1.0 / INDEX), deep), clear);
        @if(!CAPTURED) {
            let ray = reflect(-to_eye, water.calm);
            let rise = select(min(ray.y, -0.01), abs(ray.y) + 0.8 * sqrt(water.variance), is_above);
            found = mirrored(in.position, normalize(vec3f(ray.x, rise, ray.z))) * clear;
        }
        // It foams where it laps on anything, and thins to nothing there.
        let thickness = abs(depth_behind(in.clip.xy * view.pixel) - along_view(in.position)) * (abs(to_eye.y) + 0.1);
        foam += 0.5 * clear * saturate(1.0 - 5.0 * thickness);
        film = saturate(40.0 * thickness + 1.0 - clear);
    }
    let above = far_light(way, 0.6 * roughness) * (1.0 - found.a) + found.rgb;
    var light = mix(below, above, film * mix(F0, 1.0, grazing(saturate(facing))));
    let glints = direct_light(Surface(in.position, normalize(normal + to_eye * saturate(0.05 - dot(normal, to_eye))), to_eye, vec3f(0.0), vec3f(F0), 1.0, vec2f(0.0), roughness), sunlit);
    // Real slopes have no long tail, as the lighting model's do, so the faint skirt of the glitter is taken off.
    light += 0.4 * glints * glints / (glints + 0.25 * lighting.lights[0].color + 1e-6);
    let white = rough_ambient(normal) + lighting.sun_on_white * (sunlit * saturate(0.1 + dot(normal, lighting.lights[0].toward)));
    let froth = lace(in.rest.xy, water, foam);
    light = mix(light, white * froth.y, film * froth.x * saturate(20.0 * foam));
    // Far off, haze takes on the sky behind it, so that the horizon leaves no line.
    let haze = mix(lighting.haze.rgb, environment_light(vec3f(-to_eye.x, 0.02, -to_eye.z), 0.0), saturate(away / 2000.0));
    light = select(from_within(in.position, -to_eye, normal, found), mix(haze, light, clarity(away)), is_above);
    @if(MASKED) if water.ground > in.position.y - sea.level + 0.3 * sea.wave_height + 0.05 {
        discard;
    }
    return vec4f(storable(light), 1.0);
}

@if(!SHADE)
@fragment
fn diagnose(in: Varyings) -> @location(0) vec4f {
    return mark(water_at(in, toward_eye(in.position)).normal);
}
