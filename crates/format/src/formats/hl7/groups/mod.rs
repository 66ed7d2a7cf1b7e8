//! Sorting a message's segments into the groups of its structure.
//!
//! Every segment gets a place. One that the structure does not expect where it stands, such as a
//! Z-segment, stays in the group of the segment before it.

#[cfg(test)]
mod tests;

use serde::Serialize;

use super::standard::Member;

const ANY: &str = "*";
/// Earlier results inside an order, which start with an ORC like the next order does.
const PRIOR: &str = "PRIOR";
/// So many segments are searched for one that a group requires, which keeps the cost linear.
const LOOK_AHEAD: usize = 50;

#[derive(Debug, Serialize)]
pub struct Group {
    pub name: &'static str,
    pub children: Vec<Child>,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Child {
    /// Its place in the message, from 0.
    Segment(usize),
    Group(Group),
}

/// Where a message departs from its structure.
#[derive(Debug, PartialEq, Eq)]
pub enum Departure {
    /// The segment at this place.
    Unexpected(usize),
    /// A required segment, or choice of them, should stand before this place.
    Missing(&'static str, usize),
}

/// A segment, as far as its place in the structure goes.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub name: &'a str,
    /// Whether it is an ORC that starts earlier results.
    pub is_prior: bool,
}

impl Line<'_> {
    fn is_local(&self) -> bool {
        self.name.is_empty() || self.name.starts_with('Z')
    }
}

/// A group that can still take segments.
struct Open {
    group: Group,
    members: &'static [Member],
    /// The member that took the last segment.
    at: Option<usize>,
    /// The segments that it has taken, each name once.
    seen: Vec<&'static str>,
}

/// How a segment may open a group.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// As one of those that it starts with.
    Start,
    /// From within, since the group's start is missing. A mere note or diagnosis opens none.
    Within,
}

impl Member {
    fn is(&self, segment: &str) -> bool {
        self.name.split('|').any(|name| name == segment)
    }

    pub(super) fn holds(&self, segment: &str) -> bool {
        self.is(segment) || self.members.iter().any(|it| it.holds(segment))
    }

    /// Whether it, or a group in it, requires the segment or has it first.
    fn depends_on(&self, segment: &str) -> bool {
        let mut members = self.members.iter().enumerate();
        members
            .any(|(at, it)| it.is(segment) && (it.is_required || at == 0) || it.depends_on(segment))
    }

    /// Whether a second such segment can only mean another of this group, as a second OBR does.
    fn has_one(&self, segment: &str) -> bool {
        let mut single = self.members.iter().filter(|it| !it.repeats);
        single.any(|it| it.members.first().unwrap_or(it).is(segment))
    }

    fn starts_with(&self, segment: &str) -> bool {
        let required = self
            .members
            .iter()
            .position(|it| it.first_required().is_some());
        let leading = &self.members[..required.map_or(self.members.len(), |at| at + 1)];
        self.is(segment) || leading.iter().any(|it| it.starts_with(segment))
    }

    /// The first segment that cannot be left out. A required group may have none.
    fn first_required(&self) -> Option<&'static str> {
        match self.members.is_empty() {
            _ if !self.is_required => None,
            true => Some(self.name),
            false => self.members.iter().find_map(Self::first_required),
        }
    }

    fn takes(&self, segment: &str, fit: Fit) -> bool {
        match fit {
            Fit::Start => self.starts_with(segment),
            Fit::Within => self.name == ANY || self.depends_on(segment),
        }
    }
}

pub fn sort_into_groups(
    (name, members): (&'static str, &'static [Member]),
    lines: &[Line],
) -> (Group, Vec<Departure>) {
    let mut sorter = Sorter {
        open: vec![Open::new(name, members)],
        departures: Vec::new(),
    };
    for (place, line) in lines.iter().enumerate() {
        if !line.is_local() {
            sorter.find_group(*line, &lines[place + 1..], place);
        }
        sorter
            .innermost()
            .group
            .children
            .push(Child::Segment(place));
    }
    sorter.close_down_to(0, lines.len());
    sorter.note_skipped(members.len(), lines.len());
    (sorter.open.remove(0).group, sorter.departures)
}

impl Open {
    fn new(name: &'static str, members: &'static [Member]) -> Self {
        let children = Vec::new();
        Self {
            group: Group { name, children },
            members,
            at: None,
            seen: Vec::new(),
        }
    }

    fn has_seen(&self, segment: &str) -> bool {
        self.seen
            .iter()
            .any(|names| names.split('|').any(|it| it == segment))
    }

