//! The small cases, each with the changes that its picture must show.

macro_rules! scenes {
    ($($name:literal without $ablations:expr;)+) => {
        &[$(($name, include_str!(concat!("../../cases/", $name, ".toml")), &$ablations)),+]
    };
}

/// In an ablation, `key=value` sets and a bare `key` unsets.
pub const SCENES: &[(&str, &str, &[&str])] = scenes! {
    "surfaces" without [
        "environment.intensity=0",
        "models.brick.material.pattern=plain",
        "models.gold.material.metallic=0",
        "models.glass.material.opacity=1",
        "sun.shadows=false",
        "post.antialias=false",
    ];
    "layers" without [
        "models.varnished.material.clearcoat",
        "models.velvet.material.sheen_color",
        "models.brushed.material.anisotropy",
        "models.oily.material.iridescence",
        "models.tinted.material.ior",
        "models.tinted.material.specular_color",
        "models.sign.material.unlit",
    ];
    "glass" without [
        "models.frosted.material.transmission",
        "models.frosted.material.roughness=0",
        "models.green.material.thickness",
        "models.green.material.attenuation_color",
        "models.flint.material.dispersion",
    ];
    "lights" without ["lights.lamp", "lights.spot", "lights.fill", "post.bloom", "post.tonemap=neutral"];
    "tiles" without [
        "lighting.tags",
        "lights.row.temperature",
        "lights.row.vary",
        "lights.row.min_roughness",
        "lights.beacon.function.spin=0",
        "lights.ripples.function",
    ];
    "volumes" without ["lighting.method=tiles", "lights.warm.standard", "lights.warm.wander", "lights.warm.bulb", "lights.cold.flicker"];
    "cascades" without [
        "sun.cascades.count=1",
        "sun.cascades.bias=[0, 0]",
        "sun.function",
        "models.figure.lighting.shadow_size",
        "models.figure.lighting.closeup",
        "capsule_shadows",
        "lighting.rig.turn=40",
    ];
    "spots" without ["lights.middle.shadow=false", "lights.left.shadow=false", "lights.back.shadow=false", "lighting.atlas_size=128"];
    "baked" without ["bake.enabled=false", "scenario=day"];
    "exposure" without ["post.exposure=0", "post.adaptation=0", "post.tonemap=none"];
    "animation" without [
        "models.walker.clip",
        "models.walker.root_motion=false",
        "models.walker.play.greet",
        "models.walker.play.greet.bones",
        "models.stopper.play.stop.fade=0",
        "models.staff.attach",
    ];
    "rig" without [
        "camera.name",
        "models.rig.clip",
        "models.rig.variant",
        "models.rig.morphs",
        "models.rig.show",
        "models.rig.shadow",
        "models.rig.light_scale=0",
    ];
    "water" without [
        "water.pool",
        "water.pool.disturbance=0",
        "water.pool.reflection=0",
        "water.pool.refraction=0",
        "water.pool.caustics=0",
    ];
    "motion" without [
        "shots.close",
        "keys.models.ball.position",
        "keys.models.ball.material",
        "keys.models.plinth",
        "keys.lights",
    ];
    "reduced" without ["render_scale", "quality", "texture_size"];
    "restored" without ["models.wader.wake=false"];
    "shelter" without ["geometry", "models.roof.porous=true", "geometry.colliders", "geometry.manual=true"];
    "wind" without [
        "wind.simulate=false",
        "wind.gusts=0",
        "wind.emitters",
        "wind.indoors",
        "models.wall.porous=true",
        "particles.dust",
    ];
    "fire" without ["fire.heat={}", "fire.wind_response=0", "fire.heat.bucket", "fire.flames=0", "fire.smoke=0", "grass"];
    "sea" without [
        "ocean.choppiness=0",
        "ocean.spectrum=pierson-moskowitz",
        "ocean.depth=1",
        "ocean.foam=0",
        "ocean.reflection=0",
        "ocean.caustics=0",
        "ocean.floats",
    ];
    "surf" without ["ocean.islands", "ocean.drying=0", "ocean.heroes", "ocean.capture", "ocean.capture.most=0"];
    "daylight" without [
        "sky.day_length",
        "sky.turbidity=8",
        "sky.wind=[0, 0]",
        "sky.low.flow=0",
        "sky.middle.cover=0",
        "sky.high.cover=0",
        "models.sign.material.cancel_exposure",
    ];
    "groups" without [
        "models.town",
        "models.balls.levels=false",
        "models.balls.copies.vary=0",
        "models.panes",
        "detail.smallest=0",
        "streaming",
    ];
    "terrain" without [
        "terrains.hills.patches",
        "terrains.hills.layers.turf.tiling=repeat",
        "terrains.hills.layers.sand.tiling=repeat",
        "terrains.hills.layers.pebbles.relief",
        "terrains.hills.layers.rock.relief",
        "terrains.hills.layers.rock.cliff",
        "models.left.material.ground_blend",
        "models.right.material.blend_by",
    ];
    "forest" without [
        "models.beeches.plant.sway=0",
        "models.beeches.plant.pivots=false",
        "models.beeches.plant.impostor=false",
        "models.beeches.plant.shadow=full",
        "models.beeches.materials.leaves.translucency=0.01",
        "models.ferns.plant.distance",
        "grass.trample=0",
    ];
    "tracks" without ["models.ball.wake=false", "snow.sparkle=0", "snow.drifts=0"];
    "sand" without ["models.ball.wake=false", "terrains.beach.layers.sand.soft"];
    "carving" without ["models.niche", "models.window", "portals.door.tilt", "portals.door.perspective=0", "portals.door.opening"];
    "corners" without ["post.occlusion", "post.reflections", "models.wax.material.subsurface", "models.jade.material.subsurface"];
    "lens" without ["shots.pan.set", "post.depth_of_field", "post.motion_blur", "grades"];
    "decals" without [
        "decals.seal.characters", "decals.hole.parallax", "decals.hole.normal_scale=0", "decals.poster.mode", "decals.spill.fade=0",
    ];
    "shafts" without [
        "volumetric_fog.sun=0", "volumetric_fog.patchiness", "lights.beam.shadow=false", "height_fog.vertical_density", "height_fog.start",
        "height_fog.gamma", "height_fog.band", "height_fog.direction", "volumes",
    ];
    "retouch" without [
        "after_light.outline", "after_light.visibility.sun=0", "after_light.visibility.hidden", "after_light.lights", "shaders.bands.displacement",
        "models.wall.material.value", "passes.dapple", "passes.hatch", "passes.distance", "passes.vignette",
    ];
    "face" without [
        "rigs.day.sun_color", "rigs.day.rim", "rigs.day.probe", "rigs.day.fill", "characters.pushes", "models.hero.materials",
        "models.hero.skin.subsurface=0", "models.hero.skin.blush=0", "models.hero.skin.sweat=0",
    ];
    "hedge" without ["models.left.material.deferred"];
    "toon" without ["sky.style", "sky.low.cover=0"];
    "overcast" without ["sun.function", "sun.function.kind=clouds"];
    "cumulus" without [
        "sky.clouds.near",
        "sky.clouds.near.velocity",
        "sky.clouds.far.erosion=0",
        "sky.clouds.whirl.spiral",
        "sky.clouds.flat",
        "models.pane",
    ];
    "emitters" without [
        "particles.fire.emitter",
        "particles.fire.turbulence=0",
        "particles.sparks.collision=none",
        "particles.smoke.cull=1",
        "particles.trail.style",
        "particles.trail.sizes",
        "particles.trail.emitter",
        "particles.boxes.shape",
        "lights.lamp",
    ];
    "multitude" without ["particles.many", "particles.many.colors", "particles.few.softness=0"];
    "debris" without [
        "debris.stones.collide=false",
        "debris.bricks.friction=0",
        "debris.leaves.over_react=false",
        "keys.geometry",
    ];
    "destruction" without [
        "destruction.urn.time",
        "destruction.urn.linked",
        "destruction.post.time",
        "destruction.post.inner",
        "hits.blast",
        "destruction.ball.time",
        "hits.shove",
    ];
    "cloth" without [
        "wind",
        "cloth.winds",
        "cloth.colliders.ball.life=0",
        "keys.models.post",
        "models.runner.cloth.skirt.layer=0",
        "models.runner.cloth.cape.weight=0.5",
        "models.runner.cloth.cape.links=0",
        "models.runner.cloth.cape.spread=0",
        "models.runner.body.capsules=false",
        "models.mast.cloth.flag.flutter=0",
    ];
};

