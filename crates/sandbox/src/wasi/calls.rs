//! The few WASI preview 1 functions that a command gets. All others answer "not supported".

use std::collections::BTreeSet;

use bytes::Buf;
use wasmtime::{Caller, Extern, ExternType, Linker, Module, Result, Val};

use super::{Exit, Process};
use crate::abi::{region, region_mut, write};
use crate::budget::crashed;
use crate::runtime::engine;

const WASI: &str = "wasi_snapshot_preview1";

const SUCCESS: i32 = 0;
const BAD_DESCRIPTOR: i32 = 8;
const INVALID: i32 = 28;
const NOT_SUPPORTED: i32 = 52;
const NOT_SEEKABLE: i32 = 70;

const STDIN: u32 = 0;
const STDOUT: u32 = 1;
const STDERR: u32 = 2;

/// As in POSIX. It bounds the time of one call, which nothing can interrupt.
const MAX_BUFFERS: u32 = 1024;
const MAX_STDERR: usize = 64 * 1024;

pub(super) type Guest<'a> = Caller<'a, Process>;

pub fn linker_for(module: &Module) -> Result<Linker<Process>> {
    let mut linker = Linker::new(engine());
    linker.allow_shadowing(true);
    let mut refused = BTreeSet::new();
    for import in module.imports().filter(|import| import.module() == WASI) {
        if let ExternType::Func(signature) = import.ty()
            && refused.insert(import.name())
        {
            linker.func_new(WASI, import.name(), signature, |_, _, results| {
                results.fill(Val::I32(NOT_SUPPORTED));
                Ok(())
            })?;
        }
    }
    linker
        .func_wrap(WASI, "args_sizes_get", args_sizes_get)?
        .func_wrap(WASI, "args_get", args_get)?
        .func_wrap(WASI, "environ_sizes_get", environ_sizes_get)?
        .func_wrap(WASI, "environ_get", |_: u32, _: u32| SUCCESS)?
        .func_wrap(WASI, "clock_time_get", clock_time_get)?
        .func_wrap(WASI, "clock_res_get", clock_res_get)?
        .func_wrap(WASI, "random_get", random_get)?
        .func_wrap(WASI, "fd_read", fd_read)?
        .func_wrap(WASI, "fd_write", fd_write)?
        .func_wrap(WASI, "fd_fdstat_get", fd_fdstat_get)?
        .func_wrap(WASI, "fd_close", |_: u32| SUCCESS)?
        .func_wrap(WASI, "fd_seek", |_: u32, _: i64, _: u32, _: u32| {
            NOT_SEEKABLE
        })?
        // A C library asks for its folders until it hears this.
        .func_wrap(WASI, "fd_prestat_get", |_: u32, _: u32| BAD_DESCRIPTOR)?
        .func_wrap(WASI, "sched_yield", || SUCCESS)?
        .func_wrap(WASI, "proc_exit", proc_exit)?;
    Ok(linker)
}

pub(super) fn parts<'a>(guest: &'a mut Guest) -> Result<(&'a mut [u8], &'a mut Process)> {
    let memory = guest.get_export("memory").and_then(Extern::into_memory);
    let memory = memory.ok_or_else(|| crashed("the module exports no memory"))?;
    Ok(memory.data_and_store_mut(guest))
}

fn answer(memory: &mut [u8], pointer: u32, number: usize) -> Result<i32> {
    write(memory, pointer, &u32::try_from(number)?.to_le_bytes())?;
    Ok(SUCCESS)
}

fn proc_exit(status: u32) -> Result<()> {
    Err(Exit(status).into())
}

fn args_sizes_get(mut guest: Guest, count: u32, size: u32) -> Result<i32> {
    let (memory, process) = parts(&mut guest)?;
    let lengths = process.arguments.iter().map(|argument| argument.len() + 1);
    answer(memory, count, process.arguments.len())?;
    answer(memory, size, lengths.sum())
}

