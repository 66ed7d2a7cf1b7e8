// What the API takes and answers. Do not edit: CONTRIBUTING.md says how this file is generated.

export type AnyOperation = Operation | LongOperation;

export type AttemptCounts = {
  delivered: number;
  failed: number;
  retried: number;
};

export type AttemptRecord = {
  at: Millis;
  durationMs: number;
  hint?: string | null;
  mayHaveActed: boolean;
  number: number;
  /** The acknowledgement code or HTTP status. */
  reply?: string | null;
  /** `delivered`, or the error's code. */
  result: string;
};

export type AuditEntry = {
  action: string;
  at: Millis;
  channel?: string | null;
  destination?: string | null;
  details: Record<string, unknown>;
  id: number;
  messageId?: MessageId | null;
  outcome: string;
  reason?: string | null;
  user: string;
};

export type AuditPage = {
  /** Newest first. */
  entries: Array<AuditEntry>;
  /** The `before` that gives the next page. */
  nextBefore?: number | null;
};

export type AuditSearch = {
  action?: string | null;
  /** The `nextBefore` of the page before. */
  before?: number | null;
  channel?: string | null;
  limit?: number | null;
  message?: MessageId | null;
  since?: Moment | null;
  until?: Moment | null;
  user?: string | null;
  /** One index name with a value: only the searches for it. */
  where?: Record<string, string>;
};

/** Names one file or request of several outputs. Never reused. */
export type BatchId = number;

export type BatchState = "closing" | "sending" | "delivered" | "failed";

/** The file or request that carries a delivery. */
export type BatchSummary = {
  attempts: number;
  /** When its outputs were fixed. */
  closedAt: Millis;
  /** Names the batch to its receiver. */
  eventId: EventId;
  /** The path of its file. Null for a request. */
  file?: string | null;
  id: BatchId;
  outputs: number;
  state: BatchState;
};

export type BeyondReach = {
  /** The audit entries whose reason has the identifier. The chain allows no change to them. */
  auditEntries: Array<number>;
  /** The backups that were written while the patient's data was stored. */
  backups: Array<OutsideCopy>;
  /** The exports of that time that were not wholly de-identified, and so may have it. */
  exports: Array<OutsideCopy>;
  /** What else keeps a copy, in sentences. */
  notes: Array<string>;
  /** Each `CHANNEL/DESTINATION` that was sent something. */
  receivers: Array<string>;
};

/** The first place where the chain does not hold. */
export type Break = {
  entry: number;
  kind: "altered";
} | {
  entry: number;
  kind: "removed";
};

export type BulkFailures = {
  countedAt?: Moment | null;
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
  reason?: Reason;
  /** In place of a selection: a run that was stopped. */
  resume?: number | null;
  /** The number that the dry run gave. The run needs it. */
  total?: number | null;
};

export type BulkProgress = Totals & {
  /** How many have not had their turn. */
  left: number;
  run: number;
  total: number;
};

export type BulkReplay = {
  /** How many messages make a batch. */
  batch?: number | null;
  countedAt?: Moment | null;
  /** Only messages whose delivery to this destination of `channel` failed. */
  destination?: string | null;
  /** Have scripts ask anew, in place of their recorded answers. */
  fresh?: boolean;
  /** Only to the destinations that failed them. */
  onlyFailed?: boolean;
  reason?: Reason;
  /** Queue the stored outputs, and run no transform. */
  resend?: boolean;
  /** In place of all the above: a run that was stopped, under its own scope. */
  resume?: number | null;
  /** Only to these destinations. */
  to?: Array<string>;
  /** The number that the count gave. The run needs it. */
  total?: number | null;
};

/** Its numbers are of messages. */
export type BulkReport = {
  countedAt: Millis;
  /** Cleared, or resubmitted. */
  done: number;
  /** Nothing was changed, and the numbers say what would have been. */
  dryRun: boolean;
  /** How many have not had their turn. */
  left: number;
  notSearched?: Array<NotSearched>;
  /** The first refusals, each with what to do. */
  refusals: Array<string>;
  /** With at least one failure that is not safe to resubmit. */
  refused: number;
  /** None for a dry run, or when there was nothing to do. */
  run?: number | null;
  /** Changed by something else between the count and their turn. */
  skipped: number;
  total: number;
};

export type Caller = {
  /** What a session sends as `X-CSRF-Token`. */
  csrfToken?: string | null;
  expiresAt?: Millis | null;
  role?: Role | null;
  scopes: Array<Scope>;
  /** As the audit log names it. */
  user: string;
};

export type Change = {
  /** In how many messages. */
  count: number;
  /** Empty when it is the whole message's. */
  destinations: Array<string>;
  error?: string | null;
  /** The first few that were compared. */
  examples: Array<Example>;
  kind: ChangeKind;
  path?: string | null;
};

/** The gravest first. */
export type ChangeKind = "fails" | "rejected" | "filtered" | "fewer-outputs" | "more-outputs" | "no-longer-filtered" | "no-longer-rejected" | "no-longer-fails" | "field";

export type ChangedMessage = {
  channel: string;
  destinations: Array<ChangedOutputs>;
  id: MessageId;
  /** Whether anything of it is to be sent, or taken out of a queue. */
  replay: boolean;
};

