//! The executable's output and exit statuses.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::shapes::cube;

#[test]
fn info_gives_counts_bounds_and_area() {
    let folder = Folder::new();
    folder.write("a.obj", cube(0.2).obj());
    let info = folder.run("info a.obj --json").exits(0).json();
    assert_eq!(
        ["file", "vertices", "polygons", "triangles"].map(|key| &info[key]),
        [&json!("a.obj"), &json!(8), &json!(6), &json!(12)]
    );
    assert_eq!(info["bounds"], json!({ "min": [-0.1, -0.1, -0.1], "max": [0.1, 0.1, 0.1] }));
    assert!((info["area"].as_f64().unwrap() - 0.24).abs() < 1e-7);
}

#[test]
fn timings_end_standard_error_with_the_stages_that_ran() {
    let folder = Folder::new();
    let stages = |words: &str| {
        let timings: Value = serde_json::from_str(folder.run(words).exits(0).err.lines().last().unwrap()).unwrap();
        timings.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        stages("render sample:cube -o a.png --orbit 3 --timings"),
        "read weld normals upload frame orbit write total"
    );
    assert_eq!(
        stages("fix sample:inverted -o a.ply --timings").replace("normals ", ""),
        "read weld diagnose repair write total"
    );
}

#[test]
fn only_the_inverted_sample_has_errors() {
    let refusal = Folder::new().run("check sample:").exits(2).err;
    let names: Vec<&str> = refusal.split_once("choose from ").unwrap().1.trim().split(", ").collect();
    assert!(names.len() > 10);
    for name in names {
        Folder::new().run(&format!("check sample:{name}")).exits(i32::from(name == "inverted"));
    }
}

#[test]
fn check_walks_folders_in_order_and_goes_on_past_a_bad_file() {
    let folder = Folder::new();
    folder.write("models/a.obj", cube(1.0).obj());
    folder.write("models/.hidden/b.obj", "");
    folder.write("models/notes.txt", "");
    folder.run("check models").exits(0);
    folder.write("models/deep/C.OBJ", cube(1.0).reversing(&[4, 5]).obj());
    assert!(folder.run("check models").exits(1).out.contains("error    2 faces point inward (faces 4, 5)"));

    folder.write("models/b.stl", "solid x\nfacet");
    let ran = folder.run("check models --json").exits(2);
    let lines: Vec<Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines[0]["findings"], json!([]));
    assert!(lines[1]["error"].is_string() && ran.err.contains("b.stl: line 2"));
    let finding = json!({ "kind": "inverted-faces", "severity": "error", "count": 2, "faces": [4, 5], "message": "2 faces point inward" });
    assert_eq!(lines[2]["findings"], json!([finding]));
}

#[test]
fn the_input_is_replaced_only_on_request() {
    let (folder, faulty) = (Folder::new(), cube(1.0).reversing(&[1]).text_ply());
    std::fs::hard_link(folder.write("a.ply", &faulty), folder.path("same.ply")).unwrap();
    for words in [
        "fix a.ply",
        "fix a.ply -o ./a.ply",
        "fix a.ply -o same.ply",
        "fix a.ply -o b.stl",
        "convert a.ply -o a.ply",
        "render a.ply -o a.ply",
    ] {
        folder.run(words).exits(2);
        assert_eq!(folder.read("a.ply"), faulty.as_bytes());
    }
    assert_eq!(folder.run("fix a.ply --in-place").exits(0).out, "a.ply: reversed 1 face; saved in place\n");
    assert_eq!(folder.read("a.ply"), cube(1.0).text_ply().as_bytes());
}

#[test]
fn text_from_files_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("a\x1b[2J.obj", format!("mtllib \x1b]0;x\x07.mtl\n{}", cube(1.0).obj()));
    for words in ["check .", "check . --json", "info a\x1b[2J.obj"] {
        let ran = folder.run(words).exits(0);
        assert!(!(ran.out + &ran.err).contains(['\x1b', '\x07']));
    }
}

#[test]
fn with_no_display_the_viewer_points_to_render() {
    assert!(Folder::new().run("sample:cube").exits(2).err.contains("normalscope render"));
}
