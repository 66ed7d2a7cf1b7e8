//! The Database Reader and the Database Writer, and the address of a database.

use serde_json::json;

use super::{Connector, javascript, refuse, refuse_if, schedule};
use crate::channel::Draft;
use crate::channel::values::literal;
use crate::finding::Place;
use crate::js::Js;
use crate::settings::Setting;

pub const COLUMN_TYPES: &str = "Columns come without their types. A whole number in a float column \
    lacks Java's `.0`, and text that looks like an ISO time is written as a timestamp.";
pub const CAST_COLUMNS: &str = "Have the query write such columns as text, and also each array, JSON value or time with a zone.";

pub fn writer(draft: &mut Draft<'_>, properties: Setting<'_>, name: &str) -> Option<Connector> {
    properties.ignore(&["driver", "url", "username", "password", "parameters"]);
    let query = properties.get("query");
    if properties.get("useScript").is_on() {
        return Some(javascript::writer(draft, query, name));
    }
    let url = properties.get("url");
    let address = draft.fixed(url, "jdbc:postgresql://localhost/database");
    if !address.starts_with("jdbc:postgresql:") {
        return refuse(
            draft,
            url,
            &format!("a Database Writer for {}", product(&address)),
        );
    }
    let mut destination = Connector::new("postgres", "database");
    let user = properties.get("username").text();
    destination.set(
        "url",
        draft.database_url(name, &address, user, &url.place())?,
    );

    // Each value stays text, even an empty one, so they travel as one JSON object.
    let mut fields = Vec::new();
    let statement = with_parameters(query.text(), |inner| {
        let key = format!("value{}", fields.len() + 1);
        let template = draft.template(&format!("${{{inner}}}"), query, &mut destination.usage);
        fields.push(Js::List(vec![key.as_str().into(), template]));
        format!("($1::jsonb ->> '{key}')")
    });
    let is_unclear =
        statement.contains(';') || statement.contains("'($1::") || statement.is_empty();
    refuse_if(
        draft,
        is_unclear,
        query,
        "Write `statement` as one statement, with no quotes around its values.",
    );
    destination.set(
        "statement",
        literal(if statement.is_empty() {
            "select 1"
        } else {
            &statement
        }),
    );
    if !fields.is_empty() {
        destination.set("parameters", json!(["content"]));
    }
    destination.described.set_unless_empty("fields", fields);
    Some(destination)
}

pub fn reader(draft: &mut Draft<'_>, properties: Setting<'_>) -> Option<Connector> {
    properties.ignore(&[
        "driver",
        "password",
        "cacheResults",
        "keepConnectionOpen",
        "retryCount",
        "retryInterval",
        "fetchSize",
        "encoding",
    ]);
    let [url, select, update] = ["url", "select", "update"].map(|it| properties.get(it));
    let address = draft.fixed(url, "jdbc:postgresql://localhost/database");
    if !address.starts_with("jdbc:postgresql:") {
        return refuse(
            draft,
            url,
            &format!("a Database Reader for {}", product(&address)),
        );
    }
    if properties.get("useScript").is_on() || properties.get("aggregateResults").is_on() {
        return refuse(
            draft,
            select,
            "a Database Reader that runs a script, or gathers its rows into one message",
        );
    }
    let mut columns = Vec::new();
    let after = with_parameters(update.text(), |column| {
        columns.push(column.to_lowercase());
        format!("${}", columns.len())
    });
    let is_column = |name: &String| {
        name.chars()
            .all(|sign| sign.is_alphanumeric() || sign == '_')
            && !draft.usage.writes_key(name)
    };
    let marks_each_row = properties.get("updateMode").text() == "3"
        && !columns.is_empty()
        && columns.iter().all(is_column);
    if !marks_each_row || after.contains(';') || select.text().contains("${") {
        return refuse(
            draft,
            update,
            "a Database Reader without a fixed query, and one statement that marks each row by its columns",
        );
    }
    let mut source = Connector::new("postgres", "database");
    let user = properties.get("username").text();
    source.set(
        "url",
        draft.database_url("source", &address, user, &url.place())?,
    );
    source.set("query", select.text().trim_end_matches(';'));
    source.set("key", columns);
    source.set("after", after);
    schedule::carry_over(draft, properties, "poll", &mut source);
    source.format = Some("json");
    draft
        .findings
        .note(&select.place(), COLUMN_TYPES, CAST_COLUMNS);
    draft.findings.note(
        &update.place(),
        "`dryRun` does not apply to a source, so this one marks the rows that Mirth is waiting for.",
        "While Mirth runs, give it a copy of the table.",
    );
    Some(source)
}

/// The SQL with something else in place of each `${…}`, which is given what the braces hold.
fn with_parameters(sql: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let (mut statement, mut rest) = (String::new(), sql.trim_end_matches(';'));
    while let Some((before, reference)) = rest.split_once("${")
        && let Some((inner, after)) = reference.split_once('}')
    {
        statement += before;
        statement += &replace(inner);
        rest = after;
    }
    statement + rest
}

/// The kind of database in a JDBC address. The rest of that may hold a password.
fn product(address: &str) -> String {
    let name = address
        .strip_prefix("jdbc:")
        .and_then(|it| it.split(':').next());
    let is_word = |name: &&str| name.chars().all(char::is_alphanumeric);
    name.filter(is_word)
        .map_or("an unknown database".to_owned(), |name| {
            format!("the database {name:?}")
        })
}

impl Draft<'_> {
    /// A variable for the `url` of the database at a JDBC address.
    pub fn database_url(
        &mut self,
        owner: &str,
        address: &str,
        user: &str,
        place: &Place,
    ) -> Option<String> {
        let Some(server) = address.strip_prefix("jdbc:postgresql://") else {
            let problem = format!(
                "This connects to {}, and the import has only PostgreSQL.",
                product(address)
            );
            self.findings.needs_work(
                place,
                problem,
                "Reach the data through an `http` look-up, or leave this channel in Mirth.",
            );
            return None;
        };
        let server = server
            .split('?')
            .next()
            .and_then(|it| it.rsplit('@').next())
            .unwrap_or_default();
        let example = Some(format!("postgres://{user}:change-me@{server}"));
        let example = example.filter(|it| url::Url::parse(it).is_ok() && !it.contains(['$', ' ']));
        let meaning =
            "The database. End it with ?sslmode=disable if the server has no TLS.".to_owned();
        let example =
            example.unwrap_or_else(|| "postgres://user:change-me@localhost/database".to_owned());
        Some(format!(
            "${{{}}}",
            self.variables
                .add(&format!("{owner}-url"), meaning, &example)
        ))
    }
}
