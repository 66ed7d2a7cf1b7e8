//! One page of a listing.

use anyhow::Result;

use super::operator::Refusal;

pub const DEFAULT_PAGE: usize = 50;
const MAX_PAGE_SIZE: usize = 1000;

/// Returns a page, and its last item if another page follows. To find that out, it asks `fetch` for
/// one item more than the page holds.
pub fn page<T: Clone>(
    limit: usize,
    fetch: impl FnOnce(usize) -> Result<Vec<T>>,
) -> Result<(Vec<T>, Option<T>)> {
    check_limit(limit)?;
    let mut items = fetch(limit + 1)?;
    let has_more = items.len() > limit;
    items.truncate(limit);
    let last = items.last().filter(|_| has_more).cloned();
    Ok((items, last))
}

pub fn check_limit(limit: usize) -> Result<(), Refusal> {
    let text = format!("the limit must be from 1 to {MAX_PAGE_SIZE}");
    match (1..=MAX_PAGE_SIZE).contains(&limit) {
        true => Ok(()),
        false => Err(Refusal::invalid(text)),
    }
}
