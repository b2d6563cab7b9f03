//! The fields of an NRRD header, after teem.sourceforge.net/nrrd/format.html.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::str::FromStr;

use glam::{DAffine3, DMat3, DVec3};

use crate::error::{Fault, Outcome};

const MOST_BYTES: u64 = 16 << 20;
const MOST_SAMPLES: usize = 1 << 31;

/// By name, in lower case and without spaces.
pub struct Header(HashMap<String, String>);

impl Header {
    /// Reads up to the empty line before the data.
    pub fn read(file: &mut impl BufRead) -> Outcome<Self> {
        let mut lines =
            file.take(MOST_BYTES).split(b'\n').map(|line| line.map(|line| String::from_utf8_lossy(&line).into_owned()));
        match lines.next().transpose()? {
            None => return Err(Fault::new("the file is empty")),
            Some(first) if first.trim_start_matches('\u{feff}').starts_with("NRRD") => {}
            Some(_) => return Err(Fault::new("it does not begin with `NRRD`")),
        }
        let mut fields = HashMap::new();
        for line in lines {
            match line?.trim() {
                "" => break,
                line => fields.extend(
                    line.split_once(':')
                        .filter(|(name, value)| !name.starts_with('#') && !value.starts_with('='))
                        .map(|(name, value)| (name.to_lowercase().replace(' ', ""), value.trim().to_owned())),
                ),
            }
        }
        Ok(Self(fields))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&name.replace(' ', "")).map(String::as_str)
    }

    /// A field's words in lower case, one space apart.
    pub fn words(&self, name: &str) -> Outcome<String> {
        let value = self.get(name).ok_or_else(|| Fault::new(format!("the header has no `{name}`")))?;
        Ok(value.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// The numbers of a field, whatever brackets and commas stand between them. None if it is absent.
    pub fn numbers<T: FromStr>(&self, name: &str) -> Outcome<Vec<T>> {
        let words = self
            .get(name)
            .unwrap_or_default()
            .split([' ', '\t', '(', ')', ','])
            .filter(|word| !["", "none"].contains(word));
        words
            .map(|word| word.parse().map_err(|_| Fault::new(format!("`{word:.40}` in `{name}` is not a valid number"))))
            .collect()
    }

    pub fn size(&self) -> Outcome<[usize; 3]> {
        let mut sizes: Vec<usize> = self.numbers("sizes")?;
        // A fourth axis of one sample, as for a single channel or moment, changes nothing.
        if sizes.len() == 4 && (sizes[0] == 1 || sizes[3] == 1) {
            sizes.remove(
                if sizes[3] == 1 && !self.get("space directions").is_some_and(|all| all.starts_with("none")) {
                    3
                } else {
                    0
                },
            );
        }
        let axes = sizes.len();
        let size: [usize; 3] =
            sizes.try_into().map_err(|_| Fault::new(format!("`sizes` gives {axes} axes, and a volume has 3")))?;
        match size.iter().try_fold(1usize, |count, &side| count.checked_mul(side)) {
            Some(1..=MOST_SAMPLES) if size.iter().all(|&side| side <= 1 << 14) => Ok(size),
            Some(0) => Err(Fault::new("one of `sizes` is 0")),
            _ => Err(Fault::new("`sizes` is past the limit of 16,384 a side and 2³¹ samples")),
        }
    }

    pub fn placement(&self) -> Outcome<DAffine3> {
        let three = |name: &str, usual: f64| {
            let given: Vec<f64> = self.numbers(name)?;
            Outcome::Ok(DVec3::from(
                [0, 1, 2].map(|axis| given.get(axis).copied().filter(|value| !value.is_nan()).unwrap_or(usual)),
            ))
        };
        let axes = match self.numbers::<f64>("space directions")? {
            given if given.is_empty() => DMat3::from_diagonal(three("spacings", 1.0)?),
            given if given.len() == 9 => DMat3::from_cols_slice(&given),
            _ => return Err(Fault::new("`space directions` must be three vectors of three numbers")),
        };
        let origin = three(if self.get("space origin").is_some() { "space origin" } else { "axis mins" }, 0.0)?;
        match axes.determinant().is_normal() && axes.as_mat3().is_finite() && origin.is_finite() {
            true => Ok(DAffine3::from_mat3_translation(axes, origin)),
            false => Err(Fault::new("its axes do not span a finite space")),
        }
    }
}
