//! Finds what a Velocity template reads, and what in it `pathways:mirth` cannot fill as Mirth does.
//!
//! The library parses the template when it fills it, and fails the message on anything else that it
//! does not understand.

use crate::finding::Finding;

const OTHER_DIRECTIVES: [&str; 7] = [
    "macro", "parse", "include", "evaluate", "define", "break", "stop",
];

const METHODS: &str = "charAt concat contains containsKey decode encode endsWith equals \
    equalsIgnoreCase escape format get getEncodedData getKey getMessage getMessageId getRawData \
    getStatus getTransformedData getValue hasNext indexOf isEmpty keySet entrySet lastIndexOf length \
    matches prettyPrint replace replaceAll replaceFirst size split startsWith substring toJson \
    toLowerCase toString toUpperCase toXml trim values intValue longValue";

const MESSAGE_PROPERTIES: &str = "channelId channelMap channelName connectorMap connectorName \
    encodedData messageId metaDataId processedRawData rawData sourceMap transformedData";

const SIMPLIFY: &str =
    "Work the text out in the transformer, put it into `channelMap`, and name it in the template.";

#[derive(Default)]
pub struct Template {
    pub findings: Vec<Finding>,
    /// Each name with its properties, such as `message.encodedData` or `patientId`.
    pub references: Vec<String>,
}

pub fn check(template: &str) -> Template {
    let mut scan = Scan {
        rest: template,
        line: 1,
        open_blocks: Vec::new(),
        own_names: Vec::new(),
        found: Template::default(),
    };
    // Mirth sends a template without a dollar sign as it is.
    if template.contains('$') {
        scan.all();
    }
    scan.found
}

struct Scan<'a> {
    rest: &'a str,
    line: usize,
    /// The line of each `#if` and `#foreach` that has yet to end.
    open_blocks: Vec<usize>,
    /// The names that the template has set by now, each with the depth of its block.
    own_names: Vec<(usize, &'a str)>,
    found: Template,
}

impl<'a> Scan<'a> {
    fn all(&mut self) {
        while let Some(at) = self.rest.find(['$', '#', '\\']) {
            self.advance(at);
            if self.skip("$") {
                self.reference();
            } else if self.skip("#") {
                self.directive();
            } else if !self.skip("\\#") {
                self.advance(1);
            }
        }
        if let Some(&line) = self.open_blocks.first() {
            self.line = line;
            self.malformed("has a block without `#end`");
        }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.line += passed.matches('\n').count();
        self.rest = rest;
        passed
    }

    fn skip(&mut self, text: &str) -> bool {
        let is_next = self.rest.starts_with(text);
        if is_next {
            self.advance(text.len());
        }
        is_next
    }

    fn skip_past(&mut self, end: &str) -> bool {
        self.advance(self.rest.find(end).unwrap_or(self.rest.len()));
        self.skip(end)
    }

