//! Collecting and sorting, in forms that are cheap for rustc.
//!
//! The standard library's are compiled again for each call: a `collect` as some fifteen functions, and a sort at the
//! size of one of the passes. Every user's first build would pay for that, though the lists here are short.

use std::cmp::Ordering;

/// Gives every iterator `collect_vec`.
pub trait CollectVec: Iterator + Sized {
    /// The same as `collect::<Vec<_>>()`.
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> CollectVec for I {}

/// Like the method of that name.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// Likewise.
pub fn sort<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

/// Sorts, and keeps one of each run of equal items.
pub fn sort_unique<T: Ord>(items: &mut Vec<T>) {
    sort(items);
    items.dedup();
}

fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let places = places(items.len(), &|a, b| compare(&items[a], &items[b]));
    move_to(places, &mut |a, b| items.swap(a, b));
}

/// Where each item belongs. Empty if all are in order.
fn places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut order = Vec::from_iter(0..len);
    order.sort_by(|&a, &b| compare(a, b));
    let mut places = vec![0; len];
    for (place, index) in order.into_iter().enumerate() {
        places[index] = place;
    }
    places
}

fn move_to(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for index in 0..places.len() {
        while places[index] != index {
            let place = places[index];
            swap(index, place);
            places.swap(index, place);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        // Every list of up to six keys below four.
        for len in 0..=6 {
            for digits in 0..1_u32 << (2 * len) {
                let mut items = Vec::from_iter((0..len).map(|index| (digits >> (2 * index) & 3, index)));
                let mut expected = items.clone();
                expected.sort_by_key(|item| item.0);
                super::sort_by_key(&mut items, |item| item.0);
                assert_eq!(items, expected);
            }
        }
    }
}
