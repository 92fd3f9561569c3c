//! Renders that are interrupted, fill the disk, and are taken up again.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use super::*;

#[test]
fn an_interrupted_render_says_so_leaves_whole_files_and_resumes() {
    let folder = Folder::new();
    let mut command = folder.command("$diptych render scene.toml --frames 0..100000 -o f.png");
    let mut render = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut listed = BufReader::new(render.stdout.take().unwrap()).lines();
    assert_eq!(listed.nth(2).unwrap().unwrap(), "f_0002.png");
    ended(folder.command("bash -c").arg(format!("kill -INT {}", render.id())).output().unwrap(), 0, "");
    let output = render.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("error: interrupted"));

    let done = Vec::from_iter(folder.names().into_iter().filter(|own| own.starts_with("f_")));
    done.iter().for_each(|own| _ = Image::decode(&folder.read(own)).unwrap());
    std::fs::remove_file(folder.0.path().join("f_0001.png")).unwrap();
    let next = done.len();
    let resumed = folder.stdout(&format!("render scene.toml --frames 0..={next} -o f.png --resume"));
    assert_eq!(resumed, format!("f_0001.png\nf_{next:04}.png\n"));
    folder.stdout(&format!("render scene.toml --frame {next} -o alone.png"));
    assert!(folder.read("alone.png") == folder.read(&format!("f_{next:04}.png")));
}

#[test]
fn a_full_disk_is_named_and_leaves_every_kind_of_output_whole() {
    let folder = Folder::new();
    for (command, file) in [
        ("render scene.toml -o out.exr", "out.exr"),
        ("render scene.toml --frames 0..9 -o out.apng", "out.apng"),
        ("dump scene.toml --state -o out.state", "out.state"),
        ("profile scene.toml --frames 2 --target portable --report out", "out/report.html"),
    ] {
        folder.stdout(command);
        let (old, names) = (folder.read(file), folder.names());
        let line = format!("trap '' XFSZ; ulimit -f 1; exec {} {command}", env!("CARGO_BIN_EXE_diptych"));
        let mut shell = folder.command("sh -c");
        ended(shell.arg(line).env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap(), 2, "cannot be written");
        assert!(folder.read(file) == old && folder.names() == names, "{command}");
    }
}
