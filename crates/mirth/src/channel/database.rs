//! Turns the queries of scripts into look-ups.

use serde_json::json;

use super::connectors::database::{CAST_COLUMNS, COLUMN_TYPES};
use super::values::literal;
use super::{Draft, Keys};
use crate::js::Object;
use crate::script::GAP;
use crate::usage::Use;

impl Draft<'_> {
    /// Adds the look-ups, and gives the name of each by its SQL.
    pub(super) fn queries(&mut self, lookups: &mut Keys) -> Object {
        let mut names = Object::default();
        let url = self.connection();
        for query in self.usage.queries.clone() {
            let sql = query.argument(0).unwrap_or_default();
            let Some((text, count)) = with_numbered_parameters(sql) else {
                self.findings.needs_work(
                    &query.place,
                    "The script works out more of the SQL than its values, and a look-up's is fixed.",
                    "In Mirth, write it as one string with ? for each value, pass those as a list, and import again.",
                );
                continue;
            };
            let Some(url) = &url else { continue };
            let parameters = Vec::from_iter((1..=count).map(|at| format!("{{p{at}}}")));
            let lookup = json!({ "type": "postgres", "url": url, "query": literal(&text), "parameters": parameters });
            if !lookups.values().any(|known| *known == lookup) {
                let name = format!("query-{}", lookups.len() + 1);
                names.set(&sql.replace(GAP, "${}"), name.as_str());
                lookups.insert(name, lookup);
            }
            self.findings.note(
                &query.place,
                format!("This query is a look-up, so a message waits while the database is down. {COLUMN_TYPES}"), CAST_COLUMNS,
            );
        }
        names
    }

    /// The `url` of the one database that the scripts connect to.
    fn connection(&mut self) -> Option<String> {
        let all = self.usage.connections.clone();
        let Some(first) = all.first() else {
            let query = self.usage.queries.first()?;
            let problem = "The connection that this query uses is not made in this channel.";
            self.findings.needs_work(&query.place, problem, BY_HAND);
            return None;
        };
        let is_other = |it: &&Use| it.argument(1).is_none() || it.arguments != first.arguments;
        if let Some(other) = all.iter().find(is_other) {
            let problem = "The script works out its database's address, or the channel uses several databases.";
            self.findings.needs_work(&other.place, problem, BY_HAND);
            return None;
        }
        let (address, user) = (first.argument(1)?, first.argument(2).unwrap_or("user"));
        self.database_url("database", address, user, &first.place)
    }
}

const BY_HAND: &str = "Write a look-up for each query, and list it under `queries` in channel.js.";

/// The SQL with PostgreSQL's `$1` for each of JDBC's `?`, or for each value that the script pastes in,
/// and how many there are. `None` if what is pasted in could be more than a value.
fn with_numbered_parameters(sql: &str) -> Option<(String, usize)> {
    let has_gaps = sql.contains(GAP);
    let sql = sql
        .trim()
        .trim_end_matches(';')
        .replace(&format!("'{GAP}'"), &PASTED_TEXT.to_string());
    let (mut text, mut count, mut quote) = (String::new(), 0, None);
    for sign in sql.chars() {
        let is_compared = || text.trim_end().ends_with(['=', '<', '>']);
        match (quote, sign) {
            (None, '?') if has_gaps => return None,
            (None, GAP) if !is_compared() => return None,
            (Some(_), GAP | PASTED_TEXT) => return None,
            (None, '?' | GAP | PASTED_TEXT) => {
                count += 1;
                text += &format!("${count}");
                continue;
            }
            (None, '\'' | '"') => quote = Some(sign),
            (Some(open), _) if open == sign => quote = None,
            _ => {}
        }
        text.push(sign);
    }
    (!text.is_empty()).then_some((text, count))
}

/// Stands for a gap together with the quotes around it.
const PASTED_TEXT: char = '\u{1}';

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_values_become_parameters() {
        let numbered = |sql: &str| with_numbered_parameters(&sql.replace('#', "\0")).map(|it| it.0);
        assert_eq!(
            numbered("select '?' where a = ?;").unwrap(),
            "select '?' where a = $1"
        );
        assert_eq!(
            numbered("select 1 where a = '#' and b > #").unwrap(),
            "select 1 where a = $1 and b > $2"
        );
        for sql in ["select 1 from #", "select 1 where a like '#%'", "#"] {
            assert_eq!(numbered(sql), None, "{sql}");
        }
    }
}
