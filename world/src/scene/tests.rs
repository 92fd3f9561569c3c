use diptych_renderer::ToneMap;
use glam::Vec3;

use super::*;

const BALL: &str = "format = 1\n[environment]\nresolution = 32\n\n[models.ball]\nshape.sphere = {}\n";

fn source(text: &str) -> SceneSource {
    SceneSource::new("s.toml", text, "scenes")
}

#[track_caller]
fn assert_refused(source: crate::Result<SceneSource>, expected: &[&str]) {
    let message = source.and_then(|source| source.load()).unwrap_err().to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn errors_name_the_line_the_key_and_the_way_out() {
    let cases: [(&str, &[&str]); 11] = [
        ("positon = [0, 0, 0]", &["s.toml:7", "`positon`", "Did you mean `position`?"]),
        ("position = [0, 0]", &["s.toml:7", "position = [0, 0]"]),
        ("position = [0, nan, 0]", &["s.toml:7", "`models.ball.position` is NaN"]),
        ("scale = \"big\"", &["s.toml:7", "a number or [x, y, z]"]),
        ("clip = \"Walk\"", &["s.toml:7", "`models.ball.clip` names no clip"]),
        ("attach = { model = \"bal\", bone = \"\" }", &["s.toml:7", "Did you mean `ball`?"]),
        ("[water.pond]\ncells = 4", &["s.toml:8", "`water.pond.cells` is 4"]),
        ("[models.fox]\nfile = 'art\\fox.glb'", &["s.toml:8", "scenes/art/fox.glb"]),
        ("[models.fox]\nfile = \"art\\fox.glb\"", &["s.toml:8", "backslash"]),
        ("[models.fox]", &["s.toml:7", "needs a `file` or a `shape`"]),
        ("[post", &["s.toml:7"]),
    ];
    cases.into_iter().for_each(|(line, expected)| assert_refused(Ok(source(&format!("{BALL}{line}\n"))), expected));
    assert_refused(Ok(source("format = 2\n[novelty]")), &["s.toml:1", "`format`"]);
    assert_refused(SceneSource::find("pol"), &["Did you mean `pool`?"]);
}

#[test]
fn errors_in_overrides_name_the_override() {
    let after_good = |assignment| source(BALL).set("post.tonemap=aces").and_then(|source| source.set(assignment));
    assert_refused(after_good("post.tonmap=agx"), &["setting `post.tonmap=agx`", "Did you mean `tonemap`?"]);
    assert_refused(after_good("camera.fov=0"), &["setting `camera.fov=0`", "must be from"]);
    assert_refused(after_good("size=[1,"), &["setting `size=[1,`"]);
    assert_refused(after_good("post.tonemap.x=1"), &["`tonemap` is not a table"]);
    assert_refused(after_good("post"), &["dotted.key=value"]);
    assert_refused(source(BALL).unset("models.bal"), &["Did you mean `ball`?"]);
}

#[test]
fn overrides_make_tables_replace_values_and_remove_them_in_order() {
    let changed = source(BALL).set("post.tonemap = AgX").unwrap().set("water.\"my pond\"={}").unwrap();
    let settings = changed.set("size=[4, 3]").unwrap().unset("models.ball").unwrap().parse().unwrap();
    assert_eq!((settings.post.tonemap, settings.size), (ToneMap::Agx, UVec2::new(4, 3)));
    assert!(settings.models.is_empty() && settings.water.contains_key("my pond"));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let windows = format!("\u{feff}{}", BALL.replace('\n', "\r\n"));
    assert_eq!(source(&windows).parse().unwrap(), source(BALL).parse().unwrap());
}

#[test]
fn a_subject_of_any_size_and_place_is_framed_alike() {
    for (radius, size) in [(0.001, [400, 100]), (1.0, [100, 400]), (5000.0, [100, 100])] {
        let text = format!("size = {size:?}\n{BALL}scale = {}\nposition = [{}, 0, 0]", 2.0 * radius, 9.0 * radius);
        let camera = source(&text).load().unwrap().camera;
        assert!(camera.look_at.abs_diff_eq(Vec3::X * 9.0 * radius, 0.02 * radius));
        let shorter_side = (camera.fov.to_radians() / 2.0).tan() * (size[0] as f32 / size[1] as f32).min(1.0);
        let filled = (radius / camera.position.distance(camera.look_at)).asin().tan() / shorter_side;
        assert!((0.7..0.8).contains(&filled), "{filled}");
    }
}

#[test]
fn copies_form_a_ring() {
    let scene = source(&format!("{BALL}position = [0, 1, 2]\ncopies = {{ count = 4, turn = 90 }}")).load().unwrap();
    let second = scene.actors.get(scene.actors.find("ball.1").unwrap()).unwrap();
    assert!(second.transform.translation.abs_diff_eq(Vec3::new(2.0, 1.0, 0.0), 1e-5));
    assert_eq!(scene.actors.iter().count(), 4);
}

#[test]
fn a_lamp_that_hangs_from_no_model_is_refused() {
    let text = format!("{BALL}[lights.torch]\nattach = {{ model = 'bal', bone = 'hand' }}");
    assert_refused(Ok(source(&text)), &["s.toml:8", "`lights.torch.attach.model`", "Did you mean `ball`?"]);
}

#[test]
fn floats_are_named_in_any_letter_case() {
    let text = format!("{BALL}copies.count = 2\n[ocean]\nfloats = ['Ball', 'ball.1']");
    let scene = source(&text).load().unwrap();
    assert_eq!(crate::floats::floats_of(scene.effects.ocean.as_ref().unwrap(), &scene.actors).unwrap().len(), 2);
    assert!(scene.actors.iter().all(|(_, own)| own.role == diptych_renderer::Role::Fighter));
    assert_refused(source(&text).set("models.ball.static=true"), &["breaks or floats"]);
}
