//! `diptych view`, in a real window on a desktop of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use diptych::backend_wgpu::WgpuBackend;
use diptych::conformance::{Limit, PictureDifference};
use diptych::glam::{UVec2, Vec4};
use diptych::hal::{Gpu, Target};
use diptych::viewer::Viewer;
use diptych::viewer::winit::event_loop::EventLoop;
use diptych::viewer::winit::platform::x11::EventLoopBuilderExtX11;

use super::*;

struct Desktop {
    /// The last started is the viewer.
    processes: Vec<Child>,
    display: String,
    folder: Folder,
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.processes.iter_mut().rev().for_each(|own| _ = own.kill().and_then(|()| own.wait()));
    }
}

impl Desktop {
    fn new() -> Self {
        let folder = Folder::new();
        folder.write("scene.toml", SCENE.replace("[48, 32]", "[320, 200] # small\npost.exposure = 0"));
        // Without `-noreset`, a probe that leaves before the window manager has come can make the server drop that.
        let mut server = folder
            .command("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1400x860x24 -fbdir .")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut desktop = Self { processes: vec![server], display, folder };
        desktop.start(desktop.command("openbox --sm-disable"));
        desktop.until("the window manager", |own| {
            own.command("xdotool get_num_desktops").output().unwrap().status.success()
        });
        desktop
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.folder.command(line);
        command.env("DISPLAY", &self.display);
        command
    }

    fn start(&mut self, mut command: Command) {
        let log = std::fs::File::create(self.folder.0.path().join("log")).unwrap();
        self.processes.push(command.stderr(log).stdout(Stdio::null()).spawn().unwrap());
    }

    fn tool(&self, line: &str) -> String {
        String::from_utf8(self.command(&format!("timeout 120 xdotool {line}")).output().unwrap().stdout).unwrap()
    }

    fn log(&self) -> String {
        String::from_utf8(self.folder.read("log")).unwrap()
    }

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "{what} never came:\n{}", self.log());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn titled(&self, text: &str) {
        self.until(text, |own| own.tool("getactivewindow getwindowname").contains(text));
    }

    /// What the X server shows inside the window.
    fn seen(&self) -> Image {
        // No window is active while one is being restored, and `xwininfo` would then wait for a click.
        let window = self.tool("getactivewindow").trim().parse::<u32>();
        let about = window.map(|id| self.command(&format!("xwininfo -id {id}")).output().unwrap().stdout);
        let about = String::from_utf8(about.unwrap_or_default()).unwrap();
        let number =
            |key| about.split(key).nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok()).unwrap_or(1);
        let [corner, size] = [["Absolute upper-left X:", "Absolute upper-left Y:"], ["Width:", "Height:"]]
            .map(|keys| UVec2::from(keys.map(number)));
        let dump = self.folder.read("Xvfb_screen0");
        let pixels = dump[dump.len() - 1400 * 860 * 4..].as_chunks::<4>().0;
        Image::from_fn(size, |at| {
            let [blue, green, red, _] =
                pixels.get(((corner.y + at.y) * 1400 + corner.x + at.x) as usize).copied().unwrap_or_default();
            Vec4::from([red, green, blue, 255].map(f32::from)) / 255.0
        })
    }

    fn rendered(&self, arguments: &str) -> Image {
        self.folder.stdout(&format!("render scene.toml -o expected.png {arguments}"));
        Image::decode(&self.folder.read("expected.png")).unwrap()
    }

    #[track_caller]
    fn shows(&self, expected: &Image) {
        self.until("the picture", |own| {
            PictureDifference::between(expected, &own.seen(), Limit::NATIVE).is_within_limit()
        });
    }

    fn quit(mut self) {
        self.tool("key Escape");
        assert!(self.processes.last_mut().unwrap().wait().unwrap().success(), "{}", self.log());
    }
}

#[test]
fn the_window_shows_what_render_does_through_steps_switches_resizing_and_minimising() {
    let mut desktop = Desktop::new();
    desktop.start(desktop.command("$diptych view scene.toml --backend gl --frame 20"));
    desktop.titled("on gl, paused at frame 20");
    desktop.tool("key h Right Right Left");
    let stepped = desktop.rendered("--frame 21");
    desktop.shows(&stepped);
    for backend in ["wgpu", "gl"] {
        desktop.tool("key b");
        desktop.titled(&format!("on {backend}, paused at frame 21"));
        desktop.shows(&stepped);
        let (window, larger) = (desktop.tool("getactivewindow"), desktop.rendered("--frame 21 --size 480x300"));
        desktop.tool(&format!("windowminimize --sync {0} windowsize {0} 480 300 sleep 0.3", window.trim()));
        desktop.until("the restored window", |own| {
            own.tool(&format!("windowactivate {}", window.trim()));
            PictureDifference::between(&larger, &own.seen(), Limit::NATIVE).is_within_limit()
        });
        desktop.tool("getactivewindow windowsize 320 200");
        desktop.shows(&stepped);
    }
    desktop.tool("key v p");
    let normals = desktop.rendered("--frame 21 --show normals --backend gl");
    desktop.shows(&normals);
    desktop.until("the screenshot", |own| own.log().contains("saved diptych-0021.png"));
    assert!(
        PictureDifference::between(
            &normals,
            &Image::decode(&desktop.folder.read("diptych-0021.png")).unwrap(),
            Limit::STRICT
        )
        .is_within_limit()
    );
    desktop.tool("getactivewindow mousemove --window %1 100 100 mousedown 1 sleep 0.5 mousemove_relative 80 20 sleep 0.5 mouseup 1");
    desktop
        .until("the orbit", |own| !PictureDifference::between(&normals, &own.seen(), Limit::NATIVE).is_within_limit());
    desktop.tool("key c");
    desktop.shows(&normals);
    desktop.quit();
}

