//! Text with one record to a line, as PLY and OFF have it.

use super::scanner::Scanner;

/// Moves to the next line that holds a record. Some writers leave comments among them.
#[inline]
pub fn seek_record(scanner: &mut Scanner) -> bool {
    while scanner.seek_word() {
        if scanner.peek() <= b'9' || !scanner.keyword(b"comment") {
            return true;
        }
        scanner.skip_line();
    }
    false
}

pub fn count_records(text: &[u8]) -> u64 {
    // Nearly always each line starts with a number, and counting those starts is a vector loop.
    let (mut starts, mut odd) = (0, 0);
    for (before, after) in text.chunks(255).zip(text[text.len().min(1)..].chunks(255)) {
        let (mut block_starts, mut block_odd) = (0u8, 0u8);
        for (&before, &byte) in before.iter().zip(after) {
            let after_line_end = (before == b'\n') | (before == b'\r');
            let (numeric, line_end) = (byte.wrapping_sub(b'+') <= b'9' - b'+', (byte == b'\n') | (byte == b'\r'));
            block_starts += u8::from(after_line_end & numeric);
            block_odd |= u8::from(after_line_end & !numeric & !line_end);
        }
        (starts, odd) = (starts + u64::from(block_starts), odd | block_odd);
    }
    match text.first() {
        Some(b'+'..=b'9') if odd == 0 => starts + 1,
        Some(b'\n' | b'\r') if odd == 0 => starts,
        _ => {
            let mut scanner = Scanner::new(text, 0);
            std::iter::from_fn(|| seek_record(&mut scanner).then(|| scanner.skip_line())).count() as u64
        }
    }
}
