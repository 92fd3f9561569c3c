@if(CASCADES) import package::cascades::in_cascades;
@if(SUN_FUNCTION) import package::functions::under_sun_function;
import package::lighting::{lighting, smooth_sampler};

@group(0) @binding(5) var shadow_sampler: sampler_comparison;
@group(0) @binding(6) var shadow_map: texture_depth_2d;
// How much sun each pixel of fighters and props gets, and its depth.
@group(0) @binding(8) var mask: texture_2d<f32>;
// One fighter in red and the other in green.
@group(0) @binding(9) var silhouettes: texture_2d<f32>;

// The mask's depths are multiplied by this, to keep them among FP16's full-precision values.
const DEPTH_SCALE: f32 = 1024.0;
// Surfaces are taken to be apart if their distances differ by about one part in this.
const DEPTH_SHARPNESS: f32 = 70.0;

fn turned(direction: vec3f, start: vec3f) -> vec3f {
    let to_map = lighting.world_to_shadow;
    return start + to_map[0].xyz * direction.x + to_map[1].xyz * direction.y + to_map[2].xyz * direction.z;
}

fn on_map(position: vec3f, normal: vec3f) -> vec3f {
    return turned(position + normal * lighting.shadow_offset, lighting.world_to_shadow[3].xyz);
}

// What a vertex hands on for `softly_sunlit`: its place in the map or, if pixels need more than that, in the world.
fn in_map(position: vec3f, normal: vec3f) -> vec3f {
    @if(!(CASCADES || SUN_FUNCTION || TABLED || BAKED)) return on_map(position, normal);
    @if(CASCADES || SUN_FUNCTION || TABLED || BAKED) return position + normal * lighting.shadow_offset;
}

fn unclouded(position: vec3f) -> f32 {
    @if(SUN_FUNCTION) return under_sun_function(position);
    @if(!SUN_FUNCTION) return 1.0;
}

fn is_outside(at: vec3f) -> bool {
    let from_middle = abs(at.xy - 0.5);
    return max(from_middle.x, from_middle.y) > 0.5;
}

fn tap(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, saturate(depth));
}

fn in_one_map(position: vec3f, normal: vec3f) -> f32 {
    let at = on_map(position, normal);
    if is_outside(at) {
        return 1.0;
    }
    // Taps compare against the surface's own plane, so that a wide filter needs no large bias.
    let lean = turned(normal, vec3f(1e-12, 0.0, 0.0));
    let facing = max(-lean.z, (0.35 * lighting.shadow_slope) * max(abs(lean.x), abs(lean.y)));
    let slope = lean.xy * (lighting.shadow_slope * lighting.shadow_slope / facing);
    // A cubic B-spline over 4×4 texels, forward in xy and back in zw. Each tap is placed so that it weighs two of them
    // a side, by a fit that is within 0.002 of a texel.
    let t = fract(at.xy * lighting.shadow_size - 0.5).xyxy * vec4f(1.0, 1.0, -1.0, -1.0) + vec4f(0.0, 0.0, 1.0, 1.0);
    let share = 1.0 / 6.0 + t.xy * (0.5 + t.xy * (0.5 - t.xy * (1.0 / 3.0)));
    let offsets = (1.0 + t * (t * (2.0 / 15.0 + t * (1.0 / 15.0)) - 1.0)) * lighting.shadow_texel;
    let uvs = at.xyxy + offsets;
    let depths = at.z + offsets.zxzx * slope.x + offsets.wwyy * slope.y;
    let rows = mix(vec2f(tap(uvs.zw, depths.x), tap(uvs.zy, depths.z)), vec2f(tap(uvs.xw, depths.y), tap(uvs.xy, depths.w)), share.x);
    return mix(rows.x, rows.y, share.y);
}

// The share of the sun that reaches a point of a surface.
fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    @if(!SHADOWS) return unclouded(position);
    @if(ONE_MAP) return unclouded(position) * in_one_map(position, normal);
    @if(CASCADES) return unclouded(position) * in_cascades(position, normal, 16);
}

// The same with a hard edge, for effects that would not show it.
fn roughly_sunlit(position: vec3f, normal: vec3f) -> f32 {
    @if(!SHADOWS) return unclouded(position);
    @if(CASCADES) return unclouded(position) * in_cascades(position, normal, 1);
    @if(ONE_MAP) {
        let at = on_map(position, normal);
        return unclouded(position) * select(tap(at.xy, at.z), 1.0, is_outside(at));
    }
}

// The same from what `in_map` gave. What lies outside one map reads its clear border.
fn softly_sunlit(place: vec3f) -> f32 {
    @if(!SHADOWS) return unclouded(place);
    @if(CASCADES) return unclouded(place) * in_cascades(place, lighting.lights[0].toward, 4);
    @if(ONE_MAP) {
        var at = place;
        @if(SUN_FUNCTION || TABLED || BAKED) at = on_map(place, vec3f(0.0));
        let uvs = at.xyxy + 0.5 * lighting.shadow_texel;
        return unclouded(place) * dot(vec4f(tap(uvs.xy, at.z), tap(uvs.zy, at.z), tap(uvs.xw, at.z), tap(uvs.zw, at.z)), vec4f(0.25));
    }
}

// A point's place in the silhouettes, with the level at which to read each.
fn in_silhouettes(position: vec3f) -> vec4f {
    return vec4f(position, 1.0) * lighting.silhouette_rows;
}

// The share of the sun that the fighters leave to scenery.
fn outside_silhouettes(at: vec4f) -> f32 {
    let covers = vec2f(textureSampleLevel(silhouettes, smooth_sampler, at.xy, at.z).x, textureSampleLevel(silhouettes, smooth_sampler, at.xy, at.w).y);
    return 1.0 - saturate(dot(covers, saturate(at.zw * lighting.silhouette_fade.x + lighting.silhouette_fade.y)));
}

// 1 for a depth in the mask that is like a pixel's own, and 0 for one of another surface.
fn likeness(depths: vec4f, own: f32) -> vec4f {
    return saturate(1.25 - abs(depths * (DEPTH_SHARPNESS / own) - DEPTH_SHARPNESS));
}

fn mask_at(uv: vec2f) -> vec2f {
    return textureSampleLevel(mask, smooth_sampler, uv, 0.0).xy;
}

// The share of the sun that the mask leaves to a pixel, from those of its four nearest texels that show its surface.
fn unmasked(pixel: vec4f) -> f32 {
    let at = pixel.xy * 0.5 - 0.5;
    let past = fract(at);
    let uvs = (at - past).xyxy * lighting.mask_texel.xyxy + lighting.mask_texel.xyxy * vec4f(0.5, 0.5, 1.5, 1.5);
    let texels = mat4x2f(mask_at(uvs.xy), mask_at(uvs.zy), mask_at(uvs.xw), mask_at(uvs.zw));
    let shares = past.xyxy * vec4f(-1.0, -1.0, 1.0, 1.0) + vec4f(1.0, 1.0, 0.0, 0.0);
    let depths = vec4f(texels[0].y, texels[1].y, texels[2].y, texels[3].y);
    let weights = shares.xzxz * shares.yyww * likeness(depths, pixel.z * DEPTH_SCALE) + 1e-4;
    return dot(weights, vec4f(texels[0].x, texels[1].x, texels[2].x, texels[3].x)) / dot(weights, vec4f(1.0));
}
