//! Writing lines of words and numbers.

/// Text that is being put together. Each number gets a space before it.
pub trait Words {
    fn word(&mut self, word: &str);

    fn reals(&mut self, values: impl IntoIterator<Item = f32>) {
        values.into_iter().for_each(|value| self.word(zmij::Buffer::new().format(value)));
    }

    fn integers(&mut self, values: impl IntoIterator<Item = u32>) {
        values.into_iter().for_each(|value| self.word(itoa::Buffer::new().format(value)));
    }
}

impl Words for Vec<u8> {
    #[inline]
    fn word(&mut self, word: &str) {
        if self.last().is_some_and(|&last| last != b'\n') {
            self.push(b' ');
        }
        self.extend_from_slice(word.as_bytes());
    }
}
