//! Reading the usual numbers eight digits at a time, each in a byte of one register.

const POWERS: [f64; 23] = [
    1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];
/// More digits than this may not be exact in double precision.
const MOST_DIGITS: usize = 15;

/// How many digits these bytes begin with, and their value if there are any.
#[inline(always)]
pub fn leading_digits(bytes: [u8; 8]) -> (usize, u64) {
    let values = u64::from_le_bytes(bytes) ^ 0x3030_3030_3030_3030;
    let others = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
    let count = others.trailing_zeros() / 8;
    let pairs = values.wrapping_shl(64 - 8 * count).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    (count as usize, fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// A whole word with a point and few digits, after at most one space, and the bytes that it takes.
///
/// Its digits and its power of ten are both exact in double precision, so one operation rounds it
/// rightly (Clinger, 1990).
#[inline(always)]
pub fn short_decimal(text: &[u8; 40]) -> Option<(f64, usize)> {
    let digits_at = |at: usize| text.get(at..)?.first_chunk().map(|&bytes| leading_digits(bytes));
    let start = usize::from(text[0] == b' ');
    let negative = text[start] == b'-';
    let first = start + usize::from(negative);
    let (whole_count, whole) = digits_at(first)?;
    let (mut places, fraction) = digits_at(first + whole_count + 1)?;
    if (whole_count == 0) | (places == 0) | (text[first + whole_count] != b'.') {
        return None;
    }
    let mut digits = whole as i64 as f64 * POWERS[places] + fraction as i64 as f64;
    if places == 8 {
        let (more, value) =
            digits_at(first + whole_count + 9).filter(|(more, _)| whole_count + 8 + more <= MOST_DIGITS)?;
        (digits, places) = (digits * POWERS[more] + if more > 0 { value as i64 as f64 } else { 0.0 }, places + more);
    }
    let (mut end, mut exponent) = (first + whole_count + 1 + places, -(places as i64));
    if *text.get(end)? > b' ' {
        let (&[b'e' | b'E', sign @ (b'+' | b'-')], _) = text[end..].split_first_chunk()? else { return None };
        let (count, value) = digits_at(end + 2).filter(|(count, _)| (1..4).contains(count))?;
        (end, exponent) = (end + 2 + count, exponent + if sign == b'-' { -(value as i64) } else { value as i64 });
        text.get(end).filter(|&&next| next <= b' ')?;
    }
    let power = *POWERS.get(exponent.unsigned_abs() as usize)?;
    let size = if exponent < 0 { digits / power } else { digits * power };
    Some((f64::from_bits(size.to_bits() | u64::from(negative) << 63), end))
}
