//! The two functions through which a command asks the engine, in the import module `pathways`.

use wasmtime::{Linker, Module, Result};

use super::Process;
use super::calls::{Guest, parts};
use crate::abi::{region, write};
use crate::budget::crashed;
use crate::requests::Request;
use pathways_model::record::{Json, Told};
use pathways_model::{Fault, Stage};

const MODULE: &str = "pathways";

pub fn define(linker: &mut Linker<Process>) -> Result<()> {
    linker.func_wrap(MODULE, "ask", ask)?;
    linker.func_wrap(MODULE, "answer", answer)?;
    Ok(())
}

pub fn are_imported_by(module: &Module) -> bool {
    module.imports().any(|import| import.module() == MODULE)
}

/// Takes a request, or an array of them, and gives the length of the answer.
fn ask(mut guest: Guest, pointer: u32, length: u32) -> Result<u32> {
    let (memory, process) = parts(&mut guest)?;
    let text = region(memory, pointer, length as usize)?;
    process.budget.afford(text.len().saturating_mul(2))?;
    let text = str::from_utf8(text).map_err(|_| crashed("a request must be JSON, in UTF-8"))?;
    let answer = match serde_json::from_str::<Vec<Json>>(text) {
        Ok(several) => Json::of(&process.ask_all(several.iter().map(Json::text))?),
        Err(_) => Json::of(&process.ask_all([text])?[0]),
    };
    process.answer = answer.text().as_bytes().to_vec();
    Ok(u32::try_from(process.answer.len())?)
}

fn answer(mut guest: Guest, buffer: u32) -> Result<()> {
    let (memory, process) = parts(&mut guest)?;
    write(memory, buffer, &std::mem::take(&mut process.answer))
}

impl Process {
    /// Every request is made before a miss ends the run, so that look-ups are fetched side by side.
    fn ask_all<'a>(
        &mut self,
        requests: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Option<Json>>, Fault> {
        let (mut answers, mut bytes, mut is_waiting) = (Vec::new(), 0, false);
        for request in requests {
            self.budget.check_time()?;
            let request = Request::read(request).map_err(crashed)?;
            match self.requests.answer(request)? {
                Told::Answer(answer) => {
                    bytes += answer.as_ref().map_or(0, |it| it.text().len());
                    self.budget.afford(bytes * 2)?;
                    answers.push(answer);
                }
                Told::Later => is_waiting = true,
            }
        }
        if is_waiting {
            self.requests.note_time(self.budget.time_used());
            return Err(Fault::new(Stage::Transform, "never-settled"));
        }
        Ok(answers)
    }
}
