//! The rewrite of Mirth's scripts. The input is a script.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pathways_mirth::script::rewrite;

fuzz_target!(|source: &str| {
    let rewritten = rewrite(source);
    let lines = |text: &str| 1 + text.matches('\n').count();
    assert_eq!(lines(&rewritten.code), lines(source));
    assert!(rewritten.parses || !rewritten.findings.is_empty());
    for finding in &rewritten.findings {
        assert!((1..=lines(source)).contains(&finding.line));
    }
    for string in &rewritten.strings {
        assert!(rewritten.code[string.range.clone()].starts_with(['"', '\'']));
    }
});
