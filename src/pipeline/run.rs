//! One message's way through a pipeline.

use std::cell::OnceCell;
use std::sync::Arc;

use super::charset::as_output;
use super::session::Session;
use super::stage::{Input, Stage};
use super::{Pipeline, grant};
use crate::config::Destination;
use pathways_format::{Document, Reading, properties};
use pathways_model::record::Caller;
use pathways_model::{
    Fault, InputKind, Message, Meta, Output, Payload, Planned, Private, Routed, SkipReason,
    Skipped, WaitsFor,
};
use pathways_sandbox::{Produced, invalid_output};

/// The label that names an output's event.
const EVENT: &str = "event";

pub struct Run<'a> {
    pipeline: &'a Pipeline,
    message: &'a Message,
    /// The message is parsed for it only if an output names no event, and then only once.
    received_event: OnceCell<Option<String>>,
    session: &'a Arc<Session>,
}

/// An output, and the destinations that it is for; `None` is all of them.
struct Addressed {
    output: Result<Output, Fault>,
    to: Option<Vec<String>>,
}

impl Addressed {
    fn is_for(&self, destination: &Destination) -> bool {
        let names = self.to.as_ref();
        names.is_none_or(|names| names.contains(&destination.name))
    }
}

impl<'a> Run<'a> {
    pub fn new(pipeline: &'a Pipeline, message: &'a Message, session: &'a Arc<Session>) -> Self {
        Self {
            pipeline,
            message,
            received_event: OnceCell::new(),
            session,
        }
    }

    /// With `only`, the other destinations are left out.
    pub fn route(&self, only: Option<&[String]>) -> Result<Routed, Fault> {
        let source = &self.pipeline.channel.source;
        if source.only_records(&self.message.payload) {
            return Ok(Routed::default());
        }
        let outputs = self.channel_outputs()?;
        let mut routed = self.session.read_record(|record| Routed {
            rejection: record.rejection().cloned(),
            response: record.response().cloned(),
            ..Routed::default()
        });
        if outputs.is_empty() || routed.rejection.is_some() || self.session.is_waiting() {
            return Ok(routed);
        }
        for (destination, scripts) in self.pipeline.destinations() {
            if only.is_some_and(|only| !only.contains(&destination.name)) {
                continue;
            }
            let stage = scripts.transform.as_ref();
            let waits_for = self.waits_for(destination, stage, &outputs);
            let made = match waits_for.as_ref().is_some_and(|it| it.input.is_some()) {
                _ if self.leaves_out(destination) => Err(SkipReason::LeftOut),
                true => inputs_for(destination, &outputs)
                    .map(|inputs| inputs.into_iter().cloned().collect()),
                false => self.outputs_for(destination, stage, &outputs),
            };
            match made {
                Ok(made) => (routed.deliveries).extend(plan(destination, made, waits_for, 0)),
                Err(reason) => routed.skipped.push(Skipped {
                    destination: destination.name.clone(),
                    reason,
                }),
            }
        }
        check_host(&routed.deliveries)?;
        Ok(routed)
    }

    fn leaves_out(&self, destination: &Destination) -> bool {
        let only_to = self.message.origin.only_to.as_ref();
        only_to.is_some_and(|names| !names.contains(&destination.name))
    }

    /// What a destination gets of the inputs that waited for its parents, or why that is nothing.
    pub fn deferred(
        &self,
        destination: &Destination,
        stage: Option<&Stage>,
        inputs: &[Planned],
    ) -> Result<Result<Vec<Planned>, SkipReason>, Fault> {
        let first = inputs.first();
        let mut waits_for = first.and_then(|it| it.waits_for.clone());
        let kind = waits_for.as_mut().and_then(|it| it.input.take());
        let kind = kind.unwrap_or(InputKind::ChannelOutput);
        let made = inputs.iter().flat_map(|input| match &input.output {
            Ok(output) => self.transform_for(destination, stage, (output, kind), input.place),
            Err(fault) => vec![Err(fault.clone())],
        });
        let first_place = first.map_or(0, |it| it.place);
        let planned = granted(destination, made)
            .map(|made| Vec::from_iter(plan(destination, made, waits_for, first_place)));
        check_host(planned.as_deref().unwrap_or_default())?;
        Ok(planned)
    }

    /// The transform of a destination with `after` runs only once its parents have replied.
    fn waits_for(
        &self,
        destination: &Destination,
        stage: Option<&Stage>,
        outputs: &[Addressed],
    ) -> Option<WaitsFor> {
        let parents = WaitsFor::parents(&destination.after)?;
        let names_it = |output: &Addressed| output.to.is_some() && output.is_for(destination);
        Some(WaitsFor {
            input: stage.map(|_| self.input_kind()),
            is_named: outputs.iter().any(names_it),
            ..parents
        })
    }

    fn input_kind(&self) -> InputKind {
        match self.pipeline.transform {
            Some(_) => InputKind::ChannelOutput,
            None => InputKind::Received,
        }
    }

    fn channel_outputs(&self) -> Result<Vec<Addressed>, Fault> {
        let Some(stage) = &self.pipeline.transform else {
            return Ok(vec![self.forwarded()]);
        };
        let input = Input {
            payload: &self.message.payload,
            reading: &self.pipeline.channel.reading,
            meta: &self.message.meta,
            place: 0,
        };
        self.call(Caller::Channel, stage, input)
    }

    /// Its event is not looked up here: the bytes tell it to a grant that asks.
    fn forwarded(&self) -> Addressed {
        let output = Output {
            payload: as_output(&self.message.payload, &self.pipeline.channel.reading),
            meta: self.message.meta.clone(),
            event: Private(self.message.meta.get(EVENT).cloned()),
        };
        Addressed {
            output: Ok(output),
            to: None,
        }
    }

