// A terrain's shape. See `land.rs` and `tiles.rs`.

@if(SNOW) import package::drifts::snow_at;

// One layer.
struct Coat {
    // Its pictures in a metre; and its relief's depth, in those.
    per_metre: f32,
    depth: f32,
    samples: f32,
    turns: f32,
    least_step: f32,
    is_wang: f32,
    is_cliff: f32,
    mottle: f32,
}

struct Ground {
    corner: vec2f,
    spacing: vec2f,
    // Its last point.
    last: vec2f,
    eye: vec2f,
    // From the corner to the cover's coordinates: a scale and an offset.
    to_cover: vec4f,
    lift: f32,
    has_many: f32,
    // The rest is of open snow: its depth, and the layers that it lies on.
    depth: f32,
    drifts: f32,
    softness: array<vec4f, 2>,
    // The middle of its window, and 1 over that's side.
    window: vec3f,
    cell: f32,
    // Alpha is 1 if it covers any layer that is not steep.
    snow_color: vec4f,
    // What treading multiplies its colour by.
    slush: vec3f,
    sparkle: f32,
    coats: array<Coat, 8>,
}

@group(2) @binding(11) var clamped: sampler;
@group(2) @binding(12) var<uniform> ground: Ground;
@group(2) @binding(13) var heights: texture_2d<f32>;
@group(2) @binding(14) var cover: texture_2d_array<f32>;
@group(2) @binding(17) var holes: texture_2d<f32>;

// A level's vertices start to slide at this share of its reach.
const SLIDING: f32 = 0.8;

struct Covering {
    normal: vec3f,
    // The share of the sky in sight.
    open: f32,
    shares: array<vec4f, 2>,
}

// `footprint` is the metres that are averaged.
fn covering_at(place: vec2f, footprint: f32) -> Covering {
    let uv = (place - ground.corner) * ground.to_cover.xy + ground.to_cover.zw;
    let level = log2(max(footprint * ground.to_cover.x * 0.5 / ground.to_cover.z, 1.0));
    let first = textureSampleLevel(cover, clamped, uv, 0, level);
    let lean = first.xy * 2.0 - 1.0;
    var own = Covering(normalize(vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y)), first.z, array(textureSampleLevel(cover, clamped, uv, 1, level), vec4f(0.0)));
    @if(MANY_LAYERS) own.shares[1] = textureSampleLevel(cover, clamped, uv, 2, level) * ground.has_many;
    return own;
}

fn height_of(point: vec2f) -> f32 {
    return textureLoad(heights, vec2i(min(point, ground.last)), 0).x;
}

// On the finest triangles, between points.
fn height_at(point: vec2f) -> f32 {
    let first = floor(point);
    let t = point - first;
    let near = height_of(first);
    let side = height_of(first + select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), t.x > t.y));
    return near + (side - near) * max(t.x, t.y) + (height_of(first + 1.0) - side) * min(t.x, t.y);
}

fn standing_on(point: vec2f) -> vec3f {
    let inside = min(point, ground.last);
    let place = ground.corner + inside * ground.spacing;
    @if(!SNOW) return vec3f(place.x, height_of(inside), place.y);
    @if(SNOW) return vec3f(place.x, height_at(inside) + snow_at(place, covering_at(place, 0.0)).height, place.y);
}

// `corner` is that of the tile's mesh.
fn tile_vertex(corner: vec2f, tile: vec4f) -> vec3f {
    let own = standing_on(tile.xy + corner * tile.z);
    let away = length(vec3f(own.xz - ground.eye, ground.lift));
    let slid = saturate((away / tile.w - SLIDING) / (0.99 - SLIDING));
    let even = 2.0 * floor(0.5 * corner);
    if slid == 0.0 || all(even == corner) {
        return own;
    }
    let goal = standing_on(tile.xy + even * tile.z);
    return select(mix(own, goal, slid), goal, slid == 1.0);
}

fn point_under(place: vec2f) -> vec2f {
    return (place - ground.corner) / ground.spacing;
}

fn is_hole(point: vec2f) -> bool {
    return textureLoad(holes, vec2i(clamp(point, vec2f(0.0), ground.last - 1.0)), 0).x > 0.5;
}
