//! Writes small exports in Mirth's form, and imports them.

use std::fs;

use serde_json::Value;

use crate::harness::*;

const MLLP: &str = "<transmissionModeProperties><pluginPointName>MLLP</pluginPointName>\
    <startOfMessageBytes>0B</startOfMessageBytes><endOfMessageBytes>1C0D</endOfMessageBytes>\
    </transmissionModeProperties>";
pub const ENCODED: &str = "${message.encodedData}";

/// An element with this text.
pub fn text(name: &str, text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    format!("<{name}>{}</{name}>", text.replace('\r', "&#xd;"))
}

/// An element for each name and text.
pub fn texts(all: &[(&str, &str)]) -> String {
    all.iter().map(|(name, it)| text(name, it)).collect()
}

/// An entry of a map whose values are lists, such as headers.
pub fn entry(name: &str, value: &str) -> String {
    format!(
        "<entry><string>{name}</string><list>{}</list></entry>",
        text("string", value)
    )
}

#[derive(Clone, Default)]
pub struct Connector {
    name: String,
    transport: &'static str,
    properties: String,
    data_type: &'static str,
    rules: String,
    steps: String,
    inbound: String,
    more: String,
}

fn javascript(kind: &str, code: &str) -> String {
    let name = format!("com.mirth.connect.plugins.JavaScript{kind}");
    let operator = if kind == "Rule" {
        text("operator", "AND")
    } else {
        String::new()
    };
    format!("<{name}>{operator}{}</{name}>", text("script", code))
}

fn transformer(name: &str, data_type: &str, steps: &str, inbound: &str) -> String {
    let types = texts(&[
        ("inboundDataType", data_type),
        ("outboundDataType", data_type),
    ]);
    format!("<{name}><elements>{steps}</elements>{types}{inbound}</{name}>")
}

impl Connector {
    pub fn new(transport: &'static str, name: &str, properties: &[(&str, &str)]) -> Self {
        Self {
            name: name.to_owned(),
            transport,
            properties: texts(properties),
            data_type: "HL7V2",
            ..Self::default()
        }
    }

    pub fn reader() -> Self {
        Self::new("Channel Reader", "sourceConnector", &[])
    }

    pub fn listener(transport: &'static str, port: u16, response: &str) -> Self {
        let address = texts(&[("host", "127.0.0.1"), ("port", &port.to_string())]);
        let response = text("responseVariable", response);
        Self::new(transport, "sourceConnector", &[])
            .with(&format!(
                "<listenerConnectorProperties>{address}</listenerConnectorProperties>"
            ))
            .with(&format!(
                "<sourceConnectorProperties>{response}</sourceConnectorProperties>"
            ))
            .with(if transport == "TCP Listener" {
                MLLP
            } else {
                ""
            })
    }

    pub fn mllp_sender(name: &str, port: u16) -> Self {
        let port = port.to_string();
        let properties = [
            ("remoteAddress", "127.0.0.1"),
            ("remotePort", &port),
            ("template", ENCODED),
        ];
        Self::new("TCP Sender", name, &properties).with(MLLP)
    }

    pub fn http_sender(name: &str, url: &str, content: &str) -> Self {
        let properties = [
            ("host", url),
            ("method", "post"),
            ("content", content),
            ("contentType", "text/plain"),
        ];
        Self::new("HTTP Sender", name, &properties)
    }

    /// Adds each output to `out/NAME.txt`.
    pub fn file_writer(name: &str, template: &str) -> Self {
        let file = format!("{name}.txt");
        let place = [
            ("scheme", "FILE"),
            ("host", "out"),
            ("outputPattern", &file),
        ];
        Self::new("File Writer", name, &place)
            .with(&texts(&[("outputAppend", "true"), ("template", template)]))
    }

    pub fn channel_writer(name: &str, id: &str) -> Self {
        Self::new(
            "Channel Writer",
            name,
            &[("channelId", id), ("channelTemplate", ENCODED)],
        )
    }

