//! The fields of an NRRD header, after teem.sourceforge.net/nrrd/format.html.

use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::str::FromStr;

use glam::{DAffine3, DMat3, DVec3};

use crate::error::{Fault, Outcome};

const MOST_BYTES: u64 = 16 << 20;
const MOST_SAMPLES: usize = 1 << 31;
/// The kinds of axis whose samples are places, and not the channels of one value.
const ALONG_A_LINE: [&str; 6] = ["domain", "space", "time", "list", "???", "none"];

pub struct Header {
    /// By name, in lower case and without spaces.
    fields: HashMap<String, String>,
    /// The lines that follow `data file: LIST`.
    listed: Vec<String>,
}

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
        let mut header = Self { fields: HashMap::new(), listed: Vec::new() };
        for line in lines {
            match line?.trim() {
                "" => break,
                line if header.lists_files() => header.listed.push(line.to_owned()),
                line => header.fields.extend(
                    line.split_once(':')
                        .filter(|(name, value)| !name.starts_with('#') && !value.starts_with('='))
                        .map(|(name, value)| (name.to_lowercase().replace(' ', ""), value.trim().to_owned())),
                ),
            }
        }
        Ok(header)
    }

    fn lists_files(&self) -> bool {
        self.get("data file").is_some_and(|value| value.split_whitespace().next() == Some("LIST"))
    }

    /// The files among which the samples are shared, in order. None if the samples follow the header.
    pub fn data_files(&self) -> Vec<String> {
        match self.get("data file") {
            _ if self.lists_files() => self.listed.clone(),
            Some(value) => numbered_names(value).unwrap_or_else(|| vec![value.to_owned()]),
            None => Vec::new(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(&name.replace(' ', "")).map(String::as_str)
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
            .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("none"));
        words
            .map(|word| word.parse().map_err(|_| Fault::new(format!("`{word:.40}` in `{name}` is not a valid number"))))
            .collect()
    }

    pub fn size(&self) -> Outcome<[usize; 3]> {
        let mut sizes: Vec<usize> = self.numbers("sizes")?;
        self.drop_spare_axis(&mut sizes)?;
        let kinds = self.words("kinds").unwrap_or_default();
        let mut kinds: Vec<&str> = kinds.split_whitespace().collect();
        self.drop_spare_axis(&mut kinds)?;
        if let Some(kind) = kinds.iter().find(|kind| !ALONG_A_LINE.contains(kind)) {
            return Err(Fault::new(format!(
                "one axis is of the kind `{kind:.40}`, and a volume has one value a sample"
            )));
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

    /// A fourth axis of one sample, as for a single channel or moment, changes nothing.
    fn drop_spare_axis<T>(&self, per_axis: &mut Vec<T>) -> Outcome<()> {
        let leads = self.words("space directions").is_ok_and(|all| all.starts_with("none"));
        match self.numbers::<usize>("sizes")?[..] {
            _ if per_axis.len() != 4 => {}
            [_, _, _, 1] if !leads => per_axis.truncate(3),
            [1, _, _, _] => _ = per_axis.remove(0),
            _ => {}
        }
        Ok(())
    }

    /// NaN where the field gives no value.
    fn per_axis(&self, name: &str) -> Outcome<DVec3> {
        let mut given: Vec<f64> = self.numbers(name)?;
        self.drop_spare_axis(&mut given)?;
        Ok([0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(f64::NAN)).into())
    }

    /// The spacings and the first sample's place, from the fields that know nothing of orientation.
    fn plain_grid(&self) -> Outcome<(DVec3, DVec3)> {
        let centers = self.words("centers").or_else(|_| self.words("centerings")).unwrap_or_default();
        let mut in_cells: Vec<f64> = centers.split(' ').map(|word| f64::from(word == "cell")).collect();
        self.drop_spare_axis(&mut in_cells)?;
        let in_cells = DVec3::from([0, 1, 2].map(|axis| in_cells.get(axis).copied().unwrap_or(0.0)));
        let (low, high, steps) =
            (self.per_axis("axis mins")?, self.per_axis("axis maxs")?, self.per_axis("sizes")? - 1.0 + in_cells);
        let spacings = or(self.per_axis("spacings")?, or((high - low) / steps, DVec3::ONE));
        Ok((spacings, or(low + spacings * in_cells / 2.0, DVec3::ZERO)))
    }

    pub fn placement(&self) -> Outcome<DAffine3> {
        let (spacings, first) = self.plain_grid()?;
        let axes = match self.numbers::<f64>("space directions")? {
            given if given.is_empty() => DMat3::from_diagonal(spacings),
            given if given.len() == 9 => DMat3::from_cols_slice(&given),
            _ => return Err(Fault::new("`space directions` must be three vectors of three numbers")),
        };
        let origin = or(self.per_axis("space origin")?, first);
        match axes.determinant().is_normal() && axes.as_mat3().is_finite() && origin.is_finite() {
            true => Ok(DAffine3::from_mat3_translation(axes, origin)),
            false => Err(Fault::new("its axes do not span a finite space")),
        }
    }
}

/// The names that `slice%03d.raw FIRST LAST STEP` stands for.
fn numbered_names(value: &str) -> Option<Vec<String>> {
    const MOST_FILES: usize = 1 << 20;
    let mut words = value.split_whitespace();
    let (before, rest) = words.next()?.split_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    let [first, last, step] = [(); 3].map(|()| words.next()?.parse::<i32>().ok().map(i64::from));
    let (first, last, step, width) =
        (first?, last?, step.filter(|&step| step != 0)?, digits.parse::<u8>().unwrap_or(0).into());
    let name = |number: i64| match digits.starts_with('0') {
        true => format!("{before}{number:0width$}{after}"),
        false => format!("{before}{number:width$}{after}"),
    };
    Some((0..=((last - first) / step).max(0)).take(MOST_FILES).map(|k| name(first + k * step)).collect())
}

fn or(given: DVec3, usual: DVec3) -> DVec3 {
    DVec3::select(given.is_nan_mask(), usual, given)
}
