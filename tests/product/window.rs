//! The real window.

use image::{Rgb, RgbImage};
use normalscope::glam::DVec3;

use crate::support::Folder;
use crate::support::desktop::{Desktop, is_dimmed};
use crate::support::shapes::{cube, sheet, sphere};

/// The pixels between the panels, and above the legend, that pass `test`.
fn model_pixels(screen: &RgbImage, test: fn(i32, i32, i32) -> bool) -> Vec<(u32, u32)> {
    let (width, height) = screen.dimensions();
    let in_view =
        |x: u32, y: u32| (width / 5..width * 4 / 5).contains(&x) && (height / 20..height * 8 / 10).contains(&y);
    let passes = |&Rgb([red, green, blue]): &Rgb<u8>| test(red.into(), green.into(), blue.into());
    screen.enumerate_pixels().filter(|&(x, y, pixel)| in_view(x, y) && passes(pixel)).map(|(x, y, _)| (x, y)).collect()
}

fn red(screen: &RgbImage) -> usize {
    model_pixels(screen, |red, green, blue| red > 90 && red > 3 * green.max(blue)).len()
}

fn yellow(screen: &RgbImage) -> usize {
    model_pixels(screen, |red, green, blue| red > 200 && green > 100 && blue < 100).len()
}

fn grey(screen: &RgbImage) -> Vec<(u32, u32)> {
    model_pixels(screen, |red, green, blue| red > 60 && red == green && green == blue)
}

#[test]
fn a_newcomer_sees_faults_and_works_the_keys() {
    let folder = Folder::new();
    let desktop = Desktop::start(&folder, &[], 1.0);
    desktop.until_title("sample:inverted - normalscope");
    let smooth = desktop.until_screen("red faces", |screen| red(screen) > 2000);
    let differing = |screen: &RgbImage| {
        grey(&smooth).iter().filter(|&&(x, y)| screen.get_pixel(x, y) != smooth.get_pixel(x, y)).count()
    };
    desktop.xdotool("key s");
    desktop.until_screen("facets", |screen| differing(screen) > 50_000);
    desktop.xdotool("key s");
    desktop.until_screen("smooth again", |screen| differing(screen) == 0);
    desktop.xdotool("key n");
    desktop.until_screen("vectors", |screen| model_pixels(screen, |red, _, blue| blue > red + 80).len() > 2000);
    desktop.xdotool("key n w");
    desktop.until_screen("edges", |screen| (5000..100_000).contains(&differing(screen)) && red(screen) > 2000);
    desktop.xdotool("key w c");
    desktop.until_screen("culling", |screen| red(screen) == 0);
    desktop.xdotool("key question");
    desktop.until_screen("the key sheet", is_dimmed);
}

#[test]
fn the_mouse_moves_the_camera_and_f_frames_the_model() {
    let folder = Folder::new();
    folder.write("a.obj", sphere(24, 0.0, 0).reversing(&[0]).obj());
    let desktop = Desktop::start(&folder, &["a.obj", "--view", "+z"], 1.0);
    let middle =
        |screen: &RgbImage| grey(screen).iter().map(|&(x, _)| x as usize).sum::<usize>() / grey(screen).len().max(1);
    let first = desktop.until_screen("the model", |screen| grey(screen).len() > 100_000 && red(screen) == 0);
    desktop.xdotool("mousemove 640 400 sleep 0.2 click --repeat 5 5");
    let small = desktop.until_screen("zoom", |screen| grey(screen).len() < grey(&first).len() / 2);
    let drag = |button: u8, distance: u32| {
        desktop.xdotool(&format!("mousemove 450 400 sleep 0.3 mousedown {button} sleep 0.3 mousemove 460 400 sleep 0.3 mousemove {} 400 sleep 0.3 mouseup {button}", 450 + distance))
    };
    drag(3, 100);
    desktop.until_screen("pan", |screen| middle(screen).abs_diff(middle(&small) + 100) < 15);
    desktop.xdotool("key f");
    desktop.until_screen("framing", |screen| grey(screen).len() == grey(&first).len());
    drag(1, 390);
    desktop.until_screen("the reversed face on the far side", |screen| red(screen) > 10);
}

#[test]
fn it_survives_resizing_and_hiding_at_every_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let folder = Folder::new();
        let mut desktop = Desktop::start(&folder, &["sample:sphere", "--antialias", "off"], scale);
        let area = |screen: &RgbImage| grey(screen).len() as f64 / (scale * scale);
        desktop.until_screen("the same picture in points", |screen| (300_000.0..360_000.0).contains(&area(screen)));
        for (width, height) in [(1.0, 1.0), (800.0, 500.0)] {
            desktop.xdotool(&format!("windowsize {} {} {} sleep 0.3", desktop.window, width * scale, height * scale));
        }
        let shows_smaller = |screen: &RgbImage| (20_000.0..150_000.0).contains(&area(screen));
        desktop.until_screen("a smaller picture", shows_smaller);
        desktop.on_window("windowunmap --sync");
        desktop.until_screen("no window", |screen| area(screen) == 0.0);
        desktop.on_window("windowmap --sync");
        desktop.until_screen("the window again", shows_smaller);
        assert!(desktop.is_running());
    }
}

