//! What a message's scripts asked, were told, wrote, answered and logged, as text.

use super::output::{indented, one_line};
use crate::operations::messages::record::{ShownCall, ShownEntry};

/// A longer entry has its value on lines of its own.
const MAX_LINE: usize = 100;

/// Each script's name, with its entries indented under it.
pub fn text(calls: &[ShownCall]) -> String {
    let mut lines = Vec::new();
    for call in calls {
        lines.push(match call.failed {
            true => format!("{} (failed, so it sent and wrote nothing)", call.script),
            false => call.script.clone(),
        });
        lines.extend(call.entries.iter().map(|it| indented(&entry_text(it))));
    }
    lines.join("\n")
}

/// Content never starts a line at an entry's own depth, so none can pass for an entry.
fn entry_text(entry: &ShownEntry) -> String {
    let mut head = entry.title.clone();
    head.extend(entry.question.iter().map(|it| format!(" {it}")));
    head.extend(entry.note.iter().map(|it| format!(" ({it})")));
    let head = one_line(&head);
    let Some(value) = &entry.value else {
        return head;
    };
    let is_short = head.len() + value.len() <= MAX_LINE && !value.contains(['\r', '\n']);
    if is_short && entry.headers.is_empty() {
        return format!("{head}: {value}");
    }
    let headers = entry.headers.iter();
    let headers = String::from_iter(headers.map(|(name, value)| format!("{name}: {value}\n")));
    format!("{head}:\n{}", indented(&(headers + value)))
}
