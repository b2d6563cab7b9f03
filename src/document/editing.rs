//! Snapshots that differ from the file.

use std::sync::Arc;

use super::{Document, State};
use crate::diagnose::{Diagnosis, Kind, StoredNormals};
use crate::mesh::Edit;
use crate::monitor::Stage;
use crate::normals::NormalOptions;
use crate::wording::counted;

impl Document {
    fn with_edit(&self, edit: Edit, kept_normals: Option<NormalOptions>) -> Self {
        State { edit: Arc::new(edit), kept_normals, ..self.state.clone() }.into()
    }

    /// The snapshot in which the errors of `diagnosis`, which must be this one's, are mended.
    pub fn repaired(&self, diagnosis: &Diagnosis) -> Self {
        let repaired = self.monitor().time(Stage::Repair, || {
            if self.edit().is_empty() {
                return self.with_edit(diagnosis.repair.clone(), None);
            }
            // An edit is always from the file as it was read, so the two sets of reversals are merged.
            let mut reversed = vec![false; self.mesh().polygons.len()];
            self.edit()
                .reversed
                .iter()
                .chain(&diagnosis.repair.reversed)
                .for_each(|&face| reversed[face as usize] ^= true);
            let sideless = diagnosis.finding(Kind::NonOrientable).map_or(&[][..], |finding| &finding.faces);
            self.with_edit(
                StoredNormals::check(&self.state.origin.mesh, self.surface_as_read(), &reversed, sideless).edit,
                None,
            )
        });
        match self.state.kept_normals {
            Some(options) => repaired.with_normals(options),
            None => repaired,
        }
    }

    /// The snapshot that stores these normals in place of the file's own.
    pub fn with_normals(&self, options: NormalOptions) -> Self {
        let all_normals = (!self.mesh().polygons.is_empty()).then(|| self.normals(options));
        self.with_edit(Edit { all_normals, ..Edit::clone(self.edit()) }, Some(options))
    }

    /// The edit in words, such as "reversed 2 faces".
    pub fn changes(&self) -> String {
        let (mesh, edit) = (&self.state.origin.mesh, self.edit());
        let stands_for_its_part = mesh.in_first_instance(|instance| &instance.normals);
        let faces = mesh.file_faces(&edit.reversed).len();
        let normals =
            edit.normals.iter().filter(|entry| stands_for_its_part(entry.0)).count() + edit.corner_normals.len();
        let deeds = [
            (faces > 0).then(|| format!("reversed {}", counted(faces, "face", "faces"))),
            match edit.all_normals {
                Some(_) => Some("stored new normals".to_owned()),
                None => {
                    (normals > 0).then(|| format!("corrected {}", counted(normals, "stored normal", "stored normals")))
                }
            },
        ];
        deeds
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first} and {second}"))
            .unwrap_or("nothing to repair".into())
    }
}