    /// Whether going on to the member at `at` would pass over the first segment that the group
    /// requires, though that is about to come. A TQ1 between ORC and OBR would split their order.
    fn is_too_early_for(&self, at: usize, ahead: &[Line]) -> bool {
        let required = (self.members.iter()).position(|it| it.first_required().is_some());
        let Some(required) = required.filter(|&it| self.at < Some(it) && it < at) else {
            return false;
        };
        (ahead.iter().take(LOOK_AHEAD))
            .take_while(|it| !self.has_seen(it.name))
            .any(|it| self.members[required].starts_with(it.name))
    }

    /// Whether the segment could start another of the inner groups that this one is a list of.
    fn could_go_on_with(&self, segment: &str) -> bool {
        let current = self.at.map(|at| &self.members[at]);
        current.is_some_and(|it| it.is_required && it.repeats && it.starts_with(segment))
    }
}

struct Sorter {
    /// From the whole message inwards.
    open: Vec<Open>,
    departures: Vec<Departure>,
}

impl Sorter {
    fn innermost(&mut self) -> &mut Open {
        self.open.last_mut().expect("the message itself stays open")
    }

    /// Leaves the group that the segment belongs to as the innermost.
    fn find_group(&mut self, line: Line, ahead: &[Line], place: usize) {
        let found = [Fit::Start, Fit::Within].into_iter().find_map(|fit| {
            let mut depths = (0..self.open.len()).rev();
            depths.find_map(|depth| Some((depth, self.member_for(depth, line, ahead, fit)?)))
        });
        let Some((depth, mut at)) = found else {
            return self.departures.push(Departure::Unexpected(place));
        };
        self.close_down_to(depth, place);
        loop {
            self.note_skipped(at, place);
            let open = self.innermost();
            let member = &open.members[at];
            open.at = Some(at);
            if member.members.is_empty() {
                let lacking = self
                    .open
                    .iter_mut()
                    .filter(|it| !it.seen.contains(&member.name));
                return lacking.for_each(|it| it.seen.push(member.name));
            }
            self.open.push(Open::new(member.name, &member.members));
            let first = |fit| {
                member
                    .members
                    .iter()
                    .position(|it| it.takes(line.name, fit))
            };
            at = first(Fit::Start)
                .or_else(|| first(Fit::Within))
                .unwrap_or(0);
        }
    }

    /// The member of an open group that takes the segment: the current one again, or a later one.
    fn member_for(&self, depth: usize, line: Line, ahead: &[Line], fit: Fit) -> Option<usize> {
        let open = &self.open[depth];
        let next = (ahead.iter().find(|it| !it.is_local())).map_or("", |it| it.name);
        (open.at.unwrap_or(0)..open.members.len()).find(|&at| {
            let (member, is_repeat) = (&open.members[at], open.at == Some(at));
            let is_new_order = matches!(line.name, "ORC" | "OBR") && !line.is_prior;
            let is_closed_to_it = is_new_order
                && member.name.contains(PRIOR)
                && (member.name.starts_with(PRIOR) || is_repeat && line.name == "ORC");
            if !member.takes(line.name, fit) || is_closed_to_it || is_repeat && !member.repeats {
                return false;
            }
            match self.open.get(depth + 1).filter(|_| is_repeat) {
                Some(current) if current.could_go_on_with(line.name) => false,
                Some(current) if fit == Fit::Start => {
                    current.has_seen(line.name) || goes_on_as_start(member, line.name, next)
                }
                Some(current) => current.has_seen(line.name) && member.has_one(line.name),
                None if open.is_too_early_for(at, ahead) => false,
                // The group is about to start properly, so this is a stray before it.
                None => fit == Fit::Start || !member.starts_with(next),
            }
        })
    }

    fn close_down_to(&mut self, depth: usize, place: usize) {
        while self.open.len() > depth + 1 {
            let end = self.innermost().members.len();
            self.note_skipped(end, place);
            let closed = self.open.pop().map(|it| Child::Group(it.group));
            self.innermost().group.children.extend(closed);
        }
    }

    /// Notes what the innermost group requires between its current member and the one at `until`.
    fn note_skipped(&mut self, until: usize, place: usize) {
        let open = self.innermost();
        let skipped = open.members.get(open.at.map_or(0, |at| at + 1)..until);
        let required = skipped
            .into_iter()
            .flatten()
            .filter_map(Member::first_required);
        self.departures
            .extend(required.map(|name| Departure::Missing(name, place)));
    }
}

/// Whether a segment that the current group lacks starts the next one, and is not just late, as an
/// ORC after its OBR is.
fn goes_on_as_start(group: &Member, segment: &str, next: &str) -> bool {
    let opened = group.members.iter().find(|it| it.starts_with(segment));
    let goes_on = |it: &Member| match it.members.is_empty() {
        true => it.is_required,
        false => goes_on_as_start(it, segment, next),
    };
    group.starts_with(next) || opened.is_some_and(goes_on)
}
