//! The rows of the report: what is measured, and in which unit.

#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub measure: &'static str,

    pub unit: &'static str,
}

macro_rules! rows {
    ($($row:ident: $name:literal, $measure:literal, $unit:literal;)*) => {
        $(pub const $row: Row = Row { name: $name, measure: $measure, unit: $unit };)*
        pub const ALL: &[Row] = &[$($row),*];
    };
}

rows! {
    SINGLE: "single", "deliveries/s, 1 connection", "× floor";
    SUSTAINED: "sustained", "deliveries/s, 16 connections, 200,000 messages", "× floor";
    LATENCY: "latency", "ACK p99 in ms, 16 connections", "× floor";
    AGAINST_SINGLE: "against-single", "deliveries/s, 1 connection", "× the other";
    AGAINST_SUSTAINED: "against-sustained", "deliveries/s, 16 connections", "× the other";
    AGAINST_LATENCY: "against-latency", "ACK p99 in ms, 16 connections", "× the other";
    STORE_BYTES: "store-bytes", "store for each delivered 1 KB message", "bytes";
    POSTGRES: "postgres", "deliveries/s, one node on PostgreSQL", "× SQLite";
    POSTGRES_TWO: "postgres-two", "deliveries/s, two nodes on PostgreSQL", "× SQLite";
    DROP: "drop", "deliveries/s, dropAfterDelivery and an index", "× default";
    LANES: "lanes", "deliveries/s, 64 lanes to a 20 ms destination", "× one lane";
    LOOPING: "looping", "deliveries/s, 1 connection, beside ten looping scripts", "× alone";
    TABLE: "table", "deliveries/s, each reading a table of 100,000 rows", "× default";
    LOOKUP: "lookup", "deliveries/s, each with a 20 ms HTTP look-up", "× one at a time";
    FHIR_ADT: "fhir-adt", "toFhir of a 1 KB admission", "ms";
    FHIR_ORU: "fhir-oru", "toFhir of 50 results", "ms";
    MEMORY_IDLE: "memory-idle", "RSS, idle", "MB";
    MEMORY_LOAD: "memory-load", "peak RSS, under load", "MB";
    MEMORY_BACKLOG: "memory-backlog", "peak RSS, 1,000,000 queued", "MB";
    CHANNELS_START: "channels-start", "300 channels: ready, first start", "s";
    CHANNELS_RESTART: "channels-restart", "300 channels: ready, restart", "s";
    CHANNELS_RSS: "channels-rss", "300 channels: RSS, each having run", "MB";
    CHANNELS_FILES: "channels-files", "300 channels: open files, each having run", "descriptors";
    CHANNELS_CPU: "channels-cpu", "300 channels: CPU, idle", "% of a core";
    SCAN_CONTAINS: "scan-contains", "200,000 stored: --contains", "messages/s";
    SCAN_WHERE: "scan-where", "200,000 stored: --where on a path", "messages/s";
    SCAN_BESIDE_ONE: "scan-beside-one", "deliveries/s, 1 connection, beside a scan", "× alone";
    SCAN_BESIDE_SIXTEEN: "scan-beside-sixteen", "deliveries/s, 16 connections, beside a scan", "× alone";
    MILLION_RATE: "million-rate", "1,000,000 stored: deliveries/s", "× 100,000";
    MILLION_STATUS: "million-status", "1,000,000 stored: status", "ms";
    MILLION_HEALTH: "million-health", "1,000,000 stored: /health", "ms";
    MILLION_PAGE: "million-page", "1,000,000 stored: messages, slowest filter", "ms";
    MILLION_WHERE: "million-where", "1,000,000 stored: messages, slowest --where", "ms";
    TEN_MILLION_RATE: "ten-million-rate", "10,000,000 stored, 1,000,000 queued: deliveries/s", "× empty";
    TEN_MILLION_RSS: "ten-million-rss", "10,000,000 stored, 1,000,000 queued: peak RSS", "MB";
    LARGE_TIME: "large-time", "30 MB message: ms until delivered", "× 3 MB";
    LARGE_GROWTH: "large-growth", "30 MB message: MB of RSS added", "× 3 MB";
    LARGE_PEAK: "large-peak", "30 MB message: peak RSS in MB", "× its size";
}
