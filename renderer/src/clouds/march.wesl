// Marches a run of clouds, the nearest first, for a square of pixels.
//
// It gives their light and opacity up to the farthest surface in the square, and the same up to the nearest. Then come those two
// distances in stops, whether a surface hides any cloud there, and how far off the cloud is, in stops and times its opacity.

import package::brdf::PI;
import package::hdr::decode;

struct Marched {
    // From the eye, and half of the shortest side of its box.
    middle: vec3f,
    scale: f32,
    // 1 over half of each side, and the share of light that a metre stops.
    shrink: vec3f,
    density: f32,
    // The middle of its shape among the others, and 1 over the depth at which it is solid.
    slot: vec3f,
    hardness: f32,
    color: vec3f,
    erosion: f32,
    // The cosine and sine of its rotation, and how far its noise has risen.
    turn: vec2f,
    risen: f32,
}

struct Params {
    // As in the view.
    right: vec3f,
    depth_scale: f32,
    up: vec3f,
    depth_offset: f32,
    forward: vec3f,
    perspective: f32,
    toward: vec3f,
    steps: i32,
    sunlight: vec3f,
    // The pixels along a side of the square.
    side: i32,
    above: vec3f,
    environment_scale: f32,
    below: vec3f,
    // Half of a shape's size among the others.
    reach: vec3f,
    count: i32,
    // By ID.
    clouds: array<Marched, 32>,
}

@group(1) @binding(0) var shapes: texture_3d<f32>;
@group(1) @binding(1) var billows: texture_3d<f32>;
@group(1) @binding(2) var environment: texture_cube<f32>;
@group(1) @binding(3) var clamped: sampler;

// The shortest step through cloud, in halves of its shortest side.
const STRIDE: f32 = 0.028;
const FEWEST_STEPS: i32 = 32;
// The metres over which a cloud fades 63% of the way into the sky.
const VISIBILITY: f32 = 22000.0;
// What is more opaque than this is wholly so.
const OPAQUE: f32 = 0.985;

struct Ray {
    start: vec3f,
    way: vec3f,
    // To the nearest surface and to the farthest.
    ends: vec2f,
    // How much of the sun it sees on first scattering, and what lies behind far clouds.
    onward: f32,
    sky: vec3f,
}

struct Gathered {
    far: vec4f,
    near: vec4f,
    // The sum of distances, each times what is stopped there.
    away: f32,
    steps: i32,
    is_cut: bool,
}

fn turned(vector: vec3f, turn: vec2f) -> vec3f {
    return vec3f(vector.x * turn.x - vector.z * turn.y, vector.y, vector.x * turn.y + vector.z * turn.x);
}

fn shape_at(cloud: Marched, at: vec3f) -> vec2f {
    return textureSampleLevel(shapes, clamped, cloud.slot + clamp(at, vec3f(-1.0), vec3f(1.0)) * params.reach, 0.0).xy;
}

fn eaten(cloud: Marched, at: vec3f) -> f32 {
    let place = at / (cloud.shrink * cloud.scale) * 1.6 - vec3f(0.0, cloud.risen, 0.0);
    // Its last texels repeat its first, since a volume cannot wrap along its third axis.
    return textureSampleLevel(billows, clamped, (fract(place) * 32.0 + 0.5) / 33.0, 0.0).x * cloud.erosion;
}

// `sunward` is one unit of its scale toward the sun. `here` is its distance, how deeply noise has eaten into that, and its share of
// the sky.
fn lit(cloud: Marched, ray: Ray, at: vec3f, sunward: vec3f, here: vec3f) -> vec3f {
    let close = at + 0.045 * sunward;
    let distances = vec4f(shape_at(cloud, close).x + eaten(cloud, close), shape_at(cloud, at + 0.14 * sunward).x, shape_at(cloud, at + 0.35 * sunward).x, shape_at(cloud, at + 0.8 * sunward).x);
    let filled = saturate((vec4f(0.0, 0.01, 0.03, 0.08) - distances - vec4f(0.0, 0.5, 0.5, 0.5) * cloud.erosion) * min(vec4f(20.0, 13.0, 8.0, 5.0), vec4f(cloud.hardness)));
    let depth = dot(filled, vec4f(0.06, 0.14, 0.3, 0.55)) * cloud.density * cloud.scale;
    // A billow is brightest where it faces the sun, as a solid would be, and the creases between billows see less of the sky.
    let facing = saturate(0.4 + (distances.x - here.x - here.y) * 12.0);
    let open = here.z * (1.15 - 0.7 * saturate(here.y * 12.0));
    // Light that is scattered many times goes much deeper, and to all sides.
    let spread = (0.08 + 0.46 * facing) * exp(-0.25 * depth) + (0.1 + 0.1 * open) / (1.0 + 0.25 * depth);
    return params.sunlight * ((ray.onward * exp(-0.8 * depth) + spread) / PI) + mix(params.below, params.above, 0.12 + 0.88 * open);
}