#[test]
fn saved_files_reload_and_a_broken_one_leaves_the_last_good_state_running() {
    let mut desktop = Desktop::new();
    let (good, shader) = (
        String::from_utf8(desktop.folder.read("scene.toml")).unwrap(),
        include_str!("../../../renderer/src/post/resize.wgsl"),
    );
    desktop.folder.write("shaders/resize.wgsl", shader);
    desktop.start(
        desktop.command("$diptych view scene.toml --gl-api es --frame 9 --shaders shaders --set render_scale=0.9"),
    );
    desktop.titled("paused at frame 9");
    desktop.tool("key h");
    let before = desktop.rendered("--frame 9 --set render_scale=0.9");
    desktop.shows(&before);

    desktop.folder.write("scene.toml", format!("{good}cels = 3"));
    desktop.until("the error", |own| {
        own.log().contains("scene.toml:14") && own.seen().pixels.contains(&[240, 96, 88, 255])
    });
    desktop.tool("key Right");
    desktop.titled("paused at frame 10");
    desktop.folder.write("model.glb", include_bytes!("../../../assets/fixtures/plain.glb"));
    desktop.folder.write("scene.toml", format!("{good}[models.more]\nfile = 'model.glb'"));
    desktop.shows(&desktop.rendered("--frame 10 --set render_scale=0.9"));
    desktop.folder.write("model.glb", "glTF");
    desktop.until("the model's error", |own| own.log().contains("model.glb: it is cut short"));
    desktop.folder.write("scene.toml", &good);
    desktop.shows(&desktop.rendered("--frame 10 --set render_scale=0.9"));

    desktop.folder.write("shaders/resize.wgsl", shader.replace("source_sample", "sample"));
    desktop.until("the shader's error", |own| own.log().contains("resize.wgsl:2"));
    desktop.folder.write("shaders/resize.wgsl", "fn cell(at: vec2i) -> vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }");
    desktop.shows(&Image::from_fn([320, 200].into(), |_| Vec4::new(0.0, 1.0, 0.0, 1.0)));
    desktop.quit();
}

#[test]
fn under_arcade_the_frame_is_centred_on_its_panel_and_the_hud_saves_a_setting() {
    let mut desktop = Desktop::new();
    desktop.start(
        desktop.command("$diptych view scene.toml --backend gl --target arcade --frame 0 --set render_scale=0.25"),
    );
    desktop.titled("paused at frame 0");
    let before = String::from_utf8(desktop.folder.read("scene.toml")).unwrap();
    desktop.until("the panel", |own| {
        let seen = own.seen();
        seen.size == UVec2::new(1366, 768)
            && [42, 43, 1322, 1323].map(|x| seen.pixel(x, 760) == [0, 0, 0, 255]) == [true, false, false, true]
    });
    // Into the field of `render_scale`.
    desktop.tool("getactivewindow mousemove --window %1 1175 83 sleep 1 click 1 sleep 1 type 0.5");
    desktop.tool("sleep 1 key Return sleep 1 key ctrl+s");
    desktop.until("the save", |own| own.log().contains("saved scene.toml"));
    let after = String::from_utf8(desktop.folder.read("scene.toml")).unwrap();
    assert_eq!((after.replace("render_scale = 0.5\n", ""), after.len()), (before.clone(), before.len() + 19));
    desktop.quit();
}

/// The test runs itself as the viewer, with a device that it destroys when a file appears.
#[test]
fn a_lost_device_is_opened_again_at_the_same_frame() {
    if std::env::var_os("BE_THE_VIEWER").is_some() {
        let open = |window, _| {
            let backend = WgpuBackend::open_in(window, |_| true)?;
            let device = backend.device().clone();
            std::thread::spawn(move || {
                while std::fs::remove_file("lose").is_err() {
                    std::thread::sleep(Duration::from_millis(20));
                }
                device.destroy();
            });
            Ok(Gpu::new(Box::new(backend), Target::native()))
        };
        let mut viewer = Viewer::new(diptych::world::SceneSource::find("scene.toml").unwrap(), Box::new(open));
        viewer.frame = Some(15);
        viewer.log = |line| eprintln!("{line}");
        return viewer.run_in(|| EventLoop::builder().with_any_thread(true).build()).unwrap();
    }
    let mut desktop = Desktop::new();
    let mut itself = Command::new(std::env::current_exe().unwrap());
    itself.args(["a_lost_device_is_opened_again", "--nocapture"]).current_dir(desktop.folder.0.path());
    itself.env("BE_THE_VIEWER", "1").env("DISPLAY", &desktop.display).env_remove("WAYLAND_DISPLAY");
    desktop.start(itself);
    desktop.titled("paused at frame 15");
    desktop.tool("key h");
    let expected = desktop.rendered("--frame 15");
    desktop.shows(&expected);
    desktop.folder.write("lose", "");
    desktop.until("the recovery", |own| own.log().contains("opened again"));
    desktop.titled("paused at frame 15");
    desktop.shows(&expected);
    desktop.quit();
}

#[test]
fn without_a_display_the_message_says_so() {
    ended(Folder::new().run("view scene.toml"), 3, "no window can be opened");
    ended(Folder::new().run("view gone.toml"), 2, "gone.toml");
}
