//! The File Writer: the names of its files and folders, and what it does to a file that is there.

use super::{open, or_here};
use crate::channel::Draft;
use crate::channel::connectors::{Connector, refuse_if};
use crate::channel::values::{Piece, pieces};
use crate::js::Object;
use crate::settings::Setting;

/// References that give each message a file of its own.
const UNIQUE: [&str; 3] = ["${UUID}", "${COUNT}", "${message.messageId}"];

pub fn writer(draft: &mut Draft<'_>, properties: Setting<'_>, name: &str) -> Option<Connector> {
    let (mut destination, directory) = open(draft, properties, name)?;
    let (host, pattern) = (properties.get("host"), properties.get("outputPattern"));
    let mut labels = Object::default();
    let directory = folders(draft, &directory, host, &mut labels, &mut destination);
    destination.set("directory", or_here(directory));

    let text = pattern.text();
    let is_unsafe = |sign: char| !sign.is_alphanumeric() && !" -_.,+=@^".contains(sign);
    let is_changed = |piece: &Piece<'_>| match piece {
        Piece::Text(text) => text.contains(is_unsafe),
        Piece::Reference(text) => text.contains("date.get") && text.contains(['/', ':']),
    };
    let is_changed =
        text.is_empty() || text.starts_with(['.', '-']) || pieces(text).iter().any(is_changed);
    refuse_if(
        draft,
        is_changed,
        pattern,
        "A file's name may have letters, digits, spaces and -_.,+=@^. Change the label in channel.js.",
    );
    labels.set(
        "fileName",
        draft.template(text, pattern, &mut destination.usage),
    );
    destination.set("fileName", "{meta.fileName}");
    destination.described.set("labels", labels);

    let [fails, is_staged, appends] =
        ["errorOnExists", "temporary", "outputAppend"].map(|it| properties.get(it).is_on());
    let unique = if draft.splits_messages {
        &UNIQUE[..2]
    } else {
        &UNIQUE[..]
    };
    // Where each name is new, the usual way of writing is safer, and gives the same files.
    if fails {
        destination.set("onExists", "fail");
    } else if !unique.iter().any(|it| text.contains(it)) {
        destination.set(
            "onExists",
            if appends && !is_staged {
                "append"
            } else {
                "replace"
            },
        );
    }
    destination.set_content(draft, properties.get("template"));
    destination.describe_charset(draft, properties.get("charsetEncoding"));
    destination
        .described
        .flag("isBase64", properties.get("binary").is_on());
    Some(destination)
}

/// The directory, with a label for each folder whose name depends on the message.
fn folders(
    draft: &mut Draft<'_>,
    directory: &str,
    setting: Setting<'_>,
    labels: &mut Object,
    destination: &mut Connector,
) -> String {
    let has_slash = |it: &Piece<'_>| matches!(it, Piece::Reference(text) if text.contains('/'));
    if pieces(directory).iter().any(has_slash) {
        refuse_if(
            draft,
            true,
            setting,
            "One value names several folders. Give each folder a label in channel.js.",
        );
        return "out".to_owned();
    }
    let mut written = Vec::new();
    for (at, folder) in directory.split('/').enumerate() {
        let is_fixed = |piece: &Piece<'_>| match piece {
            Piece::Text(_) => true,
            Piece::Reference(it) => draft.is_configured(it) || (at == 0 && draft.is_fixed(it)),
        };
        if pieces(folder).iter().all(is_fixed) {
            let text = if pieces(folder) != [Piece::Text(folder)] {
                folder.to_owned()
            } else {
                folder.replace('{', "{{").replace('}', "}}")
            };
            written.push(draft.fixed_text(&text, setting, "out"));
            continue;
        }
        refuse_if(
            draft,
            at == 0,
            setting,
            "A script chooses the whole directory, and a label can name only one folder. Write the fixed part into `directory`.",
        );
        let label = format!("folder{}", labels.count() + 1);
        labels.set(
            &label,
            draft.template(folder, setting, &mut destination.usage),
        );
        written.push(format!("{{meta.{label}}}"));
    }
    written.join("/")
}
