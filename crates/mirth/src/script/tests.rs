use super::*;
use crate::finding::Severity;

fn code(source: &str) -> String {
    let rewritten = rewrite(source);
    assert!(rewritten.parses, "{source}: {:?}", rewritten.findings);
    assert_eq!(rewritten.code.lines().count(), source.lines().count());
    rewritten.code
}

fn problems(source: &str) -> Vec<(usize, String)> {
    let findings = rewrite(source).findings.into_iter();
    let serious = findings.filter(|finding| finding.severity == Severity::NeedsWork);
    serious
        .map(|finding| (finding.line, finding.problem))
        .collect()
}

#[test]
fn standard_javascript_stays_as_it_is() {
    let source = "// for each (a in b) a.@c\nvar a = 1..toString() + '<a>' / 2, r = /[/]..@/g;\n\
                  if (a < r) /<b>/.test(a); x = a++ < 2; y = o.in < o.default; with (o) n = 010;";
    assert_eq!(code(source), source);
}

#[test]
fn rhino_syntax_is_rewritten_in_place() {
    for (source, expected) in [
        (
            "for each (var s in msg..OBX) {}",
            "for (var s of rhino.each(msg['..OBX'])) {}",
        ),
        (
            "a.@b = a.*[0].@[c + 1]",
            "a['@b'] = a['*'][0]['@' + (c + 1)]",
        ),
        (
            "a.n::b.*::c",
            "a[rhino.name(n, 'b')][rhino.name(null, 'c')]",
        ),
        (
            "a.(@b == c)",
            "a[rhino.where]((item) => item['@b'] == rhino.within(item, 'c'))",
        ),
        (
            "return<a b={c}>`{d}</a>",
            "return rhino.xml`<a b=${c}>\\`${d}</a>`",
        ),
        ("default xml namespace = n;", "rhino.defaultNamespace = n;"),
        (
            "try {} catch (e if e) {}",
            "try {} catch (e) { if (e) {} else throw e; }",
        ),
        (
            "if (a) { const b = this; }",
            "if (a) { var b = globalThis; }",
        ),
    ] {
        assert_eq!(code(source), expected);
    }
}

#[test]
fn line_ends_inside_rewritten_syntax_stay() {
    code("for\neach\n(a in\nb.\n@c)\ntry {} catch\n(e if a) {}\ncatch (f)\n{ <a>\n{f}\n</a> }");
}

#[test]
fn unreadable_script_names_its_line_and_quotes_nothing() {
    let rewritten = rewrite("var a;\nvar b = 'secret' 'secret';");
    assert!(!rewritten.parses);
    assert_eq!(rewritten.findings[0].line, 2);
    assert!(!format!("{:?}", rewritten.findings).contains("secret"));
}

#[test]
fn no_kind_of_nesting_overflows_the_stack() {
    let kinds = [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("a = {a:", "}"),
        ("!", ""),
        ("new ", ""),
        ("a = ", ""),
        ("a => ", ""),
        ("a ? a : ", ""),
        ("a + ", ""),
        ("a.", ""),
        ("", "()"),
        ("if (a) ", ""),
        ("if (a) a, a; else ", ""),
        ("do ", "; while (a)"),
        ("a.(", ")"),
        ("<a>{", "}</a>"),
        ("function a() {", "}"),
    ];
    for (before, after) in kinds {
        for count in [250, 1_900, 3_900, 5_900, 11_900, 100_000] {
            rewrite(&format!("{}a{}", before.repeat(count), after.repeat(count)));
        }
    }
}

#[test]
fn long_ordinary_scripts_are_read() {
    code(&format!("x = ''{};", " + 'a'".repeat(4_000)));
    code(&format!(
        "{}{{}}",
        "if (a == 1) { b(); } else\n".repeat(1_000)
    ));
    code(&format!("x = {{{}}};", "a: 'b', ".repeat(50_000)));
    code(&"function a() { b(); }\n".repeat(20_000));
}

#[test]
fn free_names_are_those_declared_nowhere_around() {
    let rewritten = rewrite(
        "function f(a) { var b; c = a + b + d; }\ntry {} catch (e) { e } typeof module; module.id; e;",
    );
    let free = Vec::from_iter(
        rewritten
            .free
            .iter()
            .map(|it| (&*it.name, it.line, it.is_assigned)),
    );
    assert_eq!(free, [("c", 1, true), ("d", 1, false), ("e", 2, false)]);
}

#[test]
fn arguments_are_known_if_they_never_change() {
    let calls = rewrite("var a = 'x' + 1, b = 'y'; b += 'z'; db.run(a + '!', b, 2).close();").calls;
    assert_eq!(calls[0].callee, "db.run");
    assert_eq!(
        calls[0].arguments,
        [Some("x1!".into()), None, Some("2".into())]
    );
    assert_eq!(calls[1].callee, "?.close");
}

#[test]
fn what_the_library_lacks_is_found_with_its_line() {
    for source in [
        "new Packages.com.example.Tool().run()",
        "java.io.File.separator",
        "java.lang.String.noSuchThing()",
        "DateUtil.noSuchThing()",
        "RegExp.$1",
        "XML.ignoreWhitespace = false;",
        "eval(text)",
        "new Function(text)",
        "SerializerFactory.getSerializer('dicom')",
        "for (;;) { const a = 1; }",
        "const a = 1; a = 2;",
        "for (let i = 0; ; ) list.push(function () { return i; });",
    ] {
        let found = problems(&format!("\n{source}"));
        assert!(matches!(found[..], [(2, _)]), "{source}: {found:?}");
    }
}

#[test]
fn what_the_library_has_is_no_finding() {
    let source = "importPackage(java.util); var list = new ArrayList(), net = {};\n\
                  list.add(java.lang.String.valueOf(java.lang.String(net.port))); eval('(' + list + ')');";
    let rewritten = rewrite(source);
    assert_eq!(
        (rewritten.findings, rewritten.unknown_methods),
        (vec![], vec![])
    );
    assert!(rewritten.free.iter().all(|name| is_provided(&name.name)));
}

#[test]
fn method_is_unknown_unless_someone_defines_it() {
    let unknown = rewrite("var a = { own() {} }; a.own(); a.trim(); a.other();").unknown_methods;
    assert_eq!(Vec::from_iter(unknown.iter().map(|it| &it.name)), ["other"]);
}

#[test]
fn library_for_browsers_defines_its_global() {
    let rewritten = rewrite(
        "(function (root) { if (typeof module != 'undefined' || typeof define == 'function') \
         define(); else root.tool = (user) => user.hook(); })(this);",
    );
    let assigned = rewritten.free.iter().filter(|it| !is_provided(&it.name));
    assert_eq!(
        Vec::from_iter(assigned.map(|it| (&*it.name, it.is_assigned))),
        [("tool", true)]
    );
    assert_eq!(rewritten.unknown_methods, []);
}
