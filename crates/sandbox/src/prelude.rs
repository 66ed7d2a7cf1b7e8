//! The JavaScript that is loaded before every script, and gives it the globals of pathways.d.ts.

/// What the names of the prelude's modules start with.
pub const PREFIX: &str = "pathways:";

macro_rules! prelude {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("guest/prelude/", $name)))),*]
    };
}

const MODULES: [(&str, &str); 15] = prelude![
    "console.js",
    "context.js",
    "csv.js",
    "encoding.js",
    "hl7.js",
    "hl7-groups.js",
    "hl7-parts.js",
    "host.js",
    "main.js",
    "numbers.js",
    "outputs.js",
    "random.js",
    "siblings.js",
    "time.js",
    "xml.js"
];

pub fn sources() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|(_, source)| *source)
}

pub fn source(name: &str) -> Option<&'static str> {
    let module = MODULES.iter().find(|(known, _)| *known == name);
    module.map(|(_, source)| *source)
}
