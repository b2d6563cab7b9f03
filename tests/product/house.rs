//! Rules that the source tree keeps.

use std::collections::HashMap;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that follows `crate::`, braces included.
fn imports(source: &str) -> Vec<&str> {
    let after = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .flat_map(|line| line.split("crate::").skip(1));
    after
        .flat_map(|rest| if rest.starts_with('{') { words(rest).collect() } else { Vec::from_iter(words(rest).next()) })
        .collect()
}

#[test]
fn imports_run_one_way_as_the_architecture_draws_them() {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').nth(1).unwrap());
    let mut row_of: HashMap<&str, usize> =
        rows.enumerate().flat_map(|(row, cell)| words(cell).map(move |name| (name, row))).collect();
    // What the crate's root exports stands in the row that it comes from.
    for line in include_str!("../../src/lib.rs").lines().filter_map(|line| line.strip_prefix("pub use ")) {
        if let Some(&row) = row_of.get(words(line).next().unwrap()) {
            row_of.extend(words(line).skip(1).map(|name| (name, row)));
        }
    }
    let (source, mut checked) = (Path::new(ROOT).join("src"), 0);
    for file in
        walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
    {
        let module = words(file.strip_prefix(&source).unwrap().to_str().unwrap()).next().unwrap();
        if matches!(module, "lib" | "main") {
            continue;
        }
        let (own, text) = (row_of.get(module).expect(module), std::fs::read_to_string(&file).unwrap());
        for (name, row) in imports(&text).into_iter().filter_map(|name| Some((name, row_of.get(name)?))) {
            assert!(row < own || name == module, "{file:?} imports {name}");
            checked += 1;
        }
    }
    assert!(checked > 300);
}
