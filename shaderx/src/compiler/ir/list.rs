//! A list that needs no allocation while it is short, as an instruction's operands nearly always are.
//!
//! The `smallvec` crate does the same, but reaches its items through several calls, which an unoptimised
//! build script pays for at every use. Here it is one `match`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

/// A variant for each length would cost a jump at every use, which the processor often mispredicts.
#[derive(Clone, Default)]
pub(crate) enum List<T> {
    #[default]
    Empty,
    /// The length, from 1, and the items. Any value fills the rest.
    Short(u8, [T; 4]),
    #[expect(clippy::box_collection, reason = "a bare `Vec` makes every instruction a fifth larger")]
    Long(Box<Vec<T>>),
}

impl<T: Copy> List<T> {
    pub fn push(&mut self, item: T) {
        match self {
            Self::Empty => *self = Self::Short(1, [item; 4]),
            Self::Short(4, [a, b, c, d]) => *self = vec![*a, *b, *c, *d, item].into(),
            Self::Short(len, items) => {
                items[*len as usize] = item;
                *len += 1;
            }
            Self::Long(items) => items.push(item),
        }
    }

    pub fn extend_from_slice(&mut self, items: &[T]) {
        for &item in items {
            self.push(item);
        }
    }

    /// Changes it in any way that a `Vec` can be changed.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Vec<T>)) {
        let mut items = self.to_vec();
        edit(&mut items);
        *self = items.into();
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Empty => &[],
            Self::Short(len, items) => &items[..*len as usize],
            Self::Long(items) => items,
        }
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Empty => &mut [],
            Self::Short(len, items) => &mut items[..*len as usize],
            Self::Long(items) => items,
        }
    }
}

impl<T: Copy> From<&[T]> for List<T> {
    fn from(items: &[T]) -> Self {
        match *items {
            [] => Self::Empty,
            [a] => Self::Short(1, [a, a, a, a]),
            [a, b] => Self::Short(2, [a, b, a, a]),
            [a, b, c] => Self::Short(3, [a, b, c, a]),
            [a, b, c, d] => Self::Short(4, [a, b, c, d]),
            _ => items.to_vec().into(),
        }
    }
}

impl<T: Copy, const N: usize> From<[T; N]> for List<T> {
    fn from(items: [T; N]) -> Self {
        items.as_slice().into()
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        Self::Long(Box::new(items))
    }
}

impl<T: Copy> Extend<T> for List<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T: Copy> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::Empty;
        list.extend(items);
        list
    }
}

impl<'l, T> IntoIterator for &'l List<T> {
    type Item = &'l T;
    type IntoIter = std::slice::Iter<'l, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'l, T> IntoIterator for &'l mut List<T> {
    type Item = &'l mut T;
    type IntoIter = std::slice::IterMut<'l, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

// A short list can be `Long` too, so these go by the items alone.
impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: Hash> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use super::List;

    #[test]
    fn it_holds_what_a_vec_holds_at_every_length() {
        let (mut pushed, mut expected, hasher) = (List::Empty, Vec::new(), RandomState::new());
        for item in 0..9_u32 {
            for list in [&pushed, &expected.as_slice().into(), &expected.clone().into(), &(0..item).collect()] {
                assert_eq!(**list, *expected);
                assert_eq!((list, hasher.hash_one(list)), (&pushed, hasher.hash_one(&pushed)));
            }
            pushed.push(item);
            expected.push(item);
        }
    }
}
