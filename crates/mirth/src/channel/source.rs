//! A channel's source: what all connectors share, which is the batch and the answer to the sender.

use serde_json::Value;

use super::Draft;
use super::connectors::{self, Connector};
use super::scripts::Scope;
use super::transformer::Transformer;
use crate::finding::Place;
use crate::js::Object;
use crate::settings::Setting;
use crate::usage::Usage;
use crate::xml::Element;

/// The settings of an automatic ACK, with Mirth's defaults. The library has the same.
const ACKNOWLEDGEMENT: [(&str, &str); 9] = [
    ("segmentDelimiter", "\\r"),
    ("successfulACKCode", "AA"),
    ("successfulACKMessage", ""),
    ("errorACKCode", "AE"),
    ("errorACKMessage", "An Error Occurred Processing Message."),
    ("rejectedACKCode", "AR"),
    ("rejectedACKMessage", "Message Rejected."),
    ("msh15ACKAccept", "false"),
    ("dateFormat", "yyyyMMddHHmmss.SSS"),
];

pub struct Source {
    pub connector: Connector,
    pub format: &'static str,
    /// Whose response the sender gets, unless it gets none.
    pub response: Option<(String, Place)>,
}

fn shared_properties(properties: Setting<'_>) -> Setting<'_> {
    properties.get_or("sourceConnectorProperties", "responseConnectorProperties")
}

fn is_batch(connector: Setting<'_>) -> bool {
    let properties = connector.get("properties");
    [shared_properties(properties), properties]
        .map(|it| it.get("processBatch").is_on())
        .contains(&true)
}

pub fn splits_messages(connector: Setting<'_>) -> bool {
    is_batch(connector) || connector.get("transportName").text() == "JavaScript Reader"
}

/// Whether a channel gives anything back to whoever sends it a message.
pub fn responds(channel: &Element) -> bool {
    let properties = channel
        .child("sourceConnector")
        .and_then(|it| it.child("properties"));
    let mut groups = properties.into_iter().flat_map(|it| &it.children);
    groups.any(|it| !matches!(it.text_of("responseVariable"), "" | "None"))
}

fn delimited_batch(properties: Setting<'_>) -> Object {
    let mut batch = Object::default();
    batch.set("split", "records");
    if let Some(count) = properties
        .get("batchSkipRecords")
        .number()
        .filter(|it| *it > 0)
    {
        batch.set("skip", Value::from(count));
    }
    match properties.get("splitType").text() {
        "Delimiter" => {
            batch.set("delimiter", properties.get("batchMessageDelimiter").raw());
            batch.flag(
                "keepsDelimiter",
                properties.get("batchMessageDelimiterIncluded").is_on(),
            );
        }
        "Grouping_Column" => batch.set("groupBy", properties.get("batchGroupingColumn").text()),
        _ => {}
    }
    batch
}

impl Draft<'_> {
    pub(super) fn source_transformer(&mut self, connector: Setting<'_>) -> Transformer {
        let scope = Scope {
            stem: "source".to_owned(),
            context: "SOURCE_FILTER_TRANSFORMER",
            ..Scope::default()
        };
        let made = self.transformer(
            Some(connector.get("filter")),
            connector.get("transformer"),
            scope,
        );
        self.usage.add(&made.usage);
        made
    }

    /// It comes last, since some of its settings depend on what the scripts use.
    pub(super) fn source(&mut self, setting: Setting<'_>, transformer: Transformer) -> Source {
        setting.ignore(&[
            "metaDataId",
            "name",
            "mode",
            "enabled",
            "waitForPrevious",
            "responseTransformer",
        ]);
        let shared = shared_properties(setting.get("properties"));
        shared.ignore(&[
            "respondAfterProcessing",
            "firstResponse",
            "processingThreads",
            "resourceIds",
            "queueBufferSize",
            "defaultQueueOnResponses",
            "defaultQueueOffResponses",
        ]);
        let choice = shared.get("responseVariable");
        let mut connector =
            connectors::source(self, setting, !matches!(choice.text(), "" | "None"));
        connector.described.extend(transformer.described);

        let is_hl7 = setting.get("transformer").get("inboundDataType").text() == "HL7V2";
        let properties = setting.get("transformer").get("inboundProperties");
        // Over MLLP, Mirth takes each frame for one message of the batch.
        let is_batch = is_batch(setting) && connector.kind() != "mllp";
        if is_batch {
            self.describe_batch(properties.get("batchProperties"), &mut connector);
        }
        let is_split_here =
            is_batch && properties.get("batchProperties").get("splitType").text() != "JavaScript";
        // As HL7, a message can be searched for. But Mirth takes any text that nothing parses, and a
        // preprocessor is often there to mend what is not yet HL7.
        let expects_hl7 = is_hl7 && !is_batch && !self.has_preprocessor;
        let format = match connector.kind() {
            _ if connector.format.is_some() => connector.format.unwrap_or_default(),
            "mllp" if expects_hl7 => "hl7v2",
            "channel" if expects_hl7 && transformer.is_parsed => "hl7v2",
            "file" | "sftp" if is_hl7 && is_split_here => "hl7v2",
            _ => "text",
        };

        let can_answer = matches!(connector.kind(), "mllp" | "http");
        let response = (can_answer && !matches!(choice.text(), "" | "None"))
            .then(|| (choice.text().to_owned(), choice.place()));
        if response.is_some() {
            connector.described.set("response", choice.text());
        }
        if response.is_some() && is_hl7 && choice.text().starts_with("Auto-generate") {
            let settings = self.acknowledgement(
                properties.get("responseGenerationProperties"),
                &mut connector.usage,
            );
            connector
                .described
                .set_unless_empty("acknowledgement", settings);
        } else if response.is_some() && connector.kind() == "mllp" {
            self.findings.note(
                &choice.place(),
                "Where the channel has no response for a message, Mirth sends nothing, and Pathways its own ACK.",
                "Check that the sender does not mind.",
            );
        }
        self.usage.add(&connector.usage);
        Source {
            connector,
            format,
            response,
        }
    }

    fn describe_batch(&mut self, properties: Setting<'_>, connector: &mut Connector) {
        let mut batch = Object::default();
        match properties.get("splitType").text() {
            "MSH_Segment" => batch.set("split", "hl7"),
            "Record" | "Delimiter" | "Grouping_Column" => batch = delimited_batch(properties),
            "JavaScript" if properties.get("batchSkipRecords").number().unwrap_or(0) == 0 => {
                let code = properties.get("batchScript").raw();
                let script = self.script(
                    &Scope::single("batch", "CHANNEL_BATCH", code),
                    &mut connector.usage,
                );
                batch.set("split", "script");
                batch.set("script", script);
            }
            other => {
                return self.findings.needs_work(
                    &properties.place(),
                    format!("Batches are split by {other:?}, which is not carried over."),
                    "Give the source in channel.js a batch script, which returns one message from `reader` at each call.",
                );
            }
        }
        connector.described.set("batch", batch);
    }

    fn acknowledgement(&mut self, properties: Setting<'_>, usage: &mut Usage) -> Object {
        let mut settings = Object::default();
        for (key, default) in ACKNOWLEDGEMENT {
            let setting = properties.get(key);
            match setting.raw() {
                // Before version 3.2 there was no such setting, and no fraction of a second.
                _ if key == "dateFormat" && properties.exists() && !setting.exists() => {
                    settings.set(key, Value::from("yyyyMMddHHmmss"));
                }
                text if !setting.exists() || text == default => {}
                "true" if default == "false" => {
                    settings.set(key, Value::Bool(true));
                    self.findings.note(
                        &setting.place(),
                        "Where MSH-15 asks for no ACK, Pathways still sends one if MSH-16 asks for it.",
                        "Check that the sender does not mind.",
                    );
                }
                text => settings.set(key, self.template(text, setting, usage)),
            }
        }
        self.findings.extend_in_export(properties.unread());
        settings
    }
}