export type ChangedOutputs = {
  /** Null for what concerns the whole message. */
  destination?: string | null;
  kinds: Array<ChangeKind>;
  /** The first 20 fields that differ. */
  paths: Array<string>;
};

export type ChangedPreview = {
  compared: number;
  destinations: Array<DestinationChanges>;
  different: number;
  leftOut: Array<LeftOut>;
  /** The first 1,000 that differ. */
  messages: Array<ChangedMessage>;
  notSearched: Array<NotSearched>;
  notes: Array<string>;
  /** How many outputs would arrive after a later message for the same patient. */
  outOfOrder: number;
  /** The messages to replay: those with something to send, or to take out of a queue. */
  total: number;
  /** The newest 1,000 of those. */
  warnings: Array<OutOfOrder>;
  /** Today's transforms fail these, wholly or for a destination, and that part stays as it is. */
  wouldFail: number;
};

export type ChangedRequest = {
  /** Give old and new values of a few messages. It needs the scope content:read. */
  content?: boolean;
  /** Have scripts ask look-ups and state anew. Tables are always read as they are today. */
  fresh?: boolean;
  reason?: Reason;
  /** In place of the selection and all the above: a run that was stopped. */
  resume?: number | null;
  /** Only these destinations. */
  to?: Array<string>;
  /** The number that the comparison gave. The run needs it. */
  total?: number | null;
};

export type ChannelChange = {
  /** False if it was so already. */
  changed: boolean;
  channel: string;
  paused: boolean;
};

export type ChannelOutline = {
  catalog: boolean;
  destinations: Array<DestinationOutline>;
  format: string;
  /** The names that its messages can be searched by. */
  index: Array<string>;
  lookups: Array<LookupOutline>;
  name: string;
  received: number;
  source: Endpoint;
  transform?: string | null;
  validate?: boolean;
};

export type ChannelRates = {
  destinations: Record<string, DestinationRates>;
  received: Array<number>;
};

export type ChannelSkip = {
  channel: string;
  /** The message that was failed. */
  messageId: MessageId;
};

export type ChannelSkipRequest = {
  message?: MessageId | null;
  reason?: Reason;
};

export type ChannelStatus = {
  /** Why the channel's files, as they are on disk, do not run. */
  configError?: string | null;
  destinations: Array<DestinationStatus>;
  lastFailure?: LastFailure | null;
  lookups: Array<LookupStatus>;
  messages: Record<string, number>;
  name: string;
  source: SourceState;
  sourceError?: string | null;
  status: Health;
};

export type ClearRequest = {
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
  ids: Array<MessageId>;
  /** Each id with the `revision` in which you saw it. One that has changed since is refused. */
  ifRevisions?: Revisions;
  reason?: Reason;
};

/** Names a revision within one store. It is a keyed hash, so it tells nothing of the settings. */
export type ConfigRevision = string;

export type CorrectionReport = {
  changes: Array<FieldChange>;
  channel: string;
  correctionOf: MessageId;
  /** The destinations that may be sent the copy, as its transforms decide. */
  destinations: Array<string>;
  id?: MessageId | null;
  notes: Array<string>;
};

export type Count = {
  countedAt: Millis;
  notSearched?: Array<NotSearched>;
  since?: Millis | null;
  total: number;
  until?: Millis | null;
};

export type Delivery = {
  /** The destinations that must take the message before this delivery is sent. */
  after: Array<string>;
  attempts: number;
  batch?: BatchSummary | null;
  bytes: number;
  channel: string;
  deliveredAt?: Millis | null;
  destination: string;
  eventId: EventId;
  finishedAt?: Millis | null;
  /** Its latest attempts, oldest first. */
  history: Array<AttemptRecord>;
  id: DeliveryId;
  lastError?: ErrorSummary | null;
  messageId: MessageId;
  nextAttemptAt?: Millis | null;
  /** The receiver may get it, or have got it, more than once. */
  possibleDuplicate: boolean;
  queuedAt: Millis;
  state: DeliveryState;
  /** A replay has taken its place. */
  superseded: boolean;
};

/** Names one output's way to one destination. Never reused, and it orders the queue. */
export type DeliveryId = number;

export type DeliveryPage = {
  /** Newest first. */
  deliveries: Array<Delivery>;
  nextBefore?: DeliveryId | null;
};

export type DeliveryReplay = {
  ifState?: DeliveryState | null;
  reason?: Reason;
};

export type DeliveryState = "blocked" | "pending" | "retrying" | "delivered" | "dry-run" | "failed" | "cleared";

export type DestinationChange = {
  channel: string;
  destination: string;
  /** Present if the outputs that were gathered for a batch go now. */
  sendsBatch?: boolean;
  state: QueueState;
  was: QueueState;
};

export type DestinationChanges = {
  /** The gravest kind first, and within it the most frequent. */
  changes: Array<Change>;
  channel: string;
  /** Null for what concerns whole messages. */
  destination?: string | null;
  /** In how many messages. */
  different: number;
};

export type DestinationOutline = Endpoint & {
  /** The destinations that must take a message before this one is sent it. */
  after: Array<string>;
  attempts: AttemptCounts;
  dryRun: boolean;
  grant: GrantOutline;
  name: string;
  onReply?: string | null;
  transform?: string | null;
};

/** Attempts, by how they ended. */
export type DestinationRates = {
  delivered: Array<number>;
  undelivered: Array<number>;
};

