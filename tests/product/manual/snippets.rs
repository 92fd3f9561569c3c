use std::path::Path;
use std::process::Command;

use diptych::hal::{Gpu, Target};
use diptych::renderer::Output;
use diptych::world::{SceneSource, World};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::{Page, files, files_in, pages};

impl Page {
    /// Each one's language and text.
    fn snippets(&self) -> Vec<(String, String)> {
        let (mut all, mut open) = (Vec::new(), None);
        for event in self.events() {
            match (event, &mut open) {
                (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                    open = Some((language.to_string(), String::new()))
                }
                (Event::Text(text), Some(own)) => own.1.push_str(&text),
                (Event::End(TagEnd::CodeBlock), _) => all.extend(open.take()),
                _ => {}
            }
        }
        all
    }
}

/// Gives each page a fresh folder of files, in which its snippets run in order.
fn check_all(languages: &[&str], least: usize, check: impl Fn(&Path, &str) -> Result<(), String>) {
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages() {
        let folder = std::cell::LazyCell::new(files::folder);
        for (language, text) in page.snippets() {
            assert!(
                ["toml", "sh", "rust", "wgsl", "yaml"].contains(&&*language),
                "nothing checks `{language}` in {:?}",
                page.path
            );
            if let Some(name) =
                text.lines().next().and_then(|own| own.strip_prefix("# ")).filter(|own| own.ends_with(".toml"))
            {
                std::fs::write(folder.path().join(name), &text).unwrap();
            }
            if languages.contains(&&*language) {
                count += 1;
                failures.extend(check(folder.path(), &text).err().map(|own| format!("{}: {own}", page.path.display())));
            }
        }
    }
    assert!(failures.is_empty() && count >= least, "of {count}: {failures:#?}");
}

fn run_scene(folder: &Path, text: &str) -> Result<(), diptych::world::Error> {
    let (gpu, scene) = (&mut Gpu::dry_run(Target::native()), SceneSource::new("snippet", text, folder).load()?);
    let mut world = World::new(gpu, &scene)?;
    world.size = [64, 40].into();
    world.step(gpu).and_then(|()| world.draw(gpu, Output::Display)).map(drop)
}

#[test]
fn every_scene_loads_steps_and_draws_and_every_target_parses() {
    check_all(&["toml"], 35, |folder, text| match text.parse::<toml::Table>().map_err(|own| own.to_string())? {
        table if table.contains_key("dependencies") => {
            let manifest: toml::Table = include_str!("../../../Cargo.toml").parse().unwrap();
            let mut features =
                table["dependencies"]["diptych"].get("features").and_then(|own| own.as_array()).into_iter().flatten();
            features
                .find(|own| manifest["features"].get(own.as_str().unwrap()).is_none())
                .map_or(Ok(()), |own| Err(format!("no feature {own}")))
        }
        table if table.contains_key("name") => Target::parse(text).map(drop).map_err(|own| own.to_string()),
        _ => run_scene(folder, text).map_err(|own| own.to_string()),
    });
}

/// Pictures are made small and runs short. What wants a window or minutes is only parsed, and other tests run it.
const DIPTYCH: &str = r#"
diptych() {
    case " $* " in
    " view "* | " calibrate "* | " conform ") "$DIPTYCH" "$@" --help ;;
    *" --merge "*) "$DIPTYCH" "$@" ;;
    *" --frames "* | *" --frame "* | " render "* | " conform "*) "$DIPTYCH" "$@" --size 64x40 ;;
    " profile "*) "$DIPTYCH" "$@" --size 64x40 --frames 3 || [ $? = 1 ] ;;
    " bake "*) "$DIPTYCH" "$@" --set bake.samples=8 ;;
    *) "$DIPTYCH" "$@" ;;
    esac
}
"#;

#[cfg(unix)]
#[test]
fn every_command_runs() {
    check_all(&["sh", "yaml"], 10, |folder, text| {
        let lines = text.lines().map(|own| own.trim().trim_start_matches("- ").trim_start_matches("run: "));
        // A job of a matrix runs once for each shard.
        let each = |line: &str| Vec::from_iter(["1", "2"].map(|own| line.replace("${{ matrix.shard }}", own)));
        let mut lines = Vec::from_iter(lines.filter(|own| own.starts_with("diptych ")).flat_map(each));
        lines.dedup();
        let mut shell = Command::new("sh");
        shell.args(["-ec", &(DIPTYCH.to_owned() + &lines.join("\n"))]).current_dir(folder);
        let output = shell.env("DIPTYCH", env!("CARGO_BIN_EXE_diptych")).output().unwrap();
        output
            .status
            .success()
            .then_some(())
            .ok_or_else(|| format!("{lines:?}: {}", String::from_utf8_lossy(&output.stderr)))
    });
}

/// `scripts/examples` runs the examples, and Cargo the tests, among them `excerpts.rs`.
#[test]
fn all_rust_and_wgsl_is_taken_line_by_line_from_a_program_that_runs() {
    let programs = [
        files_in("examples", "rs"),
        files_in("examples", "wgsl"),
        files_in("backend_gl/src", "rs"),
        files_in("tests/product/manual", "rs"),
    ]
    .concat();
    let programs = Vec::from_iter(programs.into_iter().map(|own| std::fs::read_to_string(own).unwrap()));
    check_all(&["rust", "wgsl"], 10, |_, text| {
        let has = |program: &String| {
            let mut lines = program.lines().map(str::trim);
            text.lines().map(str::trim).filter(|own| !own.is_empty()).all(|wanted| lines.any(|own| own == wanted))
        };
        programs.iter().any(has).then_some(()).ok_or_else(|| format!("no example has: {text}"))
    });
}
