use super::*;

const LEVEL: &str = "format = 1
size = [48, 32]
environment.resolution = 32
sun.shadow_size = 64
bake = { density = 12, samples = 8 }
models.floor.shape.plane.size = [3, 3]
models.crate = { shape.box = {}, position = [0, 0.5, 0] }

[scenarios.day]

[scenarios.night]
environment.sky = 'night'
lights.lamp = { position = [1, 1, 1], mobility = 'static' }
";

fn level() -> Folder {
    let folder = Folder::new();
    folder.write("scene.toml", LEVEL);
    folder
}

fn warnings(folder: &Folder, arguments: &str) -> String {
    String::from_utf8(folder.run(&format!("check scene.toml{arguments}")).stderr).unwrap()
}

#[test]
fn a_bake_is_found_beside_its_scene_and_says_what_has_made_it_stale() {
    let folder = level();
    assert!(warnings(&folder, "").contains("no bake yet"));
    assert_eq!(folder.stdout("bake scene.toml --export map.exr"), "scene.bake\nmap.day.exr\nmap.night.exr\n");
    for harmless in
        ["", " --set scenario=night", " --set camera.fov=20", " --set lights.a.mobility=dynamic", " --set bake.fade=1"]
    {
        assert_eq!(warnings(&folder, harmless), "", "{harmless}");
    }
    let changes = [
        ("models.crate.position=[0,0.51,0]", "the scenery's shape"),
        ("models.crate.material.color=#f0f0f0", "the scenery's materials"),
        ("lights.a={}", "the lights"),
        ("lighting.rig.sky_light=1.02", "the sky"),
        ("bake.bounces=2", "the `bake` settings"),
    ];
    for (change, cause) in changes {
        assert!(
            warnings(&folder, &format!(" --set {change}"))
                .contains(&format!("stale, as there are changes to {cause}:")),
            "{change}"
        );
    }
    assert!(
        warnings(&folder, " --set scenarios.night.lights.lamp.intensity=1").contains("in scenario `night`, the bake")
    );
    assert!(
        warnings(&folder, " --set keys.lighting.rig.stops=[{time=0,value=0}]").contains("stays as it is at frame 0")
    );
    folder.stdout("render scene.toml -o with.png");
    folder.stdout("render scene.toml -o without.png --set bake.enabled=false");
    assert_ne!(folder.read("with.png"), folder.read("without.png"));

    let whole = folder.read("scene.bake");
    folder.stdout("bake scene.toml --unset scenarios.night");
    assert!(
        folder.read("scene.bake").len() < whole.len()
            && warnings(&folder, " --set scenario=night").contains("lacks the scenario `night`")
    );
    folder.write("scene.bake", &whole[..whole.len() / 2]);
    ended(folder.run("check scene.toml"), 2, "scene.bake: it is cut short or broken");
    folder.stdout("bake scene.toml");
    assert_eq!(folder.read("scene.bake"), whole);
}

#[test]
fn shards_make_the_same_bake_and_only_those_of_another_are_left() {
    let folder = level();
    folder.stdout("bake scene.toml -o whole.bake");
    folder.stdout("bake scene.toml --shard 1/2 --set bake.seed=1");
    ended(folder.run("bake scene.toml --shard 3/3"), 0, "scene.bake.1-of-2 is of another bake");
    ended(folder.run("bake scene.toml --shard 1/3"), 0, "other shards are lacking");
    assert_eq!(folder.stdout("bake scene.toml --shard 2/3"), "scene.bake.2-of-3\nscene.bake\n");
    assert_eq!(folder.read("scene.bake"), folder.read("whole.bake"));
    assert_eq!(folder.names(), ["scene.bake", "scene.bake.1-of-2", "scene.toml", "whole.bake"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_bake_or_a_full_disk_leaves_the_old_one_whole() {
    let folder = level();
    folder.stdout("bake scene.toml");
    let old = folder.read("scene.bake");
    let stopped =
        folder.command("timeout -s INT 1 $diptych bake scene.toml --set bake.samples=1000000").output().unwrap();
    assert_eq!(stopped.status.code(), Some(124));
    let line =
        format!("trap '' XFSZ; ulimit -f 1; exec {} bake scene.toml --set bake.seed=1", env!("CARGO_BIN_EXE_diptych"));
    ended(folder.command("sh -c").arg(line).output().unwrap(), 2, "scene.bake: cannot be written");
    assert!(folder.read("scene.bake") == old && folder.names() == ["scene.bake", "scene.toml"]);
}

#[test]
fn what_cannot_be_baked_and_crowded_tiles_are_named() {
    let folder = level();
    ended(folder.run("bake scene.toml --set bake.file=scene.toml"), 2, "`bake.file` must end in .bake");
    ended(folder.run("bake dojo"), 2, "give one with `-o`");
    ended(folder.run("bake scene.toml --unset models"), 2, "have 0 triangles");
    ended(
        folder.run("bake scene.toml --set scenarios.night.models.crate.scale=2"),
        2,
        "`scenarios.night` changes the scenery's shape",
    );
    ended(folder.run("check scene.toml --set scenario=nigt"), 2, "Did you mean `night`?");
    let crowded =
        warnings(&folder, " --set lighting.method=tiles --set lights.a={range=0.5,position=[3,1,5],copies.count=6}");
    assert!(crowded.contains("more than 4 lights reach 1 tiles of 2 m, and 6 the one at x = 3, z = 5"), "{crowded}");
}