export type DestinationRequest = {
  ifState?: QueueState | null;
  reason?: Reason;
};

export type DestinationStatus = {
  batch?: NextBatch | null;
  /** Deliveries that wait for those of another destination. */
  blocked: number;
  delivered: number;
  failed: number;
  /** Its place in the channel's list, from 0. It has none if it is removed, or if its channel has not loaded. */
  index?: number | null;
  lastError?: ErrorSummary | null;
  name: string;
  oldestPendingSeconds?: number | null;
  /** Deliveries that wait for their first try. */
  pending: number;
  /** Why the engine stopped it. */
  reason?: string | null;
  retrying: number;
  state: QueueState;
  /** The destinations that the first of those waits for. */
  waitsFor: Array<string>;
};

export type Encoding = "text" | "base64";

export type Endpoint = {
  address?: string | null;
  type: string;
};

export type EntryKind = "lookup" | "table" | "state" | "reply" | "write" | "log" | "response" | "rejection";

export type EraseRequest = {
  authorities?: Array<string>;
  dryRun?: boolean;
  exact?: boolean;
  /** Required, except in a dry run. */
  reason?: Reason;
  /** Also erase what has the value, but may be about somebody else. */
  related?: boolean;
  /** How many `messages` the dry run listed. With another count, the answer is 409 `count_changed`. */
  total?: number | null;
  /** Also erase messages that have not been delivered. They are never sent. */
  undelivered?: boolean;
  value: string;
};

export type Erasure = BeyondReach & {
  /** False for a dry run. */
  applied: boolean;
  /** Whether a reader has so far kept what was removed in the files. */
  erasurePending: boolean;
  /** What the search found. */
  found: PatientReport;
  /** Messages that stay, since they were replayed in the meantime. */
  left: Array<MessageId>;
  /** The messages that were, or would be, erased. */
  messages: Array<MessageId>;
  /** Why it would be refused. */
  obstacle?: string | null;
  /** Stopped bulk commands that had the value in their selection, and cannot be resumed. */
  runsEnded: number;
  /** The ids of the entries of state that were, or would be, deleted. */
  state: Array<number>;
  /** Those of them that had not been delivered. */
  undelivered: Array<MessageId>;
  /** Whether the store was read again, and has nothing left of these messages. */
  verified: boolean;
};

/** The part of a failure that holds no message content. It is logged and stored unsealed. */
export type ErrorSummary = {
  /** A fixed kebab-case word, such as `thrown`, `time-limit` or `connection-refused`. */
  code: string;
  /** What is wrong and what to do, in our own words, quoting nothing of the message. */
  hint?: string | null;
  /** `FILE:LINE:COLUMN` in a transform, or the path of a field that is not valid. */
  location?: string | null;
  /** A built-in error name such as `TypeError`; never one that a script made up. */
  name?: string | null;
  /** The receiver's acknowledgement code or HTTP status. */
  reply?: string | null;
  stage: Stage;
};

export type Event = {
  channel: string;
  /** Without what the destination's grant removes. */
  content: string;
  /** Its latest delivery. */
  deliveryId: DeliveryId;
  destination: string;
  encoding: Encoding;
  eventId: EventId;
  messageId: MessageId;
};

/** Names an output to its receiver, and stays the same over retries and replays. */
export type EventId = string;

export type Example = {
  /** For a failure, its text. */
  after?: string | null;
  before?: string | null;
  messageId: MessageId;
};

export type ExportReport = ExportTotals & {
  /** False if it was stopped before the end. */
  complete: boolean;
  deidentified: boolean;
  notSearched: Array<NotSearched>;
  /** The id of its first audit entry. Null in a dry run. */
  run?: number | null;
};

export type ExportRequest = {
  /** Replace identifiers, shift dates, and leave out all that is not known to be safe. */
  deidentify?: boolean;
  /** Answer with what would be exported, as JSON. */
  dryRun?: boolean;
  /** The paths that de-identification leaves as they are. */
  keep?: Array<string>;
  reason?: Reason;
};

export type ExportTotals = {
  bytes: number;
  exported: number;
  notExported: Array<NotExported>;
};

export type FailureDetail = "full" | "compacted";

export type FailureId = number | string;

export type Failures = {
  /** Newest first. */
  failures: Array<ListedFailure>;
};

export type Fence = "none" | "bounded" | "permanent";

/** A value that is absent is empty. */
export type FieldChange = {
  after: string;
  before: string;
  path: string;
};

export type GrantOutline = {
  /** Null for all. */
  events?: Array<string> | null;
  redact: Array<string>;
};

export type Health = "ok" | "degraded" | "down";

export type LastFailure = {
  /** Null if the message failed before it had any delivery. */
  destination?: string | null;
  error: ErrorSummary;
  messageId: MessageId;
};

export type LatestTest = {
  test?: RecordedTest | null;
};

export type LeftOut = {
  /** The reason as a fixed word. */
  code: string;
  count: number;
  /** The first few. */
  messages: Array<MessageId>;
  /** Why the first of them was left out. */
  reason: string;
};

export type Link = {
  /** What follows `#link=` in the link that `pathways start` printed. */
  token: string;
};

