//! 3MF to mesh.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::archive::Archive;
use super::model::{Group, Model, Object, Paint, Reference};
use crate::error::{Fault, Outcome};
use crate::formats::assembly::{self, Node, Part};
use crate::formats::origin::local_mesh;
use crate::formats::{SideFiles, Source};
use crate::mesh::{Attribute, Color, Material, Mesh, NONE, Polygons, Texture, Up, Wrap, color};
use crate::parallel;

/// The root model part and all that it reaches, each with its entry in the archive.
///
/// The file's objects, and so its faces, are numbered through them in this order.
pub fn models(archive: &mut Archive) -> Outcome<Vec<(usize, Model)>> {
    let (mut entries, mut models) = (vec![archive.root()?], Vec::new());
    let mut known = std::collections::HashSet::from([entries[0]]);
    while let Some(&entry) = entries.get(models.len()) {
        let model = Model::parse(&archive.text(entry)?)
            .map_err(|fault| Fault::new(format!("{}: {}", archive.name(entry), fault.cause)))?;
        let references = model.objects.iter().flat_map(|object| &object.components).chain(&model.build);
        for reference in references.filter(|reference| !reference.path.is_empty()) {
            entries.extend(Some(archive.find(&reference.path)?).filter(|&entry| known.insert(entry)));
        }
        models.push((entry, model));
    }
    Ok(models)
}

pub fn read(source: &Source, origin: DVec3, side_files: &mut SideFiles) -> Outcome<Mesh> {
    let bytes = source.read(0..source.len())?;
    let mut archive = Archive::open(&bytes)?;
    let models = models(&mut archive)?;
    let objects =
        || models.iter().flat_map(|(entry, model)| model.objects.iter().map(move |object| (*entry, model, object)));
    let numbers: HashMap<(usize, u32), (usize, f64)> = objects()
        .enumerate()
        .map(|(number, (entry, model, object))| ((entry, object.id), (number, model.unit)))
        .collect();
    let edges = |entry: usize, model: &Model, references: &[Reference]| -> Outcome<Vec<_>> {
        let edge = |Reference { path, object, transform }: &Reference| {
            let holder = if path.is_empty() { entry } else { archive.find(path)? };
            let &(number, unit) = numbers
                .get(&(holder, *object))
                .ok_or_else(|| Fault::new(format!("{}: there is no object {object}", archive.name(holder))))?;
            Ok((number, *transform * DAffine3::from_scale(DVec3::splat(unit / model.unit))))
        };
        references.iter().map(edge).collect()
    };
    let node = |(number, (entry, model, object)): (usize, (usize, &Model, &Object))| {
        Ok(Node {
            children: edges(entry, model, &object.components)?,
            parts: number..number + usize::from(!object.positions.is_empty()),
        })
    };
    let mut nodes = objects().enumerate().map(node).collect::<Outcome<Vec<Node>>>()?;
    let (root_entry, root) = &models[0];
    nodes.push(Node { children: edges(*root_entry, root, &root.build)?, parts: 0..0 });
    let sizes: Vec<u64> =
        objects().map(|(.., object)| object.positions.len().max(object.corners.len() / 3) as u64).collect();
    let placements = assembly::unfold(&nodes, nodes.len() - 1, |part| sizes[part])?;

    if models.iter().any(|(_, model)| model.has_beams) {
        side_files.warn("its beam lattices are not shown");
    }
    for namespace in models.iter().filter_map(|(_, model)| model.unknown_extension.as_ref()) {
        side_files.warn_of_extension(namespace);
    }
    let mut painter = Painter { archive: &mut archive, side_files, materials: Vec::new(), numbers: HashMap::new() };
    let first_faces = parallel::starts(objects().map(|(.., object)| object.corners.len() / 3));
    let part = |((entry, model, object), first): ((_, _, &super::model::Object), usize)| Part {
        mesh: painter.mesh(entry, model, object),
        name: object.name.as_str().into(),
        first_file_face: first as u32,
    };
    let parts: Vec<Part> = objects().zip(first_faces).map(part).collect();
    Ok(Mesh {
        materials: Arc::new(painter.materials),
        up: Up::Z,
        unit: Some(root.unit),
        ..assembly::assemble(&parts, &placements, origin)
    })
}

