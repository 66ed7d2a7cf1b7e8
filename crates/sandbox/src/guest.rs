//! The script interpreter, compiled once for the process, and instances of it.

use parking_lot::Mutex;
use wasmtime::{Extern, Instance, Linker, Module, Result, Store, WasmParams, format_err};

use crate::budget::{instance_error, limited_store};
use crate::host::{Host, define_imports};
use crate::image::{Blank, Image};
use crate::runtime::engine;
use crate::snapshot::{self, STACK_SIZE};

const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/guest.wasm"));

/// The steps of `guest/prelude/main.js`.
#[derive(Clone, Copy)]
pub enum Step {
    /// Compiles the script and its imports.
    Compile = 0,
    /// Runs their top-level code.
    Evaluate = 1,
    /// Transforms the message, after the top-level code if that has not run yet.
    Transform = 2,
}

pub struct Guest {
    code: Code,
    blank: Blank,
}

impl Guest {
    /// A failure is not remembered: the machine may have room for the next try.
    pub fn get() -> Result<&'static Self, String> {
        static GUEST: Mutex<Option<&Guest>> = Mutex::new(None);
        let mut guest = GUEST.lock();
        if let Some(guest) = *guest {
            return Ok(guest);
        }
        let built =
            Self::build().map_err(|error| format!("cannot start the script sandbox: {error:#}"))?;
        Ok(*guest.insert(Box::leak(Box::new(built))))
    }

    fn build() -> Result<Self> {
        let (module, initial_memory) = snapshot::split(WASM)?;
        let mut linker = Linker::new(engine());
        define_imports(&mut linker)?;
        let code = Code { module, linker };
        let mut store = limited_store(Host::for_prelude());
        let mut session = code.instantiate(&mut store, &initial_memory)?;
        session.call("start", ())?;
        let blank = Blank::of(session.snapshot()?)?;
        Ok(Self { code, blank })
    }

    /// The memory of a fresh instance after these steps.
    pub fn load(&'static self, store: &mut Store<Host>, steps: &[Step]) -> Result<Image> {
        let mut session = self.code.instantiate(store, &self.blank.module)?;
        steps.iter().try_for_each(|step| session.step(*step))?;
        Image::of(session.snapshot()?, &self.blank)
    }

    /// A fresh instance whose memory starts as `image`.
    pub fn instantiate<'a>(
        &self,
        store: &'a mut Store<Host>,
        image: &Image,
    ) -> Result<Session<'a>> {
        let (module, changes) = image.for_call();
        let session = self.code.instantiate(store, &module)?;
        if let Some(changes) = changes {
            changes.apply(&mut session.memory.data_mut(&mut *session.store)[STACK_SIZE..]);
        }
        Ok(session)
    }
}

/// The interpreter without its memory.
struct Code {
    module: Module,
    linker: Linker<Host>,
}

impl Code {
    fn instantiate<'a>(&self, store: &'a mut Store<Host>, image: &Module) -> Result<Session<'a>> {
        let memory = Instance::new(&mut *store, image, &[])
            .map_err(instance_error)?
            .get_memory(&mut *store, "memory")
            .ok_or_else(|| format_err!("a snapshot exports its memory"))?;
        store.data_mut().memory = Some(memory);
        let imports = self.module.imports().map(|import| match import.name() {
            "memory" => Ok(Extern::Memory(memory)),
            name => self.linker.get(&mut *store, import.module(), name),
        });
        let imports = imports.collect::<Result<Vec<Extern>>>()?;
        let instance =
            Instance::new(&mut *store, &self.module, &imports).map_err(instance_error)?;
        Ok(Session {
            store,
            instance,
            memory,
        })
    }
}

/// One instance of the interpreter.
pub struct Session<'a> {
    store: &'a mut Store<Host>,
    instance: Instance,
    memory: wasmtime::Memory,
}

impl Session<'_> {
    /// Runs a step to its end. If the script failed, the error is a `Fault`.
    pub fn step(&mut self, step: Step) -> Result<()> {
        self.call("step", step as i32)?;
        Ok(self.store.data_mut().check_finished()?)
    }

    fn snapshot(&mut self) -> Result<&[u8]> {
        self.call("prepare_snapshot", ())?;
        Ok(self.memory.data(&*self.store))
    }

    fn call(&mut self, name: &str, arguments: impl WasmParams) -> Result<()> {
        let function = self.instance.get_typed_func(&mut *self.store, name)?;
        function.call(&mut *self.store, arguments)
    }
}
