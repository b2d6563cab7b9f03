//! Accessors: typed arrays in buffers, which may be strided, quantised or sparse.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use super::json::{Json, within};
use super::package::Package;
use crate::error::{Fault, Outcome};
use crate::parallel;

/// The most elements of an accessor that has no data, and so costs the file nothing.
const MOST_ZEROS: u64 = 1 << 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl Component {
    fn of(code: &Value) -> Outcome<Self> {
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        all.into_iter()
            .find(|&kind| code.whole() == Some(kind as u64))
            .ok_or_else(|| Fault::new("its `componentType` is unknown"))
    }

    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The stored value that stands for 1 when normalised.
    fn full(self) -> f64 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32767.0,
            Self::U16 => 65535.0,
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    #[inline]
    fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes(bytes.as_chunks().0[0]).into(),
            Self::U16 => u16::from_le_bytes(bytes.as_chunks().0[0]).into(),
            Self::U32 => u32::from_le_bytes(bytes.as_chunks().0[0]).into(),
            Self::F32 => f32::from_le_bytes(bytes.as_chunks().0[0]).into(),
        }
    }

    pub fn encode(self, value: f64, out: &mut Vec<u8>) {
        match self {
            Self::F32 => out.extend((value as f32).to_le_bytes()),
            _ => out.extend(&(value.round() as i64).to_le_bytes()[..self.size()]),
        }
    }
}

/// What an accessor's JSON says, checked against the size of its view.
pub struct Layout {
    pub count: usize,
    pub width: usize,
    pub component: Component,
    pub normalized: bool,
    pub stride: usize,
    /// The buffer, and the bytes from the first element to the end of the last.
    pub place: Option<(usize, Range<u64>)>,
}

impl Layout {
    /// The element type alone, as if it had no data.
    pub fn bare(accessor: &Value) -> Outcome<Self> {
        let types = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT2", 4), ("MAT3", 9), ("MAT4", 16)];
        let (_, width) = types
            .into_iter()
            .find(|(name, _)| accessor["type"] == *name)
            .ok_or_else(|| Fault::new("its `type` is unknown"))?;
        let count = accessor["count"].whole().ok_or_else(|| Fault::new("it has no `count`"))? as usize;
        let component = Component::of(&accessor["componentType"])?;
        Ok(Self {
            count,
            width,
            component,
            normalized: accessor["normalized"] == true,
            stride: width * component.size(),
            place: None,
        })
    }

    pub fn of(package: &Package, index: &Value) -> Outcome<Self> {
        let (index, accessor) = package.json.lookup("accessors", index)?;
        Self::bare(accessor)
            .and_then(|bare| bare.placed(package, accessor))
            .map_err(within(format!("accessors[{index}]")))
    }

    /// With the data that `holder`'s `bufferView` and `byteOffset` name.
    fn placed(mut self, package: &Package, holder: &Value) -> Outcome<Self> {
        if holder["bufferView"].is_null() {
            return if self.count as u64 > MOST_ZEROS {
                Err(Fault::new(format!("it has no data for its {} elements", self.count)))
            } else {
                Ok(self)
            };
        }
        let (index, view) = package.json.lookup("bufferViews", &holder["bufferView"])?;
        let (buffer, range) = package.locate(view).map_err(within(format!("bufferViews[{index}]")))?;
        let size = self.element_size();
        self.stride = view["byteStride"].whole().map_or(size, |stride| (stride as usize).max(size));
        let start = range.start + holder["byteOffset"].whole().unwrap_or(0);
        let length = self.count.checked_sub(1).map_or(0, |last| last.saturating_mul(self.stride).saturating_add(size));
        if start.saturating_add(length as u64) > range.end {
            return Err(Fault::new(format!("its {} elements do not fit in bufferViews[{index}]", self.count)));
        }
        Ok(Self { place: Some((buffer, start..start + length as u64)), ..self })
    }

    pub fn element_size(&self) -> usize {
        self.width * self.component.size()
    }

    /// Appends one element, given as [`Accessor::floats`] would return it.
    pub fn encode(&self, values: impl IntoIterator<Item = f64>, out: &mut Vec<u8>) {
        let full = self.component.full();
        for value in values {
            let scaled = self.normalized && self.component != Component::F32;
            self.component.encode(if scaled { value.clamp(-1.0, 1.0) * full } else { value }, out);
        }
    }
}

