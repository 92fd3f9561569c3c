// One layer of a terrain, laid on a plane.

import package::ground::Coat;
import package::lighting::repeating;
@if(RELIEF) import package::relief::march;
import package::waves::chances_at;

@group(2) @binding(15) var colors: texture_2d_array<f32>;
@group(2) @binding(16) var details: texture_2d_array<f32>;

struct Texel {
    // With the roughness.
    color: vec4f,
    // The normal along u and v, and the height.
    detail: vec3f,
}

// What is being read: the layer, its mip level, and whether it is of Wang tiles.
var<private> layer: i32;
var<private> level: f32;
var<private> is_wang: bool;

// Each edge of the ground's lattice has a colour by chance, and the atlas has a tile for any four. See `wang.rs`.
fn in_atlas(uv: vec2f) -> vec2f {
    @if(WANG) if is_wang {
        let cell = floor(uv * 4.0);
        let first = step(vec2f(0.5), chances_at(cell, 1u).xy);
        let second = step(vec2f(0.5), vec2f(chances_at(cell + vec2f(1.0, 0.0), 1u).x, chances_at(cell + vec2f(0.0, 1.0), 1u).y));
        return (mix(second, 3.0 - second, first) + uv * 4.0 - cell) * 0.25;
    }
    return uv;
}

// The height and the cone.
fn relief_at(uv: vec2f) -> vec2f {
    return textureSampleLevel(details, repeating, in_atlas(uv), layer, level).zw;
}

fn texel_at(uv: vec2f, ray: vec2f, least_step: f32) -> Texel {
    var hit = uv;
    @if(RELIEF) if any(ray != vec2f(0.0)) {
        hit += ray * march(uv, ray, least_step).x;
    }
    hit = in_atlas(hit);
    let detail = textureSampleLevel(details, repeating, hit, layer, level);
    return Texel(textureSampleLevel(colors, repeating, hit, layer, level), vec3f(detail.xy * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), detail.z));
}

// Of what is blended, the higher shows. A plain mean would wash the picture out.
fn prominence(share: f32, height: f32) -> f32 {
    let own = share * (0.4 + height);
    return own * own * own * own;
}

// `place` and `footprint` are in metres; `slant` is how far the line of sight runs for each metre that it sinks.
fn coat_at(coat: Coat, index: i32, place: vec2f, footprint: f32, slant: vec2f) -> Texel {
    layer = index;
    level = log2(max(footprint * coat.per_metre * f32(textureDimensions(colors).x), 1.0));
    is_wang = coat.is_wang > 0.5;
    let uv = place * coat.per_metre;
    // Relief flattens before it is less than a pixel deep.
    let ray = slant * (coat.depth * saturate(0.5 * coat.depth / (footprint * coat.per_metre + 1e-9) - 0.5));

    @if(BOMBING) return bombed(coat, index, uv, footprint, ray);
    @if(!BOMBING) return texel_at(uv, ray, coat.least_step);
}

fn bombed(coat: Coat, index: i32, uv: vec2f, footprint: f32, ray: vec2f) -> Texel {
    // Where a repeat is only a few pixels, no seam can be seen, and one sample will do.
    if coat.samples < 1.5 || footprint * coat.per_metre > 0.1 {
        return texel_at(uv + chances_at(floor(uv * 1.4), u32(8 * index)).xy * step(1.5, coat.samples), ray, coat.least_step);
    }

    // Bombing: each sample has its own lattice, and fades out toward that's lines. Each cell is shifted and turned by chance.
    // Three lattices always have one that is well clear of its lines, so the rest need not be read.
    let spared = select(-1e-4, 0.35, coat.samples > 2.5);
    var sum = Texel(vec4f(0.0), vec3f(0.0));
    var total = 0.0;
    for (var sample = 0; sample < 8; sample++) {
        if f32(sample) >= coat.samples {
            break;
        }
        let at = uv * 1.4 + f32(sample) / coat.samples;
        let inside = fract(at) * (1.0 - fract(at));
        let share = 16.0 * inside.x * inside.y - spared;
        if share > 0.0 {
            let chance = chances_at(floor(at), u32(sample + 8 * index));
            let way = normalize(select(vec2f(1.0, 0.0), chance.zw - 0.4999, coat.turns > 0.5));
            let turn = mat2x2f(way, vec2f(-way.y, way.x));
            let own = texel_at(turn * (fract(at) / 1.4) + chance.xy, turn * ray, coat.least_step);
            // Heights count for less here, or a picture that is bright where it is high would come out brighter.
            let weight = prominence(share, 1.0 + own.detail.z);
            sum = Texel(sum.color + own.color * weight, sum.detail + vec3f(own.detail.xy * turn, own.detail.z) * weight);
            total += weight;
        }
    }
    return Texel(sum.color / total, sum.detail / total);
}
