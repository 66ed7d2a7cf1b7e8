//! The pass over a script's tokens, which turns Rhino's own syntax into standard syntax.
//!
//! | Rhino | Standard |
//! |---|---|
//! | `for each (x in list)` | `for (x of rhino.each(list))` |
//! | `a.@b`, `a..b`, `a.*` | `a['@b']`, `a['..b']`, `a['*']` |
//! | `a.ns::b` | `a[rhino.name(ns, 'b')]` |
//! | `a.(@b == 1)` | `a[rhino.where]((item) => item['@b'] == 1)` |
//! | `<a>{b}</a>` | ``rhino.xml`<a>${b}</a>` `` |
//! | `default xml namespace = n` | `rhino.defaultNamespace = n` |
//! | `catch (e if c) {…}` | `catch (e) { if (c) {…} else throw e; }` |

mod catches;
mod tokens;
mod xml_literal;

use super::nesting::Nesting;
use super::tree::Unreadable;
use crate::finding::Finding;
use catches::Catches;
use tokens::{Kind, Token, Tokens, visible};
use xml_literal::{Stop, XmlLiteral};

const BEFORE_AN_OPERAND: [&str; 12] = [
    "case",
    "delete",
    "do",
    "else",
    "in",
    "instanceof",
    "new",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];

pub struct Standard {
    pub code: String,
    /// The parameter of the functions that filters have become. The source has no such word.
    pub item: String,
    pub findings: Vec<Finding>,
}

/// What an open bracket belongs to.
#[derive(Clone, Copy)]
enum Open<'a> {
    Plain,
    /// The head of a statement such as `if`.
    Head,
    EachVariable,
    EachObject,
    Filter,
    /// The brackets of `@[…]` or `ns::[…]`.
    Name,
    Embedded(XmlLiteral),
    Guard(Catches<'a>),
    Handler(Catches<'a>),
}

struct Pass<'a> {
    tokens: Tokens<'a>,
    result: Standard,
    open: Vec<Open<'a>>,
    open_filters: usize,
    nesting: Nesting<'a>,
    previous: &'a str,
    is_operand_due: bool,
    /// The lines that the code has so far are counted up to here.
    counted: (usize, usize),
}

type Outcome = Result<(), &'static str>;

pub fn to_standard(source: &str) -> Result<Standard, Unreadable> {
    let mut names = (1..).map(|number| format!("item{}", "_".repeat(number - 1)));
    let item = names.find(|name| !source.contains(name));
    let mut pass = Pass {
        tokens: Tokens { rest: source },
        result: Standard {
            code: String::with_capacity(source.len()),
            item: item.unwrap_or_default(),
            findings: Vec::new(),
        },
        open: Vec::new(),
        open_filters: 0,
        nesting: Nesting::default(),
        previous: "",
        is_operand_due: true,
        counted: (0, 1),
    };
    while !pass.tokens.rest.is_empty() {
        pass.step()
            .map_err(|cause| Unreadable::new(pass.line(), cause))?;
    }
    Ok(pass.result)
}

impl<'a> Pass<'a> {
    fn write(&mut self, text: &str) {
        self.result.code.extend(visible(text));
    }

    fn line(&mut self) -> usize {
        let (counted, line) = self.counted;
        let code = &self.result.code;
        self.counted = (code.len(), line + code[counted..].matches('\n').count());
        self.counted.1
    }

    fn count(&mut self, token: &'a str) -> Outcome {
        let is_allowed = self.nesting.allows(token);
        is_allowed
            .then_some(())
            .ok_or("it is nested too deeply, or one statement is too long")
    }

    /// Goes on at `ahead`, and writes `text` for the tokens up to there. Their line ends stay.
    fn replace(&mut self, ahead: Tokens<'a>, text: &str) {
        let skipped = self.tokens.take(self.tokens.rest.len() - ahead.rest.len());
        self.write(text);
        self.write(&"\n".repeat(skipped.matches('\n').count()));
    }

    /// The same, if these tokens come next.
    fn replace_all(&mut self, expected: &[&str], text: &str) -> bool {
        let mut ahead = self.tokens;
        let is_next = ahead.take_all(expected);
        if is_next {
            self.replace(ahead, text);
        }
        is_next
    }

    fn step(&mut self) -> Outcome {
        let space = self.tokens.space();
        self.write(space);
        if self.tokens.rest.starts_with("<!--") {
            let comment = self.tokens.rest.lines().next().unwrap_or_default();
            self.tokens.take(comment.len());
            self.write(&format!("// {comment}"));
            return Ok(());
        }
        if self.is_operand_due && self.tokens.rest.starts_with('<') {
            return self.start_xml();
        }
        if self.is_operand_due
            && self.open_filters > 0
            && self.previous != "."
            && starts_xml_name(self.tokens)
        {
            self.write(&self.result.item.clone());
            return self.xml_name("");
        }
        let token = self.tokens.next(self.is_operand_due);
        self.count(token.text)?;
        let previous = std::mem::replace(&mut self.previous, token.text);
        match token.kind {
            Kind::Word if previous != "." => self.word(token.text)?,
            Kind::Sign => self.sign(token.text, previous)?,
            _ => self.operand(token)?,
        }
        Ok(())
    }

