//! One bit for each sample, so that 64 edges or cells are tested at once.
//!
//! A layer of outside samples lies all round the volume and caps the surface. Indices here count from it.

use rayon::prelude::*;

pub struct Inside {
    /// Rows in one plane.
    pub rows: usize,
    pub planes: usize,
    words: usize,
    /// Each row ends in a spare word, and a spare plane and row follow the last.
    bits: Vec<u64>,
}

impl Inside {
    pub fn new<T: Copy + Into<f32> + Sync>(samples: &[T], [width, height, depth]: [usize; 3], level: f32) -> Self {
        let (rows, planes, words) = (height + 2, depth + 2, (width + 2).div_ceil(64) + 1);
        let mut bits = vec![0u64; ((planes + 1) * rows + 1) * words];
        let pairs = bits[rows * words..].par_chunks_mut(rows * words).zip(samples.par_chunks((width * height).max(1)));
        pairs.for_each(|(plane, samples)| {
            let mut flags = vec![0u8; 64 * words];
            for (row, samples) in plane[words..].chunks_mut(words).zip(samples.chunks(width)) {
                flags[1..].iter_mut().zip(samples).for_each(|(flag, &sample)| *flag = u8::from(sample.into() >= level));
                // The product gathers the lowest bits of eight bytes in the highest byte.
                let gather =
                    |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
                for (word, flags) in row.iter_mut().zip(flags.as_chunks::<8>().0.as_chunks::<8>().0) {
                    *word = u64::from_le_bytes(flags.each_ref().map(gather));
                }
            }
        });
        Self { rows, planes, words, bits }
    }

    /// The samples of a word, and their neighbours along x.
    #[inline]
    fn pair(&self, row: usize, word: usize) -> [u64; 2] {
        let at = row * self.words + word;
        [self.bits[at], self.bits[at] >> 1 | self.bits[at + 1] << 63]
    }

    /// Calls `visit` with the x and the axis of each crossed edge that leads up from a row.
    #[inline]
    pub fn for_each_crossing(&self, row: usize, mut visit: impl FnMut(usize, usize)) {
        for word in 0..self.words - 1 {
            let [own, right] = self.pair(row, word);
            for (axis, other) in
                [right, self.pair(row + 1, word)[0], self.pair(row + self.rows, word)[0]].into_iter().enumerate()
            {
                ones(own ^ other).for_each(|bit| visit(64 * word + bit, axis));
            }
        }
    }

    /// Calls `visit` with the x and the pattern of each cell of a row that the surface passes through.
    #[inline]
    pub fn for_each_cell(&self, row: usize, mut visit: impl FnMut(usize, usize)) {
        for word in 0..self.words - 1 {
            let corners = [0, 1, self.rows, self.rows + 1].map(|step| self.pair(row + step, word));
            let corners = corners.as_flattened();
            for bit in ones(corners.iter().fold(0, |mixed, corner| mixed | corner ^ corners[0])) {
                visit(
                    64 * word + bit,
                    corners.iter().rev().fold(0, |pattern, corner| pattern << 1 | (corner >> bit & 1) as usize),
                );
            }
        }
    }
}

#[inline]
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
