//! One piece of an author's code, rewritten and without its secrets, at its place in a written file.

use std::ops::Range;

use crate::finding::{Finding, Place};
use crate::js::quoted;
use crate::script::{self, Literal, Name, Rewritten};
use crate::secrets::{self, Variables};
use crate::steps::{indented, with_line_feeds};
use crate::usage::Usage;

/// Calls whose last argument is a password, if they have at least so many.
const LOGINS: [(&str, usize); 7] = [
    ("createDatabaseConnection", 4),
    ("createConnection", 4),
    ("getConnection", 3),
    ("UsernamePasswordCredentials", 2),
    ("PasswordAuthentication", 2),
    ("setPassword", 1),
    ("login", 2),
];

/// How far below the start of a call its last argument is looked for.
const LINES_OF_A_CALL: usize = 5;

const MAX_CHANNEL_NAME: usize = 200;

pub struct Listing {
    pub script: Rewritten,
    file: String,
    /// The lines of the file that come before it.
    offset: usize,
}

impl Listing {
    pub fn new(source: &str, file: &str) -> Self {
        Self {
            script: script::rewrite(with_line_feeds(source).trim_end()),
            file: file.to_owned(),
            offset: 0,
        }
    }

    /// Adds it to the end of the file's text.
    pub fn write(&mut self, text: &mut String, indent: usize, variables: &mut Variables) {
        self.offset = text.matches('\n').count();
        let code = match self.script.parses {
            true => self.without_secrets(variables),
            false => as_comment(&self.script.code),
        };
        *text += &indented(&with_plain_comments(&code), indent);
        text.push('\n');
    }

    pub fn place(&self, line: usize) -> Place {
        Place {
            file: Some(self.file.clone()),
            line: self.offset + line,
        }
    }

    /// Adds what it uses in the lines that can be reached.
    pub fn add_usage(&self, usage: &mut Usage, is_reached: impl Fn(usize) -> bool) {
        for call in self.script.calls.iter().filter(|it| is_reached(it.line)) {
            usage.take_call(call, self.place(call.line));
        }
        let strings = self.script.strings.iter();
        let short = strings.filter(|it| it.value.len() <= MAX_CHANNEL_NAME && is_reached(it.line));
        usage.strings.extend(short.map(|it| it.value.clone()));
        let lines = self.script.code.split('\n').zip(1..);
        for (_, line) in lines.filter(|(code, line)| waits_for_clock(code) && is_reached(*line)) {
            usage.findings.needs_work(
                &self.place(line),
                "This loop waits for the clock, which stands still while a message is transformed.",
                "Remove the wait.",
            );
        }
        for finding in self.script.findings.iter().filter(|it| is_reached(it.line)) {
            let Place { file, line } = self.place(finding.line);
            (usage.findings.0).push((
                file,
                Finding {
                    line,
                    ..finding.clone()
                },
            ));
        }
    }

    pub fn free_names(&self) -> &[Name] {
        &self.script.free
    }

    fn without_secrets(&self, variables: &mut Variables) -> String {
        let passwords = self.passwords();
        let mut literals = Vec::from_iter(&self.script.strings);
        literals.sort_by_key(|literal| literal.range.start);
        let (mut code, mut done) = (String::new(), 0);
        for literal in literals {
            let range = literal.range.clone();
            let parts =
                (self.script.code.get(done..range.start)).zip(self.script.code.get(range.clone()));
            let Some((before, written)) = parts else {
                continue;
            };
            let place = format!("{}:{}", self.file, self.offset + literal.line);
            if let Some(replacement) =
                replacement(literal, passwords.contains(&range), &place, variables)
            {
                code += &[
                    before,
                    &replacement,
                    &"\n".repeat(written.matches('\n').count()),
                ]
                .concat();
                done = range.end;
            }
        }
        code + &self.script.code[done..]
    }

    /// The literals that are given to a login.
    fn passwords(&self) -> Vec<Range<usize>> {
        let of_call = |call: &script::Call| {
            let mut logins = LOGINS.iter();
            logins.find(|(name, count)| {
                call.callee.ends_with(name) && call.arguments.len() >= *count
            })?;
            let password = call.arguments.last()?.as_ref()?;
            let near = self
                .script
                .strings
                .iter()
                .filter(|it| it.line <= call.line + LINES_OF_A_CALL);
            let literals = near.filter(|it| it.value == *password);
            literals
                .map(|it| it.range.clone())
                .max_by_key(|range| range.start)
        };
        self.script.calls.iter().filter_map(of_call).collect()
    }
}

fn replacement(
    literal: &Literal,
    is_password: bool,
    place: &str,
    variables: &mut Variables,
) -> Option<String> {
    let (value, name) = (
        &literal.value,
        literal.given_to.as_deref().unwrap_or_default(),
    );
    // A text that ends in a space, such as `Bearer `, is waiting for its value.
    let is_named =
        secrets::is_secret_name(name) && !name.contains('#') && !value.ends_with([' ', '=']);
    if !value.trim().is_empty() && (is_password || is_named) {
        return Some(variables.for_script(
            if is_password { "password" } else { name },
            value,
            place,
        ));
    }
    let ask = |name: &str, value: &str| variables.for_script(name, value, place);
    let has_secret = !secrets::find(value).is_empty();
    has_secret.then(|| format!("({})", secrets::replaced(value, quoted, ask).join(" + ")))
}

fn waits_for_clock(line: &str) -> bool {
    let reads_clock = ["Date()", "Date.now(", "currentTimeMillis("]
        .iter()
        .any(|it| line.contains(it));
    reads_clock
        && line
            .trim_start_matches(['}', ' ', '\t'])
            .starts_with("while")
}

fn as_comment(code: &str) -> String {
    let lines = Vec::from_iter(code.split('\n').map(|line| format!("// {line}")));
    let text = lines.join("\n").replace(['\u{2028}', '\u{2029}'], " ");
    format!("{text}\nthrow new Error(\"this script could not be read\");")
}

/// Old passwords are often left in comments.
fn with_plain_comments(code: &str) -> String {
    let mut is_in_block = false;
    let plain = |line: &str| {
        let start = line.trim_start();
        let is_comment = is_in_block || start.starts_with("//") || start.starts_with("/*");
        let is_block = is_in_block || start.starts_with("/*");
        is_in_block = is_block && !line.contains("*/");
        let (from, to) = match is_comment {
            true => (
                0,
                line.find("*/").filter(|_| is_block).unwrap_or(line.len()),
            ),
            false => (line.find("; //").unwrap_or(line.len()), line.len()),
        };
        // `; //` may be in a string, whose secrets have been taken out by now.
        [
            &line[..from],
            &secrets::hidden(&line[from..to]),
            &line[to..],
        ]
        .concat()
    };
    Vec::from_iter(code.split('\n').map(plain)).join("\n")
}
