// The equations of the pressure: what each cell has too much of, and how easily air crosses its lower faces.

import package::air::{air, emitted_at};
import package::faces::{X, Y, Z, covered, middle_of};

fn flux(at: vec3i) -> vec3f {
    return wind_load(at).xyz * obstacles_load(at).xyz;
}

fn cell(at: vec3i) -> vec4f {
    let out = vec3f(flux(at + X).x, flux(at + Y).y, flux(at + Z).z) - flux(at);
    let open = obstacles_load(at).xyz * (1.0 - covered(at).share);
    var surplus = -(out.x + out.y + out.z);
    // A cell that is shut in could not pass on what it was given.
    @if(EMITTERS) surplus += emitted_at(middle_of(at)).outflow * air.cell * open.x * open.y * open.z;
    // The last cells' upper faces are not kept, so what leaves through them is unknown.
    return vec4f(open, select(surplus, 0.0, any(at == output_size() - 1)));
}
