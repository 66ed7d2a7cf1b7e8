//! Separates the guest's code from its memory, and turns a memory into a module of its own.
//!
//! The code is compiled once. Wasmtime maps such a memory copy-on-write into a fresh instance for
//! every message.

use wasm_encoder::{
    ConstExpr, DataSection, Encode, ExportKind, ExportSection, MemorySection, MemoryType,
    RawSection, Section,
};
use wasmparser::{Parser, Payload, TypeRef};
use wasmtime::{Module, Result};

use crate::cache;
use crate::runtime::engine;

const PAGE: usize = 64 * 1024;

/// The stack lies first in memory, and holds nothing between two calls.
pub const STACK_SIZE: usize = match usize::from_str_radix(env!("GUEST_STACK_SIZE"), 10) {
    Ok(size) => size,
    Err(_) => panic!("build.rs sets a number"),
};

/// The code of `wasm`, which imports its memory, and that memory as it is at the start.
pub fn split(wasm: &[u8]) -> Result<(Module, Module)> {
    let mut code = wasm_encoder::Module::new();
    let mut pages = 0;
    let mut data = None;
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else {
            continue;
        };
        let section = RawSection {
            id,
            data: &wasm[range],
        };
        match payload {
            Payload::DataSection(_) => data = Some(section),
            // The start function only clears memory that is zero already.
            Payload::StartSection { .. } | Payload::DataCountSection { .. } => {}
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    if let TypeRef::Memory(memory) = import?.ty {
                        pages = memory.initial;
                    }
                }
                code.section(&section);
            }
            _ => drop(code.section(&section)),
        }
    }
    let data = data.ok_or_else(|| wasmtime::format_err!("the guest has no data"))?;
    Ok((
        cache::compile(&code.finish())?,
        memory_module(pages, &data)?,
    ))
}

/// What lies past the stack, without the zeros at its end.
pub fn used_heap(memory: &[u8]) -> &[u8] {
    let heap = &memory[STACK_SIZE..];
    let blank = [0; 4096];
    let mut blocks = heap.chunks(blank.len());
    let used = blocks
        .rposition(|block| block != blank)
        .map_or(0, |at| at + 1);
    &heap[..used * blank.len()]
}

/// A module that exports a memory with these contents.
pub fn capture(memory: &[u8]) -> Result<Module> {
    let mut data = DataSection::new();
    let offset = ConstExpr::i32_const(STACK_SIZE as i32);
    data.raw(&active_segment(&offset, used_heap(memory)));
    let module = memory_module((memory.len() / PAGE) as u64, &data)?;
    // Without the file, the image only takes more memory.
    #[cfg(target_os = "linux")]
    let module = file_backed(&module).unwrap_or(module);
    Ok(module)
}

/// A module in ordinary memory holds its image twice: once more in the file that instances map.
#[cfg(target_os = "linux")]
fn file_backed(module: &Module) -> Result<Module> {
    use nix::sys::memfd::{MFdFlags, memfd_create};
    let mut file = std::fs::File::from(memfd_create("script", MFdFlags::MFD_CLOEXEC)?);
    std::io::Write::write_all(&mut file, &module.serialize()?)?;
    // SAFETY: we have just written the file, and it has no name by which anyone could change it.
    unsafe { Module::deserialize_open_file(engine(), file) }
}

/// As `DataSection::active` encodes it, but copied whole and not byte by byte.
fn active_segment(offset: &ConstExpr, bytes: &[u8]) -> Vec<u8> {
    let mut segment = vec![0];
    offset.encode(&mut segment);
    bytes.encode(&mut segment);
    segment
}

fn memory_module(pages: u64, data: &impl Section) -> Result<Module> {
    let mut memories = MemorySection::new();
    memories.memory(MemoryType {
        minimum: pages,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);

    let mut module = wasm_encoder::Module::new();
    module.section(&memories).section(&exports).section(data);
    Module::from_binary(engine(), &module.finish())
}
