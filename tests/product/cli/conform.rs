//! `diptych conform`: selections, snapshots, shards and reports.

use pretty_assertions::assert_eq;

use super::*;

fn report(folder: &Folder, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&ended(folder.run(format!("conform --json {arguments}").trim()), status, "")).unwrap()
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn the_built_in_suite_passes_from_any_folder_with_every_kind_of_comparison() {
    // One process keeps hardly more than one core busy.
    let shards =
        [1, 2].map(|own| std::thread::spawn(move || Folder::new().run(&format!("conform --json --shard {own}/2"))));
    let outputs = shards.map(|own| own.join().unwrap());
    let reports: [Value; 2] = outputs.each_ref().map(|own| {
        serde_json::from_slice(&own.stdout).unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&own.stderr)))
    });
    // A whole report is too long to find a failure in.
    for case in reports.iter().flat_map(|own| own["cases"].as_array().unwrap()) {
        let failed = Vec::from_iter(case["findings"].as_array().unwrap().iter().filter(|own| own["passed"] != true));
        assert!(failed.is_empty(), "{}: {}", case["name"], json!(failed));
    }
    assert!(outputs.iter().all(|own| own.status.success()));
    let of_all = |key| reports.iter().flat_map(move |own| each(&own["cases"], key));
    let excused = of_all("name").zip(of_all("own_limits")).filter(|own| !own.1.is_null());
    assert_eq!(Vec::from_iter(excused.map(|own| own.0)), ["forest"]);
    let findings = of_all("findings").flat_map(|own| own.as_array().unwrap());
    let made: Vec<_> = findings.map(|own| (&own["backend"], &own["comparison"])).collect();
    for comparison in ["hal", "strict", "native", "snapshot", "state", "step", "statistics"] {
        assert!(["gl-core", "gl-es"].iter().all(|gl| made.contains(&(&json!(gl), &json!(comparison)))), "{comparison}");
    }
}

#[test]
fn a_scene_lists_its_frames_cameras_and_limits_and_a_flag_overrides_the_frames() {
    let folder = Folder::new();
    let table =
        "[conform]\nframes = [3, 1]\ncameras.top.orbit = [0, 80]\nlimits = { reason = 'sparkle', strict.levels = 9 }";
    folder.write("scene.toml", format!("{SCENE}{table}"));
    let text = folder.stdout("conform scene.toml --gl-api es");
    let parts = [
        "pass scene.toml@top",
        "strict frame 3",
        "within 9/255",
        "state water.pond.height",
        "scene.toml has its own limits: sparkle",
    ];
    assert!(parts.iter().all(|part| text.contains(part)) && !text.contains("frame 20"), "{text}");
    let text = folder.stdout("conform scene.toml --frames 7..8");
    assert!(text.contains("gl-core strict frame 7") && !text.contains("frame 3"), "{text}");
}