    fn operand(&mut self, token: Token<'a>) -> Outcome {
        // What is inside would escape the count of nesting, too.
        if token.text.starts_with('`') && token.text.contains("${") {
            return Err("Mirth's versions differ in whether they fill in `${…}` between backticks");
        }
        match token.text.starts_with(['"', '\'', '`']) {
            true => self.result.code.push_str(token.text),
            false => self.write(token.text),
        }
        self.is_operand_due = false;
        if token.kind == Kind::Word {
            self.previous = "";
        }
        Ok(())
    }

    fn word(&mut self, word: &'a str) -> Outcome {
        self.is_operand_due = BEFORE_AN_OPERAND.contains(&word);
        if word == "for" && self.replace_all(&["each", "("], "for (") {
            return self.enter(Open::EachVariable);
        }
        if word == "default" && self.replace_all(&["xml", "namespace"], "rhino.defaultNamespace") {
            return Ok(());
        }
        if word == "in"
            && let Some(open @ Open::EachVariable) = self.open.last_mut()
        {
            *open = Open::EachObject;
            self.tokens.rest = self.tokens.rest.trim_start_matches(' ');
            self.write("of rhino.each(");
            return Ok(());
        }
        self.write(word);
        if word == "catch" {
            return self.first_catch();
        }
        Ok(())
    }

    /// After a bracket that was not counted as a token.
    fn enter(&mut self, open: Open<'a>) -> Outcome {
        self.open.push(open);
        self.is_operand_due = true;
        self.previous = "(";
        self.count("(")
    }

    fn sign(&mut self, sign: &'a str, previous: &str) -> Outcome {
        match sign {
            "." if self
                .replace_all(&["("], &format!("[rhino.where](({}) => ", self.result.item)) =>
            {
                self.open_filters += 1;
                return self.enter(Open::Filter);
            }
            "." if starts_xml_name(self.tokens) => return self.xml_name(""),
            ".." => return self.xml_name(".."),
            ")" | "]" | "}" => return self.close(sign),
            "(" if matches!(previous, "if" | "for" | "while" | "with") => {
                self.open.push(Open::Head)
            }
            "(" | "[" | "{" => self.open.push(Open::Plain),
            _ => {}
        }
        self.write(sign);
        self.is_operand_due |= !matches!(sign, "++" | "--");
        Ok(())
    }

    fn close(&mut self, bracket: &str) -> Outcome {
        let open = self
            .open
            .pop()
            .ok_or("it closes a bracket that is not open")?;
        self.is_operand_due = bracket == "}" || matches!(open, Open::Head | Open::EachObject);
        if matches!(open, Open::EachObject | Open::Name) {
            self.write(")");
        }
        self.write(bracket);
        match open {
            Open::Filter => self.open_filters -= 1,
            Open::Embedded(literal) => return self.xml(literal),
            Open::Guard(catches) => return self.handler(catches),
            Open::Handler(catches) => return self.next_catch(catches),
            _ => {}
        }
        Ok(())
    }

    /// Writes the name that comes next as a key in brackets.
    fn xml_name(&mut self, axis: &str) -> Outcome {
        let mut ahead = self.tokens;
        let at_sign = if ahead.take_all(&["@"]) { "@" } else { "" };
        let prefix = format!("{axis}{at_sign}");
        let mut name = ahead.next(false);
        let space = ahead
            .take_all(&["::"])
            .then(|| std::mem::replace(&mut name, ahead.next(false)).text);
        if name.kind != Kind::Word && !matches!(name.text, "*" | "[") {
            return Err("an XML name is missing");
        }

        let before = if prefix.is_empty() {
            String::new()
        } else {
            format!("'{prefix}' + ")
        };
        let key = match (
            space.map(|space| if space == "*" { "null" } else { space }),
            name.text,
        ) {
            (None, "[") => format!("[{before}("),
            (None, local) => format!("['{prefix}{local}']"),
            (Some(space), "[") => format!("[{before}rhino.name({space}, "),
            (Some(space), local) => format!("[{before}rhino.name({space}, '{local}')]"),
        };
        self.replace(ahead, &key);
        self.previous = "";
        self.is_operand_due = false;
        match name.text {
            "[" => self.enter(Open::Name),
            _ => self.count("*"),
        }
    }

    fn start_xml(&mut self) -> Outcome {
        let start = self.tokens.rest.get(..6).unwrap_or_default();
        if start.eq_ignore_ascii_case("<html>") || start.eq_ignore_ascii_case("<html ") {
            let line = self.line();
            self.result.findings.push(Finding::needs_work(
                line,
                "Mirth writes XML whose root is <html> as indented HTML, and Pathways does not.",
                "Build the page as a string.",
            ));
        }
        if self.result.code.ends_with(char::is_alphanumeric) {
            self.write(" ");
        }
        self.write("rhino.xml`");
        self.count("`")?;
        self.xml(XmlLiteral::default())
    }

    fn xml(&mut self, mut literal: XmlLiteral) -> Outcome {
        match literal.copy(&mut self.tokens, &mut self.result.code) {
            Stop::Unclosed => return Err("an XML literal is not closed"),
            Stop::Expression => return self.enter(Open::Embedded(literal)),
            Stop::End => (self.previous, self.is_operand_due) = ("", false),
        }
        Ok(())
    }
}

fn starts_xml_name(mut tokens: Tokens<'_>) -> bool {
    let first = tokens.next(false);
    matches!(first.text, "@" | "*") || (first.kind == Kind::Word && tokens.peek().text == "::")
}
