//! XML as the engine sees any format.

use super::Tree;
use super::declaration::{Prolog, has_declaration};
use super::path::Path;
use crate::Charset;
use crate::formats::syntax::{
    Declaration, Input, Parsed, Properties, ScriptClass, Syntax, cannot_redact,
};
use crate::text::without_bom;
use pathways_model::Fault;

pub(crate) struct Xml;

impl Syntax for Xml {
    fn properties(&self) -> &'static Properties {
        &Properties {
            extension: "xml",
            media_type: "application/xml",
            script_class: ScriptClass::XmlElement,
            has_events: true,
            fhir_mark: Some("http://hl7.org/fhir"),
            is_refused_in_body: true,
            ..Properties::TEXT
        }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Parsed>, Fault> {
        Ok(Box::new(Tree::parse(&input.text)?))
    }

    fn check_path(&self, path: &str) -> Option<Result<(), String>> {
        let advice = "not an XML path; write it like /order/item[2]/@code or //patient/name";
        Some(Path::parse(path).map(drop).ok_or_else(|| advice.into()))
    }

    fn unescaped(&self, input: &Input) -> Result<Option<String>, Fault> {
        if !input.text.contains('&') {
            return Ok(None);
        }
        let fields = Parsed::fields(&Tree::parse(&input.text)?).unwrap_or_default();
        let lines = fields.into_iter().map(|(_, value)| value + "\n");
        Ok(Some(lines.collect()))
    }

    /// The document is written anew in UTF-8, and says so.
    fn redact(&self, input: &Input, paths: &[crate::Path]) -> Result<(String, Charset), Fault> {
        let tree = Tree::parse(&input.text)?;
        let from_root = |path| Path::parse(path).filter(|path| tree.is_root_of(path));
        let paths = input.own_paths(paths, from_root)?;
        let text = tree.redact(&paths);
        let text = text.ok_or_else(|| cannot_redact("the paths cannot be applied to it"))?;
        Ok((text, Charset::UTF_8))
    }

    fn declaration(&self) -> &dyn Declaration {
        &Prolog
    }

    fn has_media_type(&self, media_type: &str) -> bool {
        media_type.ends_with("xml")
    }

    fn starts(&self, text: &str) -> bool {
        has_declaration(without_bom(text))
    }
}
