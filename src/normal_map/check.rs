//! What kind of image a supposed normal map is, and what is wrong with it.

use glam::Vec3;
use image::DynamicImage;

use super::convention::{Convention, judge};
use super::texels::{Texels, with_rebuilt_z, without_gamma};
use crate::finding::{Finding, Kind};
use crate::random::Random;

const SAMPLES: usize = 1 << 16;
/// A length may be this far from 1 through compression and resizing.
const LENGTH_SLACK: f32 = 0.12;

/// What an image's channels hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Vectors in each point's tangent frame.
    #[default]
    TangentSpace,
    /// The same with z left out.
    TwoChannel,
    /// Vectors in the model's own axes.
    ObjectSpace,
    /// Shades of grey, such as heights.
    Grey,
    /// Colours that are not vectors.
    Picture,
}

/// The verdict on one image.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// What its channels hold.
    pub layout: Layout,
    /// Which way green points.
    pub convention: Convention,
    /// From 0.5 to 1 with a verdict on the convention, and 0 without.
    pub confidence: f32,
    /// Its faults. Counts are in texels, estimated from a sample on a large image.
    pub findings: Vec<Finding>,
}

impl Report {
    /// The convention in words.
    pub fn verdict(&self) -> String {
        let percent = (self.confidence * 100.0).floor().min(99.0);
        match (self.layout, self.convention) {
            (Layout::Grey | Layout::Picture, _) => "not a normal map".into(),
            (Layout::ObjectSpace, _) => "an object-space map".into(),
            (_, Convention::OpenGl) => format!("OpenGL (green up), confidence {percent}%"),
            (_, Convention::DirectX) => format!("DirectX (green down), confidence {percent}%"),
            (_, Convention::Unknown) => "the pixels do not tell OpenGL from DirectX".into(),
        }
    }
}

/// Shares of the sampled texels.
struct Shares<'a>(&'a [Vec3]);

impl Shares<'_> {
    fn of(&self, test: impl Fn(Vec3) -> bool) -> f32 {
        self.0.iter().filter(|&&vector| test(vector)).count() as f32 / self.0.len().max(1) as f32
    }

    fn median(&self, value: impl Fn(Vec3) -> f32) -> f32 {
        let mut values: Vec<f32> = self.0.iter().map(|&vector| value(vector)).collect();
        let middle = values.len() / 2;
        if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
    }

    /// How far the typical vector leans, which in a whole map is hardly at all.
    fn lean(&self, read: impl Fn(Vec3) -> Vec3) -> f32 {
        self.median(|vector| read(vector).x).hypot(self.median(|vector| read(vector).y))
    }
}

fn is_unit(vector: Vec3) -> bool {
    (vector.length() - 1.0).abs() <= LENGTH_SLACK
}

/// Judges an image from its pixels alone.
pub fn check(image: &DynamicImage) -> Report {
    let texels = Texels::of(image);
    let (samples, used_share) = sample(&texels);
    let shares = Shares(&samples);
    let has_gamma = is_gamma_encoded(&shares);
    let decode = |vector| if has_gamma { without_gamma(vector) } else { vector };
    let decoded: Vec<Vec3> = samples.iter().map(|&vector| decode(vector)).collect();
    let shares = Shares(&decoded);
    let layout = layout(&shares);

    let is_map = matches!(layout, Layout::TangentSpace | Layout::ObjectSpace);
    let flagged = |share: f32, least: f32, applies: bool| if applies && share > least { share } else { 0.0 };
    let counts = [
        (Kind::NotANormalMap, f32::from(matches!(layout, Layout::Grey | Layout::Picture))),
        (Kind::GammaEncoded, f32::from(has_gamma)),
        (Kind::PointsInward, flagged(shares.of(|vector| vector.z < -0.1), 0.01, layout == Layout::TangentSpace)),
        (Kind::NotUnitLength, flagged(shares.of(|vector| !is_unit(vector)), 0.1, is_map)),
        (Kind::TwoChannelMap, f32::from(layout == Layout::TwoChannel)),
        (Kind::ObjectSpaceMap, f32::from(layout == Layout::ObjectSpace)),
    ];
    let in_use = (texels.width * texels.height) as f32 * used_share;
    let findings = counts
        .into_iter()
        .filter(|(_, share)| *share > 0.0)
        .map(|(kind, share)| Finding::counting(kind, ((share * in_use).round() as usize).max(1)));
    let size = [texels.width, texels.height];
    let (convention, confidence) = match layout {
        Layout::TwoChannel => judge(size, |x, y| with_rebuilt_z(texels.vector(x, y))),
        Layout::TangentSpace => judge(size, |x, y| {
            let vector = decode(texels.vector(x, y));
            vector.with_z(vector.z.abs())
        }),
        _ => (Convention::Unknown, 0.0),
    };
    Report { layout, convention, confidence, findings: findings.collect() }
}