#[test]
fn a_blank_picture_and_an_empty_folder_fail_and_an_empty_shard_warns() {
    let folder = Folder::new();
    folder.write("blank.toml", "size = [8, 8]\nenvironment = { resolution = 32, background = '#336699' }");
    assert!(ended(folder.run("conform blank.toml"), 1, "do not conform").contains("the picture is blank"));
    folder.write("empty.gltf", r#"{"asset": {"version": "2.0"}}"#);
    let text = ended(
        folder.run("conform empty.gltf --size 8x8 --frame 0 --set environment.resolution=32"),
        1,
        "shows any mesh",
    );
    assert!(text.contains("no model shows any mesh"), "{text}");
    folder.write("none/Cargo.toml", "[package]");
    ended(folder.run("conform none"), 2, "none holds no scene");
    ended(folder.run("conform scene.toml --shard 2/2"), 0, "no case");
}

#[test]
fn users_keep_and_update_snapshots_which_hold_their_own_size_and_frame() {
    let folder = Folder::new();
    folder.write("levels/one/a.TOML", SCENE);
    let conform =
        |more: &str, status| ended(folder.run(format!("conform levels --snapshots kept {more}").trim()), status, "");
    assert!(conform("", 1).contains("a.TOML.png is missing"));
    assert!(conform("--update-snapshots", 0).contains("new snapshot"));
    let first = folder.read("kept/levels/one/a.TOML.png");
    folder.stdout("conform ./levels/one/a.TOML --snapshots kept");
    assert!(conform("--size 24x24 --frame 2", 0).contains("snapshot frame 20"));
    assert!(conform("--set models.ball.material.color=#ff0000", 1).contains("FAIL wgpu    snapshot"));
    assert_eq!(folder.read("kept/levels/one/a.TOML.png"), first);
    conform("--set models.ball.material.color=#ff0000 --update-snapshots", 0);
    conform("", 1);
}

/// A run in two shards, in which the second case fails and has markup for its camera's name.
fn sharded(folder: &Folder) {
    let camera = "\"<img id=planted>&\\u0001\" = { position = [0, 9, 0], look_at = [0, 19, 0] }";
    folder.write(
        "scene.toml",
        format!("{}[conform.cameras]\n{camera}", SCENE.replace("sun.", "environment.background = 'transparent'\nsun.")),
    );
    ended(folder.run("conform scene.toml --shard 1/2 --report first"), 0, "");
    ended(folder.run("conform scene.toml --shard 2/2 --report second"), 1, "");
}

#[test]
fn shards_merge_into_the_whole_run_and_a_missing_one_fails() {
    let folder = Folder::new();
    sharded(&folder);
    assert_eq!(report(&folder, "--merge second first/report.json --report all", 1), report(&folder, "scene.toml", 1));
    assert_eq!(each(&report(&folder, "--merge first", 1)["cases"], "name"), ["scene.toml", "shard 2/2"]);
    ended(folder.run("conform --merge first first"), 2, "not two shares of one run");
    folder.stdout("conform scene.toml ./scene.toml --shard 1/2 --frame 0 --set conform.cameras={} --report other");
    ended(folder.run("conform --merge other second"), 2, "other cases");
    let xml = String::from_utf8(folder.read("all/junit.xml")).unwrap();
    assert!(xml.contains("<failure") && xml.contains("&lt;img id=planted&gt;&amp;") && !xml.contains('\u{1}'), "{xml}");
}

#[test]
#[cfg(target_os = "linux")]
fn in_a_browser_the_page_needs_no_other_file_puts_failures_first_and_wipes() {
    let folder = Folder::new();
    sharded(&folder);
    ended(folder.run("conform --merge first second --report all"), 1, "");
    let probe = "
        const all = (selector) => [...document.querySelectorAll(selector)];
        const [slider, top] = [all('.wipe input')[0], all('.wipe img + img')[0]];
        const isOnTop = (share) => {
            top.scrollIntoView();
            const box = top.getBoundingClientRect();
            return document.elementFromPoint(box.left + share * box.width, box.top + 9) === top;
        };
        const before = [0.3, 0.7].map(isOnTop);
        slider.value = 20;
        slider.dispatchEvent(new Event('input'));
        document.body.textContent = JSON.stringify({
            cases: all('.case').map((own) => [own.querySelector('.badge').textContent, own.open]),
            widths: [...new Set(all('img').map((own) => own.naturalWidth))],
            captions: all('.exhibit')[0].innerText.includes('FLIP error'),
            planted: all('#planted').length,
            fetched: performance.getEntriesByType('resource').length,
            wipe: [before, [0.1, 0.3].map(isOnTop)],
        });
    ";
    let found = folder.probe("all/report.html", probe);
    let cases = json!([["FAIL", true], ["pass", false]]);
    let wipe = [[true, false]; 2];
    assert_eq!(
        found,
        json!({ "cases": cases, "widths": [48], "captions": true, "planted": 0, "fetched": 0, "wipe": wipe })
    );
}
