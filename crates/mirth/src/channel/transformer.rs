//! Describes a filter with its transformer, or a response transformer: data types, template and script.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use serde_json::Value;

use super::Draft;
use super::scripts::Scope;
use crate::data_type;
use crate::finding::Finding;
use crate::js::Object;
use crate::settings::Setting;
use crate::steps;
use crate::usage::Usage;

#[derive(Default)]
pub struct Transformer {
    pub described: Object,
    pub usage: Usage,
    pub has_rules: bool,
    /// Whether Mirth parses the text for it, and does not just pass that on.
    pub is_parsed: bool,
}

impl Draft<'_> {
    pub fn transformer(
        &mut self,
        filter: Option<Setting<'_>>,
        transformer: Setting<'_>,
        mut scope: Scope,
    ) -> Transformer {
        let mut made = Transformer::default();
        for rule in filter.map(steps::rules::filter).unwrap_or_default() {
            made.usage.findings.extend_in_export(rule.code.findings);
            scope.rules.push((rule.operator, rule.code.text));
        }
        if let Some(code) = steps::transformer(transformer) {
            made.usage.findings.extend_in_export(code.findings);
            scope.transformer = Some(code.text);
        }
        // The inbound template is only a sample for the editor.
        transformer.ignore(&["inboundTemplate"]);
        let setting = transformer.get("outboundTemplate");
        let template = decoded(setting, &mut made.usage).filter(|it| !it.trim().is_empty());
        let [inbound, outbound] =
            ["inboundDataType", "outboundDataType"].map(|it| transformer.get(it));
        made.has_rules = !scope.rules.is_empty();
        let has_script = made.has_rules || scope.transformer.is_some();
        let is_plainly_parsed =
            has_script || template.is_some() || inbound.text() != outbound.text();
        made.is_parsed = is_plainly_parsed;

        made.describe_type("inbound", inbound, transformer.get("inboundProperties"));
        made.describe_type("outbound", outbound, transformer.get("outboundProperties"));
        made.described
            .flag("parses", made.is_parsed && !is_plainly_parsed);
        if let Some(template) = template {
            made.described
                .set("template", self.text(&template, setting));
        }
        if has_script {
            let script = self.script(&scope, &mut made.usage);
            made.described.set("scripts", script);
        }
        made
    }
}

impl Transformer {
    /// The source and each destination read the other groups of properties, where those have an effect.
    fn describe_type(&mut self, side: &str, name: Setting<'_>, properties: Setting<'_>) {
        properties.ignore(&[
            "serializationProperties",
            "deserializationProperties",
            "batchProperties",
            "responseGenerationProperties",
            "responseValidationProperties",
        ]);
        let element = properties.exists().then(|| properties.peek());
        let described = data_type::describe(name.text(), element, self.is_parsed);
        // Those that are about the type itself know no line of the export.
        let placed = |it: Finding| Finding {
            line: it.line.max(name.line),
            ..it
        };
        (self.usage.findings).extend_in_export(described.findings.into_iter().map(placed));
        self.described.set(side, Value::Object(described.settings));
        self.is_parsed |= match side {
            "inbound" => described.forces_parsing_inbound,
            _ => described.forces_parsing_outbound,
        };
    }
}

fn decoded(setting: Setting<'_>, usage: &mut Usage) -> Option<String> {
    if setting.peek().attribute("encoding") != Some("base64") {
        return Some(setting.raw().to_owned());
    }
    let bytes =
        STANDARD_PAD_INDIFFERENT.decode(String::from_iter(setting.raw().split_whitespace()));
    let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
    if text.is_none() {
        usage.findings.needs_work(
            &setting.place(),
            "The outbound template is not UTF-8 text in base64.",
            "Copy it from Mirth's editor into `template` in channel.js.",
        );
    }
    text
}