/** It holds no content, no address and no receiver's error text. */
export type ListedFailure = {
  ageSeconds: number;
  attempts: number;
  detail: FailureDetail;
  error?: ErrorSummary | null;
  fence: Fence;
  id: FailureId;
  idPrefix?: string | null;
  /** Stands for the keys among which a bounded fence is counted: those of its channel. */
  idPrefixFingerprint?: string | null;
  queue: string;
  /** The error's code. */
  reason: string;
  replay: ReplayClass;
};

export type ListedRevision = {
  /** The files in which it differs from the revision before it, and `vars`. */
  changed: Array<string>;
  /** Whether it is the one that an engine loaded last. */
  current: boolean;
  firstRunAt: Millis;
  hash: ConfigRevision;
  loadedAt?: Millis | null;
  /** How many stored messages have it. */
  messages: number;
};

export type LogLevel = "debug" | "info" | "warn" | "error";

export type Login = {
  password: string;
  user: string;
};

export type LongOperation = Progress & {
  /** Why it broke off. */
  error?: string | null;
  operation: string;
  state: OperationState;
  /** Whether it was asked to stop. */
  stopped: boolean;
};

export type LookupOutline = Endpoint & {
  /** How long its answers are kept, such as `10m`. */
  cache?: string | null;
  name: string;
  /** Whether it is the project's, and so in every channel. */
  shared: boolean;
};

export type LookupStatus = {
  name: string;
  outage?: Outage | null;
};

export type LookupTest = {
  /** Null if the project's look-up was tested. */
  channel?: string | null;
  durationMs: number;
  /** What is wrong, and what to do. */
  error?: string | null;
  lookup: string;
  ok: boolean;
};

export type MessageContent = {
  /** The text of its own error, which may quote it. */
  error?: string | null;
  /** The log lines in `record`. */
  logs: Array<ShownLog>;
  /** Those of its current deliveries, before any grant's redaction. */
  outputs: Array<OutputContent>;
  /** Null if it is damaged. */
  received?: string | null;
  receivedEncoding?: Encoding | null;
  /** Each time that its scripts ran and left something to record, oldest first. Null if it is damaged. */
  record?: Array<ShownRun> | null;
  /** Where it came from: the peer, file name, path or headers. */
  source: Record<string, unknown>;
};

export type MessageEdit = {
  /** The whole corrected message. It is given the line ends and the character set of the original. */
  content: string;
  /** Say what would change, and send nothing. */
  dryRun?: boolean;
  encoding?: Encoding | null;
  /** The `revision` in which you saw the original. If it has changed since, this is refused. */
  ifRevision?: string | null;
  /** Only to the destinations that failed the original. */
  onlyFailed?: boolean;
  reason?: Reason;
  /** Only to these destinations. */
  to?: Array<string>;
};

/** Names a stored message. Never reused. */
export type MessageId = number;

export type MessagePage = {
  /** Newest first. */
  messages: Array<MessageSummary>;
  nextBefore?: MessageId | null;
  /** What a search by value had to leave out. Without this, it has looked at every message. */
  notSearched?: Array<NotSearched>;
  unfinished?: SearchProgress | null;
};

export type MessageRecord = {
  bytes: number;
  changedAt: Millis;
  channel: string;
  /** A purge has left only this record of it. */
  compacted: boolean;
  contentDroppedAt?: Millis | null;
  /** SHA-256 of the bytes received, in hex. */
  contentHash?: string | null;
  correctedBy?: MessageId | null;
  correctionOf?: MessageId | null;
  duplicateOf?: MessageId | null;
  error?: ErrorSummary | null;
  id: MessageId;
  receivedAt: Millis;
  skipped: Array<Skipped>;
  /** It was filtered as a duplicate, and no transform saw it. */
  skippedAsDuplicate: boolean;
  state: MessageState;
};

export type MessageReplay = {
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
  /** Have scripts ask anew, in place of their recorded answers. */
  fresh?: boolean;
  ids: Array<MessageId>;
  /** Each id with the `revision` in which you saw it. One that has changed since is refused. */
  ifRevisions?: Revisions;
  /** Only to the destinations that failed it. */
  onlyFailed?: boolean;
  reason?: Reason;
  /** Queue the stored outputs, and run no transform. */
  resend?: boolean;
  /** Only to these destinations. */
  to?: Array<string>;
};

export type MessageResult = {
  /** The reason as a fixed word. */
  code?: string | null;
  /** How many were only recorded, for a destination with `dryRun`. */
  dryRun?: number;
  id: MessageId;
  notes?: Array<string>;
  outcome: RecoveryOutcome;
  /** How many deliveries were queued. */
  queued?: number;
  /** Why it was refused, or how it failed. */
  reason?: string | null;
  /** Whether its transform rejected it. */
  rejected?: boolean;
};

export type MessageSearch = {
  before?: MessageId | null;
  limit?: number | null;
  reason?: Reason;
};

export type MessageState = "received" | "queued" | "retrying" | "delivered" | "dry-run" | "filtered" | "rejected" | "failed" | "cleared";

/** A line of a listing. */
export type MessageSummary = {
  bytes: number;
  channel: string;
  /** MSH-10, likewise. It is given only to those who may read content. */
  controlId?: string | null;
  /** How many of its current deliveries are in each state. */
  deliveries: Record<string, number>;
  duplicateOf?: MessageId | null;
  error?: ErrorSummary | null;
  id: MessageId;
  receivedAt: Millis;
  /** Give it to a replay or a clear, to have that refused if the message has changed. */
  revision: string;
  state: MessageState;
  /** Such as `ADT^A08`. It is read from the content, and is gone with that. */
  type?: string | null;
};

