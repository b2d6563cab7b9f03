//! Files, processes and seeded randomness for the tests.

pub mod desktop;
pub mod gltf;
pub mod shapes;
pub mod solids;

use std::path::{Path, PathBuf};
use std::process::Command;

use normalscope::{Document, OpenOptions, SourceOptions};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, &content).unwrap();
        keep_as_seed(&path, content.as_ref());
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn open(&self, name: &str, content: impl AsRef<[u8]>) -> Document {
        Document::open(self.write(name, content)).unwrap()
    }

    /// From now on, writing a file with the name of a Vulkan call makes that call fail once.
    pub fn install_failing_driver(&self) {
        let loader = Command::new("c++").arg("-print-file-name=libvulkan.so.1").output().unwrap().stdout;
        let loader = format!("-DLOADER=\"{}\"", String::from_utf8(loader).unwrap().trim());
        let source = self.write("driver/source.cpp", include_str!("failing_driver.cpp"));
        let mut compiler = Command::new("c++");
        compiler
            .args(["-std=c++17", "-shared", "-fPIC", &loader, "-o"])
            .args([self.path("driver/libvulkan.so.1"), source]);
        assert!(compiler.arg("-ldl").status().unwrap().success());
    }

    /// Runs the executable here. The words are split at spaces.
    pub fn run(&self, words: &str) -> Ran {
        self.run_with(words, &[])
    }

    pub fn run_with(&self, words: &str, environment: &[(&str, &str)]) -> Ran {
        let mut command = executable(self.0.path());
        let output = command.args(words.split(' ')).envs(environment.iter().copied()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

/// `scripts/fuzz` gathers the tests' small files, in a folder for each extension.
fn keep_as_seed(path: &Path, content: &[u8]) {
    if let Some((seeds, extension)) =
        std::env::var_os("FUZZ_SEEDS").zip(path.extension()).filter(|_| content.len() < 6000)
    {
        let folder = Path::new(&seeds).join(extension.to_ascii_lowercase());
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{:05}", content.len() / 16)), content).unwrap();
    }
}

pub fn executable(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_normalscope"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    if folder.join("driver").exists() {
        command.env("LD_LIBRARY_PATH", folder.join("driver"));
    }
    command.env("XDG_RUNTIME_DIR", folder).env("XDG_CONFIG_HOME", folder.join("config"));
    command
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// Opens content as a file of this name.
pub fn open(name: &str, content: impl AsRef<[u8]>) -> Document {
    Folder::new().open(name, content)
}

/// Opens a volume, an image or map data with these options.
pub fn open_source(name: &str, content: impl AsRef<[u8]>, source: SourceOptions) -> Document {
    let (folder, options) = (Folder::new(), OpenOptions { source, ..Default::default() });
    Document::open_with(&folder.write(name, content), options, Default::default()).unwrap()
}

/// Opens the content with one byte changed at a time. It must give finite positions, or an error that names it.
pub fn assert_survives_damage(name: &str, content: &[u8]) {
    let folder = Folder::new();
    for round in 0..360 {
        let mut damaged = content.to_vec();
        let [place, byte] = [0, 1].map(|k| shapes::noise(2027, 2 * round + k));
        damaged[(place * content.len() as f64) as usize] = b"09-e.,[]\"< \n"[(byte * 12.0) as usize];
        match Document::open(folder.write(name, damaged)) {
            Ok(document) => assert!(document.mesh().positions.iter().all(|position| position.is_finite())),
            Err(error) => assert!(error.to_string().contains(name)),
        }
    }
}

/// The message with which content is refused.
pub fn refusal(name: &str, content: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    let message = Document::open(folder.write(name, content)).err().expect("the file was accepted").to_string();
    assert!(message.contains(name), "{message}");
    message
}

/// The bytes that a repair saves. It also checks that they read back as the repaired mesh, and need no second repair.
#[track_caller]
pub fn fixed(name: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let (folder, output) = (Folder::new(), format!("fixed-{name}"));
    let document = folder.open(name, content);
    let repaired = document.repaired(&document.diagnose(Default::default()));
    repaired.save(&folder.path(&output)).unwrap();
    let again = Document::open(folder.path(&output)).unwrap();
    assert_eq!(shapes::Shape::of(again.mesh()).outlines(), shapes::Shape::of(repaired.mesh()).outlines());
    assert_eq!(again.diagnose(Default::default()).repair, Default::default());
    folder.read(&output)
}

pub fn fixed_text(name: &str, content: &str) -> String {
    String::from_utf8(fixed(name, content)).unwrap()
}
