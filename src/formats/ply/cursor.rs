//! Stepping through the values of a PLY body, in text or in binary.

use std::ops::Range;

use super::header::{Element, Property, Role, Scalar};
use crate::error::{Fault, Outcome, Place};
use crate::formats::records::seek_record;
use crate::formats::scanner::Scanner;

pub trait Cursor {
    /// The next value, and the bytes that it occupies in the file.
    fn value(&mut self, scalar: Scalar) -> Outcome<(f64, Range<u64>)>;

    fn begin_record(&mut self) {}

    fn end_record(&mut self) {}

    fn place(&self) -> Place;

    #[cold]
    fn fault(&self, cause: String) -> Fault {
        Fault::at(self.place(), cause)
    }

    /// Reads one record, and calls `visit` with each value but the lists' lengths.
    #[inline]
    fn record(&mut self, element: &Element, visit: impl FnMut(&Property, f64, Range<u64>)) -> Outcome<()> {
        self.record_with_lengths(element, |_, _| {}, visit)
    }

    /// Like [`Self::record`], and also calls `on_length` with the place of each list's length.
    #[inline]
    fn record_with_lengths(
        &mut self,
        element: &Element,
        mut on_length: impl FnMut(Role, Range<u64>),
        mut visit: impl FnMut(&Property, f64, Range<u64>),
    ) -> Outcome<()> {
        self.begin_record();
        for property in &element.properties {
            let length = match property.length {
                Some(scalar) => {
                    let (length, span) = self.value(scalar)?;
                    on_length(property.role, span);
                    length
                }
                None => 1.0,
            };
            if length < 0.0 {
                return Err(self.fault(format!("a list has the length {length}")));
            }
            for _ in 0..length as u64 {
                let (value, span) = self.value(property.scalar)?;
                visit(property, value, span);
            }
        }
        self.end_record();
        Ok(())
    }
}

impl Cursor for Scanner<'_> {
    #[inline]
    fn value(&mut self, scalar: Scalar) -> Outcome<(f64, Range<u64>)> {
        self.has_word();
        let start = self.position();
        let value = if scalar.is_float() { self.number()? } else { self.integer()? as f64 };
        Ok((value, start..self.position()))
    }

    #[inline]
    fn begin_record(&mut self) {
        seek_record(self);
    }

    #[inline]
    fn end_record(&mut self) {
        self.skip_line();
    }

    #[inline]
    fn place(&self) -> Place {
        Place::InText(self.position())
    }
}

pub struct BinaryCursor<'a> {
    pub rest: &'a [u8],
    pub position: u64,
    pub big_endian: bool,
}

impl BinaryCursor<'_> {
    /// Fails unless all the bytes have been read.
    pub fn finish(&self) -> Outcome<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.fault("the records do not fill their block".into())) }
    }

    /// The next bytes, in little-endian order.
    #[inline]
    fn take<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        let (&(mut bytes), rest) =
            self.rest.split_first_chunk::<N>().ok_or_else(|| self.fault("the file is cut short".into()))?;
        (self.rest, self.position) = (rest, self.position + N as u64);
        if self.big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl Cursor for BinaryCursor<'_> {
    #[inline]
    fn value(&mut self, scalar: Scalar) -> Outcome<(f64, Range<u64>)> {
        let start = self.position;
        let value = match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        };
        Ok((value, start..self.position))
    }

    #[inline]
    fn place(&self) -> Place {
        Place::Byte(self.position)
    }
}
