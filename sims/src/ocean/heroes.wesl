// Hero waves. With `HEROES`, the grid `heroes` holds their displacements on the left, and their slopes and foam on the right.

import package::sea::sea;

// Their sum from one half of the grid, turned to the world's axes: x and z, and then the channel that is left.
fn hero_sum(place: vec2f, back: f32, half: i32) -> vec3f {
    var sum = vec3f(0.0);
    @if(HEROES) {
        let side = heroes_size().x / 2;
        for (var index = 0; index < 4; index++) {
            if index * side >= heroes_size().y {
                break;
            }
            let hero = sea.heroes[index];
            let axes = mat2x2f(vec2f(hero.way.y, -hero.way.x), hero.way);
            let uv = saturate((place - mix(hero.places.xy, hero.places.zw, back)) * axes * hero.shares + 0.5);
            let own = heroes_sample((uv * f32(side - 1) + 0.5 + vec2f(vec2i(half, index) * side)) / vec2f(heroes_size()));
            let ordered = select(own.xyz, own.xzy, half == 0);
            sum += vec3f(axes * ordered.xy, ordered.z) * mix(hero.scales.x, hero.scales.y, back);
        }
    }
    return sum;
}

// They sink as the water grows too shallow to hold them.
fn hero_share(ground: f32) -> f32 {
    @if(!SHORES) return 1.0;
    @if(SHORES) return saturate(-ground / min(sea.reach, 59.0));
}

fn hero_shift(place: vec2f, ground: f32, back: f32) -> vec3f {
    return hero_sum(place, back, 0).xzy * hero_share(ground);
}

// Their slope along x and z, and their foam.
fn hero_look(place: vec2f, ground: f32, back: f32) -> vec3f {
    return hero_sum(place, back, 1) * hero_share(ground);
}
