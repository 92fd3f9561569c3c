// Tests each instance of a patch by its level of detail, the frustum and a pyramid of depths, as `select.rs` does on the CPU.
// Those that pass are counted off in their own order, with no atomics, so the order of drawing is always the same.

struct Gauge {
    eye: vec3f,
    for_each_metre: f32,
    at_eye: f32,
    error: f32,
    smallest: f32,
}

struct Tests {
    planes: array<vec4f, 6>,
    from_world: mat4x4f,
    levels: array<vec4u, 16>,
    margin: f32,
    has_pyramid: u32,
    first_slot: u32,
}

struct Params {
    tests: array<Tests, 2>,
    gauge: Gauge,
    jobs: u32,
}

struct Job {
    first: u32,
    count: u32,
    group: u32,
    scale: f32,
    first_rank: u32,
    ranks: u32,
    first_draw: u32,
    viewer: u32,
}

struct Levels {
    middle: vec3f,
    base_vertex: u32,
    reach: vec3f,
    count: u32,
    center: vec3f,
    radius: f32,
    errors: array<vec4f, 2>,
    first_indices: array<u32, 8>,
    index_counts: array<u32, 8>,
    farthest: f32,
}

struct Arguments {
    indices: u32,
    instances: u32,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> jobs: array<Job>;
@group(0) @binding(2) var<storage> levels: array<Levels>;
@group(0) @binding(3) var<storage> transforms: array<mat3x4f>;
@group(0) @binding(4) var<storage> depths: array<f32>;
@group(0) @binding(5) var<storage, read_write> stream: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> arguments: array<Arguments>;

const THREADS: u32 = 64u;
const HIDDEN: u32 = 7u;

// How many instances each thread keeps for each of six draws, in 16 bits each.
var<workgroup> tallies: array<vec3u, THREADS>;

fn one(draw: u32) -> vec3u {
    return select(vec3u(0u), vec3u(1u << (draw % 2u * 16u)), vec3u(0u, 1u, 2u) == vec3u(draw / 2u));
}

fn tallied(tally: vec3u, draw: u32) -> u32 {
    return (tally[draw / 2u] >> (draw % 2u * 16u)) & 0xffffu;
}

fn is_hidden(viewer: u32, middle: vec3f, reach: vec3f) -> bool {
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    for (var corner = 0u; corner < 8u; corner++) {
        let side = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
        let clip = params.tests[viewer].from_world * vec4f(middle + reach * side, 1.0);
        if clip.w <= 1e-6 {
            return false;
        }
        low = min(low, clip.xyz / clip.w);
        high = max(high, clip.xyz / clip.w);
    }
    let last = vec2f(params.tests[viewer].levels[0].xy - 1u);
    let margin = params.tests[viewer].margin;
    let texels = vec4u(clamp(vec4f(low.xy - margin, high.xy + margin), vec4f(0.0), last.xyxy));
    let level = 32u - countLeadingZeros(max(texels.z - texels.x, texels.w - texels.y) / 3u);
    let own = params.tests[viewer].levels[level];
    let span = texels >> vec4u(level);
    var least = 3e38;
    for (var y = span.y; y <= span.w; y++) {
        for (var x = span.x; x <= span.z; x++) {
            least = min(least, depths[own.z + y * own.x + x]);
        }
    }
    return high.z + 1e-4 * abs(high.z) + 2e-7 < least;
}

// Which of its job's draws an instance goes in.
fn draw_of(job: Job, rows: mat3x4f) -> u32 {
    let own = &levels[job.group];
    let away = distance(vec4f((*own).center, 1.0) * rows, params.gauge.eye);
    let apart = max(away - (*own).radius * job.scale, 0.0);
    let pixel = (params.gauge.at_eye + params.gauge.for_each_metre * apart) / job.scale;
    let error = vec4f(pixel * params.gauge.error);
    let draw = dot(vec4u((*own).errors[0] <= error) + vec4u((*own).errors[1] <= error), vec4u(1u)) - job.first_rank;
    if draw >= job.ranks || pixel * params.gauge.smallest > 2.0 * (*own).radius || away > (*own).farthest {
        return HIDDEN;
    }
    let middle = vec4f((*own).middle, 1.0) * rows;
    let reach = vec3f(dot(abs(rows[0].xyz), (*own).reach), dot(abs(rows[1].xyz), (*own).reach), dot(abs(rows[2].xyz), (*own).reach));
    for (var index = 0; index < 6; index++) {
        let plane = params.tests[job.viewer].planes[index];
        if dot(plane, vec4f(middle, 1.0)) + dot(abs(plane.xyz), reach) < 0.0 {
            return HIDDEN;
        }
    }
    if params.tests[job.viewer].has_pyramid != 0u && is_hidden(job.viewer, middle, reach) {
        return HIDDEN;
    }
    return draw;
}

@compute @workgroup_size(THREADS)
fn cull(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    if group.y * groups.x + group.x >= params.jobs {
        return;
    }
    let job = jobs[group.y * groups.x + group.x];
    let each = (job.count + THREADS - 1u) / THREADS;
    let first = job.first + thread * each;
    let count = min(each, job.count - min(thread * each, job.count));
    // Four bits for each of its instances.
    var draws = vec2u(0u);
    var tally = vec3u(0u);
    for (var index = 0u; index < count; index++) {
        let draw = draw_of(job, transforms[first + index]);
        draws[index / 8u] |= draw << (index % 8u * 4u);
        tally += one(draw);
    }
    tallies[thread] = tally;
    workgroupBarrier();

    var total = vec3u(0u);
    var next = vec3u(0u);
    for (var other = 0u; other * each < job.count; other++) {
        next = select(next, total, other == thread);
        total += tallies[other];
    }
    // Each draw's instances follow those of the one before.
    var starts = vec3u(0u);
    for (var draw = 1u; draw < job.ranks; draw++) {
        starts += one(draw) * (tallied(starts, draw - 1u) + tallied(total, draw - 1u));
    }
    let base = params.tests[job.viewer].first_slot + job.first;
    next += starts;
    for (var index = 0u; index < count; index++) {
        let draw = (draws[index / 8u] >> (index % 8u * 4u)) & 15u;
        if draw != HIDDEN {
            stream[base + tallied(next, draw)] = vec2u(first + index, job.group);
            next += one(draw);
        }
    }
    if thread < job.ranks {
        let own = &levels[job.group];
        let level = job.first_rank + thread - 1u;
        arguments[job.first_draw + thread] = Arguments((*own).index_counts[level], tallied(total, thread), (*own).first_indices[level], (*own).base_vertex, base + tallied(starts, thread));
    }
}
