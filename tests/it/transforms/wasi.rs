//! Transforms that are WASI commands.

use std::process::Command;

use serde_json::{Value, json};

use super::trial::*;
use crate::harness::*;

/// A module that runs these instructions. `$copy` passes all of stdin on to stdout.
fn module(instructions: &str) -> String {
    format!(
        r#"(module
  (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "junk")
  (func $print (param $from i32) (param $length i32)
    (i32.store (i32.const 0) (local.get $from))
    (i32.store (i32.const 4) (local.get $length))
    (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
  (func $copy
    (i32.store (i32.const 0) (i32.const 64))
    (i32.store (i32.const 4) (i32.const 60000))
    (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
    (call $print (i32.const 64) (i32.load (i32.const 8))))
  (func $start (export "_start") {instructions}))"#
    )
}

fn run(instructions: &str, keys: &str, file: impl AsRef<[u8]>) -> Vec<Value> {
    trials(
        &transformed_by("main.wat", module(instructions), keys),
        file,
    )
}

/// A project whose transform is this program, built with clang, wasi-libc and Rust's linker.
fn built_from_c(program: &str) -> Project {
    let project = transformed_by("stamp.wasm", "", "").file("stamp.c", program);
    let libraries = finish(Command::new("rustc").arg("--print=target-libdir")).succeeds();
    let linker = format!("-fuse-ld={}/../bin/gcc-ld/wasm-ld", libraries.stdout.trim());
    let mut clang = Command::new(std::env::var("CLANG").unwrap_or("clang".to_owned()));
    clang.args([
        "--target=wasm32-wasi",
        "-nodefaultlibs",
        "-Wl,--strip-all",
        &linker,
    ]);
    clang.arg(project.path("stamp.c"));
    finish(
        clang
            .args(["-lc", "-o"])
            .arg(project.path("transforms/stamp.wasm")),
    )
    .succeeds();
    project
}

#[test]
fn c_program_sees_the_message_its_context_the_clock_and_the_seed_and_nothing_else() {
    let project = built_from_c(include_str!("stamp.c"));
    let file = adt("ID1") + &adt("ID1") + &adt("ID!");
    let tried = trials(&project, &file);

    let [first, second] = [0, 1].map(|at| sent_to("lab", &tried[at])[0]);
    let expected = adt("ID1") + "ZWA|1735787045|000|";
    assert!(first.starts_with(&expected), "{first}");
    assert_ne!(field(first, "ZWA-3"), field(second, "ZWA-3"));
    assert_eq!(trials(&project, &file), tried);
    let context: Value = serde_json::from_str(tried[1]["console"][0].as_str().unwrap()).unwrap();
    assert_eq!(
        [&context["channel"], &context["messageId"]],
        [&json!("adt"), &json!(2)]
    );

    let error = &tried[2]["errors"][0];
    assert_eq!(error["code"], "exit-status");
    assert_eq!(error["hint"], "the module exited with status 3");
    assert_eq!(error["detail"], tried[2]["console"][0]);
}

#[test]
fn c_program_of_the_manual_reads_a_table_counts_and_rejects() {
    let manual = std::fs::read_to_string(repository("docs/transforms.md")).unwrap();
    let (_, example) = manual.split_once("```c\n").unwrap();
    let project = built_from_c(example.split_once("```").unwrap().0);
    assert_eq!(
        trials(&project, adt("ID1"))[0]["errors"][0]["code"],
        "unknown-table"
    );

    project.write("tables/wards.csv", "code,name\nICU,Intensive care\n");
    let tried = trials(&project, adt("ID1") + &adt("ID2"));
    let added = r#"ZSQ|2|{"code":"ICU","name":"Intensive care"}"#;
    assert_eq!(
        sent_to("lab", &tried[1]),
        [format!("{}{added}\r", adt("ID2"))]
    );

    project.write("tables/wards.csv", "code,name\nER,Emergency\n");
    assert_eq!(
        trials(&project, adt("ID1"))[0]["rejection"]["reason"],
        "Unknown ward"
    );
}

#[test]
fn module_that_asks_for_look_ups_is_run_again_with_their_answers() {
    let index = HttpReceiver::scripted(|_, _| Response::status(404));
    let lookup = |mrn| json!({ "lookup": { "name": "patient", "arguments": { "mrn": mrn } } });
    let request = json!([lookup(1), lookup(2)]).to_string();
    let imports = format!(
        r#"(import "pathways" "ask" (func $ask (param i32 i32) (result i32)))
  (import "pathways" "answer" (func $answer (param i32)))
  (data (i32.const 64) {request:?})
  (memory"#
    );
    let instructions = format!(
        "(local $length i32)
        (local.set $length (call $ask (i32.const 64) (i32.const {})))
        (call $answer (i32.const 1024))
        (call $print (i32.const 1024) (local.get $length))",
        request.len()
    );
    let url = index.url("/{mrn}");
    let keys = format!("format: text\nlookups: {{ patient: {{ type: http, url: '{url}' }} }}");
    let source = module(&instructions).replacen("(memory", &imports, 1);
    let answers = json_of(&trials(&transformed_by("main.wat", source, &keys), "x")[0]);
    assert_eq!([&answers[0]["status"], &answers[1]["status"]], [404, 404]);
    assert_eq!(index.requests().len(), 2);
}

#[test]
fn stdout_is_split_by_the_format_and_nothing_filters() {
    let twice = "(call $copy) (call $print (i32.const 64) (i32.load (i32.const 8)))";
    assert_eq!(
        sent_to("lab", &run(twice, "", adt("ID1"))[0]),
        [adt("ID1"), adt("ID1")]
    );
    assert_eq!(
        sent_to("lab", &run(twice, "format: json", "{}")[0]),
        ["{}", "{}"]
    );
    assert_eq!(
        sent_to("lab", &run(twice, "format: text", "ab")[0]),
        ["abab"]
    );
    assert_eq!(
        sent_to("lab", &run(twice, "format: binary", [255])[0]),
        ["//8="]
    );
    assert!(sent_to("lab", &run("(call $exit (i32.const 0))", "", adt("ID1"))[0]).is_empty());
}

#[test]
fn settings_for_the_files_received_do_not_apply_to_stdout() {
    let yaml = "format: csv
csv: { separator: ';', skipRows: 1 }
source: { type: file, directory: in, charset: windows-1252 }
transform: main.wat
destinations: [{ name: lab, type: file, directory: out }]";
    let project = Project::new()
        .channel("adt", yaml)
        .file("main.wat", module("(call $copy)"));

    let tried = trials(&project, b"Title\nmrn;name\n7;\xC5by\n");
    assert_eq!(sent_to("lab", &tried[0]), ["mrn,name\r\n7,Åby\r\n"]);
}

#[test]
fn every_call_starts_from_a_clean_memory() {
    let show_and_spoil = "(call $copy) (call $print (i32.const 16) (i32.const 4))
        (i32.store (i32.const 16) (i32.const 0x21212121))";
    for trial in run(show_and_spoil, "", adt("ID1").repeat(2)) {
        assert_eq!(sent_to("lab", &trial), [adt("ID1") + "junk"]);
    }
}

#[test]
fn module_that_misbehaves_fails_its_message() {
    let cases = [
        ("(loop $again (br $again))", "time-limit"),
        (
            "(loop $again (drop (memory.grow (i32.const 64))) (br $again))",
            "memory-limit",
        ),
        (
            "(loop $again (call $print (i32.const 0) (i32.const 65536)) (br $again))",
            "memory-limit",
        ),
        ("(call $start)", "stack-limit"),
        ("unreachable", "crashed"),
        ("(call $print (i32.const 65530) (i32.const 100))", "crashed"),
        ("(call $copy) (call $exit (i32.const 1))", "exit-status"),
        (
            "(call $print (i32.const 16) (i32.const 4))",
            "invalid-output",
        ),
    ];
    for (instructions, code) in cases {
        let time = if code == "time-limit" { "100ms" } else { "10m" };
        let limits = format!("limits: {{ time: {time}, memory: 8MiB }}");
        let trial = &run(instructions, &limits, adt("ID1"))[0];
        assert_eq!(trial["errors"][0]["code"], code, "{instructions}");
        assert_eq!(trial["outputs"], json!([]));
    }
}

#[test]
fn module_that_is_no_command_is_refused_by_check() {
    let foreign = module("").replace("wasi_snapshot_preview1", "env");
    let cases = [
        ("main.wat", "(module)", "must export `_start`"),
        ("main.wat", "(module\n  (func oops))", "main.wat:2:9"),
        ("main.wat", &foreign, "env::fd_read"),
        ("main.wasm", "\0asm\u{d}\0\u{1}\0", "component"),
    ];
    for (name, source, cause) in cases {
        let checked = transformed_by(name, source, "").run(&["check"]).exits(3);
        checked
            .says("not a usable WASI preview 1 command")
            .says(cause);
    }
}