/** A time in UTC, always with milliseconds: `2026-11-10T07:40:35.680Z`. */
export type Millis = string;

/** An age such as `24h`, or a time such as `2026-11-10T09:00:00Z`. */
export type Moment = string;

export type MoveBody = {
  /** Only count what would happen. */
  dryRun?: boolean;
  reason?: Reason;
  /** The destination of the same channel that is to send the backlog. */
  to: string;
  /** Also move the deliveries that have failed. */
  withFailed?: boolean;
};

export type MoveReport = MoveRequest & {
  /** Those that were only taken out, since the new destination had been given their messages. */
  alreadyThere: number;
  /** Whether it has reached the end of the backlog. */
  complete: boolean;
  /** The messages that stay with the old destination. */
  leftOut: Array<LeftOut>;
  /** The deliveries whose messages the new destination was given. */
  moved: number;
  notes: Array<string>;
  /** The id of its first audit entry. A dry run has none. */
  run?: number | null;
  /** The deliveries in the backlog when it began. */
  total: number;
};

export type MoveRequest = {
  channel: string;
  dryRun: boolean;
  from: string;
  to: string;
  /** Whether failed deliveries move too. */
  withFailed: boolean;
};

export type NextBatch = {
  dueAt?: Millis | null;
  /** How many of the pending deliveries only wait for their batch, and so are no backlog. */
  gathered: number;
};

export type NodeStatus = {
  /** On PostgreSQL, the work that is this node's: `transform/CHANNEL`, `queue/CHANNEL/NAME`, `source/CHANNEL` and `housekeeping`. */
  leases: Array<string>;
  name: string;
  /** The channels of which another node has brought a later version. */
  outdated: Array<string>;
};

/** Selected messages that have no file, for one cause. */
export type NotExported = {
  channel: string;
  code: string;
  /** The first 20 of them. */
  ids: Array<MessageId>;
  messages: number;
  reason: string;
};

/** Messages within the search's other filters, of which some may match and not be listed. */
export type NotSearched = {
  channel: string;
  code: NotSearchedCode;
  messages: number;
  /** Why, and what to do. */
  reason: string;
  /** The newest of them. */
  upTo: MessageId;
};

export type NotSearchedCode = "no_index" | "channel_not_loaded" | "content_dropped" | "missing_key" | "stored_in_part" | "unreadable";

export type Operation = {
  /** The delivery that carries the event this time. */
  deliveryId: DeliveryId;
  eventId: EventId;
  /** What tells it from a bulk replay or a sync. */
  kind: "delivery-replay";
  messageId: MessageId;
  notes?: Array<string>;
  operation: string;
  state: OperationState;
};

export type OperationState = "running" | "succeeded" | "failed";

export type OutOfOrder = {
  channel: string;
  /** Whether that one has gone out. Otherwise it is ahead in the queue. */
  delivered: boolean;
  destination: string;
  /** The next message for the same patient that is not replayed. */
  laterMessageId: MessageId;
  messageId: MessageId;
};

export type Outage = {
  /** What is wrong, and what to do. */
  cause: string;
  /** The node that gets no answer, if there are several. */
  node?: string | null;
  since: Millis;
};

export type OutputContent = {
  /** Null if the destination's transform failed or has yet to run, or if it is damaged. */
  body?: string | null;
  bodyEncoding?: Encoding | null;
  deliveryId: DeliveryId;
  destination: string;
  error?: string | null;
  meta: Record<string, unknown>;
  /** The receiver's latest reply. */
  reply?: string | null;
  replyEncoding?: Encoding | null;
  replyHeaders: Record<string, string>;
  /** The status and the headers of that reply, if it came over HTTP. */
  replyStatus?: number | null;
};

export type OutsideCopy = {
  at: Millis;
  /** Whether this machine still has something there. It may have been moved or copied. */
  exists: boolean;
  /** Where it was written. */
  file: string;
  user: string;
};

export type Overview = {
  at: Millis;
  channels: Array<ChannelOutline>;
  /** The engine whose settings and counters these are. It counts from its start. */
  node: string;
  status: Status;
  version: string;
};

export type PatientFoundIn = "received" | "output" | "reply" | "record" | "source" | "notes";

/** Why a message is listed, from the weakest reason. */
export type PatientMatch = "mention" | "unsure" | "other-authority" | "text" | "index" | "forwarded" | "corrected" | "identifier";

export type PatientMessage = {
  channel: string;
  contentDroppedAt?: Millis | null;
  /** All of them, also those that a replay has replaced. */
  deliveries: Array<Delivery>;
  foundIn: Array<PatientFoundIn>;
  id: MessageId;
  /** The identifier that it was found by, with its authority. */
  identifier?: string | null;
  match: PatientMatch;
  /** How many other patients it is about. */
  otherPatients: number;
  receivedAt: Millis;
  state: MessageState;
  type?: string | null;
};

