//! Sorting a message's segments into the groups of its structure.
//!
//! Every segment gets a place. One that the structure does not expect where it stands, such as a
//! Z-segment, stays in the group of the segment before it.

use serde::Serialize;

use super::standard::Member;

const ANY: &str = "*";
/// Earlier results inside an order, which start with an ORC like the next order does.
const PRIOR: &str = "PRIOR";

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
    /// From anywhere within, since the group's start is missing.
    Anywhere,
}

impl Member {
    fn is(&self, segment: &str) -> bool {
        self.name.split('|').any(|name| name == segment)
    }

    pub(super) fn holds(&self, segment: &str) -> bool {
        self.is(segment) || self.members.iter().any(|it| it.holds(segment))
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
            Fit::Anywhere => self.name == ANY || self.holds(segment),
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
    let is_local = |line: &&Line| line.name.is_empty() || line.name.starts_with('Z');
    for (place, line) in lines.iter().enumerate() {
        if !is_local(&line) {
            let next = lines[place + 1..].iter().find(|it| !is_local(it));
            sorter.find_group(*line, next.map_or("", |it| it.name), place);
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
    fn find_group(&mut self, line: Line, next: &str, place: usize) {
        let found = [Fit::Start, Fit::Anywhere].into_iter().find_map(|fit| {
            let mut depths = (0..self.open.len()).rev();
            depths.find_map(|depth| Some((depth, self.member_for(depth, line, next, fit)?)))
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
                .or_else(|| first(Fit::Anywhere))
                .unwrap_or(0);
        }
    }

    /// The member of an open group that takes the segment: the current one again, or a later one.
    fn member_for(&self, depth: usize, line: Line, next: &str, fit: Fit) -> Option<usize> {
        let open = &self.open[depth];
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
                Some(current) => {
                    current.has_seen(line.name)
                        || fit == Fit::Start && goes_on_as_start(member, line.name, next)
                }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::standard::{Standard, VERSIONS};
    use super::*;

    fn sorted(version: &str, structure: &str, names: &[&str]) -> (Group, Vec<Departure>) {
        let structure = Standard::nearest(version)
            .structure(["", "", structure])
            .unwrap();
        let lines = names.iter().map(|&name| Line {
            name: if name == "PR" { "ORC" } else { name },
            is_prior: name == "PR",
        });
        sort_into_groups(structure, &Vec::from_iter(lines))
    }

    /// The segments, with a bracket around each group of this name.
    fn shown(group: &Group, marked: &str, names: &[&str]) -> String {
        let show = |child: &Child| match child {
            Child::Segment(place) => names[*place].to_owned(),
            Child::Group(it) if it.name == marked => format!("[{}]", shown(it, marked, names)),
            Child::Group(it) => shown(it, marked, names),
        };
        Vec::from_iter(group.children.iter().map(show)).join(" ")
    }

    #[test]
    fn segments_fall_into_their_groups_whatever_stands_between() {
        for (structure, marked, expected, departures) in [
            (
                "ORU_R01",
                "ORDER_OBSERVATION",
                "MSH PID [OBR NTE OBX ZDS NTE] [ORC OBR OBX] [OBR]",
                0,
            ),
            (
                "ORU_R01",
                "OBSERVATION",
                "MSH OBR NTE [OBX NTE NTE] [OBX] SPM OBX",
                0,
            ),
            (
                "ORU_R01",
                "PATIENT_RESULT",
                "MSH [PID OBR OBX] [PID PV1 OBR]",
                0,
            ),
            (
                "ORU_R01",
                "ORDER_OBSERVATION",
                "MSH PID [OBR ORC OBX PV1 OBX] [OBR]",
                2,
            ),
            (
                "ORU_R01",
                "ORDER_OBSERVATION",
                "MSH PID PV1 NTE [OBR OBX]",
                1,
            ),
            (
                "ORU_R01",
                "ORDER_OBSERVATION",
                "MSH PID [OBX OBX] [OBR OBX]",
                1,
            ),
            ("ORM_O01", "ORDER", "MSH PID [OBR] [OBR NTE]", 2),
            (
                "OML_O21",
                "ORDER",
                "MSH PID [ORC OBR OBX] [ORC OBR PR OBR OBX] [ORC OBR]",
                0,
            ),
            (
                "ADT_A01",
                "INSURANCE",
                "MSH EVN PID PV1 NK1 [IN1 IN2] [IN1]",
                1,
            ),
        ] {
            let plain = expected.replace(['[', ']'], "");
            let names = Vec::from_iter(plain.split(' '));
            let (group, found) = sorted("2.5.1", structure, &names);
            assert_eq!(shown(&group, marked, &names), expected);
            assert_eq!(found.len(), departures, "{expected}: {found:?}");
        }
    }

    #[test]
    fn what_is_missing_is_named_with_its_place() {
        let (_, found) = sorted("2.5.1", "ADT_A01", &["MSH", "PID"]);
        assert_eq!(
            found,
            [Departure::Missing("EVN", 1), Departure::Missing("PV1", 2)]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_segment_keeps_its_order(
            version in 0..VERSIONS.len(),
            structure in proptest::sample::select(&["ORU_R01", "OML_O21", "ADT_A01", "RDE_O11", "MFN_M01"][..]),
            names in proptest::collection::vec(proptest::sample::select(&["PID", "PV1", "ORC", "PR", "OBR", "OBX", "NTE", "SPM", "RXE", "MFE", "ZZZ", "MSH"][..]), 0..30),
        ) {
            let (group, _) = sorted(VERSIONS[version].0, structure, &names);
            prop_assert_eq!(shown(&group, "", &names), names.join(" "));
        }
    }
}
