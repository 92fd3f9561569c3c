// Follows a ray down into a height map.

import package::coats::relief_at;

// As `WIDEST_CONE`.
const WIDEST: f32 = 0.25;

// Returns the depth of its first hit, from 0 to 1, and the fetches that that took. `ray` is how far it runs over the full depth.
// With no cones the steps are even, which is parallax occlusion mapping; a cone only ever makes one longer.
fn march(start: vec2f, ray: vec2f, least_step: f32) -> vec2f {
    let run = length(ray) + 1e-9;
    var depth = 0.0;
    var before = vec2f(0.0, 1e-9);
    for (var fetches = 1; fetches < 132; fetches++) {
        let texel = relief_at(start + ray * depth);
        let gap = 1.0 - depth - texel.x;
        if gap <= 0.0 {
            return vec2f(mix(before.x, depth, before.y / (before.y - gap)), f32(fetches));
        }
        let cone = texel.y * texel.y * WIDEST;
        before = vec2f(depth, gap);
        depth += max(gap * cone / (cone + run), least_step);
    }
    return vec2f(1.0, 132.0);
}