    fn name(&mut self) -> Option<&'a str> {
        starts_name(self.rest).then(|| {
            let is_past = |c: char| !is_in_name(c);
            self.advance(self.rest.find(is_past).unwrap_or(self.rest.len()))
        })
    }

    fn reference(&mut self) {
        let is_quiet = self.skip("!");
        let is_braced = self.skip("{");
        let Some(name) = self.name() else {
            if is_quiet || self.rest.starts_with("\\!") {
                self.lacks("a `$!` that no name follows");
            }
            return;
        };
        let mut reference = name.to_owned();
        while self.rest.strip_prefix('.').is_some_and(starts_name) {
            self.advance(1);
            let member = self.name().unwrap_or_default();
            self.member(&reference, member);
            reference = format!("{reference}.{member}");
        }
        self.after_reference(is_braced);
        if !self.own_names.iter().any(|(_, own)| *own == name) {
            self.found.references.push(reference);
        }
    }

    fn member(&mut self, owner: &str, member: &str) {
        let is_among = |names: &str| names.split(' ').any(|name| name == member);
        if self.rest.starts_with('(') {
            if !is_among(METHODS) {
                self.lacks(&format!("the method `{member}`"));
            }
        } else if owner == "date" || (owner == "message" && !is_among(MESSAGE_PROPERTIES)) {
            self.lacks(&format!("`{owner}.{member}`"));
        }
    }

    /// The arguments of a call or an index are scanned like the rest of the template.
    fn after_reference(&mut self, is_braced: bool) {
        if let Some(index) = self.rest.strip_prefix('[') {
            if !index.starts_with(|c: char| c.is_ascii_digit() || "$'\"".contains(c)) {
                self.malformed("has a `[` after a name that starts no index");
            }
        } else if self.rest.starts_with('(') {
            self.chained_calls();
        } else if is_braced && !self.rest.starts_with(['}', '|']) {
            self.malformed("has a `${` without its `}`");
        }
    }

    /// Checks the methods that follow a call, as in `$name.trim().length()`.
    fn chained_calls(&mut self) {
        let (rest, line) = (self.rest, self.line);
        while let Some(length) = parenthesized(self.rest).map(str::len) {
            self.advance(length);
            if !self.skip(".") {
                break;
            }
            let member = self.name().unwrap_or_default();
            self.member("", member);
        }
        (self.rest, self.line) = (rest, line);
    }

    fn directive(&mut self) {
        for (start, end) in [("#", "\n"), ("*", "*#"), ("[[", "]]#")] {
            if self.skip(start) {
                if !self.skip_past(end) && start != "#" {
                    self.malformed("has a comment without its end");
                }
                return;
            }
        }
        self.skip("{");
        let name = self.name().unwrap_or_default();
        self.skip("}");
        if matches!(name, "elseif" | "else" | "end") {
            let depth = self.open_blocks.len();
            self.own_names.retain(|(own, _)| *own < depth);
        }
        let arguments = parenthesized(self.rest.trim_start());
        match (name, arguments) {
            ("if" | "foreach" | "elseif" | "set", Some(arguments)) => self.block(name, arguments),
            ("if" | "foreach" | "elseif" | "set", None) => self.malformed("lacks parentheses"),
            ("else" | "end", _) if self.open_blocks.is_empty() => self.malformed("lacks an `#if`"),
            ("end", _) => drop(self.open_blocks.pop()),
            ("else" | "", _) => {}
            _ if OTHER_DIRECTIVES.contains(&name) => self.lacks(&format!("`#{name}`")),
            (_, Some(_)) => self.lacks("what Velocity takes for the call of a macro"),
            (_, None) => {}
        }
    }

    fn block(&mut self, name: &str, arguments: &'a str) {
        if matches!(name, "if" | "foreach") {
            self.open_blocks.push(self.line);
        }
        let depth = self.open_blocks.len();
        let mut words = arguments
            .split(|c: char| !is_in_name(c))
            .filter(|it| !it.is_empty());
        let target = words.next().filter(|first| !words.any(|it| it == *first));
        match name {
            "set" => self.own_names.extend(target.map(|it| (depth, it))),
            "foreach" => self
                .own_names
                .extend(target.into_iter().chain(["foreach"]).map(|it| (depth, it))),
            _ => {}
        }
        let code = String::from_iter(outside_quotes(arguments).map(|(_, c)| c));
        let has_fraction =
            (code.as_bytes().windows(2)).any(|it| it[0] == b'.' && it[1].is_ascii_digit());
        if code.contains(['*', '/', '%', ':']) || code.contains("..") || has_fraction {
            self.lacks("a product, a quotient, a fraction, a range or a map");
        }
    }

    fn lacks(&mut self, what: &str) {
        let problem =
            format!("The template uses {what}, which Pathways cannot fill as Mirth does.");
        (self.found.findings).push(Finding::needs_work(self.line, problem, SIMPLIFY));
    }

    fn malformed(&mut self, fault: &str) {
        let problem = format!("The template {fault} here, so Mirth may send it unfilled.");
        let remedy = "Correct the template in channel.js, or put the text between #[[ and ]]#.";
        (self.found.findings).push(Finding::needs_work(self.line, problem, remedy));
    }
}

fn starts_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn outside_quotes(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut open = None;
    text.char_indices().filter(move |&(_, c)| {
        let was_open = open.is_some();
        match open {
            Some(quote) if c == quote => open = None,
            None if c == '"' || c == '\'' => open = Some(c),
            _ => {}
        }
        !was_open && open.is_none()
    })
}

/// The start of the text, if that is a pair of parentheses with what they hold.
fn parenthesized(text: &str) -> Option<&str> {
    /// Keeps the cost linear for a template full of parentheses that never close.
    const MAX_LENGTH: usize = 2000;
    text.strip_prefix('(')?;
    let mut depth = 0;
    let text = &text[..text.floor_char_boundary(MAX_LENGTH)];
    let (end, _) = outside_quotes(text).find(|&(_, c)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some(&text[..=end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_with_findings(template: &str) -> Vec<usize> {
        check(template).findings.iter().map(|it| it.line).collect()
    }

    #[test]
    fn references_are_listed_with_their_properties() {
        let found = check("${message.encodedData} $!id ${XmlUtil.encode($name)} $5 ## $not");
        let expected = ["message.encodedData", "id", "XmlUtil.encode", "name"];
        assert_eq!(found.references, expected);
        assert_eq!(found.findings, []);
    }

    #[test]
    fn name_that_the_template_sets_is_no_reference_within_its_block() {
        let found = check("#foreach($a in $all)$a $foreach.count#end $a #set($b = 1)$b");
        assert_eq!(found.references, ["all", "a"]);
    }

    #[test]
    fn what_the_library_cannot_fill_is_named_with_its_line() {
        let template = "$a\n#macro(x)\n$a.trim().intern()\n#set($b = 2 * 3)\n${a b}\n#if($a)";
        assert_eq!(lines_with_findings(template), [2, 3, 4, 5, 6]);
    }

    #[test]
    fn template_without_a_dollar_sign_is_only_text() {
        assert!(lines_with_findings("#macro(x) #end").is_empty());
    }
}