#[test]
fn a_bad_file_shows_its_error_and_leaves_the_model() {
    let folder = Folder::new();
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    folder.write("good.obj", cube(1.0).obj());
    let desktop = Desktop::start(&folder, &[], 1.0);
    let before = desktop.until_screen("the sample", |screen| red(screen) > 2000);
    desktop.type_path("ctrl+o", "bad.obj");
    desktop.xdotool("sleep 1");
    desktop.until_screen("the error", is_dimmed);
    desktop.xdotool("key Escape");
    desktop.until_screen("the sample again", |screen| red(screen) == red(&before));
    desktop.type_path("ctrl+o", "good.obj");
    desktop.until_title("good.obj - normalscope");
}

#[test]
fn a_fault_is_found_fixed_undone_and_saved() {
    let (folder, sound) = (Folder::new(), cube(1.0));
    let faulty = sound.clone().reversing(&[5]).obj();
    folder.write("a.obj", &faulty);
    let mut desktop = Desktop::start(&folder, &["a.obj"], 1.0);
    desktop.until_screen("the fault and the Fix button", |screen| {
        red(screen) > 2000 && screen.get_pixel(1080, 80)[2] > 150
    });
    desktop.xdotool("mousemove 1150 112 sleep 0.3 click 1");
    desktop.until_screen("the highlight", |screen| yellow(screen) > 300);
    desktop.xdotool("key Escape r");
    desktop.until_title("a.obj* - normalscope");
    desktop.until_screen("the repair", |screen| red(screen) == 0);
    desktop.xdotool("key b");
    desktop.until_screen("the model before", |screen| red(screen) > 2000);

    desktop.xdotool("key b ctrl+q");
    desktop.until_screen("the question", is_dimmed);
    desktop.xdotool("key Escape");
    desktop.until_screen("no question", |screen| !is_dimmed(screen));
    assert_eq!(folder.read("a.obj"), faulty.as_bytes());

    for (keys, content) in [("ctrl+s", sound.obj()), ("ctrl+z", faulty.clone()), ("ctrl+shift+z", sound.obj())] {
        desktop.xdotool(&format!("key {keys}"));
        if keys != "ctrl+s" {
            desktop.until_title("a.obj* - normalscope");
            desktop.xdotool("key ctrl+s");
        }
        desktop.until_title("a.obj - normalscope");
        assert_eq!(folder.read("a.obj"), content.as_bytes());
    }
    desktop.type_path("ctrl+shift+s", "b.obj");
    desktop.until_title("b.obj - normalscope");
    assert_eq!(folder.read("b.obj"), sound.obj().as_bytes());
    desktop.type_path("ctrl+e", "c.glb");
    desktop.until("the export", || folder.path("c.glb").exists().then_some(()));
    desktop.xdotool("key ctrl+q");
    assert_eq!(desktop.exit_status(), 0);
}

#[test]
fn a_click_lands_on_its_face_at_every_scale_and_reverses_it() {
    for scale in [1.0, 1.5, 2.0] {
        let (folder, grid) = (Folder::new(), sheet(9, 9, |u, v| DVec3::new(u, v, 0.0)));
        folder.write("a.obj", grid.obj());
        let desktop = Desktop::start(&folder, &["a.obj", "--view", "+z", "--ortho", "--antialias", "off"], scale);
        let seen = grey(&desktop.until_screen("the sheet", |screen| grey(screen).len() > 100_000));
        let (left, right) = (f64::from(seen[0].0), f64::from(seen[seen.len() - 1].0));
        let (middle_y, side) = (f64::from(seen[0].1) + (right - left) / 2.0, right - left);
        desktop.xdotool(&format!(
            "mousemove {:.0} {:.0} sleep 0.3 click 1",
            left + side * 7.5 / 9.0,
            middle_y - side * 3.0 / 9.0
        ));
        desktop
            .until_screen("the outline", |screen| model_pixels(screen, |red, green, _| green > red + 150).len() > 100);
        desktop.xdotool("key i");
        desktop.until_title("a.obj* - normalscope");
        desktop.xdotool("key ctrl+s");
        desktop.until_title("a.obj - normalscope");
        let holds_point = |outline: &Vec<DVec3>| {
            (outline.iter().sum::<DVec3>() / 4.0).distance(DVec3::new(7.5, 7.5, 0.0) / 9.0) < 0.01
        };
        let face = grid.outlines().iter().position(holds_point).unwrap() as u32;
        assert_eq!(folder.read("a.obj"), grid.reversing(&[face]).obj().as_bytes());
    }
}

