//! The API. A handler reads its request, calls one operation, and answers with what that returns.

mod audit;
mod bulk;
mod bulk_failures;
mod changed;
mod channels;
mod cookie;
mod corrections;
mod deliveries;
mod document;
mod export;
mod extract;
mod failures;
mod guard;
mod lookups;
mod messages;
mod operations;
mod overview;
mod patients;
mod problem;
mod profile;
mod rates;
mod selection;
mod session;
mod state;

use std::sync::Arc;

use anyhow::Result;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Extension, Json, Router, middleware};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::config::AdminSettings;
use crate::engine::state::EngineState;
use crate::operations::background::EngineRun;
use guard::requiring;
use pathways_model::{Panicked, Scope};
use problem::Problem;

const PREFIX: &str = "/api/v1";

/// What all requests share.
struct Api {
    engine: Arc<EngineState>,
    settings: AdminSettings,
    /// Held while a password is checked, which bounds both the guesses and the memory that they take.
    password_lock: Arc<Mutex<()>>,
    holder: EngineRun,
    history: parking_lot::Mutex<rates::History>,
    stop: CancellationToken,
}

type Answer<T> = Result<Json<T>, Problem>;

/// Also starts the work on operations that an earlier engine left unfinished.
pub fn routes(
    engine: &Arc<EngineState>,
    settings: &AdminSettings,
    stop: &CancellationToken,
) -> Router {
    let api = Arc::new(Api {
        engine: engine.clone(),
        settings: settings.clone(),
        password_lock: Arc::default(),
        holder: EngineRun::new(engine.node()),
        history: parking_lot::Mutex::default(),
        stop: stop.clone(),
    });
    let (adopter, counter) = (api.clone(), api.clone());
    engine.spawn_supervised("api/operations", stop, move |_| {
        operations::adopt_orphans(adopter.clone())
    });
    engine.spawn_supervised("api/rates", stop, move |_| {
        rates::keep_history(counter.clone())
    });
    let nested = OpenApiRouter::new().nest(PREFIX, handlers());
    let (router, paths) = nested.split_for_parts();
    let document = Arc::new(document::complete(paths));
    let describe = async move || Json((*document).clone());
    router
        .route(&format!("{PREFIX}/openapi.json"), get(describe))
        .method_not_allowed_fallback(async || wrong_method())
        .route("/api/{*rest}", any(async || no_route()))
        .route_layer(middleware::map_response(keep_private))
        .route_layer(Extension(api))
}

/// Every handler, with the scope that its caller needs.
fn handlers() -> OpenApiRouter {
    let scoped = [
        (Scope::StatusRead, routes!(overview::status)),
        (Scope::StatusRead, routes!(overview::overview)),
        (Scope::StatusRead, routes!(rates::rates)),
        (Scope::MessagesRead, routes!(messages::list_messages)),
        (Scope::MessagesRead, routes!(messages::search_messages)),
        (Scope::MessagesRead, routes!(messages::show_message)),
        (Scope::ContentRead, routes!(messages::show_content)),
        (Scope::DeliveriesWrite, routes!(messages::replay_messages)),
        (Scope::DeliveriesWrite, routes!(messages::clear_messages)),
        (Scope::ContentRead, routes!(profile::profile_channel)),
        (Scope::MessagesWrite, routes!(corrections::edit_message)),
        (Scope::DeliveriesRead, routes!(deliveries::list_deliveries)),
        (Scope::DeliveriesRead, routes!(deliveries::show_delivery)),
        (Scope::DeliveriesWrite, routes!(deliveries::replay_delivery)),
        (Scope::EventsRead, routes!(deliveries::read_event)),
        (Scope::DeliveriesRead, routes!(failures::list_failures)),
        (Scope::DeliveriesWrite, routes!(failures::resubmit_failure)),
        (
            Scope::DeliveriesWrite,
            routes!(bulk_failures::resubmit_failures),
        ),
        (
            Scope::DeliveriesWrite,
            routes!(bulk_failures::clear_failures),
        ),
        (Scope::FailuresPurge, routes!(failures::purge_failures)),
        (Scope::DeliveriesWrite, routes!(bulk::count_bulk_replay)),
        (Scope::DeliveriesWrite, routes!(bulk::start_bulk_replay)),
        (Scope::DeliveriesWrite, routes!(changed::count_changed)),
        (Scope::DeliveriesWrite, routes!(changed::replay_changed)),
        (Scope::OperationsRead, routes!(operations::show_operation)),
        (Scope::DeliveriesWrite, routes!(operations::stop_operation)),
        (Scope::ChannelsWrite, routes!(channels::pause_channel)),
        (Scope::ChannelsWrite, routes!(channels::resume_channel)),
        (Scope::ChannelsWrite, routes!(channels::skip_message)),
        (Scope::ChannelsWrite, routes!(channels::pause_destination)),
        (Scope::ChannelsWrite, routes!(channels::resume_destination)),
        (Scope::ChannelsWrite, routes!(channels::skip_delivery)),
        (Scope::GrantsWrite, routes!(channels::revoke_destination)),
        (Scope::GrantsWrite, routes!(channels::approve_destination)),
        (Scope::DeliveriesWrite, routes!(channels::test_destination)),
        (Scope::DeliveriesRead, routes!(channels::show_latest_test)),
        (Scope::DeliveriesWrite, routes!(channels::count_sync)),
        (Scope::DeliveriesWrite, routes!(channels::sync_destination)),
        (Scope::DeliveriesWrite, routes!(channels::move_backlog)),
        (Scope::MessagesRead, routes!(channels::list_revisions)),
        (Scope::DeliveriesWrite, routes!(lookups::test_lookup)),
        (Scope::ContentRead, routes!(state::list_state)),
        (Scope::ContentRead, routes!(state::get_state)),
        (Scope::StateWrite, routes!(state::set_state)),
        (Scope::StateWrite, routes!(state::delete_state)),
        (Scope::ContentRead, routes!(export::export_messages)),
        (Scope::ContentRead, routes!(patients::report_patient)),
        (Scope::PatientsErase, routes!(patients::erase_patient)),
        (Scope::AuditRead, routes!(audit::list_audit)),
        (Scope::AuditRead, routes!(audit::search_audit)),
        (Scope::AuditRead, routes!(audit::verify_audit)),
    ];
    let session = routes!(session::who_am_i, session::sign_out);
    let mut router = OpenApiRouter::new()
        .routes(routes!(session::sign_in_with_password))
        .routes(routes!(session::sign_in_with_link))
        .routes(requiring(None, session));
    for (scope, route) in scoped {
        router = router.routes(requiring(Some(scope), route));
    }
    router
}

impl Api {
    /// Runs an operation where it may block. It goes on to its end even if the caller hangs up.
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        let ended = tokio::task::spawn_blocking(work).await;
        let result = ended.unwrap_or_else(|_| Err(Panicked.into()));
        result.map_err(|error| {
            Problem::of_refusal(&error).unwrap_or_else(|| {
                let cause = format!("{error:#}");
                self.engine.log.warn("api", "unavailable", &cause);
                Problem::unavailable(cause)
            })
        })
    }
}

fn no_route() -> Problem {
    let text = format!("there is no such route; {PREFIX}/openapi.json lists them");
    Problem::new(StatusCode::NOT_FOUND, "not_found", text)
}

fn wrong_method() -> Problem {
    let text = "this route takes another method; the Allow header names it";
    Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", text)
}

async fn keep_private(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    let no_sniffing = HeaderValue::from_static("nosniff");
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, no_sniffing);
    response
}