/// The techniques of the stages. Each is framed so that it changes a twentieth of the picture.
pub const TECHNIQUES: &[(&str, &str, &[&str])] = scenes! {
    "mask" without ["models.rail.shadow=false", "sun.stage.blur=0"];
    "silhouettes" without ["models.figure.shadow=false", "sun.stage.softness=0.01", "models.column.shadow=false"];
    "fabrics" without [
        "models.plain.material.shading=physical",
        "models.cloth.material.shading",
        "models.hair.material.shading",
        "models.satin.material.shading=plain",
    ];
    "minerals" without [
        "models.metal.material.shading=plain",
        "models.film.material.iridescence",
        "models.glass.material.thickness",
        "models.stone.material.shading",
    ];
    "portrait" without ["models.figure.fill", "models.figure.material.backlight", "models.hat.attach"];
    "soaked" without ["water.pond.position=[0, -1, 0]", "models.skirt.material.drying=0.5", "models.skirt.material.fray"];
    "puddles" without [
        "models.ground.material.puddles=0",
        "puddles.reflection=0",
        "particles.rain",
        "models.figure.wake=false",
    ];
    "spray" without ["water.pond.spray=0", "water.pond.mud=0", "water.pond.caustics=0"];
    "snow" without [
        "models.ball.wake=false",
        "snow.translucency=0",
        "snow.sparkle=0",
        "snow.slush_color=[0.88, 0.9, 0.93]",
        "particles.flakes",
    ];
    "fog" without [
        "fog",
        "fog.patchiness=0",
        "fog.wind=[0, 0]",
        "fog.clearing=0",
        "fog.refill=0.2",
        "environment.haze",
    ];
};
