// One piece against one plane. Masses are 1, and the contact is solved in the piece's own axes.

import package::binned::{rotated, unrotated};
import package::geometry::Contact;
import package::hull::{ROUNDING, SPREAD, deepest, four_deepest};
import package::piece::{Piece, spun};

// What comes in slower than this, in metres a second, does not bounce.
const LEAST_BOUNCE: f32 = 0.5;

struct Touch {
    // The arm crossed with the normal, and with each tangent.
    levers: mat3x3f,
    // Along the normal, and along the plane.
    masses: vec2f,
    wanted: f32,
    impulse: vec3f,
}

struct Motion {
    // Along the normal and each tangent.
    slide: vec3f,
    spin: vec3f,
}

struct Rebound {
    piece: Piece,
    // How many vertices lie on the plane.
    touching: f32,
}

// How far it reaches against a normal.
fn reach(turn: vec4f, stretch: vec3f, normal: vec3f) -> f32 {
    return ROUNDING * stretch.x + params.skin - deepest(unrotated(normal, turn) * stretch);
}

fn flown(start: Piece, seconds: f32) -> Piece {
    var own = start;
    own.position += (own.velocity + params.gravity * (0.5 * seconds)) * seconds;
    own.velocity += params.gravity * seconds;
    own.turn = spun(own.turn, own.spin * seconds);
    return own;
}

fn touch_at(arm: vec3f, axes: mat3x3f, give: vec3f, wanted: f32) -> Touch {
    let levers = mat3x3f(cross(arm, axes[0]), cross(arm, axes[1]), cross(arm, axes[2]));
    let along = 0.5 * dot(levers[1] * levers[1] + levers[2] * levers[2], give);
    return Touch(levers, 1.0 / (1.0 + vec2f(dot(levers[0] * levers[0], give), along)), wanted, vec3f(0.0));
}

fn press(motion: ptr<function, Motion>, touch: ptr<function, Touch>, give: vec3f) {
    let own = *touch;
    var now = *motion;
    let push = max(own.impulse.x + (own.wanted - now.slide.x - dot(own.levers[0], now.spin)) * own.masses.x, 0.0);
    now.spin += give * own.levers[0] * (push - own.impulse.x);
    var grip = own.impulse.yz - (now.slide + now.spin * own.levers).yz * own.masses.y;
    grip *= min(params.friction * push * inverseSqrt(dot(grip, grip) + 1e-20), 1.0);
    let added = vec3f(push, grip) - own.impulse;
    *motion = Motion(now.slide + added, now.spin + give * (own.levers[1] * added.y + own.levers[2] * added.z));
    (*touch).impulse = vec3f(push, grip);
}

fn axes_around(normal: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, normal.z >= 0.0);
    let lean = normal.xy / (-side - normal.z);
    let across = vec3f(1.0 + side * normal.x * lean.x, side * normal.x * lean.y, -side * normal.x);
    return mat3x3f(normal, across, cross(normal, across));
}

// It flies until a vertex meets the plane, takes the impulses there, and goes on for the rest of the time.
fn rebound(start: Piece, stretch: vec3f, plane: Contact, seconds: f32) -> Rebound {
    let normal = unrotated(plane.normal, start.turn);
    let spin = unrotated(start.spin, start.turn);
    let swing = cross(normal, spin);
    let corners = four_deepest((normal + swing * min(seconds, 0.3 * inverseSqrt(dot(swing, swing) + 1e-9))) * stretch);
    let rounding = normal * (ROUNDING * stretch.x + params.skin);
    let arms = mat4x3f(corners[0] * stretch - rounding, corners[1] * stretch - rounding, corners[2] * stretch - rounding, corners[3] * stretch - rounding);
    let pull = dot(params.gravity, plane.normal);
    let closing = dot(start.velocity - plane.velocity, plane.normal) + swing * arms;
    let speeds = closing + 0.5 * pull * seconds;
    let heights = plane.distance + normal * arms;
    let is_met = heights + speeds * seconds <= vec4f(0.0);
    if !any(is_met) {
        return Rebound(flown(start, seconds), 0.0);
    }
    let times = select(vec4f(seconds), max(heights, vec4f(0.0)) / max(-speeds, vec4f(1e-6)), is_met);
    let until = min(min(min(times.x, times.y), min(times.z, times.w)), seconds);
    let rest = seconds - until;
    var own = flown(start, until);
    let gaps = max(heights + speeds * until, vec4f(0.0));
    let impacts = closing + pull * until;
    let near = step(gaps, vec4f(0.03 * stretch.x));
    let bounces = near * step(impacts, vec4f(-LEAST_BOUNCE));
    let wanted = mix(-gaps / max(rest, 0.25 * seconds), max(pull * rest - params.restitution * impacts, vec4f(0.0)), bounces);

    let squares = SPREAD * stretch * stretch;
    let inertia = squares.yzx + squares.zxy;
    let give = 1.0 / inertia;
    let axes = axes_around(normal);
    var motion = Motion(unrotated(own.velocity + params.gravity * rest - plane.velocity, start.turn) * axes, spin);
    var first = touch_at(arms[0], axes, give, wanted.x);
    var second = touch_at(arms[1], axes, give, wanted.y);
    var third = touch_at(arms[2], axes, give, wanted.z);
    var fourth = touch_at(arms[3], axes, give, wanted.w);
    for (var round = 0; round < 5; round++) {
        press(&motion, &first, give);
        @if(EDGED) press(&motion, &second, give);
        @if(FACED) press(&motion, &third, give);
        @if(FACED) press(&motion, &fourth, give);
    }
    let load = first.impulse.x + second.impulse.x + third.impulse.x + fourth.impulse.x;
    var braking = params.rolling * load * stretch.x * inverseSqrt(dot(motion.spin * inertia, motion.spin * inertia) + 1e-24);
    // It only slows a shape with faces, or it would hold one up on an edge.
    @if(FACED) braking = min(braking, 0.08);
    motion.spin *= max(1.0 - braking, 0.0);

    own.velocity = rotated(axes * motion.slide, start.turn) + plane.velocity;
    // In its axes as they are now, or a rod's cheap spin about its length would leak into a costly one across it.
    own.spin = rotated(motion.spin, own.turn);
    own.position += (own.velocity - params.gravity * (0.5 * rest * f32(any(bounces > vec4f(0.0))))) * rest;
    own.turn = spun(own.turn, own.spin * rest);
    let distance = plane.distance + dot(own.position - start.position - plane.velocity * seconds, plane.normal);
    own.position += plane.normal * clamp(reach(own.turn, stretch, plane.normal) - distance, 0.0, stretch.x);

    // A plane at rest must give it nothing: neither a solve that is cut short, nor the lift out of the ground.
    let had = dot(start.velocity, start.velocity) + dot(spin * inertia, spin) + 2.0 * dot(params.gravity, own.position - start.position);
    let has = dot(own.velocity, own.velocity) + dot(motion.spin * inertia, motion.spin);
    let kept = select(sqrt(saturate((had + 1e-3) / (has + 1e-9))), 1.0, any(plane.velocity != vec3f(0.0)));
    own.velocity *= kept;
    own.spin *= kept;
    return Rebound(own, dot(near, vec4f(1.0)));
}
