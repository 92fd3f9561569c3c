// Pictures of the geometry and the wind, through the functions that every other shader samples them with.

import package::collider::world_contact;
import package::geometry::{geometry_contact, is_near_geometry, is_occluded, space};
import package::view::{cover, distance_of, point_at, unit, view};
@if(WIND) import package::air::air;
@if(WIND) import package::wind::{pressure_at, wind_at};

@group(1) @binding(0) var marks: texture_2d<f32>;
@group(1) @binding(1) var depths: texture_2d<f32>;

struct Shown {
    // With 1 where anything is shown.
    number: vec4f,
    color: vec3f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

fn relief(normal: vec3f) -> f32 {
    return 0.62 + 0.38 * dot(normal, vec3f(0.36, 0.8, 0.48));
}

// How far along a ray it enters the window, and leaves it.
fn within_window(start: vec3f, way: vec3f) -> vec2f {
    let low = (vec3f(space.first_brick) * 7.0 * space.voxel - start) / way;
    let high = low + vec3f(space.bricks) * 7.0 * space.voxel / way;
    let ins = min(low, high);
    let outs = max(low, high);
    return vec2f(max(max(ins.x, ins.y), max(ins.z, 0.0)), min(min(outs.x, outs.y), outs.z));
}

fn ray_through(uv: vec2f) -> vec3f {
    let way = unit(point_at(uv, 1.0) - point_at(uv, 0.0));
    return select(way, vec3f(1e-6), abs(way) < vec3f(1e-6));
}

// Bricks alternate between two tints.
fn hit(position: vec3f, normal: vec3f, tint: vec3f) -> Shown {
    let brick = vec3i(floor((position - 0.2 * space.voxel * normal) * space.voxels_per_metre / 7.0));
    let shade = relief(normal) * (1.0 - 0.14 * f32((brick.x + brick.y + brick.z) & 1));
    return Shown(vec4f(vec3f(dot(position - view.eye, view.forward)), 1.0), tint * shade);
}

@if(DISTANCE)
fn shown(at: vec2i, uv: vec2f) -> Shown {
    let start = point_at(uv, 0.0);
    let way = ray_through(uv);
    var span = within_window(start, way);
    var found: Shown;
    for (var leap = 0; leap < 1000 && span.x < span.y; leap++) {
        let position = start + way * span.x;
        let contact = world_contact(position);
        if contact.distance < 0.02 * space.voxel {
            let is_collider = contact.distance < geometry_contact(position).distance;
            found = hit(position, contact.normal, select(vec3f(0.75, 0.85, 0.95), vec3f(1.0, 0.55, 0.15), is_collider));
            break;
        }
        span.x += max(contact.distance, 0.1 * space.voxel);
    }
    return found;
}

@if(OCCLUSION)
fn shown(at: vec2i, uv: vec2f) -> Shown {
    let start = point_at(uv, 0.0);
    let way = ray_through(uv);
    var span = within_window(start, way);
    var normal = -way;
    var found: Shown;
    for (var leap = 0; leap < 2000 && span.x < span.y; leap++) {
        let position = start + way * (span.x + 0.002 * space.voxel);
        if is_occluded(position) {
            found = hit(position, normal, vec3f(0.7, 0.92, 0.72));
            break;
        }
        // To the next bit or, where no brick is held, the next brick.
        let side = space.voxel * select(7.0, 0.5, is_near_geometry(position));
        let exits = ((floor(position / side) + step(vec3f(0.0), way)) * side - start) / way;
        span.x = max(min(min(exits.x, exits.y), exits.z), span.x + 0.002 * space.voxel);
        normal = -sign(way) * step(exits, vec3f(span.x));
    }
    return found;
}

// Noise from 0 to 1 that is smooth over one unit.
@if(FLOW)
fn speckle(at: vec3f) -> f32 {
    let cell = vec3u(vec3i(floor(at)));
    let bits = (cell.x * 0x9e3779b9u + cell.y * 0x85ebca6bu + cell.z * 0xc2b2ae35u);
    let from_middle = fract(at) - 0.5;
    return (f32(((bits ^ (bits >> 15u)) * 0x7feb352du) >> 24u) / 255.0 - 0.5) * saturate(1.0 - 4.0 * dot(from_middle, from_middle));
}

@if(FLOW)
fn off_surface(position: vec3f, normal: vec3f) -> Shown {
    let velocity = wind_at(position);
    // Noise that is smeared along the flow draws its lines.
    let grain = air.cell * exp2(ceil(log2(max(distance(position, view.eye) * air.cells_per_metre, 30.0) / 240.0)));
    let along = unit(velocity - normal * dot(velocity, normal)) * 0.6;
    var streak = 0.0;
    for (var index = -12; index <= 12; index++) {
        streak += speckle(position / grain + 0.37 + along * f32(index)) * (1.0 - abs(f32(index)) / 13.0);
    }
    let speed = length(velocity) / max(length(air.velocity), 4.0);
    let slow = mix(vec3f(0.1, 0.2, 0.7), vec3f(0.1, 0.7, 0.6), saturate(2.0 * speed));
    let color = mix(mix(slow, vec3f(0.95, 0.85, 0.2), saturate(2.0 * speed - 1.0)), vec3f(0.95, 0.2, 0.1), saturate(2.0 * speed - 2.0));
    return Shown(vec4f(velocity, 1.0), color * relief(normal) * (1.0 + 0.45 * streak));
}

@if(PRESSURE)
fn off_surface(position: vec3f, normal: vec3f) -> Shown {
    let pressure = pressure_at(position);
    // Against that of the global wind where it meets a wall.
    let share = clamp(pressure / (0.6 * max(dot(air.velocity, air.velocity), 16.0)), -1.0, 1.0);
    let color = mix(vec3f(0.92), select(vec3f(0.1, 0.3, 0.9), vec3f(0.9, 0.15, 0.1), share > 0.0), abs(share));
    return Shown(vec4f(vec3f(pressure), 1.0), color * relief(normal));
}

@if(WIND)
fn shown(at: vec2i, uv: vec2f) -> Shown {
    let mark = textureLoad(marks, at, 0);
    if mark.a == 0.0 {
        return Shown();
    }
    let normal = unit(mark.xyz);
    return off_surface(point_at(uv, distance_of(textureLoad(depths, at, 0).x)) + normal * (1.5 * air.cell), normal);
}

@fragment
fn show(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let own = shown(vec2i(pixel.xy), pixel.xy * view.pixel);
    @if(LINEAR) return own.number;
    @if(!LINEAR) return vec4f(floor(saturate(own.color) * 255.0 + 0.5) / 255.0, 1.0);
}