pub struct Accessor<'a> {
    pub layout: Layout,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Accessor<'a> {
    /// Reads an accessor whose elements have at least `width` components.
    pub fn read(package: &'a Package, index: &Value, width: usize) -> Outcome<Self> {
        let (layout, (number, json)) = (Layout::of(package, index)?, package.json.lookup("accessors", index)?);
        let read = || {
            if layout.width < width {
                return Err(Fault::new(format!("its elements have fewer than {width} components")));
            }
            let mut accessor = Self::load(package, layout)?;
            if json["sparse"].is_object() {
                accessor.substitute(package, &json["sparse"])?;
            }
            Ok(accessor)
        };
        read().map_err(within(format!("accessors[{number}]")))
    }

    /// Like [`Self::read`], for some of the elements only. They are numbered from 0.
    pub fn read_window(package: &'a Package, index: &Value, width: usize, window: Range<usize>) -> Outcome<Self> {
        let (mut layout, (number, json)) = (Layout::of(package, index)?, package.json.lookup("accessors", index)?);
        if window.end > layout.count {
            return Err(Fault::new(format!(
                "accessors[{number}] has {} elements, and {} are needed",
                layout.count, window.end
            )));
        }
        let bytes = window.start * layout.stride
            ..window.end.checked_sub(1).map_or(0, |last| last * layout.stride + layout.element_size());
        layout.count = window.len();
        if let Some((buffer, range)) =
            layout.place.clone().filter(|_| json["sparse"].is_null() && layout.width >= width)
        {
            return Self::load(
                package,
                Layout {
                    place: Some((buffer, range.start + bytes.start as u64..range.start + bytes.end as u64)),
                    ..layout
                },
            );
        }
        Ok(Self { bytes: Self::read(package, index, width)?.bytes[bytes].to_vec().into(), layout })
    }

    fn load(package: &'a Package, layout: Layout) -> Outcome<Self> {
        let bytes = match layout.place.clone() {
            Some((buffer, range)) => package.bytes(buffer, range)?,
            None => Cow::Owned(vec![0; layout.count * layout.stride]),
        };
        Ok(Self { layout, bytes })
    }

    fn substitute(&mut self, package: &Package, sparse: &Value) -> Outcome<()> {
        let (count, size) = (sparse["count"].whole().unwrap_or(0) as usize, self.layout.element_size());
        let component = Component::of(&sparse["indices"]["componentType"])?;
        let indices = Layout { count, width: 1, component, normalized: false, stride: component.size(), place: None };
        let indices = Accessor::load(package, indices.placed(package, &sparse["indices"])?)?.indices();
        let values = Accessor::load(
            package,
            Layout { count, stride: size, place: None, ..self.layout }.placed(package, &sparse["values"])?,
        )?;
        for (k, index) in indices.into_iter().map(|index| index as usize).enumerate() {
            if index >= self.layout.count {
                return Err(Fault::new(format!(
                    "its sparse index {index} is out of range: there are {}",
                    self.layout.count
                )));
            }
            self.bytes.to_mut()[index * self.layout.stride..][..size].copy_from_slice(values.element(k));
        }
        Ok(())
    }

    #[inline]
    pub fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.layout.stride..][..self.layout.element_size()]
    }

    /// Appends a tangent with its sign, the fourth component, changed.
    pub fn append_mirrored(&self, index: usize, out: &mut Vec<u8>) {
        let (element, component) = (self.element(index), self.layout.component);
        out.extend_from_slice(&element[..3 * component.size()]);
        self.layout.encode([-f64::from(self.get::<4>(index)[3])], out);
        out.extend_from_slice(&element[4 * component.size()..]);
    }

    /// One component as it is stored, without normalising.
    pub fn stored(&self, index: usize, component: usize) -> f64 {
        self.layout.component.decode(&self.element(index)[component * self.layout.component.size()..])
    }

    /// The first `N` components of an element.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f32; N] {
        let (Layout { component, normalized, .. }, bytes) = (&self.layout, self.element(index));
        if *component == Component::F32 {
            return std::array::from_fn(|k| f32::from_le_bytes(bytes.as_chunks().0[k]));
        }
        let value = |k: usize| component.decode(&bytes[k * component.size()..]);
        std::array::from_fn(|k| if *normalized { (value(k) / component.full()).max(-1.0) } else { value(k) } as f32)
    }

    pub fn floats<const N: usize, T: Send>(&self, convert: impl Fn([f32; N]) -> T + Sync + Send) -> Vec<T> {
        parallel::tabulate(self.layout.count, |index| convert(self.get(index)))
    }

    pub fn indices(&self) -> Vec<u32> {
        match self.layout.component {
            Component::U32 if self.layout.stride == 4 => {
                let words = self.bytes.as_chunks().0;
                parallel::tabulate(words.len(), |index| u32::from_le_bytes(words[index]))
            }
            component => {
                parallel::tabulate(self.layout.count, |index| component.decode(self.element(index)) as i64 as u32)
            }
        }
    }
}

/// The JSON of an accessor for `count` 32-bit indices.
pub fn index_accessor(view: usize, count: usize) -> Value {
    serde_json::json!({ "bufferView": view, "componentType": Component::U32 as u32, "count": count, "type": "SCALAR" })
}
