//! The File Reader and the File Writer, on this machine or over SFTP.

use serde_json::json;

use super::{Connector, address, charset, duration, refuse, refuse_if, schedule};
use crate::channel::Draft;
use crate::channel::values::{Piece, pieces};
use crate::js::Object;
use crate::settings::Setting;

/// References that give each message a file of its own.
const UNIQUE: [&str; 3] = ["${UUID}", "${COUNT}", "${message.messageId}"];
const EXAMPLE_HOST_KEY: &str = "SHA256:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// The connector with its login if it has one, and the directory as Mirth has it.
fn open(
    draft: &mut Draft<'_>,
    properties: Setting<'_>,
    owner: &str,
) -> Option<(Connector, String)> {
    properties.ignore(&[
        "anonymous",
        "username",
        "password",
        "timeout",
        "secure",
        "passive",
        "validateConnection",
        "keepConnectionOpen",
        "maxIdleTime",
    ]);
    let (scheme, host) = (properties.get("scheme"), properties.get("host"));
    let place = host.text().replace('\\', "/");
    match scheme.text().to_uppercase().as_str() {
        "FILE" => {
            properties.ignore(&["schemeProperties"]);
            if place.starts_with("//") || place.get(1..2) == Some(":") {
                let remedy = "Set `directory` to where that folder is on this machine.";
                draft
                    .findings
                    .note(&host.place(), "The directory is a Windows path.", remedy);
            }
            Some((Connector::new("file", "file"), place))
        }
        "SFTP" => {
            let (server, directory) = place.split_once('/').unwrap_or((&place, ""));
            let connector = sftp(draft, properties, server, owner);
            Some((connector, directory.to_owned()))
        }
        other => refuse(draft, scheme, &format!("files over {other}")),
    }
}

fn sftp(draft: &mut Draft<'_>, properties: Setting<'_>, server: &str, owner: &str) -> Connector {
    let mut connector = Connector::new("sftp", "file");
    let (setting, options) = (properties.get("host"), properties.get("schemeProperties"));
    options.ignore(&[
        "hostKeyChecking",
        "knownHostsFile",
        "keyFile",
        "passPhrase",
        "configurationSettings",
    ]);
    let with_port = server
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let (host, port) = with_port.unwrap_or((server, "22"));
    connector.set("address", address(draft, host, port, setting));
    let user = draft.fixed(properties.get("username"), "user");
    connector.set("user", if user.is_empty() { "anonymous" } else { &user });
    let uses_key = options.get("keyAuth").is_on();
    if !options.get("passwordAuth").is_off() || !uses_key {
        connector.set(
            "password",
            draft.password(owner, properties.get("password")),
        );
    }
    if uses_key {
        connector.set(
            "keyFile",
            draft.fixed(options.get("keyFile"), "secrets/sftp.key"),
        );
    }
    if uses_key && !options.get("passPhrase").text().is_empty() {
        connector.set(
            "passphrase",
            draft.password(&format!("{owner}-key"), options.get("passPhrase")),
        );
    }
    let meaning = "The SFTP server's public key, or its fingerprint.".to_owned();
    let name = draft
        .variables
        .add(&format!("{owner}-host-key"), meaning, EXAMPLE_HOST_KEY);
    connector.set("hostKey", format!("${{{name}}}"));
    let problem = "Pathways always checks the SFTP server's key, which the export lacks.";
    draft.findings.note(
        &setting.place(),
        problem,
        format!("Set the environment variable {name}."),
    );
    connector
}

fn or_here(directory: String) -> String {
    if directory.is_empty() {
        ".".to_owned()
    } else {
        directory
    }
}

pub fn reader(draft: &mut Draft<'_>, properties: Setting<'_>) -> Option<Connector> {
    let (mut source, directory) = open(draft, properties, "source")?;
    let directory = or_here(draft.fixed_text(&directory, properties.get("host"), "in"));
    if !directory.contains('$') {
        let fixed = json!({ "fileDirectory": directory.trim_end_matches('/') });
        source.described.set("sourceMap", fixed);
    }
    source.set("directory", directory.as_str());
    choose_files(draft, properties, &mut source);
    schedule::carry_over(draft, properties, "poll", &mut source);
    let (checks_age, age) = (
        properties.get("checkFileAge").is_on(),
        properties.get("fileAge").number(),
    );
    if let Some(age) = age.filter(|age| checks_age && *age > 0) {
        source.set("settle", duration(age));
    }
    let encoding = properties.get("charsetEncoding");
    match properties.get("binary").is_on() {
        true => source.format = Some("binary"),
        false => source.set("charset", charset(draft, encoding)),
    }
    put_away(draft, properties, &directory, &mut source);
    Some(source)
}

