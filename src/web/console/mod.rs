//! Serves the console: the files beside this one, which hold no data and so need no sign-in.

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderName, header};
use axum::routing::get;
use include_dir::{Dir, DirEntry, include_dir};

use pathways_format::hl7::standard::Standard;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/console");
/// The kinds of file that a browser loads. The folder's other files are not served.
const MEDIA_TYPES: [(&str, &str); 3] = [
    ("**/*.js", "text/javascript; charset=utf-8"),
    ("**/*.css", "text/css; charset=utf-8"),
    ("**/*.svg", "image/svg+xml"),
];

/// Only our own files run. With no Trusted Types policy, the browser refuses to parse any string
/// as markup, so a message cannot become part of the page even through a mistake in a script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub fn routes() -> Router {
    let page = include_bytes!("index.html");
    let mut routes = route("/", "text/html; charset=utf-8", page);
    for (pattern, media_type) in MEDIA_TYPES {
        let found = FILES.find(pattern).expect("the patterns are valid");
        for file in found.filter_map(DirEntry::as_file) {
            let path = format!("/console/{}", file.path().display());
            routes = routes.merge(route(&path, media_type, file.contents()));
        }
    }
    let definitions =
        async |Path(version): Path<String>| (headers("application/json"), Standard::json(&version));
    routes.route("/console/hl7/{version}", get(definitions))
}

fn route(path: &str, media_type: &'static str, content: &'static [u8]) -> Router {
    Router::new().route(path, get((headers(media_type), content)))
}

fn headers(media_type: &'static str) -> [(HeaderName, &'static str); 8] {
    let same_origin = |name| (HeaderName::from_static(name), "same-origin");
    [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "no-referrer"),
        // Also keeps a page that shows content out of the cache behind the Back button.
        (header::CACHE_CONTROL, "no-store"),
        same_origin("cross-origin-opener-policy"),
        same_origin("cross-origin-resource-policy"),
    ]
}