fn is_gamma_encoded(shares: &Shares) -> bool {
    let decoded = |test: fn(Vec3) -> bool| shares.of(|vector| test(without_gamma(vector)));
    shares.lean(|vector| vector) > 0.35
        && shares.lean(without_gamma) < 0.2
        && decoded(is_unit) > 0.7
        // Plain yellow decodes to a flat map that points inward, so that takes more evidence.
        && (decoded(|vector| vector.z > 0.0) > 0.5 || decoded(|vector| vector.truncate().length() < 1.05) > 0.97)
}

/// Some of the texels in use, and the share that is in use. Bakers leave the rest clear, black or mid-grey.
fn sample(texels: &Texels) -> (Vec<Vec3>, f32) {
    let (total, mut random) = (texels.width * texels.height, Random::new(0, 0));
    let places: Vec<(usize, usize)> = match total <= SAMPLES {
        true => (0..total).map(|index| (index % texels.width, index / texels.width)).collect(),
        false => (0..SAMPLES)
            .map(|_| {
                [texels.width, texels.height].map(|side| ((random.next() * side as f32) as usize).min(side - 1)).into()
            })
            .collect(),
    };
    let is_blank = |&(x, y): &(usize, usize)| {
        texels.alpha(x, y) == Some(0.0)
            || texels.color(x, y).max_element() < 0.03
            || texels.vector(x, y).abs().max_element() < 0.01
    };
    let used: Vec<Vec3> = places.iter().filter(|place| !is_blank(place)).map(|&(x, y)| texels.vector(x, y)).collect();
    if 50 * used.len() < places.len() {
        return (places.into_iter().map(|(x, y)| texels.vector(x, y)).collect(), 1.0);
    }
    let share = used.len() as f32 / places.len().max(1) as f32;
    (used, share)
}

fn layout(shares: &Shares) -> Layout {
    let (unit, inward, upright) =
        (shares.of(is_unit), shares.of(|vector| vector.z < -0.1), shares.lean(|vector| vector) < 0.3);
    let fits_the_disc = shares.of(|vector| vector.truncate().length() < 1.05) > 0.97;
    // A blue channel that is constant says nothing, whether it was left black or white.
    let (blue_is_empty, blue_is_full) =
        (shares.of(|vector| vector.z < -0.94) > 0.97, shares.of(|vector| vector.z > 0.98) > 0.99);
    let spread = |axis: usize| shares.of(|vector| vector[axis] > 0.5).min(shares.of(|vector| vector[axis] < -0.5));
    if shares.of(|vector| vector.max_element() - vector.min_element() < 0.05) > 0.97 {
        Layout::Grey
    } else if upright && fits_the_disc && (blue_is_empty || blue_is_full && unit < 0.9) {
        Layout::TwoChannel
    } else if unit > 0.85
        && (inward > 0.1
            && inward < 0.9
            && spread(0).max(spread(1)) > 0.1
            && shares.of(|vector| vector.z.abs() > 0.8) < 0.6
            || !upright && unit > 0.97)
    {
        Layout::ObjectSpace
    } else if upright && (shares.median(|vector| vector.z) > 0.3 || unit > 0.7) {
        Layout::TangentSpace
    } else {
        Layout::Picture
    }
}
