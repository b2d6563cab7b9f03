//! Parallel building blocks whose results do not depend on the number of threads.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Pod;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// Items in one task: enough to hide the scheduling, few enough to stay in cache.
pub const BLOCK: usize = 8192;

/// `0..count` in ranges of `size`.
pub fn ranges(count: usize, size: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    (0..count.div_ceil(size)).into_par_iter().map(move |block| block * size..count.min((block + 1) * size))
}

/// `0..count` in ranges of [`BLOCK`].
pub fn blocks(count: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    ranges(count, BLOCK)
}

/// `value(0), value(1), …`
pub fn tabulate<T: Send>(count: usize, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    (0..count).into_par_iter().with_min_len(BLOCK).map(value).collect()
}

/// The numbers below `count` that pass `test`, in order.
pub fn select(count: usize, test: impl Fn(usize) -> bool + Sync) -> Vec<u32> {
    let parts: Vec<Vec<u32>> =
        blocks(count).map(|block| block.filter(|&item| test(item)).map(|item| item as u32).collect()).collect();
    parts.concat()
}

/// Cuts `whole` into consecutive slices of the given lengths.
pub fn split_mut<T>(mut whole: &mut [T], lengths: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.into_iter().map(|length| whole.split_off_mut(..length).expect("the lengths fit")).collect()
}

/// Joins one slice from each part.
pub fn concat<P: Sync, T: Pod + Send + Sync>(parts: &[P], slice: impl Fn(&P) -> &[T] + Sync) -> Vec<T> {
    let lengths = || parts.iter().map(|part| slice(part).len());
    let mut whole = bytemuck::zeroed_vec(lengths().sum());
    split_mut(&mut whole, lengths()).into_par_iter().zip(parts).for_each(|(to, part)| to.copy_from_slice(slice(part)));
    whole
}

/// Each value's sum of those before it, with the total at the end.
pub fn starts(lengths: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut starts = vec![0];
    starts.extend(lengths.into_iter().scan(0, |total, length| {
        *total += length;
        Some(*total)
    }));
    starts
}

/// Cells that several threads may write, each starting at `value`.
pub fn atomics(count: usize, value: u32) -> Vec<AtomicU32> {
    tabulate(count, |_| AtomicU32::new(value))
}

/// The values that [`atomics`] ended with.
pub fn settled(cells: Vec<AtomicU32>) -> Vec<u32> {
    cells.into_iter().map(AtomicU32::into_inner).collect()
}

/// Items sorted into classes, which are numbered in order of first appearance.
pub struct Classes {
    pub of_item: Vec<u32>,
    pub first_item: Vec<u32>,
}

impl Classes {
    /// Groups the items with equal keys.
    pub fn by_key<K: Hash + Eq>(count: usize, key: impl Fn(usize) -> K + Sync) -> Self {
        Self::from_first_equal(first_equal(count, key))
    }

    /// Numbers the classes, given for each item the first one in its class.
    pub fn from_first_equal(mut first: Vec<u32>) -> Self {
        let first_item = select(first.len(), |item| first[item] as usize == item);
        if first_item.len() < first.len() {
            let mut classes = 0;
            for item in 0..first.len() {
                let earlier = first[item] as usize;
                first[item] = if earlier == item { classes } else { first[earlier] };
                classes += u32::from(earlier == item);
            }
        }
        Self { of_item: first, first_item }
    }
}

/// For each item, the first one with the same key. Threads share one open-addressed table.
pub fn first_equal<K: Hash + Eq>(count: usize, key: impl Fn(usize) -> K + Sync) -> Vec<u32> {
    const EMPTY: u32 = u32::MAX;
    let slots = (count * 2).clamp(1, u32::MAX as usize);
    let table = atomics(slots, EMPTY);
    let mut slot_of_item = vec![0u32; count];
    slot_of_item.par_chunks_mut(BLOCK).zip(blocks(count)).for_each(|(homes, block)| {
        // Hashing first and touching each slot lets the cache misses overlap.
        let mut touched = 0;
        for (home, item) in homes.iter_mut().zip(block.clone()) {
            let hash = FxBuildHasher.hash_one(key(item)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            *home = ((hash * slots as u64) >> 32) as u32;
            touched ^= table[*home as usize].load(Relaxed);
        }
        std::hint::black_box(touched);
        for (slot, item) in homes.iter_mut().zip(block) {
            while let Err(other) = table[*slot as usize].compare_exchange(EMPTY, item as u32, Relaxed, Relaxed) {
                if key(other as usize) == key(item) {
                    if other > item as u32 {
                        table[*slot as usize].fetch_min(item as u32, Relaxed);
                    }
                    break;
                }
                *slot = if *slot as usize + 1 == slots { 0 } else { *slot + 1 };
            }
        }
    });
    slot_of_item.par_chunks_mut(BLOCK).for_each(|slots| {
        slots.iter_mut().for_each(|slot| *slot = table[*slot as usize].load(Relaxed));
    });
    slot_of_item
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_numbered_by_first_appearance() {
        let classes = Classes::by_key(5 * BLOCK, |item| (item * 7) % 1000);
        assert_eq!(classes.first_item, (0..1000).collect::<Vec<u32>>());
        assert!(classes.of_item.iter().enumerate().all(|(item, &class)| class as usize == item % 1000));
    }
}