export type PatientReport = {
  /** If several authorities have given out the value, their names. It may then be two patients'. */
  authorities: Array<string>;
  /** The identifiers that were searched for too: from merges, and the ids of FHIR resources. */
  linked: Array<string>;
  /** The messages about the patient, oldest first. */
  messages: Array<PatientMessage>;
  notSearched: Array<Unsearched>;
  /** The patient's further identifiers, which were not searched for. */
  otherIdentifiers: Array<string>;
  /** Those that have the value, and are or may be about somebody else. */
  related: Array<PatientMessage>;
  /** Later messages were not looked at. */
  searchedThrough: MessageId;
  state: Array<PatientState>;
};

export type PatientRequest = {
  /** Only where one of these assigning authorities or FHIR systems gave it out. */
  authorities?: Array<string>;
  /** Do not follow merges. */
  exact?: boolean;
  reason?: Reason;
  /** The patient's identifier. */
  value: string;
};

export type PatientState = {
  /** Null for shared state. */
  channel?: string | null;
  /** What the audit log calls it. */
  id: number;
  /** False if it has the identifier, but may hold other patients' data too. */
  isOwn: boolean;
  key: string;
  writtenAt: Millis;
};

export type Problem = {
  /** A fixed word for programs, such as `event_expired`. */
  code: string;
  /** What is wrong and what to do, for people. */
  detail: string;
  status: number;
  title: string;
  type: string;
};

export type ProfileRequest = {
  /** How many of the newest messages to read. The default is 10,000, and the most 100,000. */
  limit?: number | null;
  reason?: Reason;
};

export type Progress = BulkReport & {
  kind: "bulk-clear";
} | BulkReport & {
  kind: "bulk-resubmit";
} | BulkProgress & {
  kind: "bulk-replay";
} | BulkProgress & {
  kind: "changed-replay";
} | SyncReport & {
  kind: "sync";
} | MoveReport & {
  kind: "move";
};

export type Purge = {
  /** Without this it is a dry run. */
  apply?: boolean;
  /** Say what would happen, and change nothing, even with `apply`. */
  dryRun?: boolean;
  /** Take at most so many failures, oldest first. */
  limit?: number | null;
  /** Only this queue, or those under this prefix. */
  queue?: string | null;
  reason?: Reason;
  /** The dry run's `deleted` plus `compacted`. With another sum, the answer is 409 `count_changed`. */
  total?: number | null;
};

export type PurgeReport = Purged & {
  applied: boolean;
  /** Channels that were left alone, since their files have faults. */
  brokenChannels: Array<string>;
  /** Whether a reader has so far kept what was removed in the files. */
  erasurePending: boolean;
  /** Whether the limit left some for another run. */
  more: boolean;
  notSearched?: Array<NotSearched>;
  queues: Record<string, Purged>;
  /** Expired inbound failures that stay whole, since a delivery or the catalog needs the message. */
  spared: number;
};

export type Purged = {
  compacted: number;
  deleted: number;
  fencesDeleted: number;
};

/** Only an active queue sends. The others keep taking deliveries. */
export type QueueState = "active" | "paused" | "held" | "disabled" | "revoked" | "removed";

/** Each list has a count for each minute, and ends with that of `at`. Leading zeros are left out. */
export type Rates = {
  at: Millis;
  channels: Record<string, ChannelRates>;
};

/** Why you are doing this, for the audit log. */
export type Reason = string | null;

/** The body of a route that takes nothing else. */
export type ReasonBody = {
  reason?: Reason;
};

export type RecordedTest = TestDetails & {
  at: Millis;
  ok: boolean;
  user: string;
};

export type RecoveryOutcome = "replayed" | "resent" | "cleared" | "failed" | "refused" | "missing";

export type ReplayClass = "safe" | "ambiguous" | "owner-managed" | "compacted" | "unreadable";

export type Resubmission = {
  /** Have scripts ask anew, in place of their recorded answers. */
  fresh?: boolean;
  /** Its queue, or a prefix of that; needed when the id has failed in two. */
  queue?: string | null;
  reason?: Reason;
};

/** The failure is queued. That is not to say that it is delivered. */
export type Resubmitted = {
  deliveryId?: DeliveryId | null;
  /** If not, it waits for the next start. */
  engineRunning: boolean;
  id: number;
  messageId: MessageId;
  notes?: Array<string>;
  /** Always `queued`. */
  outcome: string;
  queue: string;
};

export type Results = {
  results: Array<MessageResult>;
};

export type RevisionList = {
  channel: string;
  /** Newest first. */
  revisions: Array<ListedRevision>;
  /** The stored messages that no transform has run on, or that are older than these records. */
  withoutRevision: number;
};

/** The revision in which the operator saw each message. One that has another by now is refused. */
export type Revisions = Record<string, string>;

/** Each may do all that those before it may. */
export type Role = "viewer" | "operator" | "admin";

/** Why a message's scripts ran. */
export type RunCause = "received" | "replay" | "sync" | "resubmit" | "after" | "on-reply";

/** A token lists its scopes, and a user has those of a role. */
export type Scope = "status:read" | "messages:read" | "deliveries:read" | "operations:read" | "content:read" | "events:read" | "audit:read" | "deliveries:write" | "messages:write" | "channels:write" | "state:write" | "grants:write" | "failures:purge" | "patients:erase";

export type SearchProgress = {
  /** How many messages were looked at. */
  examined: number;
  /** At most so many were to be looked at. */
  total: number;
};

