//! Mirth has a receiver's reply at once, and Pathways only after the channel's transform has ended.
//! This finds what depends on a reply, and makes it wait or reports it.

use super::Draft;
use super::destination::Destination;
use super::source::Source;
use crate::finding::Place;
use crate::usage::{Map, MapUse, Usage};

/// The keys of the maps whose values are not there until a reply has come.
#[derive(Default)]
struct Late {
    responses: Vec<String>,
    writes: Vec<MapUse>,
}

impl Late {
    fn add_response(&mut self, destination: &Destination) {
        self.responses.extend(destination.response_keys());
        if destination.response.is_parsed {
            self.add_writes(&destination.response.usage);
        }
    }

    fn add_writes(&mut self, usage: &Usage) {
        let passed_on = usage.writes.iter().filter(|it| it.map != Map::Connector);
        self.writes.extend(passed_on.cloned());
    }

    fn has(&self, map: Map, key: Option<&str>) -> bool {
        let is_response = match key {
            Some(key) => {
                matches!(map, Map::Any | Map::Response) && self.responses.iter().any(|it| it == key)
            }
            None => map == Map::Response && !self.responses.is_empty(),
        };
        let is_same = |it: &MapUse| {
            key.zip(it.key.as_deref())
                .is_none_or(|(read, written)| read == written)
        };
        is_response
            || (self.writes.iter()).any(|it| (map == Map::Any || map == it.map) && is_same(it))
    }

    fn first_read(&self, usage: &Usage) -> Option<Place> {
        let mut reads = usage.reads.iter();
        reads
            .find(|it| self.has(it.map, it.key.as_deref()))
            .map(|it| it.place.clone())
    }
}