    /// With more XML among its properties.
    pub fn with(mut self, xml: &str) -> Self {
        self.properties += xml;
        self
    }

    pub fn raw(mut self) -> Self {
        self.data_type = "RAW";
        self
    }

    /// A source of delimited text, which is split with these settings.
    pub fn in_batches(mut self, settings: &[(&str, &str)]) -> Self {
        self.data_type = "DELIMITED";
        let batch = format!("<batchProperties>{}</batchProperties>", texts(settings));
        self.inbound = format!("<inboundProperties>{batch}</inboundProperties>");
        self.with(&text("processBatch", "true"))
    }

    pub fn rule(mut self, code: &str) -> Self {
        self.rules += &javascript("Rule", code);
        self
    }

    pub fn step(mut self, code: &str) -> Self {
        self.steps += &javascript("Step", code);
        self
    }

    pub fn response_step(mut self, code: &str) -> Self {
        self.more += &transformer("responseTransformer", "RAW", &javascript("Step", code), "");
        self
    }

    pub fn in_new_chain(mut self) -> Self {
        self.more += &text("waitForPrevious", "false");
        self
    }

    fn xml(&self, element: &str, id: usize) -> String {
        let Self {
            properties,
            rules,
            more,
            ..
        } = self;
        let names = texts(&[
            ("metaDataId", &id.to_string()),
            ("name", &self.name),
            ("transportName", self.transport),
        ]);
        let transformer = transformer("transformer", self.data_type, &self.steps, &self.inbound);
        format!(
            "<{element}>{names}\n<properties>{properties}</properties>\n{transformer}\n\
             <filter><elements>{rules}</elements></filter>{more}</{element}>\n"
        )
    }
}

/// A channel whose id is `id-` and its name. `more` is XML.
pub fn channel(name: &str, source: Connector, destinations: &[Connector], more: &str) -> String {
    let names = texts(&[("id", &format!("id-{name}")), ("name", name)]);
    let source = source.xml("sourceConnector", 0);
    let destinations = String::from_iter(
        destinations
            .iter()
            .zip(1..)
            .map(|(it, id)| it.xml("connector", id)),
    );
    format!(
        "<channel version=\"4.5.2\">{names}\n{source}\
         <destinationConnectors>{destinations}</destinationConnectors>{more}</channel>\n"
    )
}

pub fn library(name: &str, code: &str) -> String {
    let properties = texts(&[("type", "FUNCTION"), ("code", code)]);
    format!(
        "<codeTemplateLibrary><name>Shared</name><includeNewChannels>true</includeNewChannels>\
         <codeTemplates><codeTemplate><id>{name}</id><name>{name}</name>\
         <properties>{properties}</properties></codeTemplate></codeTemplates></codeTemplateLibrary>"
    )
}

/// Imports these as one file, and gives the report.
#[track_caller]
pub fn import(project: &Project, exports: &[&str]) -> Value {
    project.write("export.xml", format!("<list>{}</list>", exports.concat()));
    project.json(&["import", "mirth", "export.xml"])
}

/// A project with these channels, none of which needs work, and without `dryRun`.
#[track_caller]
pub fn live(project: Project, exports: &[&str]) -> Project {
    let report = import(&project, exports);
    for channel in report["channels"].as_array().unwrap() {
        assert_ne!(channel["grade"], "needs-work", "{channel:#}");
    }
    for name in project.file_names("channels") {
        let path = format!("channels/{name}");
        project.write(
            &path,
            project.read(&path).replace("dryRun: true", "dryRun: false"),
        );
    }
    project
}

#[track_caller]
pub fn wait_for_file(project: &Project, name: &str, expected: &str) {
    let path = project.path(&format!("out/{name}.txt"));
    eventually_eq(|| fs::read_to_string(&path).unwrap_or_default(), expected);
}
