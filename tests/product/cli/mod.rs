//! The `diptych` command, as users run it.

mod bake;
mod conform;
mod input;
#[cfg(target_os = "linux")]
mod long_runs;
mod profile;
#[cfg(target_os = "linux")]
mod view;

use std::process::{Command, Output};

use diptych::assets::Image;
use serde_json::{Value, json};
use tempfile::TempDir;

const SCENE: &str = "format = 1
size = [48, 32]
environment.resolution = 32
sun.shadow_size = 64

[models.ball]
shape.sphere = {}
velocity = [1, 0, 0]

[water.pond]
size = [4, 2]
cells = 16
";

/// What hides every driver from the Vulkan and EGL loaders.
#[cfg(target_os = "linux")]
const NO_DRIVERS: [(&str, &str); 3] = [
    ("VK_ICD_FILENAMES", "none.json"),
    ("VK_DRIVER_FILES", "none.json"),
    ("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"),
];

/// A working directory that holds `scene.toml`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", SCENE);
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, contents)).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// With no display, as on a build server.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ').map(|word| word.replace("$diptych", env!("CARGO_BIN_EXE_diptych")));
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("DIPTYCH_BACKEND");
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(&format!("$diptych {arguments}")).output().unwrap()
    }

    /// Opens a page in a browser, with a script that leaves JSON as the page's only text.
    #[cfg(target_os = "linux")]
    fn probe(&self, page: &str, script: &str) -> Value {
        let script = format!("<script>addEventListener('load', () => {{ {script} }})</script>");
        self.write("alone/page.html", String::from_utf8(self.read(page)).unwrap() + &script);
        let quiet =
            "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run";
        let line = format!(
            "chromium --headless --no-sandbox --disable-gpu {quiet} --user-data-dir=profile --dump-dom alone/page.html"
        );
        let page = ended(self.command(&line).output().expect("chromium is installed"), 0, "");
        serde_json::from_str(page.split(['<', '>']).find(|text| text.starts_with("{\"")).expect(&page)).unwrap()
    }

    #[track_caller]
    fn stdout(&self, arguments: &str) -> String {
        ended(self.run(arguments), 0, "")
    }
}

/// Checks the exit status and the message, and returns what was printed.
#[track_caller]
fn ended(output: Output, status: i32, message: &str) -> String {
    let [out, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.code() == Some(status) && log.contains(message), "{}\n{out}\n{log}", output.status);
    out
}

#[test]
fn devices_lists_both_backends() {
    let devices: Vec<Value> = serde_json::from_str(&Folder::new().stdout("devices --json")).unwrap();
    assert!(["gl", "wgpu"].iter().all(|backend| devices.iter().any(|device| device["backend"] == *backend)));
    assert!(
        devices.iter().all(|each| each["api"].is_string() && each["name"].is_string() && each["software"].is_boolean())
    );
}

#[test]
fn bash_completes_commands_and_flags() {
    let folder = Folder::new();
    folder.write("complete.sh", folder.stdout("completions bash"));
    let script = ". ./complete.sh; COMP_WORDS=(diptych render --res); COMP_CWORD=2; _diptych diptych --res render; echo $COMPREPLY";
    assert_eq!(ended(folder.command("bash -c").arg(script).output().unwrap(), 0, ""), "--resume\n");
}

#[test]
fn a_printed_built_in_scene_is_a_valid_file() {
    let folder = Folder::new();
    assert!(folder.stdout("scenes").starts_with("dojo "));
    folder.write("mine.toml", folder.stdout("scenes pool"));
    folder.stdout("check mine.toml --target arcade");
    assert_eq!(folder.stdout("dump mine.toml --list").lines().next(), Some("water.pool.height"));
}

#[test]
fn render_writes_pictures_sequences_and_animations() {
    let folder = Folder::new();
    folder.stdout("render scene.toml -o one.PNG --frame 4 --size 20x10 --set post.exposure=0");
    folder
        .stdout("render scene.toml -o f##.png --frames 0..=6 --every 2 --shard 1/2 --size 20x10 --set post.exposure=0");
    folder.stdout("render scene.toml -o light.exr --backend gl --gl-api es");
    folder.stdout("render scene.toml -o loop.apng --frames 0..3");
    assert_eq!(folder.names(), ["f00.png", "f04.png", "light.exr", "loop.apng", "one.PNG", "scene.toml"]);
    let [one, first, later] = ["one.PNG", "f00.png", "f04.png"].map(|name| Image::decode(&folder.read(name)).unwrap());
    assert!(one.size == [20, 10].into() && one == later && one != first);
    assert_eq!(image::load_from_memory(&folder.read("light.exr")).unwrap().into_rgba32f().dimensions(), (48, 32));
    let animation = image::codecs::png::PngDecoder::new(std::io::Cursor::new(folder.read("loop.apng")));
    assert_eq!(image::AnimationDecoder::into_frames(animation.unwrap().apng().unwrap()).count(), 3);
}

