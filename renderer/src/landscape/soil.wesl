// What a terrain looks like at a point, and how a mesh blends into that.

import package::coats::{coat_at, prominence};
@if(SNOW) import package::drifts::{glint, snow_at};
import package::ground::{covering_at, ground, height_at, point_under};
import package::lighting::{lighting, mottle};
import package::view::{toward_eye, unit, view};

@group(2) @binding(19) var terrain_distances: texture_2d<f32>;

// A layer with a lesser share is not read. Of eight, one always has more.
const FAINTEST: f32 = 0.1;
@if(MANY_LAYERS) const MOST_LAYERS: i32 = 8;
@if(!MANY_LAYERS) const MOST_LAYERS: i32 = 4;

struct Soil {
    color: vec3f,
    roughness: f32,
    normal: vec3f,
    height: f32,
    open: f32,
    // In multiples of what a white surface sends back of the sun.
    glint: f32,
}

// `dx` and `dy` are the steps to the next pixels.
fn soil_at(position: vec3f, dx: vec3f, dy: vec3f) -> Soil {
    // Between a pixel's two sides, since there is no anisotropic filter.
    let sides = vec2f(length(dx), length(dy));
    let footprint = max(sqrt(sides.x * sides.y), 0.35 * max(sides.x, sides.y));
    let covering = covering_at(position.xz, footprint);
    let normal = covering.normal;
    let to_eye = toward_eye(position);
    let slant = (normal * dot(normal, to_eye) - to_eye) / max(dot(normal, to_eye), 0.2);
    let broad = mottle(position.xz * 0.0131 + position.zx * vec2f(0.007, -0.007));
    let varied = vec2f(broad + 0.6 * mottle(position.xz * 0.071 - position.zx * vec2f(0.043, -0.043) + broad) - 0.8, broad - 0.5);
    // The weights of the planes that face x, y and z.
    var planes = max(normal * normal * normal * normal - 0.08, vec3f(0.0));
    planes /= planes.x + planes.y + planes.z;

    var soil = Soil(vec3f(0.0), 0.0, vec3f(0.0), 0.0, covering.open, 0.0);
    var total = 1e-20;
    // Each round takes the first layer that is left, so that neighbours with different layers work at the same time.
    var first = max(covering.shares[0] - FAINTEST, vec4f(0.0));
    var second = max(covering.shares[1] - FAINTEST, vec4f(0.0));
    for (var round = 0; round < MOST_LAYERS; round++) {
        let numbers = min(select(vec4f(8.0), vec4f(0.0, 1.0, 2.0, 3.0), first > vec4f(0.0)), select(vec4f(8.0), vec4f(4.0, 5.0, 6.0, 7.0), second > vec4f(0.0)));
        let number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
        if number == 8.0 {
            break;
        }
        let taken = mat2x4f(first * vec4f(vec4f(0.0, 1.0, 2.0, 3.0) == vec4f(number)), second * vec4f(vec4f(4.0, 5.0, 6.0, 7.0) == vec4f(number)));
        let share = dot(taken[0] + taken[1], vec4f(1.0));
        first -= taken[0];
        second -= taken[1];
        let index = i32(number);
        let coat = ground.coats[index];
        let weights = mix(vec3f(0.0, 1.0, 0.0), planes, coat.is_cliff);
        var color = vec4f(0.0);
        var bump = vec4f(0.0);
        @if(CLIFFS) let planes_read = vec2i(0, 3);
        @if(!CLIFFS) let planes_read = vec2i(1, 2);
        for (var plane = planes_read.x; plane < planes_read.y; plane++) {
            let part = dot(weights, vec3f(vec3i(0, 1, 2) == vec3i(plane)));
            if part > 0.0 {
                let axes = mat2x3f(select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), plane == 0), select(vec3f(0.0, -1.0, 0.0), vec3f(0.0, 0.0, 1.0), plane == 1));
                let own = coat_at(coat, index, position * axes, footprint, slant * axes);
                color += own.color * part;
                bump += vec4f(axes * own.detail.xy, own.detail.z) * part;
            }
        }
        let weight = prominence(share, bump.w);
        soil.color += color.rgb * (1.0 + coat.mottle * (1.3 * varied.x + vec3f(0.7, 0.0, -0.5) * varied.y)) * weight;
        soil.roughness += color.a * weight;
        soil.normal += bump.xyz * weight;
        soil.height += bump.w * weight;
        total += weight;
    }
    soil = Soil(saturate(soil.color / total), soil.roughness / total, normal + soil.normal / total, soil.height / total, soil.open, 0.0);
    @if(SNOW) {
        let snow = snow_at(position.xz, covering);
        let covered = snow.share * ground.snow_color.a;
        let trodden = saturate(1.3 * snow.dent);
        soil.color = mix(soil.color, ground.snow_color.rgb, covered) * mix(vec3f(1.0), ground.slush, trodden);
        soil.roughness *= 1.0 - 0.45 * trodden;
        soil.normal = mix(soil.normal, normal, 0.7 * covered) - vec3f(snow.slope.x, 0.0, snow.slope.y) * normal.y;
        // A print's walls hide part of the sky.
        soil.open *= 1.0 - 0.5 * saturate(snow.dent - 0.6 * snow.around);
        soil.glint = 10.0 * snow.share * (1.0 - trodden) * glint(position.xz, dx.xz, dy.xz, unit(to_eye + lighting.lights[0].toward));
    }
    soil.normal = unit(soil.normal);
    return soil;
}

// From 1 where a mesh meets the terrain, to 0 at `reach` from it.
fn nearness_to_ground(position: vec3f, pixel: vec4f, reach: f32) -> f32 {
    @if(BY_DEPTH) {
        let behind = textureLoad(terrain_distances, vec2i(pixel.xy), 0).x;
        return select(saturate(1.0 - (behind - dot(position - view.eye, view.forward)) / reach), 0.0, behind == 0.0);
    }
    @if(!BY_DEPTH) {
        let point = point_under(position.xz);
        if any(point < vec2f(0.0)) || any(point > ground.last) {
            return 0.0;
        }
        var height = height_at(point);
        @if(SNOW) height += snow_at(position.xz, covering_at(position.xz, 0.0)).height;
        return saturate(1.0 - (position.y - height) / reach);
    }
}
