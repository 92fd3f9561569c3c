//! Files as people write them, and what the command says of their mistakes.

use pretty_assertions::assert_eq;

use super::*;

const SADDLE: &[u8] = include_bytes!("../../../assets/fixtures/draco.glb");

#[test]
fn inspect_tells_the_names_that_a_scene_needs() {
    let folder = Folder::new();
    folder.write("saddle.glb", SADDLE);
    insta::assert_snapshot!("inspect", folder.stdout("inspect saddle.glb"));
    let summary: Value = serde_json::from_str(&folder.stdout("inspect saddle.glb --json")).unwrap();
    assert_eq!(
        [&summary["format"], &summary["triangles"], &summary["clips"][0]["name"]],
        [&json!(1), &json!(32), &json!("turn")]
    );
}

#[test]
fn a_scene_as_windows_saves_it_gives_the_clean_one_s_picture() {
    let folder = Folder::new();
    let scene = |file: &str, fov: &str, tonemap: &str| {
        format!(
            "size = [32, 32]\nenvironment.resolution = 32\ncamera.fov = {fov}\npost.tonemap = {tonemap}\nmodels.'my saddle'.file = {file}\n"
        )
    };
    for name in ["saddle.glb", "Mes modèles/鞍 1.GLB"] {
        folder.write(name, SADDLE);
    }
    folder.write("clean.toml", scene("'saddle.glb'", "40.0", "'aces'"));
    folder.write(
        "odd.TOML",
        format!("\u{feff}{}", scene(r#""Mes modèles\\鞍 1.GLB""#, "40", "'ACES'")).replace('\n', "\r\n"),
    );
    for name in ["clean.toml", "odd.TOML"] {
        let mut render = folder.command(&format!("$diptych render {name} -o {name}.png --set"));
        ended(render.arg("models.\"my saddle\".clip=TURN").args(["--frame", "9"]).output().unwrap(), 0, "");
    }
    assert!(folder.read("clean.toml.png") == folder.read("odd.TOML.png"));
}

#[test]
fn error_messages_are_as_reviewed() {
    let folder = Folder::new();
    folder.write("saddle.glb", SADDLE);
    folder.write("cut.glb", &SADDLE[..900]);
    folder.write("cycle.gltf", r#"{"asset": {"version": "2.0"}, "nodes": [{"children": [1]}, {"children": [0]}]}"#);
    folder.write("null.gltf", r#"{"asset": {"version": "2.0"}, "nodes": [{"scale": [1, null, 1]}]}"#);
    folder.write("novel.gltf", r#"{"asset": {"version": "2.0"}, "extensionsRequired": ["ACME_teleport"]}"#);
    let mistakes = [
        "positon = [0, 0, 0]",
        "clip = \"trun\"",
        "play.wave = { clip = \"turn\", bones = [\"sadle\"] }",
        "materials.defualt.color = \"#ff0000\"",
        "material.color = [255, 0, 0]",
        "variant = \"Navy\"",
        "show = \"!sadle\"",
        "morphs.Smile = 1",
        "height = nan",
        "[camera]\nname = \"Main\"",
        "[post]\ntonemap = \"acse\"",
        "[conform]\nlimits.strict.levels = 9",
        "[models.other]\nfile = \"Models\\Other.glb\"",
        "[models.other]\nfile = \"cut.glb\"",
    ];
    let mut messages = String::new();
    let mut check = |name: &str| {
        let output = folder.run(&format!("check {name}"));
        messages += &format!("{}\n", String::from_utf8_lossy(&output.stderr));
        ended(output, 2, name);
    };
    for mistake in mistakes {
        folder.write("wrong.toml", format!("[models.seat]\nfile = \"saddle.glb\"\n{mistake}\n"));
        check("wrong.toml");
    }
    ["cut.glb", "cycle.gltf", "null.gltf", "novel.gltf"].into_iter().for_each(check);
    insta::assert_snapshot!("errors", messages);
}

#[test]
fn a_state_saved_on_one_backend_goes_on_on_the_other() {
    let folder = Folder::new();
    folder.stdout("dump scene.toml --backend gl --frame 25 --state -o saved.state");
    folder.stdout("render scene.toml --backend wgpu --from saved.state --frame 40 -o resumed.png");
    folder.stdout("render scene.toml --backend wgpu --frame 40 -o whole.png");
    let [resumed, whole] = ["resumed.png", "whole.png"].map(|name| Image::decode(&folder.read(name)).unwrap());
    assert!(
        diptych::conformance::PictureDifference::between(&whole, &resumed, diptych::conformance::Limit::STRICT)
            .is_within_limit()
    );

    folder.write("cut.state", &folder.read("saved.state")[..99]);
    folder.write("later.state", "diptych state 2\n");
    let refusals = [
        ("saved.state --set water.pond.cells=32", "it has no `water.pond.surface` of shape"),
        ("saved.state --frame 3", "frame 3 has passed"),
        ("cut.state", "cut.state: it is cut short"),
        ("later.state", "its format is not 1"),
    ];
    refusals.iter().for_each(|(more, cause)| {
        _ = ended(folder.run(&format!("render scene.toml -o no.png --from {more}")), 2, cause)
    });
}

#[test]
fn show_draws_diagnostics_and_what_any_pass_wrote() {
    let folder = Folder::new();
    for (view, size) in [
        ("Normals", [48, 32]),
        ("shadow.map", [64, 64]),
        ("scene.opaque.depth", [48, 32]),
        ("water.pond.step", [16, 8]),
    ] {
        folder.stdout(&format!("render scene.toml --frame 9 --show {view} -o shown.png"));
        let shown = Image::decode(&folder.read("shown.png")).unwrap();
        assert!(shown.size == size.into() && shown.pixels.iter().any(|pixel| *pixel != shown.pixels[0]), "{view}");
    }
    ended(folder.run("render scene.toml --show shadow.mpa -o no.png"), 2, "Did you mean `shadow.map`?");
}
