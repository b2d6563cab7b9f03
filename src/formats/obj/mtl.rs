//! MTL material libraries, read by tobj.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec3};

use crate::error::{Fault, Outcome};
use crate::formats::scanner::{Scanner, text};
use crate::formats::{SideFiles, read_text};
use crate::mesh::{Material, Texture, Wrap};

/// A material whose images have not been looked for yet.
pub struct Entry {
    parsed: tobj::Material,
    library: PathBuf,
}

/// The materials of the libraries that these `mtllib` statements name. The first of a name wins.
pub fn read_libraries<'a>(
    statements: impl Iterator<Item = &'a String>,
    side_files: &mut SideFiles,
) -> HashMap<String, Entry> {
    let (mut entries, mut seen) = (HashMap::new(), HashSet::new());
    for statement in statements.filter(|statement| seen.insert(*statement)) {
        for name in library_names(statement, side_files) {
            let Some(library) = side_files.find(&name, None) else {
                side_files.warn(format!("material library `{name}` was not found"));
                continue;
            };
            match parse(&library)
                .inspect(|materials| side_files.used.extend(materials.first().map(|_| library.clone())))
            {
                Ok(materials) => materials.into_iter().for_each(|parsed| {
                    entries.entry(parsed.name.clone()).or_insert(Entry { parsed, library: library.clone() });
                }),
                Err(fault) => side_files.warn(format!("material library `{name}` cannot be read: {fault}")),
            }
        }
    }
    entries
}

/// A statement may hold one name with spaces in it, or several names, or names with escaped spaces.
fn library_names(statement: &str, side_files: &SideFiles) -> Vec<String> {
    if side_files.find(statement, None).is_some() {
        return vec![statement.to_owned()];
    }
    let statement = statement.replace("\\ ", " ");
    let words: Vec<&str> = statement.split_whitespace().collect();
    let ends_name = |word: &&str| word.to_lowercase().trim_end_matches('"').ends_with(".mtl");
    words.split_inclusive(ends_name).map(|words| words.join(" ")).collect()
}

fn parse(library: &Path) -> Outcome<Vec<tobj::Material>> {
    let (materials, _) = tobj::load_mtl_buf(&mut tidied(&read_text(library)?).as_bytes()).map_err(Fault::new)?;
    Ok(materials)
}

/// Only the statements that matter here, in the one spelling that tobj takes without failing.
fn tidied(library: &str) -> String {
    let (mut scanner, mut tidy) = (Scanner::new(library.as_bytes(), 0), String::new());
    while scanner.seek_word() {
        let keyword = text(scanner.word()).to_lowercase();
        let (mut numbers, rest) = (scanner.clone(), text(scanner.rest_of_line()));
        let _ = match (keyword.as_str(), numbers.number()) {
            ("newmtl", _) => writeln!(tidy, "newmtl {}", if rest.trim().is_empty() { "(unnamed)" } else { &rest }),
            ("kd", Ok(red)) => {
                writeln!(tidy, "Kd {red} {} {}", numbers.number().unwrap_or(red), numbers.number().unwrap_or(red))
            }
            _ if rest.trim().is_empty() => Ok(()),
            ("map_kd", _) => writeln!(tidy, "map_Kd {rest}"),
            ("bump" | "map_bump", _) => writeln!(tidy, "bump {rest}"),
            ("norm" | "map_kn", _) => writeln!(tidy, "norm {rest}"),
            _ => Ok(()),
        };
    }
    tidy
}

impl Entry {
    pub fn into_material(self, side_files: &mut SideFiles) -> Material {
        let Self { parsed, library } = self;
        let mut load = |map: &MapStatement| {
            let transform = Affine2::from_scale_angle_translation(map.scale, 0.0, map.offset);
            Some(Texture {
                transform,
                wrap: [map.wrap; 2],
                ..Texture::new(side_files.image(&map.name, Some(&library))?)
            })
        };
        let texture = parsed.diffuse_texture.as_deref().map(MapStatement::parse).and_then(|map| load(&map));
        let bumps =
            parsed.unknown_param.get("norm").or(parsed.normal_texture.as_ref()).map(|map| MapStatement::parse(map));
        // Exporters leave any value in `Kd` beside a texture, black included, and mean the texture alone.
        let own_color = parsed.diffuse.map(Vec3::from).filter(|color| color.is_finite());
        Material {
            base_color: if texture.is_some() { Vec3::ONE } else { own_color.unwrap_or(Material::PLAIN_COLOR) },
            texture,
            normal_map: bumps.as_ref().and_then(load),
            normal_strength: bumps.map_or(1.0, |map| map.strength),
            name: parsed.name,
            ..Material::default()
        }
    }
}

/// A file name with options before or after it.
struct MapStatement {
    name: String,
    strength: f32,
    offset: Vec2,
    scale: Vec2,
    wrap: Wrap,
}

impl MapStatement {
    fn parse(statement: &str) -> Self {
        let mut map =
            Self { name: String::new(), strength: 1.0, offset: Vec2::ZERO, scale: Vec2::ONE, wrap: Wrap::Repeat };
        let mut words = statement.split_inclusive(char::is_whitespace).peekable();
        while let Some(word) = words.next() {
            let mut arguments = |most: usize, accept: fn(&str) -> bool| -> Vec<&str> {
                let taken = std::iter::from_fn(|| words.next_if(|word| word.trim().is_empty() || accept(word.trim())));
                taken.map(str::trim).filter(|word| !word.is_empty()).take(most).collect()
            };
            let mut numbers = |most: usize, default: f32| {
                let found = arguments(most, |word| word.parse::<f32>().is_ok_and(f32::is_finite));
                Vec2::from([0, 1].map(|k| found.get(k).and_then(|word| word.parse().ok()).unwrap_or(default)))
            };
            match word.trim().to_lowercase().as_str() {
                "-bm" => map.strength = numbers(1, 1.0).x,
                "-o" => map.offset = numbers(3, 0.0),
                "-s" => map.scale = numbers(3, 1.0),
                "-t" | "-mm" | "-boost" | "-texres" => _ = numbers(3, 0.0),
                "-clamp" => map.wrap = if arguments(1, |_| true) == ["on"] { Wrap::Clamp } else { Wrap::Repeat },
                "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => _ = arguments(1, |_| true),
                _ => map.name.push_str(word),
            }
        }
        map.name = map.name.trim().to_owned();
        map
    }
}
