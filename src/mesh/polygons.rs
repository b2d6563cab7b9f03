//! Faces of any size, in flat arrays.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Corner, Shared};

/// The vertex numbers of every face, one face after another.
#[derive(Debug, Clone, Default)]
pub struct Polygons {
    corners: Shared<u32>,
    /// Absent when every face is a triangle.
    layout: Option<Arc<Layout>>,
}

#[derive(Debug)]
struct Layout {
    starts: Vec<u32>,
    face_of_corner: OnceLock<Vec<u32>>,
}

impl Polygons {
    /// Triangles, from three vertex numbers each.
    pub fn triangles(corners: Vec<u32>) -> Self {
        assert!(corners.len().is_multiple_of(3), "triangles have three corners each");
        Self { corners: Arc::new(corners), layout: None }
    }

    /// Faces with the given numbers of corners.
    pub fn with_sizes(corners: Vec<u32>, sizes: impl IntoIterator<Item = u32, IntoIter: Clone>) -> Self {
        let sizes = sizes.into_iter();
        if sizes.clone().all(|size| size == 3) {
            return Self::triangles(corners);
        }
        let mut starts = vec![0];
        let mut end = 0;
        starts.extend(sizes.map(|size| {
            end += size;
            end
        }));
        assert_eq!(end as usize, corners.len(), "the sizes add up to the corners");
        Self { corners: Arc::new(corners), layout: Some(Arc::new(Layout { starts, face_of_corner: OnceLock::new() })) }
    }

    /// Faces from a list of vertex numbers each.
    pub fn from_faces<F: AsRef<[u32]>>(faces: &[F]) -> Self {
        let corners = faces.iter().flat_map(|face| face.as_ref()).copied().collect();
        Self::with_sizes(corners, faces.iter().map(|face| face.as_ref().len() as u32))
    }

    /// The same faces on other vertices.
    pub(crate) fn with_corners(&self, corners: Vec<u32>) -> Self {
        debug_assert_eq!(corners.len(), self.corners.len());
        Self { corners: Arc::new(corners), layout: self.layout.clone() }
    }

    /// The number of faces.
    #[inline]
    pub fn len(&self) -> usize {
        self.layout.as_ref().map_or(self.corners.len() / 3, |layout| layout.starts.len() - 1)
    }

    /// Whether there are no faces.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether every face is a triangle.
    pub fn all_triangles(&self) -> bool {
        self.layout.is_none()
    }

    /// n − 2 for every face of n corners.
    pub fn triangle_count(&self) -> usize {
        if self.all_triangles() {
            return self.len();
        }
        (0..self.len()).map(|face| self.range(face).len().saturating_sub(2)).sum()
    }

    /// The vertex of every corner.
    #[inline]
    pub fn corners(&self) -> &Shared<u32> {
        &self.corners
    }

    /// The number of corners before `face`, which may be one past the last face.
    #[inline]
    pub fn start(&self, face: usize) -> usize {
        self.layout.as_ref().map_or(face * 3, |layout| layout.starts[face] as usize)
    }

    /// A face's place in [`Self::corners`].
    #[inline]
    pub fn range(&self, face: usize) -> Range<usize> {
        self.span(face..face + 1)
    }

    /// The place of a run of faces in [`Self::corners`].
    #[inline]
    pub fn span(&self, faces: Range<usize>) -> Range<usize> {
        self.start(faces.start)..self.start(faces.end)
    }

    /// A face's vertices, in winding order.
    #[inline]
    pub fn vertices(&self, face: usize) -> &[u32] {
        &self.corners[self.range(face)]
    }

    /// A face's corners, in winding order.
    #[inline]
    pub fn corners_of(&self, face: usize) -> impl ExactSizeIterator<Item = Corner> + Clone + '_ {
        self.range(face).map(move |index| Corner {
            face: face as u32,
            index: index as u32,
            vertex: self.corners[index],
        })
    }

    /// Calls `visit` with each corner of a face, its vertex and the next vertex.
    #[inline(always)]
    pub(crate) fn for_each_edge(&self, face: usize, mut visit: impl FnMut(usize, u32, u32)) {
        let start = self.start(face);
        match *self.vertices(face) {
            [a, b, c] => {
                visit(start, a, b);
                visit(start + 1, b, c);
                visit(start + 2, c, a);
            }
            ref all => (0..all.len()).for_each(|k| visit(start + k, all[k], *all.get(k + 1).unwrap_or(&all[0]))),
        }
    }

    /// The corner at a place in [`Self::corners`].
    #[inline]
    pub fn corner(&self, index: usize) -> Corner {
        Corner { face: self.face_of(index) as u32, index: index as u32, vertex: self.corners[index] }
    }

    /// The face that a corner belongs to.
    #[inline]
    pub fn face_of(&self, corner: usize) -> usize {
        let Some(layout) = &self.layout else { return corner / 3 };
        let list = || (0..self.len()).flat_map(|face| self.range(face).map(move |_| face as u32)).collect();
        layout.face_of_corner.get_or_init(list)[corner] as usize
    }

    /// The next corner round the same face.
    #[inline]
    pub fn next(&self, corner: usize) -> usize {
        let range = self.range(self.face_of(corner));
        if corner + 1 == range.end { range.start } else { corner + 1 }
    }
}

impl PartialEq for Polygons {
    fn eq(&self, other: &Self) -> bool {
        self.corners == other.corners
            && self.layout.as_ref().map(|l| &l.starts) == other.layout.as_ref().map(|l| &l.starts)
    }
}
