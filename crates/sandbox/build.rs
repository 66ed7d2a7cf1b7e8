//! Builds the script guest: QuickJS-NG and our glue, compiled to one WebAssembly module.
//!
//! The QuickJS sources and a C library come in the `rquickjs-sys` crate. Its object files are kept
//! in the target directory under a hash of their inputs, so that they are compiled once for all
//! profiles.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, thread};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const GUEST: &str = "src/guest";
const OUR_SOURCES: [&str; 3] = ["glue.c", "numbers.c", "rhino.c"];
const HOOKS: &str = "src/guest/hooks.h";
/// Enough for 5,000 nested calls that each pass through a built-in such as `map`. After each call
/// the kernel scans every page table that was used, and one covers 2 MiB. The odd part puts the top
/// of the stack into the same one as the heap.
const STACK_SIZE: usize = (6 << 20) + (128 << 10);

/// Where QuickJS calls the functions of `hooks.h`: text that it has once, and what replaces that.
const PATCHES: [(&str, &str); 19] = [
    (
        "#include \"dtoa.h\"\n",
        "#include \"dtoa.h\"\n#include \"hooks.h\"\n",
    ),
    // JSON.parse
    (
        "js_float64(strtod((const char *)p_start, NULL));",
        "number_from_json(s->ctx, (const char *)p_start, p - p_start);",
    ),
    // JSON.stringify
    (
        "if (!isfinite(JS_VALUE_GET_FLOAT64(val))) {",
        "if (is_exact(val)) val = exact_text(ctx, val);
        else if (!isfinite(JS_VALUE_GET_FLOAT64(val))) {",
    ),
    (
        "static JSValue js_json_check(",
        concat!(
            include_str!("src/guest/plain_json.c"),
            "static JSValue js_json_check("
        ),
    ),
    (
        "    jsc->replacer_func = JS_UNDEFINED;\n    jsc->stack",
        "if (JS_IsUndefined(replacer) && JS_IsUndefined(space0)) {
            ret = plain_json(ctx, obj);
            if (!JS_IsUndefined(ret)) return ret;
        }
        jsc->replacer_func = JS_UNDEFINED; jsc->stack",
    ),
    // Every conversion to a string
    (
        "return js_dtoa2(ctx, JS_VALUE_GET_FLOAT64(val), 10, 0,",
        "return keeps_digits_in_text(ctx, val) ? exact_text(ctx, val) : js_dtoa2(ctx, float64_of(val), 10, 0,",
    ),
    // Number.prototype.toString
    (
        "    if (JS_VALUE_GET_TAG(val) == JS_TAG_INT) {\n        char buf1[70];",
        "    if (base == 10 && keeps_digits_in_text(ctx, val)) return exact_text(ctx, val);
        if (JS_VALUE_GET_TAG(val) == JS_TAG_INT) { char buf1[70];",
    ),
    // A number as the name of a property
    (
        "JS_ToStringInternal(ctx, val, flags | JS_TO_STRING_IS_PROPERTY_KEY);",
        "JS_ToStringInternal(ctx, number_as_key(ctx, val), flags | JS_TO_STRING_IS_PROPERTY_KEY);",
    ),
    // A template literal makes a key of each value first, which must leave the digits alone.
    (
        "CASE(OP_to_propkey):\n            switch (JS_VALUE_GET_TAG(sp[-1])) {",
        "CASE(OP_to_propkey): switch (JS_VALUE_GET_TAG(sp[-1])) { case EXACT_TAG:",
    ),
    // parseInt
    (
        "JSValue ret;\n\n    str = JS_ToCString(ctx, argv[0]);\n    if (!str)
        return JS_EXCEPTION;\n    if (JS_ToInt32(ctx, &radix",
        "JSValue ret; str = JS_ToCString(ctx, plain_number(ctx, argv[0]));
        if (!str) return JS_EXCEPTION; if (JS_ToInt32(ctx, &radix",
    ),
    // parseFloat
    (
        "const char *str, *p;\n    JSValue ret;\n\n    str = JS_ToCString(ctx, argv[0]);",
        "const char *str, *p; JSValue ret; str = JS_ToCString(ctx, plain_number(ctx, argv[0]));",
    ),
    // JSON.parse, which would silently keep only the last value of a repeated key
    (
        "if (s->token.val != ':') {\n                        json_parse_error(",
        "if (find_own_property1(JS_VALUE_GET_OBJ(val), prop_name) && !is_rhino(ctx)) {
            JS_ThrowSyntaxErrorAtom(ctx, \"the JSON has the key '%s' twice\", prop_name);
            goto fail1;
        }
        if (s->token.val != ':') { json_parse_error(",
    ),
    // BigInt()
    (
        "JS_ToBigIntCtorFree(JSContext *ctx, JSValue val)\n{",
        "JS_ToBigIntCtorFree(JSContext *ctx, JSValue val) { val = number_for_bigint(ctx, val);",
    ),
    // A module that starts with "use mirth" is not strict, since Mirth's scripts never were
    (
        "is_strict_mode = true;\n        }\n    }\n    fd = js_new_function_def(",
        "is_strict_mode = strncmp(input, \"\\\"use mirth\\\"\", 11) != 0; } }
        fd = js_new_function_def(",
    ),
    // Only its functions stay so: a module's own code tells by a strict `this` whether to run.
    (
        "err = js_parse_program(s);",
        "err = js_parse_program(s); fd->is_strict_mode |= s->is_module;",
    ),
    // `==` and `!=`, `+` and `typeof`, which differ in Mirth's scripts
    (
        "bool is_neq)\n{\n    JSValue op1, op2;\n    int res;\n    uint32_t tag1, tag2;\n",
        "bool is_neq) { JSValue op1, op2; uint32_t tag1, tag2;
        int res = rhino_equal(ctx, sp - 2, is_neq);
        if (res != UNANSWERED) return res;\n",
    ),
    (
        "js_add_slow(JSContext *ctx, JSValue *sp)\n{",
        "js_add_slow(JSContext *ctx, JSValue *sp) {
        Answered answered = rhino_add(ctx, sp - 2);
        if (answered != UNANSWERED) return answered;",
    ),
    (
        "else if (JS_IsFunction(ctx, op1))\n                atom = JS_ATOM_function;",
        "else if ((atom = rhino_type(ctx, op1))) break;
        else if (JS_IsFunction(ctx, op1)) atom = JS_ATOM_function;",
    ),
    // Every error that the interpreter throws
    (
        "obj = JS_MakeError(ctx, error_num, add_backtrace, fmt, ap);",
        "note_error_format(fmt); obj = JS_MakeError(ctx, error_num, add_backtrace, fmt, ap);",
    ),
];

const QUICKJS_SOURCES: [&str; 4] = [
    "quickjs/libregexp.c",
    "quickjs/libunicode.c",
    "quickjs/dtoa.c",
    "wasm-shim/shim.c",
];

const COMPILER_FLAGS: [&str; 9] = [
    "--target=wasm32-unknown-unknown",
    "-O2",
    "-mbulk-memory",
    "-mnontrapping-fptoint",
    "-DNDEBUG",
    "-D_GNU_SOURCE",
    "-DEMSCRIPTEN=1",
    "-DFE_DOWNWARD=0",
    "-DFE_UPWARD=0",
];

const CLANG_IS_MISSING: &str = "clang is needed to build the script sandbox and was not found. \
    Install it with `sudo apt-get install clang` (Debian, Ubuntu), `sudo dnf install clang` \
    (Fedora, RHEL) or `brew install llvm` (macOS), or name it in the CLANG variable";

fn main() {
    for source in OUR_SOURCES {
        println!("cargo::rerun-if-changed={GUEST}/{source}");
    }
    println!("cargo::rerun-if-changed={HOOKS}");
    println!("cargo::rerun-if-env-changed=CLANG");
    println!("cargo::rustc-env=GUEST_STACK_SIZE={STACK_SIZE}");
    if let Err(error) = build_guest() {
        println!("cargo::error={}", error.to_string().replace('\n', " "));
    }
}

fn build_guest() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let compiler = Compiler::find(&out)?;
    let mut sources = vec![patched_interpreter(&compiler.quickjs, &out)?];
    sources.extend(OUR_SOURCES.map(|source| Path::new(GUEST).join(source)));
    sources.extend(QUICKJS_SOURCES.map(|source| compiler.quickjs.join(source)));

    let objects = thread::scope(|scope| {
        let jobs: Vec<_> = sources
            .iter()
            .map(|source| scope.spawn(|| compiler.object_of(source)))
            .collect();
        jobs.into_iter()
            .map(|job| job.join().expect("compiling does not panic"))
            .collect::<Result<Vec<PathBuf>>>()
    })?;

    output_of(
        Command::new(linker()?)
            .args(["-flavor", "wasm", "--no-entry", "--strip-all"])
            .args(["--import-memory", "--stack-first", "-z"])
            .arg(format!("stack-size={STACK_SIZE}"))
            .args(objects)
            .arg(compiler.quickjs.join("vendor/wasi-libc/lib/libc.a"))
            .arg("-o")
            .arg(out.join("guest.wasm")),
    )?;
    Ok(())
}

/// Writes a copy of `quickjs.c` with the patches in it.
fn patched_interpreter(quickjs: &Path, out: &Path) -> Result<PathBuf> {
    let mut source = fs::read_to_string(quickjs.join("quickjs/quickjs.c"))?;
    for (old, new) in PATCHES {
        if source.matches(old).count() != 1 {
            Err(format!("QuickJS has changed; adapt the patch for {old:?}"))?;
        }
        source = source.replace(old, new);
    }
    let copy = out.join("quickjs.c");
    fs::write(&copy, source)?;
    Ok(copy)
}

struct Compiler {
    clang: String,
    version: String,
    /// The folder of the `rquickjs-sys` crate, whose name holds its version.
    quickjs: PathBuf,
    cache: PathBuf,
}

impl Compiler {
    fn find(out: &Path) -> Result<Self> {
        let clang = env::var("CLANG").unwrap_or_else(|_| "clang".to_owned());
        let version = match Command::new(&clang).arg("--version").output() {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(CLANG_IS_MISSING)?,
            other => String::from_utf8(other?.stdout)?,
        };
        let target = out
            .ancestors()
            .find(|dir| dir.join("CACHEDIR.TAG").exists());
        let cache = target.unwrap_or(out).join("guest-objects");
        fs::create_dir_all(&cache)?;
        Ok(Self {
            clang,
            version,
            quickjs: quickjs_crate()?,
            cache,
        })
    }

    fn object_of(&self, source: &Path) -> Result<PathBuf> {
        let mut inputs = DefaultHasher::new();
        let text = fs::read_to_string(source)?;
        (&self.version, &self.quickjs, COMPILER_FLAGS, &text).hash(&mut inputs);
        // The interpreter takes a minute to compile, so only what a file uses counts as its input.
        let hooks = fs::read(HOOKS)?;
        text.contains("hooks.h").then_some(hooks).hash(&mut inputs);
        (text.contains("GUEST_STACK_SIZE").then_some(STACK_SIZE)).hash(&mut inputs);
        let object = self.cache.join(format!("{:016x}.o", inputs.finish()));
        if object.exists() {
            return Ok(object);
        }

        let unfinished = object.with_extension(format!("{}.part", process::id()));
        output_of(
            Command::new(&self.clang)
                .args(COMPILER_FLAGS)
                .arg(format!("-DGUEST_STACK_SIZE={STACK_SIZE}"))
                .arg("-isystem")
                .arg(self.quickjs.join("vendor/wasi-libc/include"))
                .arg("-isystem")
                .arg(self.quickjs.join("wasm-shim/include"))
                .arg("-I")
                .arg(self.quickjs.join("quickjs"))
                .args(["-I", GUEST, "-c"])
                .arg(source)
                .arg("-o")
                .arg(&unfinished),
        )?;
        fs::rename(unfinished, &object)?;
        Ok(object)
    }
}

/// The crate is declared for wasm32 only, so that Cargo fetches it and never builds it.
fn quickjs_crate() -> Result<PathBuf> {
    let metadata = output_of(
        Command::new(env::var("CARGO")?)
            .args(["metadata", "--locked", "--format-version=1"])
            .arg("--filter-platform=wasm32-unknown-unknown"),
    )?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let folder = packages
        .find(|package| package["name"] == "rquickjs-sys")
        .and_then(|package| Path::new(package["manifest_path"].as_str()?).parent())
        .ok_or("`cargo metadata` does not list rquickjs-sys")?;
    Ok(folder.to_owned())
}

/// Rust's own `rust-lld`, or `lld` where a distribution's Rust comes without it.
fn linker() -> Result<PathBuf> {
    let sysroot = output_of(Command::new(env::var("RUSTC")?).arg("--print=sysroot"))?;
    let bundled = Path::new(sysroot.trim())
        .join("lib/rustlib")
        .join(env::var("HOST")?)
        .join("bin/rust-lld");
    Ok(if bundled.exists() {
        bundled
    } else {
        "lld".into()
    })
}

fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .output()
        .map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(format!("{program} failed: {stderr}"))?;
    }
    Ok(String::from_utf8(output.stdout)?)
}
