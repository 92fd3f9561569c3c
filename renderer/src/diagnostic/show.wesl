import package::view::{cover, distance_of, point_at, view};

@group(1) @binding(0) var marks: texture_2d<f32>;
@group(1) @binding(1) var depths: texture_2d<f32>;
// The distances that show as white and as black, or the first tile.
@group(1) @binding(2) var<uniform> distances: vec2f;
@group(1) @binding(3) var light_counts: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn in_tiles(at: vec2i) -> vec2f {
    return point_at((vec2f(at) + 0.5) * view.pixel, distance_of(textureLoad(depths, at, 0).x)).xz * 0.5;
}

fn number(at: vec2i) -> vec3f {
    let mark = textureLoad(marks, at, 0);
    @if(NORMALS) return mark.xyz;
    @if(DEPTH) return vec3f(select(0.0, distance_of(textureLoad(depths, at, 0).x), mark.a > 0.0));
    @if(OVERDRAW) return mark.aaa;
    @if(FETCHES) return mark.xyz;
    @if(TILES) {
        let tile = floor(in_tiles(at));
        let is_mapped = all(tile >= distances) && all(tile < distances + 128.0);
        return vec3f(select(0.0, textureLoad(light_counts, vec2i(tile) & vec2i(127), 0).x, is_mapped && mark.a > 0.0));
    }
    @if(WIREFRAME) return vec3f(f32(mark.a > 1.0));
}

// One layer is blue; then come green, yellow and red, and from eight on, white.
fn heat(layers: f32) -> vec3f {
    let rising = saturate(vec3f(layers - 2.0, layers - 0.8, 1.8 - layers));
    return rising * vec3f(1.0, saturate((5.0 - layers) / 2.0), 1.0) * 0.85 + saturate((layers - 5.0) / 3.0);
}

fn color(at: vec2i) -> vec3f {
    let value = number(at);
    @if(NORMALS) return 0.5 + 0.5 * value;
    @if(DEPTH) return vec3f(1.0 - 0.9 * saturate(log(max(value.x, distances.x) / distances.x) / log(distances.y / distances.x)));
    @if(OVERDRAW) return heat(value.x);
    @if(FETCHES) return value / 32.0;
    @if(TILES) {
        let tint = select(heat(select(0.34 + 0.66 * value.x, 5.0, value.x > 4.0)), vec3f(0.35), value.x == 0.0);
        let inside = abs(fract(in_tiles(at)) - 0.5);
        return tint * (0.55 + 0.45 * abs(dot(textureLoad(marks, at, 0).xyz, vec3f(0.3, 0.8, 0.5)))) * select(1.0, 0.7, max(inside.x, inside.y) > 0.485);
    }
    @if(WIREFRAME) return mix(vec3f(0.45 + 0.45 * abs(dot(textureLoad(marks, at, 0).xyz, view.forward))), vec3f(0.05, 0.1, 0.2), value);
}

@fragment
fn show(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    let covered = saturate(textureLoad(marks, at, 0).a);
    @if(LINEAR) return vec4f(number(at), covered);
    @if(!LINEAR) return vec4f(floor(saturate(color(at)) * covered * 255.0 + 0.5) / 255.0, 1.0);
}
