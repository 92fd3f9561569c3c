// Gives each slot its distance or, with `MERGE`, joins sorted runs in pairs.

@if(!MERGE) import package::particle::particle;

struct Params {
    eye: vec3f,
    capacity: u32,
    forward: vec3f,
    // The length of the runs that are sorted already.
    run: i32,
}

const LAST: f32 = -3e38;

@if(!MERGE)
fn cell(at: vec2i) -> vec4f {
    let slot = u32(128 * at.y + at.x);
    let own = particle(slot);
    return vec4f(select(LAST, dot(own.position - params.eye, params.forward), own.left > 0.0 && slot < params.capacity), f32(slot), 0.0, 0.0);
}

@if(MERGE)
fn key(index: i32) -> vec4f {
    return order_load(vec2i(index & 127, index >> 7u));
}

// The left run holds the lower slots, so it wins a tie.
@if(MERGE)
fn cell(at: vec2i) -> vec4f {
    let index = 128 * at.y + at.x;
    let rank = index & (2 * params.run - 1);
    let left = index - rank;
    let right = left + params.run;
    // How many of the keys before this one come from the left run.
    var least = max(rank - params.run, 0);
    var most = min(rank, params.run);
    while least < most {
        let middle = (least + most) >> 1u;
        if key(left + middle).x >= key(right + rank - middle - 1).x {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    let first = key(left + least);
    let second = key(right + rank - least);
    return select(second, first, least < params.run && (rank - least >= params.run || first.x >= second.x));
}