#[test]
fn it_reloads_a_changed_file_and_asks_before_dropping_edits() {
    let (folder, sound) = (Folder::new(), cube(1.0));
    let faulty = sound.clone().reversing(&[5]).obj();
    let with_material = format!("mtllib a.mtl\nusemtl paint\n{}", sound.obj());
    folder.write("a.obj", sound.obj());
    let desktop = Desktop::start(&folder, &["a.obj"], 1.0);
    let framed = desktop.until_screen("the cube", |screen| grey(screen).len() > 100_000);
    desktop.xdotool("mousemove 640 400 sleep 0.2 click --repeat 3 5");
    let before = desktop.until_screen("zoom", |screen| grey(screen).len() < grey(&framed).len() * 2 / 3);

    folder.write("a.obj", &faulty[..faulty.len() - 6]);
    desktop.xdotool("sleep 1");
    desktop.until_screen("the cube, while its file is half written", |screen| grey(screen) == grey(&before));
    std::fs::rename(folder.write("new.tmp", &faulty), folder.path("a.obj")).unwrap();
    desktop.until_screen("the fault and the Fix button", |screen| {
        red(screen) > 2000 && screen.get_pixel(1080, 80)[2] > 150
    });

    desktop.xdotool("key r");
    desktop.until_title("a.obj* - normalscope");
    folder.write("a.obj", &faulty);
    desktop.until_screen("the question", is_dimmed);
    desktop.xdotool("key Escape");
    desktop.until_screen("the edit, with the same camera", |screen| grey(screen) == grey(&before));
    desktop.xdotool("key ctrl+z");
    desktop.until_title("a.obj - normalscope");

    folder.write("a.obj", with_material);
    desktop.until_screen("the cube without its material", |screen| grey(screen) == grey(&before));
    folder.write("a.mtl", "newmtl paint\nKd 0 1 0\n");
    desktop
        .until_screen("the material", |screen| model_pixels(screen, |red, green, _| green > red + 60).len() > 20_000);
}

#[test]
fn it_steps_through_a_folder_and_remembers_its_preferences() {
    let folder = Folder::new();
    folder.write("config/normalscope/preferences.json", "{\"theme\": ");
    folder.write("parts/a.obj", cube(1.0).obj());
    folder.write("parts/b.stl", cube(1.0).triangulated().inside_out().binary_stl());
    let mut desktop = Desktop::start(&folder, &["parts"], 1.0);
    for (key, name) in [("g", "a.obj"), ("Right", "b.stl"), ("Right", "a.obj"), ("Left", "b.stl")] {
        desktop.until_screen("a model", |screen| grey(screen).len() + red(screen) > 100_000);
        desktop.xdotool(&format!("key {key}"));
        desktop.until_title(&format!("{name} - normalscope"));
    }
    desktop.until_screen("the second model", |screen| red(screen) > 100_000);
    desktop.type_path("ctrl+p", "shot.png");
    let shot = desktop.until("the screenshot", || image::open(folder.path("shot.png")).ok());
    assert!(red(&shot.into_rgb8()) > 100_000);
    desktop.xdotool("key ctrl+q");
    assert_eq!(desktop.exit_status(), 0);
    let kept: serde_json::Value = serde_json::from_slice(&folder.read("config/normalscope/preferences.json")).unwrap();
    assert_eq!((&kept["version"], &kept["grid"]), (&1.into(), &false.into()));
    assert!(kept["recent"][0].as_str().unwrap().ends_with("b.stl"));
}

#[test]
fn edits_outlast_a_lost_surface_a_lack_of_memory_and_a_lost_device() {
    let (folder, sound) = (Folder::new(), cube(1.0));
    folder.install_failing_driver();
    folder.write("a.obj", sound.clone().reversing(&[5]).obj());
    let mut desktop = Desktop::start(&folder, &["a.obj"], 1.0);
    desktop.until_screen("the fault and the Fix button", |screen| {
        red(screen) > 2000 && screen.get_pixel(1080, 80)[2] > 150
    });
    desktop.xdotool("key r");
    desktop.until_title("a.obj* - normalscope");
    let repaired = desktop.until_screen("the repair", |screen| red(screen) == 0);
    let is_as_before = |screen: &RgbImage| grey(screen) == grey(&repaired);
    let fail = |desktop: &Desktop, call: &str, keys: &str| {
        let trigger = folder.write(call, "");
        desktop.xdotool(&format!("key {keys}"));
        desktop.until(call, || (!trigger.exists()).then_some(()));
    };

    fail(&desktop, "vkAcquireNextImageKHR", "b");
    desktop.until_screen("the model before, on a new surface", |screen| red(screen) > 2000);
    desktop.xdotool("key b");
    desktop.until_screen("the repair again", is_as_before);

    fail(&desktop, "vkQueueSubmit", "Escape");
    desktop.focus_new_window();
    desktop.until_title("a.obj* - normalscope");
    desktop.until_screen("the same picture, on a new device", is_as_before);

    fail(&desktop, "vkCreateBuffer", "Escape");
    desktop.focus_new_window();
    desktop.until_screen("the same picture, after memory ran out", is_as_before);
    desktop.xdotool("key ctrl+s");
    desktop.until_title("a.obj - normalscope");
    assert_eq!(folder.read("a.obj"), sound.obj().as_bytes());
}
