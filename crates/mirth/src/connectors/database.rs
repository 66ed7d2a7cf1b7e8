//! The Database Writer, and the address of a database.

use serde_json::json;

use super::{Connector, javascript, refuse, refuse_if};
use crate::channel::Draft;
use crate::channel::values::literal;
use crate::finding::Place;
use crate::js::Js;
use crate::settings::Setting;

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
    let (mut statement, mut fields) = (String::new(), Vec::new());
    let mut rest = query.text().trim_end_matches(';');
    while let Some((before, (inner, after))) =
        (rest.split_once("${")).and_then(|(before, it)| Some((before, it.split_once('}')?)))
    {
        let key = format!("value{}", fields.len() + 1);
        let template = draft.template(&format!("${{{inner}}}"), query, &mut destination.usage);
        statement += &format!("{before}($1::jsonb ->> '{key}')");
        fields.push(Js::List(vec![key.as_str().into(), template]));
        rest = after;
    }
    statement += rest;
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
