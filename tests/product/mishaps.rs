//! What goes wrong on real machines. Nothing may be lost, and nothing may panic.

#![cfg(unix)]

use std::process::{Command, Stdio};

use crate::support::shapes::{cube, sphere};
use crate::support::{Folder, executable};

fn names(folder: &Folder) -> Vec<String> {
    let entries = folder.path("").read_dir().unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Runs the executable with files limited to a few kilobytes. Past that it is killed, or its write fails.
fn with_little_room(folder: &Folder, is_killed: bool, words: &str) -> std::process::Output {
    let script =
        format!("{} ulimit -c 0; ulimit -f 8; exec \"$0\" {words}", if is_killed { "" } else { "trap '' XFSZ;" });
    Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_normalscope")])
        .current_dir(folder.path(""))
        .output()
        .unwrap()
}

#[test]
fn a_full_disk_or_a_kill_in_mid_save_leaves_the_file_as_it_was() {
    for (name, bytes) in sphere(40, 0.3, 1).triangulated().reversing(&[7]).in_every_format() {
        let folder = Folder::new();
        folder.write(name, &bytes);
        for words in [format!("fix {name} --in-place"), format!("convert {name} -o out.obj")] {
            let full = with_little_room(&folder, false, &words);
            assert_eq!(full.status.code(), Some(2), "{full:?}");
            assert!(String::from_utf8(full.stderr).unwrap().contains("cannot be written"));
            assert_eq!(names(&folder), [name]);
        }
        assert_eq!(with_little_room(&folder, true, &format!("fix {name} --in-place")).status.code(), None);
        assert_eq!(folder.read(name), bytes);
    }
}

#[test]
fn an_output_that_is_a_link_to_the_input_is_refused() {
    let (folder, faulty) = (Folder::new(), cube(1.0).reversing(&[2]).obj());
    let input = folder.write("a.obj", &faulty);
    std::os::unix::fs::symlink(&input, folder.path("soft.obj")).unwrap();
    std::os::unix::fs::symlink(&input, folder.path("soft.png")).unwrap();
    std::fs::hard_link(&input, folder.path("hard.obj")).unwrap();
    for words in
        ["fix a.obj -o soft.obj", "fix a.obj -o hard.obj", "convert a.obj -o soft.obj", "render a.obj -o soft.png"]
    {
        folder.run(words).exits(2);
        assert_eq!(folder.read("a.obj"), faulty.as_bytes());
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = Folder::new();
    folder.write("a.obj", cube(1.0).obj());
    for words in [
        "info a.obj",
        "check a.obj a.obj --json",
        "compare a.obj",
        "fix a.obj -o b.obj",
        "setup completions zsh",
        "--help",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = executable(&folder.path(""));
        let output = command.args(words.split(' ')).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{words}: {output:?}");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("panicked"));
    }
}

#[test]
fn odd_names_are_repaired_and_never_steer_the_terminal() {
    use std::os::unix::ffi::OsStrExt;
    let mut odd = vec!["two  words.obj".as_bytes(), "立方体 ё.OBJ".as_bytes(), b"a\x1b[2J\nb.obj"];
    odd.extend(cfg!(target_os = "linux").then_some(&b"\xff\xfe.obj"[..]));
    for name in odd.into_iter().map(std::ffi::OsStr::from_bytes) {
        let folder = Folder::new();
        std::fs::write(folder.path("").join(name), cube(1.0).reversing(&[2]).obj()).unwrap();
        assert_eq!(folder.run("check . --json").exits(1).json()["findings"][0]["faces"][0], 2);
        let output = executable(&folder.path("")).arg("fix").arg(name).arg("--in-place").output().unwrap();
        assert!(output.status.success() && !output.stdout.contains(&0x1b) && !output.stderr.contains(&0x1b));
        assert_eq!(std::fs::read(folder.path("").join(name)).unwrap(), cube(1.0).obj().as_bytes());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn setup_writes_completions_man_pages_and_a_desktop_entry() {
    let folder = Folder::new();
    assert!(folder.run("setup completions bash").exits(0).out.contains("--in-place"));
    folder.run("setup man pages").exits(0);
    assert!(String::from_utf8(folder.read("pages/normalscope-fix.1")).unwrap().contains("in\\-place"));
    folder.run_with("setup desktop", &[("XDG_DATA_HOME", folder.path("data").to_str().unwrap())]).exits(0);
    let entry = String::from_utf8(folder.read("data/applications/normalscope.desktop")).unwrap();
    assert!(entry.contains("/normalscope\" %F\n") && entry.contains("model/stl"));
    assert!(folder.path("data/icons/hicolor/scalable/apps/normalscope.svg").is_file());
}
