//! `diptych profile`, `targets` and `check --target`.

use super::*;

const SMALL: &str = "scene.toml --backend gl --size 48x32";

fn report(folder: &Folder, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&ended(folder.run(&format!("profile --json {arguments}")), status, "")).unwrap()
}

#[test]
fn a_target_without_rates_is_judged_by_the_clock() {
    let folder = Folder::new();
    folder.write("slow.toml", "format = 1\nname = 'slow'\nbudget_ms = 1e9");
    let water_step = |backend: &str| {
        let profile = report(&folder, &format!("scene.toml --frames 1..5 --target slow.toml --backend {backend}"), 0);
        assert!(
            profile["predicted_ms"]["worst"].is_null() && profile["triangles"].as_u64() > Some(20_000),
            "{profile}"
        );
        assert!(profile["gpu_ms"]["median"].as_f64() > Some(0.0), "these drivers have timers: {profile}");
        let step = profile["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == "water.pond.step").unwrap();
        [step["draws"].clone(), step["dispatches"].clone()]
    };
    assert!(water_step("gl") == [1, 0] && water_step("wgpu") == [0, 1]);
    folder.write("fast.toml", "format = 1\nname = 'fast'\nbudget_ms = 1e-9");
    ended(folder.run("profile scene.toml --frames 1 --target fast.toml"), 1, "over 0.00 ms");
}

#[test]
fn two_characters_pass_arcade_and_four_hundred_fail_with_the_reason() {
    let folder = Folder::new();
    let text = "[floor]\n[models.crowd]\nshape.figure = {}\nclip = 'wave'\nposition = [1, 0, 0]\ncopies = { count = 2, turn = 137.5, step = [0.02, 0, 0] }";
    folder.write("crowd.toml", text);
    let two = report(&folder, "crowd.toml --frames 2 --backend gl", 0);
    assert_eq!(
        [&two["target"], &two["within_budget"], &two["calibrated"]],
        [&json!("arcade"), &json!(true), &json!(false)]
    );
    let text = ended(
        folder.run("profile crowd.toml --frames 1 --backend gl --set models.crowd.copies.count=400"),
        1,
        "over 16.67 ms",
    );
    assert!(
        ["arcade (uncalibrated)", "are predictions", "Vertices alone take", "of them for `crowd`"]
            .iter()
            .all(|own| text.contains(own)),
        "{text}"
    );
}

#[test]
fn a_shard_with_no_frame_still_writes_its_reports() {
    let folder = Folder::new();
    report(&folder, &format!("{SMALL} --frames 2 --report earlier"), 0);
    let empty = report(&folder, &format!("{SMALL} --frames 2 --shard 3/3 --report out --baseline earlier"), 0);
    assert_eq!([&empty["frames"], &empty["predicted_ms"]["worst"]], [&json!(0), &Value::Null]);
    assert!(
        ["report.html", "report.json", "trace.json"].iter().all(|own| folder.0.path().join("out").join(own).exists())
    );
}

#[test]
fn the_worst_frame_is_judged_in_whichever_shard_has_it() {
    let folder = Folder::new();
    let spike = "[{ time = 0, value = 1 }, { time = 0.1, value = 100, ease = 'step' }, { time = 0.11, value = 1, ease = 'step' }]";
    folder.write("scene.toml", format!("budgets.shadow = 0.3\nkeys.models.ball.copies.count = {spike}\n{SCENE}"));
    let whole = report(&folder, &format!("{SMALL} --frames 9"), 1);
    assert_eq!([&whole["worst_frame"], &whole["budgets"][2]["passed"]], [&json!(6), &json!(false)]);
    assert!(whole["predicted_ms"]["worst"].as_f64() > whole["predicted_ms"]["median"].as_f64().map(|own| 1.2 * own));
    let [first, second] = [(1, 0), (2, 1)]
        .map(|(shard, status)| report(&folder, &format!("{SMALL} --frames 9 --every 2 --shard {shard}/2"), status));
    assert_eq!(
        [&first["frames"], &second["timeline"][1]["predicted_ms"]],
        [&json!(3), &whole["predicted_ms"]["worst"]]
    );
    assert!(
        folder.stdout(&format!("profile {SMALL} --frames 1 --set budgets.shadwo=1")).contains("`shadwo` names no pass")
    );
}

#[test]
fn growth_past_the_threshold_fails_against_a_baseline() {
    let folder = Folder::new();
    let run = |more: &str| folder.run(&format!("profile {SMALL} --frames 2 {more}"));
    ended(run("--report before"), 0, "");
    ended(run("--baseline before/report.json --threshold 0"), 0, "");
    assert!(
        ended(run("--baseline before --set water.pond.grid=110"), 1, "over").contains("baseline: `water.pond.surface`")
    );
    ended(run("--baseline before --set water.pond.grid=110 --threshold 30%"), 0, "");
    ended(run("--baseline before --target pi5"), 2, "it is of the target `arcade`");
    ended(folder.run("profile scene.toml --frames 1 --size 8x8 --baseline before"), 2, "another size");
    ended(run("--baseline scene.toml"), 2, "scene.toml: it is not a profile");
}

#[test]
fn a_breach_names_the_resource_the_limit_and_the_cure() {
    let folder = Folder::new();
    let breaches = [
        ("--size 1920x1080", ["`size`", "[1280, 768]", "arcade"]),
        ("--set sun.shadow_size=8192", ["`sun.shadow_size`", "4096", "8192"]),
        ("--set water.pond={cells=2048} --set water.two.cells=2048", ["memory", "256 MB", "lower `water.two.cells`"]),
    ];
    for (command, (change, parts)) in ["check scene.toml", "render scene.toml -o out.png"]
        .into_iter()
        .flat_map(|own| breaches.map(|breach| (own, breach)))
    {
        parts
            .iter()
            .take(if command.starts_with('c') { 3 } else { 1 })
            .for_each(|part| _ = ended(folder.run(&format!("{command} --target arcade {change}")), 2, part));
    }
    let growing = "--set keys.sun.shadow_size=[{time=0,value=64},{time=1,value=8192}]";
    ended(folder.run(&format!("check scene.toml --target arcade {growing}")), 2, "`sun.shadow_size`");
    folder.write("small.toml", folder.stdout("targets arcade").replace("memory_mb = 256", "memory_mb = 1"));
    assert!(
        ended(folder.run(&format!("profile {SMALL} --frames 1 --target small.toml")), 1, "memory holds")
            .contains("Most memory is held by")
    );
    assert_eq!(folder.stdout("targets").matches("(uncalibrated)").count(), 4);
}

#[test]
#[cfg(target_os = "linux")]
fn in_a_browser_the_page_stacks_passes_up_to_the_frame_under_the_budget_line() {
    let folder = Folder::new();
    folder.write("scene.toml", SCENE.replace("models.ball", "models.'<img id=planted>'"));
    let profile = report(&folder, &format!("{SMALL} --frames 3 --report out --trace trace.json"), 0);
    let found = folder.probe("out/report.html", "
        const all = (selector) => [...document.querySelectorAll(selector)];
        const [last, budget, floor] = [all('g.frame').at(-1), all('line.budget')[0], all('line.grid')[0]].map((own) => own.getBBox());
        document.body.textContent = JSON.stringify({
            frames: all('g.frame').length,
            share: last.height / (floor.y - budget.y),
            pictures: all('img').map((own) => own.naturalWidth),
            fetched: performance.getEntriesByType('resource').length,
        });");
    let ms = profile["timeline"][2]["predicted_ms"].as_f64().unwrap();
    assert!((found["share"].as_f64().unwrap() * 16.67 / ms - 1.0).abs() < 0.01, "{found} {ms}");
    assert_eq!([&found["frames"], &found["pictures"], &found["fetched"]], [&json!(3), &json!([48]), &json!(0)]);

    let trace: Value = serde_json::from_slice(&folder.read("trace.json")).unwrap();
    let named = |name: &str| {
        trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .rfind(|own| own["name"] == name && own["tid"] == 1)
            .cloned()
            .unwrap()
    };
    let end = |own: Value| own["ts"].as_f64().unwrap() + own["dur"].as_f64().unwrap();
    assert!(
        (named("frame 2")["dur"].as_f64().unwrap() / 1e3 - ms).abs() < 0.01
            && end(named("post.tonemap")) <= end(named("frame 2"))
    );
}
