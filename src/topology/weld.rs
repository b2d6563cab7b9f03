//! Joining the vertices that stand at one place. The mesh itself is left as it is.

use std::str::FromStr;
use std::sync::Arc;

use super::{Surface, cracks};
use crate::mesh::{Mesh, vector_key};
use crate::parallel::{self, Classes};

/// Rounding cracks are narrower than this share of the model's diagonal.
const CRACK_WIDTH: f64 = 1e-6;

/// Which vertices count as one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Weld {
    /// Equal positions, then the ends of open edges within a millionth of the diagonal.
    #[default]
    Auto,
    /// Every pair within this distance, in the file's units.
    Within(f64),
    /// None: only the file's own indices connect faces.
    Off,
}

impl FromStr for Weld {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text, text.parse::<f64>()) {
            ("auto", _) => Ok(Self::Auto),
            ("off", _) => Ok(Self::Off),
            (_, Ok(distance)) if distance >= 0.0 && distance.is_finite() => Ok(Self::Within(distance)),
            _ => Err("expected a distance of 0 or more, `auto` or `off`"),
        }
    }
}

/// Finds the faces' connectivity.
pub fn weld(mesh: &Mesh, how: Weld) -> Surface {
    let apart = Surface::new(mesh.positions.clone(), mesh.polygons.clone(), mesh.bounds());
    if how == Weld::Off {
        return if mesh.is_soup { one_vertex_a_corner(apart) } else { apart };
    }
    let (exact, bodies) = if mesh.is_soup { (apart, Vec::new()) } else { join_equal(mesh, &apart) };
    let (candidates, distance) = match how {
        Weld::Within(distance) => ((0..exact.positions.len() as u32).collect(), distance),
        _ => (cracks::border_vertices(&exact), CRACK_WIDTH * exact.bounds.diagonal()),
    };
    match cracks::close(&exact, &candidates, &bodies, distance, how == Weld::Auto) {
        Some(classes) => merged(&exact, classes),
        None => exact,
    }
}

/// Also returns each welded vertex's body.
fn join_equal(mesh: &Mesh, apart: &Surface) -> (Surface, Vec<u32>) {
    let bodies = bodies(mesh);
    let key = |vertex: usize| {
        let (xy, z) = vector_key(mesh.positions[vertex]);
        (xy, u64::from(z) << 32 | u64::from(bodies.get(vertex).copied().unwrap_or(0)))
    };
    let classes = Classes::by_key(mesh.positions.len(), key);
    let bodies = classes.first_item.iter().map_while(|&vertex| bodies.get(vertex as usize).copied()).collect();
    (merged(apart, classes), bodies)
}

/// Each vertex's body, or nothing if there is only one. Instances that touch remain separate things.
fn bodies(mesh: &Mesh) -> Vec<u32> {
    if mesh.instances.iter().all(|instance| instance.body == mesh.instances[0].body) {
        return Vec::new();
    }
    mesh.instances.iter().flat_map(|instance| instance.vertices.clone().map(|_| instance.body)).collect()
}

fn merged(surface: &Surface, classes: Classes) -> Surface {
    let Classes { of_item, first_item } = classes;
    if first_item.len() == of_item.len() {
        return surface.clone();
    }
    let corners = surface.polygons.corners();
    let positions = parallel::tabulate(first_item.len(), |class| surface.positions[first_item[class] as usize]);
    let corners = parallel::tabulate(corners.len(), |corner| of_item[corners[corner] as usize]);
    Surface::new(Arc::new(positions), surface.polygons.with_corners(corners), surface.bounds)
}

fn one_vertex_a_corner(surface: Surface) -> Surface {
    let corners = surface.polygons.corners();
    let positions = parallel::tabulate(corners.len(), |corner| surface.positions[corners[corner] as usize]);
    Surface::new(
        Arc::new(positions),
        surface.polygons.with_corners((0..corners.len() as u32).collect()),
        surface.bounds,
    )
}
