//! What a feature's tags say of it as a building.

const LEVEL_HEIGHT: f32 = 3.0;
const USUAL_LEVELS: f32 = 3.0;
const FOOT: f32 = 0.3048;
const NOT_BUILDINGS: [&str; 8] =
    ["amenity", "boundary", "highway", "landuse", "leisure", "natural", "place", "waterway"];

#[derive(Default)]
pub struct Tags {
    /// `None` where no tag says.
    pub is_building: Option<bool>,
    is_something_else: bool,
    metres: [Option<f32>; 2],
    levels: [Option<f32>; 2],
}

impl Tags {
    pub fn add(&mut self, key: &str, value: &str) {
        match key.to_ascii_lowercase().as_str() {
            "building" | "building:part" => self.is_building = self.is_building.max(Some(value != "no")),
            "min_height" | "minheight" | "base_height" => self.metres[0] = length(value),
            "height" | "building:height" => self.metres[1] = length(value),
            "building:min_level" | "min_level" | "minlevel" => self.levels[0] = length(value),
            "building:levels" | "levels" => self.levels[1] = length(value),
            key => self.is_something_else |= NOT_BUILDINGS.contains(&key),
        }
    }

    /// For files of footprints alone, whose polygons often have no tags at all.
    pub fn may_be_building(&self) -> bool {
        self.is_building.unwrap_or(!self.is_something_else)
    }

    /// The floor and the roof, in metres.
    pub fn heights(&self) -> [f32; 2] {
        let given =
            |end: usize| [self.metres[end], self.levels[end].map(|levels| levels * LEVEL_HEIGHT)].into_iter().flatten();
        let floor = given(0).next().unwrap_or(0.0);
        [floor, given(1).find(|&roof| roof > floor + 0.01).unwrap_or(floor + USUAL_LEVELS * LEVEL_HEIGHT)]
    }
}

/// Metres from text such as `12`, `12,5 m`, `40 ft` or `7'4"`.
fn length(text: &str) -> Option<f32> {
    let text = text.trim().replace(',', ".");
    let (number, used) = fast_float2::parse_partial::<f32, _>(&text).ok()?;
    let unit = text[used..].trim_start().to_lowercase();
    let metres = match unit.strip_prefix('\'') {
        Some(inches) => {
            FOOT * (number + fast_float2::parse_partial::<f32, _>(inches.trim()).map_or(0.0, |found| found.0) / 12.0)
        }
        None if unit.starts_with('f') => FOOT * number,
        None => number,
    };
    (metres.abs() < 1e5).then_some(metres)
}

#[cfg(test)]
mod tests {
    #[test]
    fn lengths_are_read_as_mappers_write_them() {
        for (text, metres) in
            [("12", 12.0), (" 12,5 m", 12.5), ("12m", 12.0), ("100 ft", 30.48), ("7'6\"", 2.286), ("3;4", 3.0)]
        {
            assert!((super::length(text).unwrap() - metres).abs() < 1e-4, "{text}");
        }
        assert_eq!(["tall", "nan", "1e30"].map(super::length), [None; 3]);
    }
}