fn args_get(mut guest: Guest, mut list: u32, mut buffer: u32) -> Result<i32> {
    let (memory, process) = parts(&mut guest)?;
    for argument in &process.arguments {
        let terminated = [argument.as_bytes(), b"\0"].concat();
        write(memory, list, &buffer.to_le_bytes())?;
        write(memory, buffer, &terminated)?;
        list = list.saturating_add(4);
        buffer = buffer.saturating_add(u32::try_from(terminated.len())?);
    }
    Ok(SUCCESS)
}

fn environ_sizes_get(mut guest: Guest, count: u32, size: u32) -> Result<i32> {
    let (memory, _) = parts(&mut guest)?;
    answer(memory, count, 0)?;
    answer(memory, size, 0)
}

fn clock_time_get(mut guest: Guest, _clock: u32, _precision: u64, time: u32) -> Result<i32> {
    let (memory, process) = parts(&mut guest)?;
    let nanoseconds = u64::try_from(process.now.as_nanosecond())?;
    write(memory, time, &nanoseconds.to_le_bytes())?;
    Ok(SUCCESS)
}

fn clock_res_get(mut guest: Guest, _clock: u32, resolution: u32) -> Result<i32> {
    let (memory, _) = parts(&mut guest)?;
    write(memory, resolution, &1_000_000u64.to_le_bytes())?;
    Ok(SUCCESS)
}

fn random_get(mut guest: Guest, buffer: u32, length: u32) -> Result<i32> {
    let (memory, process) = parts(&mut guest)?;
    for chunk in region_mut(memory, buffer, length as usize)?.chunks_mut(64 * 1024) {
        process.budget.check_time()?;
        process.random.fill(chunk);
    }
    Ok(SUCCESS)
}

fn fd_fdstat_get(mut guest: Guest, descriptor: u32, status: u32) -> Result<i32> {
    const READ: u8 = 1 << 1;
    const WRITE: u8 = 1 << 6;
    const RIGHTS_OFFSET: usize = 8;
    let mut record = [0; 24];
    record[RIGHTS_OFFSET] = match descriptor {
        STDIN => READ,
        STDOUT | STDERR => WRITE,
        _ => return Ok(BAD_DESCRIPTOR),
    };
    write(parts(&mut guest)?.0, status, &record)?;
    Ok(SUCCESS)
}

/// The pointer and the length of each buffer in a list.
fn buffers(memory: &[u8], list: u32, count: u32) -> Result<Vec<(u32, usize)>> {
    let (entries, _) = region(memory, list, count as usize * 8)?.as_chunks();
    let entries = entries.iter().map(|entry| u64::from_le_bytes(*entry));
    Ok(entries
        .map(|entry| (entry as u32, (entry >> 32) as usize))
        .collect())
}

fn fd_read(mut guest: Guest, descriptor: u32, list: u32, count: u32, read: u32) -> Result<i32> {
    if descriptor != STDIN {
        return Ok(BAD_DESCRIPTOR);
    }
    if count > MAX_BUFFERS {
        return Ok(INVALID);
    }
    let (memory, process) = parts(&mut guest)?;
    let mut total = 0;
    for (pointer, room) in buffers(memory, list, count)? {
        let length = room.min(process.stdin.len());
        process
            .stdin
            .copy_to_slice(region_mut(memory, pointer, length)?);
        total += length;
    }
    answer(memory, read, total)
}

fn fd_write(mut guest: Guest, descriptor: u32, list: u32, count: u32, written: u32) -> Result<i32> {
    if descriptor != STDOUT && descriptor != STDERR {
        return Ok(BAD_DESCRIPTOR);
    }
    if count > MAX_BUFFERS {
        return Ok(INVALID);
    }
    let (memory, process) = parts(&mut guest)?;
    let mut total = 0;
    for (pointer, length) in buffers(memory, list, count)? {
        let bytes = region(memory, pointer, length)?;
        if descriptor == STDOUT {
            process.budget.hold(length)?;
            process.stdout.extend_from_slice(bytes);
        } else {
            let room = MAX_STDERR - process.stderr.len();
            process.stderr.extend_from_slice(&bytes[..length.min(room)]);
        }
        total += length;
    }
    answer(memory, written, total)
}
