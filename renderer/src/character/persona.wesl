// A character's own light. The shader's side of `Persona`.

import package::brdf::PI;
import package::lighting::PackedLight;

struct Persona {
    sun: vec3f,
    ambient: f32,
    // From above, around and below.
    probe: array<vec4f, 3>,
    rim: vec3f,
    rim_width: f32,
    rim_toward: vec3f,
    time: f32,
    lamps: array<PackedLight, 2>,
    to_face: mat3x4f,
    // Of the ears, the cheeks and the nose.
    blush: vec3f,
    sweat: f32,
    blush_color: vec3f,
    // A bead's radius, and the length of a unit of the texture coordinates, in metres.
    bead: f32,
    uv_length: f32,
}

@group(2) @binding(21) var<uniform> persona: Persona;

fn own_probe(normal: vec3f) -> vec3f {
    return mix(persona.probe[1].rgb, select(persona.probe[2].rgb, persona.probe[0].rgb, normal.y > 0.0), normal.y * normal.y);
}

// Partly white, as fine hair and the sheen of a grazing light are.
fn rim_light(normal: vec3f, to_eye: vec3f, color: vec3f) -> vec3f {
    let edge = saturate(1.0 - abs(dot(normal, to_eye)) / persona.rim_width);
    return persona.rim * mix(color, vec3f(1.0), 0.3) * (edge * edge * saturate(dot(normal, persona.rim_toward) + 0.25) / PI);
}