export type ShownCall = {
  /** In the order in which they happened. */
  entries: Array<ShownEntry>;
  /** A call that failed has sent nothing and written nothing. */
  failed: boolean;
  /** Such as `transform` or `onReply of lab`. */
  script: string;
};

export type ShownEntry = {
  /** Those of a response. */
  headers?: Record<string, string>;
  kind: EntryKind;
  /** Such as `kept for 30d`. */
  note?: string | null;
  /** A look-up's arguments, or the key in a table or in state, as JSON. */
  question?: string | null;
  /** Such as `look-up patient`, `state.set` or `log warn`. */
  title: string;
  /** The answer or the written value, as JSON; or the text that was logged or told to the sender. */
  value?: string | null;
};

export type ShownLog = {
  /** That of its run. */
  at: Millis;
  level: LogLevel;
  script: string;
  text: string;
};

export type ShownMessage = MessageRecord & {
  configRevision?: ConfigRevision | null;
  content?: MessageContent | null;
  /** Oldest first, with those that a replay has superseded. */
  deliveries: Array<Delivery>;
  /** Those that made the outputs which some of its destinations still have. */
  earlierConfigRevisions?: Array<ConfigRevision>;
  /** Give it to a replay or a clear, to have that refused if the message has changed. */
  revision: string;
};

export type ShownRun = {
  /** When its outputs were queued. */
  at: Millis;
  calls: Array<ShownCall>;
  cause: RunCause;
  /** The destinations that it was for. Null for all. */
  destinations?: Array<string> | null;
  /** Whether earlier answers were set aside. */
  fresh: boolean;
  /** All of that but the time, in words. */
  title: string;
};

export type Skip = {
  channel: string;
  destination: string;
  /** The delivery that was at the head. */
  head: SkippedDelivery;
  skipped: number;
  /** A skip does not change it. */
  state: QueueState;
};

export type SkipReason = "no-output" | "not-routed" | "not-granted" | "parent-skipped" | "left-out" | "moved";

export type SkipRequest = {
  delivery?: DeliveryId | null;
  ifState?: QueueState | null;
  reason?: Reason;
};

/** A destination that was given nothing of a message. */
export type Skipped = {
  destination: string;
  reason: SkipReason;
};

export type SkippedDelivery = {
  id: DeliveryId;
  messageId: MessageId;
};

export type SourceState = "up" | "paused" | "disabled" | "stopped" | "removed" | "down";

export type Stage = "source" | "transform" | "delivery";

export type StateDeleted = {
  /** Always true. */
  deleted: boolean;
};

export type StateEntry = {
  bytes: number;
  /** Null for shared state. */
  channel?: string | null;
  expiresAt?: Millis | null;
  /** What the audit log calls it. */
  id: number;
  /** The same value as text, in which no digit of a number can be lost. */
  json?: string | null;
  key: string;
  messageId?: MessageId | null;
  /** A listing leaves out a value of over 200 bytes. */
  value?: unknown;
  writtenAt: Millis;
};

export type StateKeyRequest = {
  /** The channel whose state it is. Give this or `shared`. */
  channel?: string | null;
  key: string;
  reason?: Reason;
  shared?: boolean;
};

export type StatePage = {
  /** How many entries were passed over, because they cannot be opened. */
  damaged: number;
  /** Newest first. */
  entries: Array<StateEntry>;
  nextBefore?: number | null;
};

export type StateSearch = {
  /** The `nextBefore` of the page before. */
  before?: number | null;
  /** Only this channel's state. */
  channel?: string | null;
  limit?: number | null;
  /** Only keys that begin with this. */
  prefix?: string;
  reason?: Reason;
  /** Only shared state. */
  shared?: boolean;
};

export type StateSetRequest = {
  /** The channel whose state it is. Give this or `shared`. */
  channel?: string | null;
  /** The value as text, in which a number keeps every digit. */
  json?: string | null;
  /** For how long, such as `30d`. Without it, an entry expires when it would have. */
  keep?: string | null;
  key: string;
  reason?: Reason;
  shared?: boolean;
  /** Any JSON value. Give this or `json`. */
  value?: unknown;
};

export type Status = {
  channels: Array<ChannelStatus>;
  /** The environment that the engine was started in, if it was in one. */
  environment?: string | null;
  /** What else makes it `down`, such as a worker that has stopped. */
  errors: Array<string>;
  /** The engines that are running. */
  nodes: Array<NodeStatus>;
  status: Health;
  /** Why the database cannot be read or written. */
  storeError?: string | null;
  warnings: Array<string>;
};

export type SyncCount = {
  notSearched?: Array<NotSearched>;
  /** The catalog's entries that a sync would take. */
  total: number;
};

export type SyncFailure = {
  id: MessageId;
  reason: string;
};

export type SyncReport = {
  /** Whether it has reached the catalog's end. */
  complete: boolean;
  failed: number;
  /** The first of those that failed. Their messages are left as they were. */
  failures: Array<SyncFailure>;
  notes: Array<string>;
  run: number;
  /** Entries of which the transforms or the grant leave this destination nothing, and those whose key has a later message on its way. */
  skipped: number;
  /** Entries whose outputs were queued. */
  synced: number;
  /** The catalog's entries when the run began, and the messages that could not be entered. */
  total: number;
};

