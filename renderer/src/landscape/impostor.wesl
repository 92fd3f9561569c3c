// Turns an impostor's card to face the view. See `impostor.rs`.

import package::factors::Growth;
import package::plant::{leaned, push_on, scale_of};
import package::view::{normalize_or, toward_eye, view};

const VIEWS: f32 = 8.0;
const FILLED: f32 = 0.94;

struct Card {
    position: vec3f,
    // In the atlas, then the metres that its depths span.
    uvs: vec4f,
}

fn toward_viewer(position: vec3f) -> vec3f {
    @if(!SHADOW) return toward_eye(position);
    @if(SHADOW) {
        let rows = transpose(view.world_to_clip);
        return -select(rows[2].xyz, rows[3].xyz, any(rows[3].xyz != vec3f(0.0)));
    }
}

// From above it leans back, and is as tall as the ellipsoid around the plant would look.
fn card_corner(corner: vec2f, rows: mat3x4f, growth: Growth) -> Card {
    let half = 0.5 * (growth.top - growth.bottom);
    let middle = vec3f(0.0, growth.bottom + half, 0.0);
    let outside = toward_viewer(vec4f(middle, 1.0) * rows);
    let toward = normalize_or(rows[0].xyz * outside.x + rows[1].xyz * outside.y + rows[2].xyz * outside.z, vec3f(0.0, 0.0, 1.0));
    let level = normalize_or(toward * vec3f(1.0, 0.0, 1.0), vec3f(0.0, 0.0, 1.0));
    let right = vec3f(level.z, 0.0, -level.x);
    let extent = vec2f(growth.radius, length(vec2f(half * length(toward.xz), growth.radius * toward.y))) / FILLED;
    var rise = cross(toward, right) * (extent.y * (1.0 - 2.0 * corner.y));
    @if(SHADOW) {
        // Unless the light is right above, it stands on the foot, so that it shades the ground from there and only the far half of the crown.
        let upright = mix(extent.y / max(length(toward.xz), 0.4), -half / FILLED, corner.y);
        rise = mix(vec3f(0.0, upright, 0.0), rise, smoothstep(0.9, 1.0, abs(toward.y)));
    }
    let position = middle + right * (extent.x * (2.0 * corner.x - 1.0)) + rise;

    let index = floor(fract(atan2(level.x, level.z + 1e-9) / 6.2831853 + 0.5 / (VIEWS * VIEWS)) * (VIEWS * VIEWS));
    let cell = vec2f(index - VIEWS * floor(index / VIEWS), floor(index / VIEWS));
    return Card(leaned(position, push_on(rows, growth), 0.6 * (1.0 - corner.y), growth), vec4f((cell + corner) / VIEWS, 2.0 * growth.radius * scale_of(rows), 0.0));
}