fn choose_files(draft: &mut Draft<'_>, properties: Setting<'_>, source: &mut Connector) {
    let (filter, is_regex) = (
        properties.get("fileFilter"),
        properties.get("regex").is_on(),
    );
    match draft.fixed(filter, "*").as_str() {
        "" | "*" => {}
        ".*" if is_regex => {}
        pattern if is_regex || pattern.contains([',', '[', '/']) => {
            refuse_if(
                draft,
                true,
                filter,
                "The source takes every file. Write one `pattern`, with *, ? and [a-z].",
            );
        }
        pattern => source.set("pattern", pattern),
    }
    let [deep, least, most] =
        ["directoryRecursion", "fileSizeMinimum", "fileSizeMaximum"].map(|it| properties.get(it));
    refuse_if(
        draft,
        deep.is_on(),
        deep,
        "Subdirectories are not read. Give each a channel.",
    );
    refuse_if(
        draft,
        least.number().is_some_and(|size| size > 1),
        least,
        "Filter short messages out in a script.",
    );
    let is_limited = properties.get("ignoreFileSizeMaximum").is_off();
    if let Some(size) = most.number().filter(|_| is_limited) {
        source.set("maxFileSize", format!("{size}B"));
    }
    let [order, dots] = ["sortBy", "ignoreDot"].map(|it| properties.get(it));
    if !matches!(order.text(), "" | "date") {
        let problem = "Files are read oldest first, and by name if they are equally old.";
        draft.findings.note(
            &order.place(),
            problem,
            "If their order matters, have them written in that order.",
        );
    }
    if dots.is_off() {
        draft.findings.note(
            &dots.place(),
            "A file whose name starts with a dot is not read.",
            "Check that none does.",
        );
    }
}

/// What becomes of a file once it has been read.
fn put_away(
    draft: &mut Draft<'_>,
    properties: Setting<'_>,
    directory: &str,
    source: &mut Connector,
) {
    properties.ignore(&["errorMoveToDirectory", "errorMoveToFileName"]);
    let [action, folder, name] =
        ["afterProcessingAction", "moveToDirectory", "moveToFileName"].map(|it| properties.get(it));
    match action.text() {
        "DELETE" => source.set("after", "delete"),
        "MOVE" => {
            source.set("after", "move");
            let text = folder.text().replace('\\', "/");
            let is_fixed = pieces(&text)
                .iter()
                .all(|it| !matches!(it, Piece::Reference(it) if !draft.is_fixed(it)));
            let is_elsewhere =
                !text.is_empty() && text.trim_end_matches('/') != directory.trim_end_matches('/');
            if is_fixed && is_elsewhere {
                source.set("moveTo", draft.fixed_text(&text, folder, "done"));
            }
            if !(is_fixed && is_elsewhere && matches!(name.text(), "" | "${originalFilename}")) {
                let problem = "A file that has been read keeps its name, and goes to `moveTo` or else to the folder `done`.";
                draft.findings.note(
                    &action.place(),
                    problem,
                    "Check that nothing looks for it under Mirth's name.",
                );
            }
        }
        _ => {
            source.set("after", "leave");
            let problem = "A file that stays is read again when it changes, where Mirth reads it at every poll.";
            draft.findings.note(
                &action.place(),
                problem,
                "To send the same content at intervals, use a `timer` source.",
            );
        }
    }
    let on_errors = ["errorReadingAction", "errorResponseAction"].map(|it| properties.get(it));
    if let Some(action) = on_errors
        .iter()
        .find(|it| matches!(it.text(), "MOVE" | "DELETE"))
    {
        let problem = "A file whose message fails is put away like any other.";
        draft.findings.note(
            &action.place(),
            problem,
            "Find the message with `pathways failures list`.",
        );
    }
    draft.findings.note(
        &properties.get("host").place(),
        "`dryRun` does not apply to a source, so this one takes the files that Mirth is waiting for.",
        "While Mirth runs, point `directory` at a folder of copies.",
    );
}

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
    match () {
        () if fails => destination.set("onExists", "fail"),
        // The usual way of writing is safer, and gives the same files.
        () if unique.iter().any(|it| text.contains(it)) => {}
        () => destination.set(
            "onExists",
            if appends && !is_staged {
                "append"
            } else {
                "replace"
            },
        ),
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
