//! Named items in order, found by their place or by name and occurrence.
//!
//! It is a B-tree whose nodes count the names below them, so that a script which adds or removes
//! one segment after another pays for none of the others. Most messages fit in a single node.

use std::collections::BTreeMap;

use super::names::Name;

/// A node with more children than this is split in two.
const MAX_CHILDREN: usize = 32;

#[derive(Clone)]
pub(super) struct Order<T> {
    len: usize,
    /// `None` while it is the only node, whose few items are sooner counted when asked for.
    counts: Option<BTreeMap<Name, usize>>,
    children: Children<T>,
}

#[derive(Clone)]
enum Children<T> {
    Items(Vec<(Name, T)>),
    Nodes(Vec<Order<T>>),
}

impl<T> Order<T> {
    pub fn new(items: Vec<(Name, T)>) -> Self {
        if items.len() <= MAX_CHILDREN {
            return Self {
                len: items.len(),
                counts: None,
                children: Children::Items(items),
            };
        }
        let mut level = grouped(items, Self::leaf);
        while level.len() > MAX_CHILDREN {
            level = grouped(level, Self::branch);
        }
        Self::branch(level)
    }

    fn leaf(items: Vec<(Name, T)>) -> Self {
        Self {
            len: items.len(),
            counts: Some(totals(items.iter().map(|(name, _)| (name, &1)))),
            children: Children::Items(items),
        }
    }

    fn branch(nodes: Vec<Self>) -> Self {
        let counts = nodes.iter().flat_map(|node| node.counts.iter().flatten());
        Self {
            len: nodes.iter().map(Self::len).sum(),
            counts: Some(totals(counts)),
            children: Children::Nodes(nodes),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn count(&self, name: Name) -> usize {
        match &self.counts {
            Some(counts) => counts.get(&name).copied().unwrap_or(0),
            None => self.count_before(name, self.len),
        }
    }

    pub fn get(&self, place: usize) -> &(Name, T) {
        match &self.children {
            Children::Items(items) => &items[place],
            Children::Nodes(nodes) => {
                let (index, place) = locate(nodes, place);
                nodes[index].get(place)
            }
        }
    }

    pub fn get_mut(&mut self, place: usize) -> &mut T {
        match &mut self.children {
            Children::Items(items) => &mut items[place].1,
            Children::Nodes(nodes) => {
                let (index, place) = locate(nodes, place);
                nodes[index].get_mut(place)
            }
        }
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = &(Name, T)> + '_> {
        match &self.children {
            Children::Items(items) => Box::new(items.iter()),
            Children::Nodes(nodes) => Box::new(nodes.iter().flat_map(Self::iter)),
        }
    }

    /// How many items with this name stand before the place.
    pub fn count_before(&self, name: Name, place: usize) -> usize {
        match &self.children {
            Children::Items(items) => items[..place].iter().filter(|it| it.0 == name).count(),
            Children::Nodes(nodes) => {
                let (index, place) = locate(nodes, place);
                let passed = nodes[..index].iter().map(|node| node.count(name));
                passed.sum::<usize>() + nodes[index].count_before(name, place)
            }
        }
    }

    /// The place of the item with this name that follows `skip` others with it.
    pub fn place(&self, name: Name, mut skip: usize) -> Option<usize> {
        let nodes = match &self.children {
            Children::Items(items) => {
                let mut places = (0..items.len()).filter(|&place| items[place].0 == name);
                return places.nth(skip);
            }
            Children::Nodes(nodes) => nodes,
        };
        let mut passed = 0;
        for node in nodes {
            let Some(left) = skip.checked_sub(node.count(name)) else {
                return Some(passed + node.place(name, skip)?);
            };
            skip = left;
            passed += node.len;
        }
        None
    }

    pub fn insert(&mut self, place: usize, item: (Name, T)) {
        if let Some(right) = self.insert_below(place, item) {
            let left = std::mem::replace(self, Self::leaf(Vec::new()));
            *self = Self::branch(vec![left, right]);
        }
    }

    /// Returns the second half of this node, if the item made it too large.
    fn insert_below(&mut self, place: usize, item: (Name, T)) -> Option<Self> {
        self.len += 1;
        if let Some(counts) = &mut self.counts {
            *counts.entry(item.0).or_default() += 1;
        }
        let [left, right] = match &mut self.children {
            Children::Items(items) => {
                items.insert(place, item);
                halves(items)?.map(Self::leaf)
            }
            Children::Nodes(nodes) => {
                let (index, place) = locate(nodes, place);
                let split = nodes[index].insert_below(place, item)?;
                nodes.insert(index + 1, split);
                halves(nodes)?.map(Self::branch)
            }
        };
        *self = left;
        Some(right)
    }

    /// Takes out an item, which must not be the only one.
    pub fn remove(&mut self, place: usize) -> (Name, T) {
        let item = match &mut self.children {
            Children::Items(items) => items.remove(place),
            Children::Nodes(nodes) => {
                let (index, place) = locate(nodes, place);
                let item = nodes[index].remove(place);
                if nodes[index].len == 0 {
                    nodes.remove(index);
                }
                item
            }
        };
        self.len -= 1;
        if let Some(counts) = &mut self.counts {
            counts.entry(item.0).and_modify(|count| *count -= 1);
        }
        item
    }
}

/// The node that holds the place, and the place within it. The last node also holds the end.
fn locate<T>(nodes: &[Order<T>], mut place: usize) -> (usize, usize) {
    let mut index = 0;
    while index + 1 < nodes.len() && place >= nodes[index].len {
        place -= nodes[index].len;
        index += 1;
    }
    (index, place)
}

fn totals<'a>(counts: impl Iterator<Item = (&'a Name, &'a usize)>) -> BTreeMap<Name, usize> {
    let mut totals = BTreeMap::new();
    for (name, count) in counts {
        *totals.entry(*name).or_default() += *count;
    }
    totals
}

/// Takes the children, in two halves, if they are too many for one node.
fn halves<C>(children: &mut Vec<C>) -> Option<[Vec<C>; 2]> {
    if children.len() <= MAX_CHILDREN {
        return None;
    }
    let right = children.split_off(children.len() / 2);
    children.shrink_to_fit();
    Some([std::mem::take(children), right])
}

fn grouped<C, T>(children: Vec<C>, node: fn(Vec<C>) -> Order<T>) -> Vec<Order<T>> {
    let groups = 0..children.len().div_ceil(MAX_CHILDREN);
    let mut children = children.into_iter();
    groups
        .map(|_| node(children.by_ref().take(MAX_CHILDREN).collect()))
        .collect()
}