    /// What a destination gets of the channel's outputs, or why that is nothing.
    fn outputs_for(
        &self,
        destination: &Destination,
        stage: Option<&Stage>,
        outputs: &[Addressed],
    ) -> Result<Vec<Result<Output, Fault>>, SkipReason> {
        let inputs = inputs_for(destination, outputs)?.into_iter().zip(0..);
        let made = inputs.flat_map(|(input, place)| match input {
            Ok(input) => self.transform_for(destination, stage, (input, self.input_kind()), place),
            Err(fault) => vec![Err(fault.clone())],
        });
        granted(destination, made)
    }

    /// A fault takes the place of the outputs, so that it fails one delivery and no other.
    fn transform_for(
        &self,
        destination: &Destination,
        stage: Option<&Stage>,
        (output, kind): (&Output, InputKind),
        place: u32,
    ) -> Vec<Result<Output, Fault>> {
        let Some(stage) = stage else {
            return vec![Ok(output.clone())];
        };
        let own_reading = Reading::of(output.payload.format);
        let (payload, reading) = match kind {
            InputKind::ChannelOutput => (&output.payload, &own_reading),
            InputKind::Received => (&self.message.payload, &*self.pipeline.channel.reading),
        };
        let input = Input {
            payload,
            reading,
            meta: &output.meta,
            place,
        };
        let name = destination.name.clone();
        match self.call(Caller::Destination { name, place }, stage, input) {
            Ok(outputs) => {
                let own = outputs.into_iter().filter(|made| made.is_for(destination));
                own.map(|made| made.output).collect()
            }
            Err(fault) => vec![Err(fault)],
        }
    }

    fn call(
        &self,
        caller: Caller,
        stage: &Stage,
        input: Input<'_>,
    ) -> Result<Vec<Addressed>, Fault> {
        self.session.call(caller, |spent| {
            let outputs = stage.call(self.message, input, self.session, spent)?;
            outputs.into_iter().map(|made| self.accept(made)).collect()
        })
    }

    fn accept(&self, Produced { payload, to, meta }: Produced) -> Result<Addressed, Fault> {
        let output = match payload {
            Ok(payload) => Ok(self.checked(&payload, meta)?),
            Err(fault) => Err(fault),
        };
        let to = to.map(|names| self.with_forwarding(names));
        Ok(Addressed { output, to })
    }

    fn with_forwarding(&self, mut names: Vec<String>) -> Vec<String> {
        if let Some((old, new)) = &self.pipeline.forwarding
            && names.contains(old)
        {
            names.push(new.clone());
        }
        names
    }

    /// Checks that an output is what its format says, and settles its event.
    fn checked(&self, payload: &Payload, meta: Meta) -> Result<Output, Fault> {
        let format = payload.format;
        let mut own_event = None;
        if properties(format).has_events {
            let document = Document::read(payload, &Reading::of(format)).map_err(|fault| {
                invalid_output(format!("an output is not {format}: {}", fault.reason()))
            })?;
            own_event = document.event();
        }
        let event = meta.get(EVENT).cloned().or(own_event);
        Ok(Output {
            payload: as_output(payload, &Reading::of(format)),
            event: Private(event.or_else(|| self.received_event())),
            meta: Private(meta),
        })
    }

    fn received_event(&self) -> Option<String> {
        let reading = &self.pipeline.channel.reading;
        let read = || Document::read(&self.message.payload, reading).ok()?.event();
        self.received_event.get_or_init(read).clone()
    }
}

fn inputs_for<'a>(
    destination: &Destination,
    outputs: &'a [Addressed],
) -> Result<Vec<&'a Result<Output, Fault>>, SkipReason> {
    let routed = outputs.iter().filter(|output| output.is_for(destination));
    unless_empty(routed.map(|routed| &routed.output), SkipReason::NotRouted)
}

/// Leaves out the outputs whose events the destination may not get.
fn granted(
    destination: &Destination,
    made: impl IntoIterator<Item = Result<Output, Fault>>,
) -> Result<Vec<Result<Output, Fault>>, SkipReason> {
    let made = unless_empty(made.into_iter(), SkipReason::NoOutput)?;
    let granted = made.into_iter().filter(|made| {
        let output = made.as_ref().ok();
        output.is_none_or(|output| grant::allows(&destination.grant, output))
    });
    unless_empty(granted, SkipReason::NotGranted)
}

fn plan(
    destination: &Destination,
    outputs: Vec<Result<Output, Fault>>,
    waits_for: Option<WaitsFor>,
    first_place: u32,
) -> impl Iterator<Item = Planned> {
    let planned = move |(output, place)| Planned {
        destination: destination.name.clone(),
        place,
        output,
        dry_run: destination.dry_run,
        waits_for: waits_for.clone(),
    };
    outputs.into_iter().zip(first_place..).map(planned)
}

/// Trouble on the host is no one delivery's failure: the message waits, and is transformed again.
fn check_host(deliveries: &[Planned]) -> Result<(), Fault> {
    let mut faults = deliveries.iter().filter_map(|it| it.output.as_ref().err());
    let trouble = faults.find(|fault| fault.is_host_trouble());
    trouble.cloned().map_or(Ok(()), Err)
}

fn unless_empty<T>(
    items: impl Iterator<Item = T>,
    reason: SkipReason,
) -> Result<Vec<T>, SkipReason> {
    let items: Vec<T> = items.collect();
    if items.is_empty() {
        return Err(reason);
    }
    Ok(items)
}
