//! What operators do, with one module for each subject. The command line, the API and the engine
//! all call these same functions.

pub mod alerts;
pub mod audit;
pub mod background;
pub mod catalog;
pub mod channels;
pub mod deliveries;
pub mod destinations;
pub mod environment;
pub mod export;
pub mod failures;
pub mod lookups;
pub mod messages;
pub mod operator;
pub mod page;
pub mod patient;
pub mod repair;
pub mod replay;
pub mod retention;
pub mod revisions;
pub mod scripts;
pub mod selection;
pub mod state;
pub mod status;
pub mod storage;
pub mod users;

/// Runs a future from an operation, which is blocking code.
fn block_on<T>(future: impl Future<Output = T>) -> std::io::Result<T> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().build()?;
    let output = runtime.block_on(future);
    // A name lookup that outlasted its timeout is not worth waiting for.
    runtime.shutdown_background();
    Ok(output)
}
