//! Finding an item that is usually among the newest.

use std::collections::VecDeque;

/// The newest items, which are tried in turn. A binary search would begin among old ones, which have left the cache.
const NEWEST: usize = 6;

/// As `binary_search_by_key`, for `items` that are oldest first.
#[inline]
pub(super) fn find<T, K: Ord>(items: &VecDeque<T>, wanted: K, key: impl Fn(&T) -> K) -> Result<usize, usize> {
    match items.iter().enumerate().rev().take(NEWEST).find(|(_, item)| key(item) <= wanted) {
        Some((index, item)) if key(item) == wanted => Ok(index),
        Some((index, _)) => Err(index + 1),
        None => items.binary_search_by_key(&wanted, key),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_answers_as_a_binary_search_does() {
        for count in 0..20 {
            let items: VecDeque<i32> = (0..count).map(|item| 2 * item).collect();
            for wanted in -1..=2 * count {
                assert_eq!(find(&items, wanted, |&item| item), items.binary_search(&wanted));
            }
        }
    }
}