#[test]
fn dump_writes_a_grid_that_numpy_reads() {
    let folder = Folder::new();
    folder.stdout("dump scene.toml --frame 30 --field water.pond.height -o height.npy");
    let bytes = folder.read("height.npy");
    let array = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(array.shape(), [8, 16, 1]);
    assert!(array.into_vec::<f32>().unwrap().iter().any(|height| height.abs() > 0.001));
}

#[test]
fn bad_input_exits_with_2_names_its_cause_and_leaves_the_old_output() {
    let folder = Folder::new();
    folder.write("typo.toml", "[camera]\nfvo = 40");
    folder.write("cut.glb", "glTF\x02");
    folder.write("out.png", "earlier");
    let cases = [
        ("gone.toml", "gone.toml"),
        ("gone.glb", "gone.glb"),
        ("cut.glb", "cut.glb: it is cut short"),
        ("typo.toml", "typo.toml:2: unknown key `fvo`"),
        ("scene.toml --set environment.map=cut.glb", "cut.glb"),
        ("scene.toml --backend metal", "`gl`"),
        ("scene.toml --target gone", "`gone`"),
        ("scene.toml --size 0x9", "`size` is 0"),
        ("scene.toml --size 5000x9 --target portable", "4096"),
        ("scene.toml --frames 5..5", "holds no frame"),
    ];
    for (arguments, cause) in cases {
        assert_eq!(ended(folder.run(&format!("render -o out.png {arguments}")), 2, cause), "");
    }
    ended(folder.run("render scene.toml -o out.bmp"), 2, "must end in .png");
    ended(folder.run("render scene.toml -o out.png/inside.png"), 2, "cannot be written");
    ended(folder.run("dump scene.toml --field water.pond.hight -o out.npy"), 2, "Did you mean `water.pond.height`?");
    assert_eq!(folder.names(), ["cut.glb", "out.png", "scene.toml", "typo.toml"]);
    assert_eq!(folder.read("out.png"), b"earlier");
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_driver_exits_with_3_and_is_never_skipped() {
    let folder = Folder::new();
    let run = |hidden: &[(&str, &str)], arguments: &str| {
        folder.command(&format!("$diptych {arguments}")).envs(hidden.iter().copied()).output().unwrap()
    };
    let (no_vulkan, no_egl) = NO_DRIVERS.split_at(2);
    ended(run(&NO_DRIVERS, "devices"), 3, "no EGL driver");
    ended(run(&NO_DRIVERS, "render scene.toml -o out.png"), 3, "no Vulkan");
    ended(run(no_egl, "render scene.toml -o out.png --backend gl"), 3, "no EGL driver");
    ended(run(no_vulkan, "conform scene.toml"), 3, "the comparison needs wgpu");
    assert_eq!(folder.names(), ["scene.toml"]);
    ended(run(&NO_DRIVERS, "check scene.toml"), 0, "");
    ended(run(no_vulkan, "render scene.toml -o out.png"), 0, "using gl");
}

#[test]
#[cfg(target_os = "linux")]
fn without_egl_a_hidden_window_gives_the_same_picture() {
    let folder = Folder::new();
    let mut windowed = folder.command("xvfb-run -a $diptych render scene.toml --backend gl -o windowed.png");
    ended(windowed.envs(NO_DRIVERS).output().expect("xvfb-run is installed"), 0, "using gl");
    folder.stdout("render scene.toml --backend gl -o headless.png");
    let [windowed, headless] = ["windowed.png", "headless.png"].map(|name| Image::decode(&folder.read(name)).unwrap());
    let limit = diptych::conformance::Limit::NATIVE;
    assert!(diptych::conformance::PictureDifference::between(&headless, &windowed, limit).is_within_limit());
}
