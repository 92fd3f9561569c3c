// The light from all around a mesh: the environment's or a bake's, as a character's rig and a material's own cube change it.

@if(BAKED) import package::baked::{ambient_light as world_ambient, environment_light as world_light};
import package::given::{given, own_cube};
import package::hdr::decode;
@if(!BAKED) import package::lighting::{ambient_light as world_ambient, environment_light as world_light};
import package::lighting::{ROUGHEST_LEVEL, smooth_sampler};
import package::persona::{own_probe, persona};

fn ambient_light(normal: vec3f) -> vec3f {
    @if(!RIGGED) return world_ambient(normal);
    @if(RIGGED) return world_ambient(normal) * persona.ambient + own_probe(normal);
}

fn environment_light(direction: vec3f, roughness: f32) -> vec3f {
    @if(!RIGGED && !OWN_CUBE) return world_light(direction, roughness);
    @if(RIGGED && !OWN_CUBE) return world_light(direction, roughness) * persona.ambient + own_probe(normalize(direction));
    @if(OWN_CUBE) {
        // It is made as bright as the light around it, so one cube serves by day and by night.
        let around = 0.5 * (ambient_light(vec3f(0.57735)) + ambient_light(vec3f(-0.57735)));
        return decode(textureSampleLevel(own_cube, smooth_sampler, direction, roughness * ROUGHEST_LEVEL)) * around * given.cube_scale;
    }
}
