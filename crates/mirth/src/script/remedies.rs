//! The words of the findings in scripts: what is missing, and what takes its place in Pathways.

use super::facts::Call;
use crate::finding::Finding;

const FILES: &str = "Scripts cannot use files. Read them with a file source or a table, and write them with a file destination.";
const NETWORK: &str =
    "Scripts cannot open connections. Ask with a look-up, or send with a destination.";
const DATABASES: &str = "Ask the database with a look-up, or write to it with a destination.";
const SERVER: &str = "Scripts cannot control the engine. Use the command line or the API.";
const REWRITE: &str = "Rewrite this part in JavaScript.";
const OWN_JAR: &str = "Pathways loads no jars. Rewrite this part in JavaScript, or put it behind a service and ask that with a look-up.";

/// By the start of a class's name. The first that fits counts.
const REMEDIES: [(&str, &str); 22] = [
    ("java.io.File", FILES),
    ("java.nio.file.", FILES),
    ("org.apache.commons.io.File", FILES),
    ("FileUtil", FILES),
    ("java.net.", NETWORK),
    ("javax.net.", NETWORK),
    ("javax.mail.", NETWORK),
    ("org.apache.http.", NETWORK),
    ("org.apache.commons.httpclient.", NETWORK),
    ("com.jcraft.", NETWORK),
    ("java.sql.", DATABASES),
    ("javax.sql.", DATABASES),
    (
        "java.lang.Thread",
        "Scripts cannot wait or start threads. Use a schedule, or a destination's retries.",
    ),
    (
        "java.lang.Runtime",
        "Scripts cannot start programs. Put the program behind a service, and ask that with a look-up.",
    ),
    (
        "java.lang.Process",
        "Scripts cannot start programs. Put the program behind a service, and ask that with a look-up.",
    ),
    ("com.mirth.connect.server.controllers.", SERVER),
    ("com.mirth.connect.donkey.server.", SERVER),
    (
        "RegExp",
        "Take the groups from the result of `match` or `exec`.",
    ),
    ("java.", REWRITE),
    ("javax.", REWRITE),
    ("org.apache.commons.", REWRITE),
    ("com.mirth.", REWRITE),
];

fn remedy_for(class: &str) -> Option<&'static str> {
    let found = REMEDIES.iter().find(|(start, _)| class.starts_with(start));
    found.map(|(_, remedy)| *remedy)
}

pub fn for_class(name: &str, line: usize) -> Finding {
    let problem = match name {
        "" => "The name of this Java class is known only when the script runs.".to_owned(),
        _ => format!("Pathways does not have Java's `{name}`."),
    };
    Finding::needs_work(line, problem, remedy_for(name).unwrap_or(OWN_JAR))
}

pub fn for_member(owner: &str, member: &str, line: usize) -> Finding {
    let problem = format!("Pathways does not have `{member}` of {owner}.");
    Finding::needs_work(line, problem, remedy_for(owner).unwrap_or(REWRITE))
}

pub fn for_eval(line: usize) -> Finding {
    Finding::needs_work(
        line,
        "This runs code that the import cannot see. E4X and `for each` in it will fail.",
        "Write the code out, or make sure that it is standard JavaScript.",
    )
}

pub fn for_error_text(line: usize) -> Finding {
    Finding::note(
        line,
        "A caught error is used here. Unless the script threw it itself, its words are not Mirth's.",
        "Check that no receiver depends on those words.",
    )
}

/// Mirth has one set of XML settings for all channels and messages, and here each script has its own.
pub fn for_xml_setting(name: Option<&str>, value: Option<bool>, line: usize) -> Option<Finding> {
    let is_harmless = matches!(
        (name, value),
        (Some("prettyIndent" | "ignoreComments"), _)
            | (Some("prettyPrinting"), Some(false))
            | (
                Some("ignoreWhitespace" | "ignoreProcessingInstructions"),
                Some(true)
            )
    );
    let problem = "In Mirth, this setting of `XML` lasts for later messages and other channels. \
                   Here it lasts until the script ends.";
    let remedy = "Set it in each script that needs it, and compare the outputs.";
    (!is_harmless).then(|| Finding::needs_work(line, problem, remedy))
}

/// For a call that the library has, but not with these arguments.
pub fn for_arguments(call: &Call) -> Option<Finding> {
    let function = call.callee.rsplit('.').next()?;
    let first = call.arguments.first().and_then(Option::as_deref);
    let lacking = match (function, first.map(str::to_uppercase).as_deref()) {
        ("Function", _) if call.callee == function => return Some(for_eval(call.line)),
        ("setSettings", _) if call.callee.starts_with("XML.") => {
            return for_xml_setting(None, None, call.line);
        }
        ("toJson", _) if call.callee.contains("XmlUtil.") && call.arguments.len() > 2 => {
            "`XmlUtil.toJson` with more than two arguments".to_owned()
        }
        ("getSerializer", Some(name @ ("NCPDP" | "DICOM"))) => format!("a serializer for {name}"),
        ("put", Some("USESTRICTPARSER")) => "the strict HL7 parser".to_owned(),
        ("getHL7Serializer", _) if !call.arguments.is_empty() && first != Some("false") => {
            "the strict HL7 parser".to_owned()
        }
        _ => return None,
    };
    let problem = format!("Pathways does not have {lacking}.");
    Some(Finding::needs_work(call.line, problem, REWRITE))
}
