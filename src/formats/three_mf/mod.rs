//! 3MF: a ZIP archive of XML model parts.

mod archive;
mod model;
mod patch;
mod read;
mod write;

pub use patch::patch;
pub use read::read;
pub use write::write;

pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// The format's units, in metres.
const UNITS: [(&str, f64); 6] =
    [("millimeter", 1e-3), ("micron", 1e-6), ("centimeter", 1e-2), ("inch", 0.0254), ("foot", 0.3048), ("meter", 1.0)];

/// The format's name for a unit of this many metres.
pub fn unit_name(metres: f64) -> Option<&'static str> {
    UNITS.iter().find(|unit| (metres / unit.1 - 1.0).abs() < 1e-6).map(|unit| unit.0)
}
