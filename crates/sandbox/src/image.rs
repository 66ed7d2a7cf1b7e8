//! The memory that each call of a script starts from.
//!
//! Most of it is the interpreter and the prelude, which are the same for all scripts. So a small
//! script is kept as its changes to that blank memory, and they are copied into each fresh instance.
//! A large or a busy one is worth a module of its own, which takes a megabyte and a descriptor.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use wasmtime::{Module, Result};

use crate::changes::Changes;
use crate::snapshot::{self, STACK_SIZE};

/// Making a module costs about as much as it saves in so many calls.
const CALLS_UNTIL_BUSY: u64 = 250;
const MAX_BUSY: usize = 8;

/// The modules of the small scripts that were last found busy, by the number of their image.
static BUSY: Mutex<VecDeque<(u64, Module)>> = Mutex::new(VecDeque::new());

/// The memory with the prelude loaded, from which every script starts.
pub struct Blank {
    pub module: Module,
    /// What lies past the stack, without the zeros at its end.
    heap: Vec<u8>,
    size: usize,
}

impl Blank {
    pub fn of(memory: &[u8]) -> Result<Self> {
        Ok(Self {
            module: snapshot::capture(memory)?,
            heap: snapshot::used_heap(memory).to_vec(),
            size: memory.len(),
        })
    }
}

pub enum Image {
    Large(Module),
    Small(SmallImage),
}

pub struct SmallImage {
    blank: &'static Blank,
    changes: Changes,
    number: u64,
    /// Those that were made without a module of its own.
    calls: AtomicU64,
}

impl Image {
    /// Keeps a memory that was blank before a script was loaded into it.
    pub fn of(memory: &[u8], blank: &'static Blank) -> Result<Self> {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);
        if memory.len() > blank.size {
            return snapshot::capture(memory).map(Self::Large);
        }
        Ok(Self::Small(SmallImage {
            blank,
            changes: Changes::between(&blank.heap, &memory[STACK_SIZE..]),
            number: NEXT_NUMBER.fetch_add(1, Ordering::Relaxed),
            calls: AtomicU64::new(0),
        }))
    }

    /// The module to instantiate for a call, and what is then to be changed past its stack.
    pub fn for_call(&self) -> (Module, Option<&Changes>) {
        match self {
            Self::Large(module) => (module.clone(), None),
            Self::Small(small) => match small.module_if_busy() {
                Some(module) => (module, None),
                None => (small.blank.module.clone(), Some(&small.changes)),
            },
        }
    }
}

impl SmallImage {
    fn module_if_busy(&self) -> Option<Module> {
        if let Some((_, module)) = BUSY.lock().iter().find(|(of, _)| *of == self.number) {
            return Some(module.clone());
        }
        let calls = self.calls.fetch_add(1, Ordering::Relaxed) + 1;
        if !calls.is_multiple_of(CALLS_UNTIL_BUSY) {
            return None;
        }
        // If the machine has no room for it, the calls are only a little slower.
        let module = self.to_module().ok()?;
        let mut busy = BUSY.lock();
        busy.truncate(MAX_BUSY - 1);
        busy.push_front((self.number, module.clone()));
        Some(module)
    }

    fn to_module(&self) -> Result<Module> {
        let mut memory = vec![0; self.blank.size];
        let heap = &mut memory[STACK_SIZE..];
        heap[..self.blank.heap.len()].copy_from_slice(&self.blank.heap);
        self.changes.apply(heap);
        let module = snapshot::capture(&memory)?;
        module.initialize_copy_on_write_image()?;
        Ok(module)
    }
}

impl Drop for SmallImage {
    fn drop(&mut self) {
        BUSY.lock().retain(|(of, _)| *of != self.number);
    }
}
