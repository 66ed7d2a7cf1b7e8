//! Reads the steps that a page tells its reader to take.
//!
//! Every code block is a step, so a page cannot show an example that is not run:
//!
//! - A `console` block holds commands. Each starts with `$ ` and is followed by what it prints.
//!   It must succeed, unless it ends in a comment such as `# exits with 1`. One that ends in
//!   ` &` runs until the end of the page.
//! - Any other block is a file. The paragraph before it ends with the file's path, as code, and
//!   a colon.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

#[derive(Debug, PartialEq)]
pub enum Step {
    Save { path: String, content: String },
    Run { command: String, output: String },
}

pub fn steps(markdown: &str) -> Result<Vec<Step>, String> {
    let mut steps = Vec::new();
    let mut paragraph = "";
    let mut events = Parser::new(markdown).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Paragraph) => paragraph = &markdown[range],
            Event::Start(Tag::CodeBlock(kind)) => {
                let content = block_text(events.by_ref().map(|(event, _)| event));
                let found = if kind == CodeBlockKind::Fenced("console".into()) {
                    commands(&content)
                } else {
                    file(paragraph, content).map(|step| vec![step])
                };
                let line = markdown[..range.start].lines().count() + 1;
                steps.extend(found.map_err(|why| format!("the block at line {line} {why}"))?);
                paragraph = "";
            }
            _ => {}
        }
    }
    if !steps.iter().any(|step| matches!(step, Step::Run { .. })) {
        return Err("the page has no command to run".into());
    }
    Ok(steps)
}

fn block_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut content = String::new();
    for event in events.take_while(|event| *event != Event::End(TagEnd::CodeBlock)) {
        if let Event::Text(text) = event {
            content.push_str(&text);
        }
    }
    content
}

fn commands(block: &str) -> Result<Vec<Step>, &'static str> {
    let block = block.strip_prefix("$ ").ok_or("must start with `$ `")?;
    let steps = block.split("\n$ ").map(|text| {
        let (command, output) = text.split_once('\n').unwrap_or((text, ""));
        Step::Run {
            command: command.into(),
            output: output.into(),
        }
    });
    Ok(steps.collect())
}

fn file(paragraph: &str, content: String) -> Result<Step, &'static str> {
    let sentence = paragraph.trim_end().strip_suffix("`:");
    let (_, path) = sentence
        .and_then(|sentence| sentence.rsplit_once('`'))
        .ok_or("is not `console`, and does not follow a file's path and a colon")?;
    let path = path.into();
    Ok(Step::Save { path, content })
}

#[test]
fn a_page_gives_its_files_and_commands_in_order() {
    let page = "Save `a.txt`:\n\n```text\none\n```\n\n```console\n$ true\n$ cat a.txt\none\n```\n";
    let run = |command: &str, output: &str| Step::Run {
        command: command.into(),
        output: output.into(),
    };
    let save = Step::Save {
        path: "a.txt".into(),
        content: "one\n".into(),
    };
    let expected = [save, run("true", ""), run("cat a.txt", "one\n")];
    assert_eq!(steps(page).unwrap(), expected);
}

#[test]
fn a_page_that_cannot_be_run_is_refused() {
    for (page, why) in [
        ("Only words.", "no command"),
        ("Run:\n\n```sh\nls\n```\n", "line 3 is not `console`"),
        ("Indented:\n\n    ls\n", "is not `console`"),
        ("```console\nls\n```\n", "line 1 must start with `$ `"),
    ] {
        let error = steps(page).unwrap_err();
        assert!(error.contains(why), "{error}");
    }
}
