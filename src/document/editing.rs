//! Snapshots that differ from the file.

use std::sync::Arc;

use super::{Document, State};
use crate::diagnose::{Diagnosis, Kind, Scope, StoredNormals};
use crate::mesh::Edit;
use crate::monitor::Stage;
use crate::normals::NormalOptions;
use crate::parallel;
use crate::wording::counted;

impl Document {
    /// The snapshot in which the errors of `diagnosis`, which must be this one's, are mended.
    pub fn repaired(&self, diagnosis: &Diagnosis) -> Self {
        let sideless = diagnosis.finding(Kind::NonOrientable).map(|finding| finding.faces.clone());
        let state = State { repaired: Some(Arc::new(sideless.unwrap_or_default())), ..self.state.clone() };
        self.monitor().time(Stage::Repair, || match self.edit().is_empty() {
            true => State { edit: Arc::new(diagnosis.repair.clone()), ..state }.into(),
            false => self.turned(state, &diagnosis.repair.reversed),
        })
    }

    /// The snapshot in which these faces, and their copies in other instances, are reversed.
    ///
    /// Their stored normals follow them. Numbers past the last face are ignored.
    pub fn reversed(&self, faces: &[u32]) -> Self {
        let mesh = self.mesh();
        let mut chosen = vec![false; mesh.polygons.len()];
        faces
            .iter()
            .filter(|&&face| (face as usize) < mesh.polygons.len())
            .for_each(|&face| chosen[face as usize] = true);
        for copies in mesh.instances_by_part().into_iter().filter(|copies| copies.len() > 1) {
            for offset in 0..copies[0].faces.len() {
                let twins = copies.iter().map(|copy| copy.faces.start as usize + offset);
                if twins.clone().any(|face| chosen[face]) {
                    twins.for_each(|face| chosen[face] = true);
                }
            }
        }
        self.turned(self.state.clone(), &parallel::select(chosen.len(), |face| chosen[face]))
    }

    /// An edit is always from the file as it was read, so the earlier reversals are merged with these.
    fn turned(&self, state: State, faces: &[u32]) -> Self {
        let mut reversed = vec![false; self.mesh().polygons.len()];
        self.edit().reversed.iter().chain(faces).for_each(|&face| reversed[face as usize] ^= true);
        let scope = state.repaired.as_ref().map_or(Scope::Reversed, |sideless| Scope::All { sideless });
        let edit = StoredNormals::check(&state.origin.mesh, self.surface_as_read(), &reversed, scope).edit;
        let turned = Self::from(State { edit: Arc::new(edit), ..state });
        self.state.kept_normals.map(|options| turned.with_normals(options)).unwrap_or(turned)
    }

    /// The snapshot that stores these normals in place of the file's own.
    pub fn with_normals(&self, options: NormalOptions) -> Self {
        let all_normals = (!self.mesh().polygons.is_empty()).then(|| self.normals(options));
        let edit = Arc::new(Edit { all_normals, ..Edit::clone(self.edit()) });
        State { edit, kept_normals: Some(options), ..self.state.clone() }.into()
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