fn through(cloud: Marched, ray: Ray, before: Gathered) -> Gathered {
    let start = turned(ray.start - cloud.middle, cloud.turn) * cloud.shrink;
    let way = turned(ray.way, cloud.turn) * cloud.shrink;
    let inverse = 1.0 / select(way, vec3f(1e-12), abs(way) < vec3f(1e-12));
    let entries = -start * inverse - abs(inverse);
    let exits = -start * inverse + abs(inverse);
    let exit = min(exits.x, min(exits.y, exits.z));
    let end = min(exit, ray.ends.y);
    var along = max(max(entries.x, 0.0), max(entries.y, entries.z));
    var own = before;
    own.is_cut = before.is_cut || (along < exit && ray.ends.x < exit);
    // Thin clouds in front must not use up the steps of one behind them.
    own.steps = max(own.steps, min(params.steps, FEWEST_STEPS));
    let sunward = turned(params.toward, cloud.turn) * cloud.shrink * cloud.scale;
    // Close to the eye, steps are shorter.
    var stride = cloud.scale * STRIDE * clamp(along / cloud.scale, 0.35, 1.0);
    while along < end && own.steps > 0 && own.far.a < OPAQUE {
        // The last few steps must reach the end.
        let span = min(max(stride, select(0.0, (end - along) / f32(own.steps), own.steps < 10)), end - along);
        let at = start + way * (along + 0.5 * span);
        let shape = shape_at(cloud, at);
        own.steps -= 1;
        if shape.x >= 0.0 {
            along += max(0.5 * span, (shape.x + 0.2 * cloud.erosion) * cloud.scale);
            continue;
        }
        let here = vec3f(shape.x, eaten(cloud, at), shape.y);
        let inside = saturate(-(here.x + here.y) * cloud.hardness);
        if inside > 0.0 {
            let stopped = (1.0 - own.far.a) * (1.0 - exp(-inside * cloud.density * span));
            let light = mix(ray.sky, lit(cloud, ray, at, sunward, here) * cloud.color, exp(-along / VISIBILITY));
            own.far += vec4f(light, 1.0) * stopped;
            own.away += along * stopped;
            own.near += vec4f(light, 1.0) * (stopped * saturate((ray.ends.x - along) / span));
        }
        along += span;
        stride = min(stride * 1.06, 4.0 * STRIDE * cloud.scale);
    }
    return own;
}

fn distance_of(depth: f32) -> f32 {
    return clamp((params.depth_offset - depth * (1.0 - params.perspective)) / max(depth * params.perspective - params.depth_scale, 1e-9), 1e-3, 1e7);
}

fn cell(at: vec2i) -> mat3x4f {
    var depths = vec2f(0.0, 1.0);
    for (var y = 0; y < params.side; y++) {
        for (var x = 0; x < params.side; x++) {
            let own = depth_load(at * params.side + vec2i(x, y)).x;
            depths = vec2f(max(depths.x, own), min(depths.y, own));
        }
    }
    let distances = vec2f(distance_of(depths.x), distance_of(depths.y));
    let clip = (vec2f(at) + 0.5) * f32(2 * params.side) / vec2f(depth_size()) - 1.0;
    let across = params.right * clip.x - params.up * clip.y;
    let long = params.forward + across * params.perspective;
    let way = normalize(long);
    let cosine = dot(way, params.toward);
    let sky = decode(textureSampleLevel(environment, clamped, vec3f(way.x, max(way.y, 0.02), way.z), 1.0)) * params.environment_scale;
    let ray = Ray(across * (1.0 - params.perspective), way, distances * length(long), 0.16 / pow(1.42 - 1.3 * cosine, 1.5), sky);

    var own = Gathered(vec4f(0.0), vec4f(0.0), 0.0, params.steps, false);
    for (var id = 0; id < params.count; id++) {
        own = through(params.clouds[id], ray, own);
    }
    let whole = 1.0 / max(own.far.a, OPAQUE);
    let gain = mix(1.0, whole, smoothstep(0.9, OPAQUE, own.far.a));
    return mat3x4f(min(own.far * gain, vec4f(30000.0)), min(own.near * gain, vec4f(30000.0)), vec4f(log2(distances), f32(own.is_cut), log2(own.away / ((own.far.a + 1e-6) * length(long)) + 1.0) * own.far.a * gain));
}