/// Turns objects' properties into materials, colours and UVs.
struct Painter<'a, 'b> {
    archive: &'a mut Archive<'b>,
    side_files: &'a mut SideFiles,
    materials: Vec<Material>,
    /// By model part, resource and index in it.
    numbers: HashMap<(usize, u32, u32), u32>,
}

impl Painter<'_, '_> {
    fn mesh(&mut self, entry: usize, model: &Model, object: &Object) -> Mesh {
        let mut mesh = local_mesh(&object.positions, Polygons::triangles(object.corners.clone()));
        let (mut colors, mut uvs) = (ByCorner::<Color>::default(), ByCorner::default());
        let painted =
            if object.paint.is_some() { mesh.polygons.len() } else { mesh.polygons.len().min(object.paints.len() + 1) };
        for face in 0..painted {
            let paint =
                object.paints.get(face).copied().flatten().or(object.paint).map(|paint| top_layer(model, paint));
            let mut material = None;
            match paint.and_then(|(group, indices)| Some((group, indices, model.groups.get(&group)?))) {
                Some((_, indices, Group::Colors(all))) => colors.set(face, indices, all),
                Some((_, indices, Group::Uvs(texture, all))) => {
                    uvs.set(face, indices, all);
                    material = model.groups.get(texture).map(|group| self.number((entry, *texture, 0), group));
                }
                Some((id, [index, ..], group)) => material = Some(self.number((entry, id, index), group)),
                None => {}
            }
            mesh.face_materials.set_from(face, material.unwrap_or(NONE));
        }
        Mesh { colors: colors.finish(object.corners.len()), uvs: uvs.finish(object.corners.len()), ..mesh }
    }

    fn number(&mut self, key: (usize, u32, u32), group: &Group) -> u32 {
        if !self.numbers.contains_key(&key) {
            let material = self.material(group, key.2 as usize).unwrap_or_default();
            self.materials.push(material);
            self.numbers.insert(key, self.materials.len() as u32 - 1);
        }
        self.numbers[&key]
    }

    fn material(&mut self, group: &Group, index: usize) -> Option<Material> {
        match group {
            Group::Materials(all) => all.get(index).map(|(name, own)| Material {
                name: name.clone(),
                base_color: color::to_linear(*own),
                ..Material::default()
            }),
            Group::Texture { path, tiling, nearest } => {
                let image = self
                    .side_files
                    .checked_image(path, self.archive.find(path).and_then(|entry| self.archive.bytes(entry)))?;
                let wrap = tiling.each_ref().map(|style| match style.as_str() {
                    "mirror" => Wrap::Mirror,
                    "clamp" | "none" => Wrap::Clamp,
                    _ => Wrap::Repeat,
                });
                Some(Material {
                    base_color: Vec3::ONE,
                    texture: Some(Texture { wrap, nearest: *nearest, ..Texture::new(image) }),
                    ..Material::default()
                })
            }
            _ => None,
        }
    }
}

fn top_layer(model: &Model, (group, indices): Paint) -> Paint {
    match model.groups.get(&group) {
        Some(Group::Layers(_, top, entries)) => {
            (*top, indices.map(|index| entries.get(index as usize).copied().unwrap_or(NONE)))
        }
        _ => (group, indices),
    }
}

/// An attribute that only some triangles have.
#[derive(Default)]
struct ByCorner<T> {
    values: Vec<T>,
    indices: Vec<u32>,
}

impl<T: Copy> ByCorner<T> {
    fn set(&mut self, face: usize, indices: [u32; 3], table: &[T]) {
        self.indices.resize(3 * face, NONE);
        for value in indices.map(|index| table.get(index as usize)) {
            self.indices.push(value.map_or(NONE, |_| self.values.len() as u32));
            self.values.extend(value);
        }
    }

    fn finish(mut self, corners: usize) -> Option<Attribute<T>> {
        (!self.values.is_empty()).then(|| {
            self.indices.resize(corners, NONE);
            Attribute::indexed(self.values, self.indices)
        })
    }
}
