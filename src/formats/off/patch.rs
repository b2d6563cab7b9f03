//! Applying an edit to an OFF file.

use super::layout::{Layout, Record};
use crate::error::Outcome;
use crate::formats::Source;
use crate::formats::splices::Splices;
use crate::mesh::Edit;

pub fn patch(source: &Source, edit: &Edit) -> Outcome<Vec<Splices>> {
    let layout = Layout::read(source)?;
    layout.for_each_record(source, |splices: &mut Splices, record, scanner| {
        match record {
            Record::Vertex(vertex) => {
                if let Some(normal) = edit.normal(vertex) {
                    layout.position(scanner)?;
                    splices.respell_vector(scanner.clone(), normal);
                }
            }
            Record::Face(face) if edit.reverses(face) => {
                let corners = (0..scanner.integer()?).map(|_| {
                    let length = scanner.word().len() as u64;
                    scanner.position() - length..scanner.position()
                });
                splices.reverse(&corners.collect::<Vec<_>>(), |corner| scanner.slice(corner));
            }
            Record::Face(_) => {}
        }
        Ok(())
    })
}
