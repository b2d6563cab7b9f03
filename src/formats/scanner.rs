//! Words and numbers in line-based text. It works on bytes, so any ASCII-compatible encoding reads alike.

use std::ops::Range;

use glam::DVec3;

use super::digits::{leading_digits, short_decimal};
use crate::error::{Fault, Outcome, Place};

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The start of a line in a sample of text, unless the one before ends in `\` and so continues.
pub fn line_boundary(sample: &[u8]) -> Option<usize> {
    let ends_line = |&end: &usize| sample[..end].trim_ascii_end().last().is_some_and(|&last| last != b'\\');
    memchr::memchr2_iter(b'\n', b'\r', sample).find(ends_line).map(|end| end + 1)
}

/// The line end that a text uses.
pub fn line_end_in(text: &[u8]) -> &'static [u8] {
    let ends: [&[u8]; 3] = [b"\r\n", b"\n", b"\r"];
    ends.into_iter().find(|end| memchr::memmem::find(text, end).is_some()).unwrap_or(b"\n")
}

/// The bytes as text for a message or a name.
pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// Where `text` starts in the file.
    offset: u64,
}

#[inline]
fn ends_word(byte: u8) -> bool {
    byte <= b' ' || byte == b'#' || byte == b'\\'
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], offset: u64) -> Self {
        Self { text, at: if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }, offset }
    }

    /// The place in the file.
    #[inline]
    pub fn position(&self) -> u64 {
        self.offset + self.at as u64
    }

    /// The text at a place in the file.
    pub fn slice(&self, span: Range<u64>) -> &'a [u8] {
        &self.text[(span.start - self.offset) as usize..(span.end - self.offset) as usize]
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    /// The next byte. The text's end reads as a line's end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    /// Passes `literal` if it comes next.
    #[inline]
    pub fn eat<const N: usize>(&mut self, literal: &[u8; N]) -> bool {
        let found = self.rest().first_chunk() == Some(literal);
        self.at += if found { N } else { 0 };
        found
    }

    /// Passes blanks, and says whether the line has another word before its end or a comment.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        self.eat(b" ");
        let next = self.peek();
        next != b'\n' && (!ends_word(next) || self.has_word_after_blanks())
    }

    fn has_word_after_blanks(&mut self) -> bool {
        loop {
            match self.peek() {
                b'\n' | b'\r' | b'#' => return false,
                b'\\' => {
                    let mut after = Self { at: self.at + 1, ..*self };
                    while after.eat(b" ") || after.eat(b"\t") {}
                    if !(after.eat(b"\r\n") || after.eat(b"\n") || after.eat(b"\r")) {
                        return true;
                    }
                    self.at = after.at;
                }
                ..=b' ' => self.at += 1,
                _ => return true,
            }
        }
    }

    /// The text from a place to here, and the blank that comes next. Empty if none does.
    #[inline]
    pub fn since(&self, place: u64) -> &'a [u8] {
        self.text.get((place - self.offset) as usize..=self.at).filter(|_| self.peek() <= b' ').unwrap_or_default()
    }

    /// Passes what [`Self::since`] gave, up to its last blank, if the same words come next.
    #[inline(always)]
    pub fn repeats(&mut self, earlier: &[u8]) -> bool {
        let found = !earlier.is_empty() && self.rest().starts_with(earlier);
        self.at += if found { earlier.len() - 1 } else { 0 };
        found
    }

    /// Moves to the start of the next line.
    #[inline]
    pub fn skip_line(&mut self) {
        if !self.eat(b"\n") {
            self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
            let _ = self.eat(b"\r\n") || self.eat(b"\n") || self.eat(b"\r");
        }
    }

    /// Passes blanks, line ends and comments, and says whether any word is left.
    #[inline(always)]
    pub fn seek_word(&mut self) -> bool {
        if let Some(&bytes) = self.rest().first_chunk::<8>() {
            // Up to seven blanks and line ends at once. The top bit of each byte is set where it is neither.
            let bytes = u64::from_le_bytes(bytes);
            let others = (((bytes & 0x7f7f_7f7f_7f7f_7f7f) + 0x5f5f_5f5f_5f5f_5f5f) | bytes) & 0x8080_8080_8080_8080;
            let blanks = others.trailing_zeros() as usize / 8;
            if blanks < 8 && !ends_word((bytes >> (8 * blanks)) as u8) {
                self.at += blanks;
                return true;
            }
        }
        self.seek_word_slowly()
    }

    fn seek_word_slowly(&mut self) -> bool {
        while !self.has_word() {
            if self.at >= self.text.len() {
                return false;
            }
            self.skip_line();
        }
        true
    }

    /// The next word of this line; empty at its end.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        if !self.has_word() {
            return &[];
        }
        let rest = self.rest();
        let length = rest.iter().skip(1).position(|&byte| ends_word(byte)).map_or(rest.len(), |found| found + 1);
        self.at += length;
        &rest[..length]
    }

    /// Passes the next word if it is `keyword`, in any letter case.
    #[inline(always)]
    pub fn keyword<const N: usize>(&mut self, keyword: &[u8; N]) -> bool {
        let rest = self.rest();
        let found = rest.first_chunk::<N>().is_some_and(|word| {
            word == keyword || word[0] | 0x20 == keyword[0] | 0x20 && word.eq_ignore_ascii_case(keyword)
        }) && rest.get(N).is_none_or(|&byte| ends_word(byte));
        self.at += if found { N } else { 0 };
        found
    }

    /// What is left of the line, without a trailing comment. A `#` inside a word is part of it.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.at += line.len();
        let starts_comment =
            |&k: &usize| k > 0 && line[k - 1] <= b' ' && line.get(k + 1).is_none_or(|&next| next <= b' ');
        line[..memchr::memchr_iter(b'#', line).find(starts_comment).unwrap_or(line.len())].trim_ascii()
    }

    #[inline]
    pub fn at_word_end(&self) -> bool {
        ends_word(self.peek())
    }

    /// The digits that come next, with no sign or blank before them.
    #[inline(always)]
    pub fn digits(&mut self) -> Option<u64> {
        match self.rest().first_chunk().map(|&bytes| leading_digits(bytes)) {
            Some((0, _)) => None,
            Some((count @ ..8, value)) => {
                self.at += count;
                Some(value)
            }
            _ => self.long_digits(),
        }
    }

    fn long_digits(&mut self) -> Option<u64> {
        let digits = self.rest().iter().take_while(|byte| byte.is_ascii_digit());
        let (count, value) = digits
            .fold((0, 0u64), |(count, value), digit| (count + 1, (value * 10 + u64::from(digit - b'0')).min(1 << 53)));
        self.at += count;
        (count > 0).then_some(value)
    }

    /// The whole number that comes next, which need not end its word.
    #[inline(always)]
    pub fn signed_digits(&mut self) -> Option<i64> {
        if let Some(value) = self.digits() {
            return Some(value as i64);
        }
        let sign = if self.eat(b"-") { -1 } else { self.eat(b"+").then_some(1)? };
        Some(sign * self.digits()? as i64)
    }

    /// The next word of this line as a whole number. `3.0` counts as one.
    #[inline]
    pub fn integer(&mut self) -> Outcome<i64> {
        self.has_word();
        let start = self.at;
        if let Some(value) = self.signed_digits().filter(|_| self.at_word_end()) {
            return Ok(value);
        }
        self.at = start;
        let number = self.number()?;
        (number.fract() == 0.0)
            .then_some(number as i64)
            .ok_or_else(|| Self { at: start, ..*self }.expected("a whole number"))
    }

    /// The next word of this line as a number.
    #[inline(always)]
    pub fn number(&mut self) -> Outcome<f64> {
        self.plain_number().map_or_else(|| self.any_number(), Ok)
    }

    /// The next word as a number, on this line or a later one.
    #[inline(always)]
    pub fn number_on_any_line(&mut self) -> Outcome<f64> {
        self.plain_number().map_or_else(
            || {
                self.seek_word();
                self.any_number()
            },
            Ok,
        )
    }

    #[inline(always)]
    fn plain_number(&mut self) -> Option<f64> {
        let (value, length) = short_decimal(self.rest().first_chunk()?)?;
        self.at += length;
        Some(value)
    }

    #[inline(never)]
    fn any_number(&mut self) -> Outcome<f64> {
        self.has_word();
        if let Some(value) = self.plain_number() {
            return Ok(value);
        }
        if let Ok((value, length)) = fast_float2::parse_partial(self.rest())
            && self.text.get(self.at + length).is_none_or(|&next| next <= b' ')
        {
            self.at += length;
            return Ok(value);
        }
        self.unusual_number()
    }

    /// Decimal commas, a comment hard against the number, and Microsoft's spellings of NaN.
    #[cold]
    fn unusual_number(&mut self) -> Outcome<f64> {
        let start = self.clone();
        let word = text(self.word()).to_ascii_lowercase();
        if word.ends_with("1.") && [b"#IND", b"#INF", b"#QNA", b"#SNA"].into_iter().any(|name| self.eat(name)) {
            self.at += self.rest().iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            return Ok(f64::NAN);
        }
        if word.contains("nan(") {
            return Ok(f64::NAN);
        }
        fast_float2::parse(word.replace(',', ".")).map_err(|_| start.expected("a number"))
    }

    #[inline(always)]
    pub fn vector(&mut self) -> Outcome<DVec3> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Fault {
        Fault::at(Place::InText(self.position()), cause)
    }

    /// A fault that quotes what stands where `wanted` should.
    #[cold]
    pub fn expected(&self, wanted: &str) -> Fault {
        let mut ahead = self.clone();
        match ahead.word() {
            [] if ahead.rest().is_empty() => self.fault(format!("expected {wanted}, but the file is cut short")),
            [] => self.fault(format!("expected {wanted}, but the line ends")),
            word => self.fault(format!("expected {wanted}, found `{}`", text(&word[..word.len().min(40)]))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_of_every_length_match_the_standard_parser() {
        for length in 1..=15 {
            for ending in [" trailing text", "\r\n", ""] {
                let digits = &"907182635445362"[..length];
                let line = format!("{digits}{ending}");
                assert_eq!(Scanner::new(line.as_bytes(), 0).integer().unwrap(), digits.parse::<i64>().unwrap());
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 5000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn decimals_match_the_standard_parser(whole in 0..u64::MAX, shift in 0..64u32, fraction: u32, places in 1..11usize, exponent in -25..25i32) {
            for ending in [String::new(), format!("e{exponent:+03}")] {
                let number = format!("-{}.{}{ending}", whole >> shift, &format!("{fraction:010}")[..places]);
                let found = Scanner::new(format!("{number} and more, so that the quick way has room").as_bytes(), 0).number().unwrap();
                proptest::prop_assert_eq!(found.to_bits(), number.parse::<f64>().unwrap().to_bits());
            }
        }
    }

    #[test]
    fn numbers_are_read_as_exporters_spell_them() {
        let mut scanner = Scanner::new(b".5 +1e-002\t-2,25 \\\r\n 3. -1.#IND00 7#note", 0);
        let numbers: Vec<f64> = (0..6).map(|_| scanner.number().unwrap()).collect();
        assert_eq!(format!("{numbers:?}"), "[0.5, 0.01, -2.25, 3.0, NaN, 7.0]");
        assert!(!scanner.has_word());
    }
}