impl Draft<'_> {
    pub(super) fn wait_for_replies(
        &mut self,
        all: &mut [Destination],
        afterwards: &Usage,
        source: &Source,
    ) {
        let mut late = Late::default();
        for chain in all.chunk_by_mut(|_, next| !next.starts_chain) {
            for at in 0..chain.len() {
                let (earlier, behind) = chain.split_at_mut(at + 1);
                self.follow(&mut earlier[at], behind, &mut late);
            }
        }
        if let Some(place) = late.first_read(afterwards) {
            let problem = "The postprocessor reads what depends on a receiver's reply, and here runs before that has come.";
            let is_answer = source
                .response
                .as_ref()
                .is_some_and(|(it, _)| it == "Postprocessor" || afterwards.writes_key(it));
            let is_read = (source.connector.usage.reads.iter())
                .any(|it| it.key.as_ref().is_none_or(|key| afterwards.writes_key(key)));
            match is_answer || is_read || afterwards.has_lasting_effects() {
                true => self.findings.needs_work(
                    &place,
                    problem,
                    "Move that code to the destination's response transformer.",
                ),
                false => self.findings.note(
                    &place,
                    problem,
                    "It changes no output. Move what it logs to the response transformer.",
                ),
            }
        }
        self.check_answer(all, &late, source);
    }

    /// Sets up what waits for one destination's reply.
    fn follow(&mut self, parent: &mut Destination, behind: &mut [Destination], late: &mut Late) {
        if !parent.connector.is_answered {
            return;
        }
        self.judge_reply(parent);
        // Mirth does not wait for a queue either.
        if parent.connector.is_queued {
            return;
        }
        let mut own = Late::default();
        own.add_response(parent);
        late.add_response(parent);
        let reads = |it: &Destination| {
            own.first_read(&it.usage())
                .or_else(|| own.first_read(&it.response.usage))
        };
        let Some(place) = behind.iter().find_map(reads) else {
            return;
        };
        if parent.connector.kind() == "channel" {
            let problem = format!(
                "This reads the response of {:?}, and a channel gives none here.",
                parent.name
            );
            return self.findings.needs_work(
                &place,
                problem,
                "Ask through a look-up, or move the other channel's work into this one.",
            );
        }
        parent.is_awaited = true;
        self.check_waiting(parent, behind, &place);
        for child in behind {
            late.add_response(child);
            late.add_writes(&child.usage());
            let after = child
                .connector
                .keys
                .entry("after")
                .or_insert(Vec::<String>::new().into());
            after
                .as_array_mut()
                .into_iter()
                .for_each(|list| list.push(parent.to.clone().into()));
            child.connector.set("transform", self.entry());
        }
    }

    fn judge_reply(&mut self, destination: &mut Destination) {
        let Destination {
            response,
            connector,
            place,
            name,
            ..
        } = destination;
        if !response.is_parsed {
            return;
        }
        if connector.kind() == "channel" {
            let problem = format!(
                "The response transformer of {name:?} is not run, since a channel gives no response here."
            );
            return match response.usage.writes.is_empty() && response.usage.routes.is_empty() {
                true => self.findings.note(
                    place,
                    problem,
                    "A message that the other channel fails shows there as failed.",
                ),
                false => self.findings.needs_work(
                    place,
                    problem,
                    "Move its work into the other channel.",
                ),
            };
        }
        connector.set("onReply", self.entry());
        self.findings.note(
            place,
            format!("The response transformer of {name:?} runs only if a reply comes, and gets JSON without its white space."),
            "To hear of a receiver that is down, use an alert.",
        );
        self.refuse_routes(&response.usage);
    }

    fn refuse_routes(&mut self, usage: &Usage) {
        for route in &usage.routes {
            let problem =
                "This runs after a receiver's reply, when `router` can send nothing more.";
            self.findings.needs_work(
                &route.place,
                problem,
                "Send the message from a destination of its own, with `after`.",
            );
        }
    }

    fn check_waiting(&mut self, parent: &Destination, behind: &[Destination], place: &Place) {
        let name = &parent.name;
        self.findings.note(
            place,
            format!("This needs the reply of {name:?}. So the destinations behind that one wait until it has succeeded, and get JSON without its white space."),
            "Where Mirth went on after a failure, replay the message once the receiver takes it.",
        );
        if parent.transformer.has_rules || self.usage.chooses_destinations {
            self.findings.needs_work(
                place,
                format!("{name:?} may be filtered out. Mirth then goes on, and here the destinations behind it are skipped."),
                "Check that they should not be sent such a message.",
            );
        }
        behind.iter().for_each(|it| self.refuse_routes(&it.usage()));
        // Each destination that waits runs those before it again.
        let between = behind.iter().rev().skip(1).map(Destination::usage);
        let again = between.chain([parent.response.usage.clone()]);
        let counts = |it: &Usage| {
            it.has_lasting_effects() && it.reads.iter().any(|read| read.map.is_global())
        };
        if again
            .into_iter()
            .any(|it| counts(&it) || (it.is_random && !it.writes.is_empty()))
        {
            self.findings.needs_work(
                place,
                format!("A script behind {name:?} uses random values or updates a global map, and later destinations may see other values than it did."),
                "Work those values out before that destination.",
            );
        }
    }

    fn check_answer(&mut self, all: &[Destination], late: &Late, source: &Source) {
        const PROBLEM: &str =
            "The answer to the sender depends on a receiver's reply, which has not come by then.";
        const REMEDY: &str = "Name that destination in the source's `respond` and remove its `dryRun`, or ask the receiver through a look-up.";
        if let Some(place) = late.first_read(&source.connector.usage) {
            self.findings.needs_work(&place, PROBLEM, REMEDY);
        }
        let Some((choice, place)) = &source.response else {
            return;
        };
        let chosen = all.iter().find(|it| it.response_keys().contains(choice));
        let is_relay = |it: &&Destination| {
            let is_plain = !it.response.is_parsed
                && !it.transformer.has_rules
                && !it.connector.keys.contains_key("after");
            is_plain && it.connector.kind() == "mllp" && source.connector.kind() == "mllp"
        };
        match (late.has(Map::Response, Some(choice)), chosen.filter(is_relay)) {
            (true, Some(Destination { to, .. })) => self.findings.note(
                place,
                format!("Mirth answers with the reply of {to:?}. In a dry run there is none, so the sender gets an ACK."),
                format!("When you remove its `dryRun`, give the source `respond: {to}`."),
            ),
            (true, None) => self.findings.needs_work(place, PROBLEM, REMEDY),
            (false, _) => self.check_early_answer(all, choice, place, chosen),
        }
    }

    fn check_early_answer(
        &mut self,
        all: &[Destination],
        choice: &str,
        place: &Place,
        chosen: Option<&Destination>,
    ) {
        let leaves = |it: &Destination| it.connector.kind() != "discard" && !it.connector.is_queued;
        if chosen.is_some_and(leaves)
            || (choice.contains("Destinations completed") && all.iter().any(leaves))
        {
            self.findings.note(
                place,
                "The sender is answered once the outputs are stored, so it does not hear of a delivery that fails later.",
                "Watch for failures with an alert, or remove `retry.attempts` so that deliveries wait for the receiver.",
            );
        }
    }
}