export type SyncRequest = {
  /** Have scripts ask anew, in place of their recorded answers. */
  fresh?: boolean;
  reason?: Reason;
  /** Go on with a run that was stopped. */
  resume?: number | null;
};

export type TestDetails = {
  durationMs: number;
  /** The error's code. */
  error?: string | null;
  hint?: string | null;
  reply?: string | null;
};

export type TestResult = {
  channel: string;
  destination: string;
  durationMs: number;
  error?: ErrorSummary | null;
  ok: boolean;
  /** The receiver's answer, if the test asked for one. */
  reply?: string | null;
};

export type Totals = {
  failedAgain: number;
  refused: number;
  replayed: number;
  /** Changed by something else between the count and their turn. */
  skipped: number;
};

/** Messages that may be about the patient, and are not listed. */
export type Unsearched = {
  channel: string;
  messages: number;
  reason: string;
};

export type Verification = {
  broken?: Break | null;
  /** How many entries are sound, from the first. */
  entries: number;
  /** The entry whose hash is the head that was given. */
  givenHeadAt?: number | null;
  /** The hash of the last sound entry. Keep it elsewhere, to give to a later check. */
  head?: string | null;
  ok: boolean;
};

export type WithSelection_BulkFailures = {
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  countedAt?: Moment | null;
  /** Say what would happen, and change nothing. */
  dryRun?: boolean;
  inBatch?: BatchId | null;
  reason?: Reason;
  /** In place of a selection: a run that was stopped. */
  resume?: number | null;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** The number that the dry run gave. The run needs it. */
  total?: number | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_BulkReplay = {
  /** How many messages make a batch. */
  batch?: number | null;
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  countedAt?: Moment | null;
  /** Only messages whose delivery to this destination of `channel` failed. */
  destination?: string | null;
  /** Have scripts ask anew, in place of their recorded answers. */
  fresh?: boolean;
  inBatch?: BatchId | null;
  /** Only to the destinations that failed them. */
  onlyFailed?: boolean;
  reason?: Reason;
  /** Queue the stored outputs, and run no transform. */
  resend?: boolean;
  /** In place of all the above: a run that was stopped, under its own scope. */
  resume?: number | null;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Only to these destinations. */
  to?: Array<string>;
  /** The number that the count gave. The run needs it. */
  total?: number | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_ChangedRequest = {
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  /** Give old and new values of a few messages. It needs the scope content:read. */
  content?: boolean;
  controlId?: string | null;
  /** Have scripts ask look-ups and state anew. Tables are always read as they are today. */
  fresh?: boolean;
  inBatch?: BatchId | null;
  reason?: Reason;
  /** In place of the selection and all the above: a run that was stopped. */
  resume?: number | null;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Only these destinations. */
  to?: Array<string>;
  /** The number that the comparison gave. The run needs it. */
  total?: number | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_ExportRequest = {
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  /** Replace identifiers, shift dates, and leave out all that is not known to be safe. */
  deidentify?: boolean;
  /** Answer with what would be exported, as JSON. */
  dryRun?: boolean;
  inBatch?: BatchId | null;
  /** The paths that de-identification leaves as they are. */
  keep?: Array<string>;
  reason?: Reason;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_MessageSearch = {
  before?: MessageId | null;
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  inBatch?: BatchId | null;
  limit?: number | null;
  reason?: Reason;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_ProfileRequest = {
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  inBatch?: BatchId | null;
  /** How many of the newest messages to read. The default is 10,000, and the most 100,000. */
  limit?: number | null;
  reason?: Reason;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_Purge = {
  /** Without this it is a dry run. */
  apply?: boolean;
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  /** Say what would happen, and change nothing, even with `apply`. */
  dryRun?: boolean;
  inBatch?: BatchId | null;
  /** Take at most so many failures, oldest first. */
  limit?: number | null;
  /** Only this queue, or those under this prefix. */
  queue?: string | null;
  reason?: Reason;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** The dry run's `deleted` plus `compacted`. With another sum, the answer is 409 `count_changed`. */
  total?: number | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

/** The body of a route that takes nothing else. */
export type WithSelection_ReasonBody = {
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  inBatch?: BatchId | null;
  reason?: Reason;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WithSelection_SyncRequest = {
  channel?: string | null;
  /** Text anywhere in the message as it was received. It needs the scope content:read. */
  contains?: string | null;
  controlId?: string | null;
  /** Have scripts ask anew, in place of their recorded answers. */
  fresh?: boolean;
  inBatch?: BatchId | null;
  reason?: Reason;
  /** Go on with a run that was stopped. */
  resume?: number | null;
  /** The revision of their channel that processed them. */
  revision?: string | null;
  since?: Moment | null;
  status?: MessageState | null;
  /** Such as `ADT` or `ADT^A08`. */
  type?: string | null;
  until?: Moment | null;
  /** Names in the channel's `index`, or paths, each with the exact value to find. A path needs the scope content:read. */
  where?: Record<string, string>;
};

export type WrittenProfile = {
  /** How many messages it was made from. */
  messages: number;
  notSearched?: Array<NotSearched>;
  /** YAML, which holds no patient's data. */
  profile: string;
  /** How many more were selected, but have no content or cannot be read. */
  unreadable: number;
};
