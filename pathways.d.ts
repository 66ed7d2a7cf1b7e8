// The types of Pathways transforms. Everything here is global: nothing needs to be imported.
/// <reference path="./hl7-fields.d.ts" />

/** What a script exports by default. `Input` follows from the channel's `format`. */
type Transform<Input = Hl7Message> = (
  input: Input,
  context: Context,
) => TransformResult | Promise<TransformResult>;

/** One output or several. `null`, `undefined` and `[]` filter the message. */
type TransformResult = OutputBody | Output | (OutputBody | Output)[] | Rejection | void;

/** What a destination's `onReply` script exports by default. Without a verdict, `outcomes` decides. */
type OnReply<Body = any> = (
  reply: Reply<Body>,
  context: Context,
) => ReplyVerdict | null | void | Promise<ReplyVerdict | null | void>;

interface ReplyVerdict {
  outcome: "delivered" | "retry" | "failed";
  /** It may quote the reply, and is stored encrypted. */
  reason?: string;
}

type AckCode = "AA" | "AE" | "AR" | "CA" | "CE" | "CR";

/** What a destination's receiver replied. */
interface Reply<Body = any> {
  /** Over HTTP. */
  readonly status?: number;
  /** MSA-1 of an HL7 acknowledgement. */
  readonly code?: AckCode;
  /** Their names are in lower case. */
  readonly headers: Record<string, string>;
  /** Parsed if it is a JSON object or array, and otherwise text. */
  readonly body: Body;
  /** In `context.replies`, if there were several outputs: the reply to each. The other keys are the last one's. */
  readonly all?: readonly Reply<Body>[];
}

/** A plain object is sent as JSON. A string is text, unless it starts with an MSH segment. */
type OutputBody = Hl7Message | XmlElement | string | Uint8Array | object | null | undefined;

type Format = "hl7v2" | "json" | "xml" | "csv" | "text" | "binary";

/** A row of a CSV file, by column name. With `groupBy` a transform gets an array of them. */
type CsvRow = Record<string, string>;

interface Context {
  readonly messageId: number;
  readonly channel: string;
  /** The destination whose transform this is; `null` in the channel's own. */
  readonly destination: string | null;
  /** In ISO 8601, such as `2025-01-02T03:04:05.678Z`. `new Date()` reads the same time. */
  readonly receivedAt: string;
  /** The project's `vars`, overridden by the channel's and then the destination's. */
  readonly vars: Record<string, any>;
  /** The labels that an earlier transform put on this input. */
  readonly meta: Record<string, string>;
  readonly source: {
    readonly peer?: string;
    readonly fileName?: string;
    readonly row?: number;
    readonly path?: string;
    readonly query?: Record<string, string>;
    readonly headers?: Record<string, string>;
    /** If another channel passed this message on, the id of the message there. */
    readonly forwardedFrom?: number;
    /** If an operator made this message as a corrected copy, the id of the original. */
    readonly correctionOf?: number;
    /** The only destinations that such a copy is for, if it is not for all. */
    readonly onlyTo?: string[];
    /** This and `rawQuery` are given by an HTTP source that lists its `methods`. */
    readonly method?: string;
    readonly rawQuery?: string;
  };
  /**
   * Asks one of the `lookups` of the settings. The answer is recorded, and a replay gets the same.
   * It is an `HttpAnswer`, an `MllpAnswer` or an array of a database's rows.
   */
  lookup<Answer = any>(name: string, values?: LookupArguments): Promise<Answer>;
  /** The table in `tables/NAME.csv`. */
  table<Row = CsvRow>(name: string): Table<Row>;
  /** What this channel remembers from one message to the next. */
  readonly state: State;
  /** What all of the project's channels remember together. */
  readonly sharedState: State;
  /** Sets the sender's reply, for a source with `respond: transform`. Only in the channel's transform. */
  respond(body?: OutputBody, options?: ResponseOptions): void;
  /** The replies of the destinations that this one names in `after`. */
  readonly replies: Record<string, Reply>;
}

/** A value for each placeholder. Only the JSON body of an HTTP request takes an object or an array. */
type LookupArguments = Record<string, string | number | boolean | object | null | undefined>;

/** The answer of a look-up of the type `http`. */
interface HttpAnswer<Body = any> {
  readonly status: number;
  /** Their names are in lower case. */
  readonly headers: Record<string, string>;
  /** Parsed if it is JSON, `null` if it is empty, and otherwise text. */
  readonly body: Body;
}

/** The answer of a look-up of the type `mllp`. */
interface MllpAnswer {
  readonly code: AckCode;
  /** The reply's text, for `Hl7Message.parse`. */
  readonly body: string;
}

/** Rows by the value in their first column. Case matters in a key, but not in a column's name. */
interface Table<Row = CsvRow> {
  get(key: string | number | undefined): Row | undefined;
  has(key: string | number | undefined): boolean;
}

/** JSON values by key. Writes are committed with the message's outputs, and never twice. */
interface State {
  get<Value = any>(key: string | number): Promise<Value | undefined>;
  set(key: string | number, value: unknown, options?: StateOptions): Promise<void>;
  delete(key: string | number): Promise<void>;
  /** Adds one, and gives the new number: 1 the first time. */
  increment(key: string | number, options?: StateOptions): Promise<number>;
}

interface StateOptions {
  /** For how long after this write the key is kept, such as `30d`. Default: for ever. */
  keep?: string;
}

interface ResponseOptions {
  /** Over HTTP, from 200 to 599. */
  status?: number;
  headers?: Record<string, string | number | null | undefined>;
  /** What the body is, as for `output()`. */
  format?: Format;
}

interface RejectOptions {
  /** MSA-1. Default: `AE`. */
  code?: "AE" | "AR" | "CE" | "CR";
  /** Over HTTP, from 400 to 599. Default: 422. */
  status?: number;
}

interface Rejection {
  readonly fields: RejectOptions & { reason: string };
}

/**
 * Refuses the message, which then goes nowhere. Return what this gives from the channel's transform,
 * or throw it. With `respond: transform`, the sender is told the reason.
 */
declare function reject(reason: string, options?: RejectOptions): Rejection;

interface OutputOptions {
  /** The only destinations that get it. An unknown name fails the message. */
  to?: string | string[];
  /** What the body is. With `csv`, an object or an array of objects is written as rows. */
  format?: Format;
  /** Labels for `{meta.NAME}` in templates and `context.meta`. A grant reads `event`. */
  meta?: Record<string, string | number | boolean | null | undefined>;
}

interface Output {
  readonly body: unknown;
  readonly options: OutputOptions;
}

/**
 * Sends an output to named destinations only, or labels it. Return what this gives.
 * An `Error` in place of the body fails the delivery to those destinations, and to no others.
 */
declare function output(body: OutputBody | Error, options?: OutputOptions): Output;

/**
 * A number that is written with just these digits: `decimal("1.50")` goes out as `1.50`.
 * It takes `+1.50`, `01.50` and `.50` too. A number read from JSON keeps its digits by itself.
 */
declare function decimal(text: string | number | bigint): number;

/** `null` and `undefined` empty the place. */
type Hl7Value = string | number | bigint | Hl7Time | null | undefined;

/** Reading and writing by path, in a message, a segment or a repetition. */
interface Hl7Paths<Path> {
  /** The first leaf at the path, unescaped, or `""`. */
  get(path: Path): string;
  /** The same in every occurrence and repetition that the path does not fix by an index. */
  getAll(path: Path): string[];
  /** Whether anything is at the path. */
  has(path: Path): boolean;
  /** Replaces everything at the path with the value, escaped. */
  set(path: Path, value: Hl7Value): this;
  /** Everything at the path, as it is encoded. */
  raw(path: Path): string;
  /** Replaces everything at the path with encoded text, such as `Doe^Jane`. */
  setRaw(path: Path, text: string): this;
  /** Copies everything at one path to another, with its components and escapes. */
  copy(from: Path, to: Path): this;
  /** The encoded text. */
  toString(): string;
}

/**
 * An HL7 version 2 message. What is not touched keeps its bytes.
 * A path is `SEG[occurrence]-field[repetition].component.subcomponent`, counted from 1.
 */
interface Hl7Message extends Hl7Paths<Hl7Path> {
  /** The first leaf at the path, unescaped, or `""`. */
  get<Named extends keyof Hl7Fields>(path: Named): Hl7Fields[Named];
  get(path: string): string;
  /** The segments of that name, or all of them, in order. */
  segments(name?: string): Hl7Segment[];
  /** The first segment of that name, or the given occurrence. */
  segment(name: string, occurrence?: number): Hl7Segment | null;
  /**
   * Each `leader` segment with those after it: up to the next leader or, with `members`, for as
   * long as they have those names. `groups("OBX", ["NTE"])` gives each result with its notes.
   */
  groups(leader: string, members: string[]): Hl7Segment[][];
  /** With the name of a group in HL7's structure, such as `ORDER_OBSERVATION`, each of those. */
  groups<Name extends string>(name: Name): Hl7Groups<Name>;
  /** The whole message as a group, named after its structure. */
  structure(): Hl7Group;
  /**
   * The rules that it breaks, at most 100: those of the profile that is given, or else of the
   * channel's `validate`, or else of the standard.
   */
  validate(profile?: object): Hl7Violation[];
  /** In HL7's XML encoding. */
  toXml(): XmlElement;
  /** Adds a segment, given as a name, as encoded text or as one to copy. By default at the end. */
  addSegment(
    segment: string | Hl7Segment,
    place?: { before: Hl7Segment } | { after: Hl7Segment },
  ): Hl7Segment;
  /** Removes all segments of a name, or all that the function picks. MSH stays. */
  removeSegments(which: string | ((segment: Hl7Segment) => unknown)): this;
  /** The repetitions of a field, such as `PID-3`. An empty field has none. */
  repetitions(path: string): Hl7Repetition[];
  /** Adds a repetition at the end. Fill it before adding the next. */
  addRepetition(path: string, value?: Hl7Value): Hl7Repetition;
  clone(): Hl7Message;
}

/** Any path. An editor offers those of HL7's own fields. */
type Hl7Path = keyof Hl7Fields | (string & {});

/** The name of a group has four characters or more, and that of a segment has three. */
type Hl7Groups<Name> = Name extends `${infer _1}${infer _2}${infer _3}${infer _4}${string}` ? Hl7Group[] : Hl7Segment[][];

/** Segments that belong together, as they stood when it was asked for. The segments stay live. */
interface Hl7Group {
  /** Such as `ORDER_OBSERVATION`. */
  readonly name: string;
  readonly children: (Hl7Segment | Hl7Group)[];
  /** The groups of that name in it, at any depth. */
  groups(name: string): Hl7Group[];
  group(name: string): Hl7Group | null;
  /** The segments of that name in it, or all of them, at any depth. */
  segments(name?: string): Hl7Segment[];
  segment(name: string, occurrence?: number): Hl7Segment | null;
  /** Without those of inner groups: an order's own notes, and not those of its results. */
  ownSegments(name: string): Hl7Segment[];
  /** As in a message, with occurrences counted in this group. */
  get(path: Hl7Path): string;
}

interface Hl7Violation {
  /** Such as `OBX[2]-5`. */
  readonly path: string;
  readonly check: "version" | "event" | "structure" | "required" | "repetition" | "type" | "length" | "table";
  /** A sentence, which quotes nothing of the message. */
  readonly text: string;
}

interface Hl7MessageOptions {
  /** MSH-12. Default: `2.5.1`. */
  version?: string;
  /** MSH-10. Default: 20 random characters, the same in a replay. */
  controlId?: string;
  /** The zone in which MSH-7 is written. Default: UTC. */
  timeZone?: string;
  /** MSH-1 and MSH-2 together. Default: `|^~\&`. */
  delimiters?: string;
}

declare const Hl7Message: {
  /** A new message of a type such as `ORU^R01^ORU_R01`, with only its MSH segment. */
  create(type: string, options?: Hl7MessageOptions): Hl7Message;
  parse(text: string): Hl7Message;
  /** Reads HL7's XML encoding. */
  fromXml(xml: string | XmlElement): Hl7Message;
  [Symbol.hasInstance](value: unknown): value is Hl7Message;
};

/** One segment, which stays the same one while others move. A path is `5`, `"5.1"` or `"OBX-5.1"`. */
interface Hl7Segment extends Hl7Paths<string | number> {
  readonly name: string;
  /** Which of the segments of its name it is, from 1. */
  readonly occurrence: number;
  repetitions(field: string | number): Hl7Repetition[];
  addRepetition(field: string | number, value?: Hl7Value): Hl7Repetition;
  moveBefore(other: Hl7Segment): Hl7Segment;
  moveAfter(other: Hl7Segment): Hl7Segment;
  remove(): void;
}

/** One repetition of a field. A path is a component, `4` or `"4.1"`, or `""` for the whole. */
interface Hl7Repetition extends Hl7Paths<string | number> {
  get(path?: string | number): string;
  raw(path?: string | number): string;
  remove(): void;
}

type Hl7Precision = "year" | "month" | "day" | "hour" | "minute" | "second" | "millisecond";

type Hl7Duration = Partial<
  Record<"years" | "months" | "weeks" | "days" | "hours" | "minutes" | "seconds", number>
>;

/** An HL7 timestamp, which keeps its precision, and its offset or the lack of one. */
interface Hl7Time {
  readonly precision: Hl7Precision;
  /** Such as `-0500`. */
  readonly offset: string | null;
  /** The same moment on another zone's clock, with its offset. A date stays as it is. */
  inZone(timeZone: string): Hl7Time;
  withoutOffset(): Hl7Time;
  withPrecision(precision: Hl7Precision): Hl7Time;
  /** Numbers are whole, and may be negative. */
  add(duration: Hl7Duration): Hl7Time;
  /** By a strftime pattern, such as `%m/%d/%Y %H:%M`. */
  format(pattern: string): string;
  /** As ISO 8601 and FHIR write it. JSON gets the same. */
  toIso(): string;
  /** Throws if it has neither an offset nor a `timeZone`. */
  toDate(): Date;
  /** As HL7 writes it. */
  toString(): string;
}

declare const Hl7Time: {
  /**
   * Reads an HL7 timestamp or, with a strftime `pattern`, any other date.
   * `timeZone`, such as `America/Chicago`, is the zone of one that has no offset.
   */
  parse(text: string, options?: { timeZone?: string; pattern?: string }): Hl7Time;
  /** From ISO 8601 text or a `Date`. */
  from(value: string | Date, options?: { timeZone?: string }): Hl7Time;
  /** The time at which the message was received, to the second. Default zone: UTC. */
  now(timeZone?: string): Hl7Time;
};

/**
 * An XML element. The transform of an XML channel gets the root.
 * A path is like `/a/b[2]/@c`, `b/c` or `.//id[@root='1.2']`. Names match whatever their prefix.
 */
declare class XmlElement {
  constructor(name: string, attributes?: Record<string, string>, text?: string | number);
  static parse(text: string): XmlElement;
  /** As it is written, with any prefix. */
  name: string;
  namespace: string | null;
  attributes: Record<string, string>;
  children: (XmlElement | string | { comment: string } | { instruction: string })[];
  /** All the text within. Setting it replaces the children. */
  text: string;
  readonly localName: string;
  readonly parent: XmlElement | null;
  /** The children that are elements. */
  readonly elements: XmlElement[];
  find(path: string): XmlElement | null;
  findAll(path: string): XmlElement[];
  /** The first attribute value or trimmed text at the path, or `""`. */
  get(path: string): string;
  getAll(path: string): string[];
  /** Sets the text or an attribute of the first element at the path, which must exist. */
  set(path: string, value: string | number | null): this;
  /** Adds a last child, and returns it. */
  append(name: string, attributes?: Record<string, string>, text?: string | number): XmlElement;
  append(element: XmlElement): XmlElement;
  remove(): void;
  /** As a document of its own. */
  toString(): string;
}

declare var base64: {
  /** A string is encoded as UTF-8. */
  encode(data: string | Uint8Array): string;
  decode(text: string): Uint8Array;
  /** Throws if the bytes are not text in that character set. Default: UTF-8. */
  decodeText(text: string, charset?: string): string;
};

type HashAlgorithm = "md5" | "sha1" | "sha256" | "sha384" | "sha512";
type HashEncoding = "hex" | "base64" | "base64url" | "bytes";
type Hashed<Encoding> = Encoding extends "bytes" ? Uint8Array : string;

declare var crypto: {
  /** Different in every call, and the same in a replay. */
  randomUUID(): string;
  getRandomValues<T extends ArrayBufferView>(array: T): T;
  /** A version 5 UUID: the same name always gives the same one. Default namespace: that of URLs. */
  uuidFrom(name: string, namespace?: string): string;
  hash<Encoding extends HashEncoding = "hex">(
    algorithm: HashAlgorithm,
    data: string | Uint8Array,
    encoding?: Encoding,
  ): Hashed<Encoding>;
  hmac<Encoding extends HashEncoding = "hex">(
    algorithm: HashAlgorithm,
    key: string | Uint8Array,
    data: string | Uint8Array,
    encoding?: Encoding,
  ): Hashed<Encoding>;
};

/** These lines are kept with the message, encrypted, up to 64 KiB. They never reach the engine's log. */
declare var console: Record<
  "log" | "debug" | "info" | "warn" | "error",
  (...values: unknown[]) => void
>;

declare class TextEncoder {
  readonly encoding: string;
  encode(text?: string): Uint8Array;
}

declare class TextDecoder {
  constructor(label?: string, options?: { fatal?: boolean });
  readonly encoding: string;
  readonly fatal: boolean;
  decode(bytes?: ArrayBuffer | ArrayBufferView): string;
}

declare function atob(text: string): string;
declare function btoa(text: string): string;

/** Turns HL7 v2 into FHIR R4, by HL7's v2-to-FHIR implementation guide. */
declare module "pathways:fhir" {
  /** An R4 transaction that can be sent any number of times. Return it from the transform. */
  export function toFhir(message: Hl7Message, options?: FhirOptions): FhirBundle;

  export interface FhirOptions {
    /** The zone of the times that have no offset, such as `America/Chicago`. Without it they fail. */
    timeZone?: string;
    /** The assigning authority of the identifiers that name none. Default: MSH-4. */
    authority?: string;
    /** The system of each assigning authority, or its system for each kind, such as `patient`. */
    systems?: Record<string, string | Record<string, string>>;
    /** The URI of each coding system, by its name in messages. */
    codeSystems?: Record<string, string>;
    /** What every other system starts with. Default: `urn:pathways:`. */
    systemBase?: string;
    /** The system of the identifier that finds a patient. Default: that of the record number. */
    patientSystem?: string;
    /** By type, whether the server's resource is replaced, or only made if it is missing. */
    update?: Record<string, boolean>;
    /** For how long the channel's state keeps what earlier messages said. Default: `30d`. */
    remember?: string | false;
    /** Whether the bundle says who sent and entered what, in Provenance resources. Default: true. */
    provenance?: boolean;
    /** Whether it has a MessageHeader, which few servers want in a transaction. Default: false. */
    messageHeader?: boolean;
    /** Whether the report is written to the message's log. Default: true. */
    log?: boolean;
    /** By field, such as `PID-8`, or by segment, such as `ZPI`. `null` leaves it out. */
    mappings?: {
      [field: `${string}-${number}`]: FieldMapping | null;
      [segment: string]: FieldMapping | SegmentMapping | null;
    };
  }

  export interface FhirResource {
    resourceType: string;
    [element: string]: any;
  }

  export interface FhirBundle extends FhirResource {
    resourceType: "Bundle";
    type: "transaction";
    entry: {
      fullUrl: string;
      resource: FhirResource;
      request: { method: "PUT" | "POST" | "PATCH"; url: string; ifNoneExist?: string };
    }[];
    /** It is no part of the JSON that is sent. */
    readonly report: FhirReport;
  }

  /** Every populated field of the message is in one of these lists, or in parts in two. */
  export interface FhirReport {
    /** Such as `{ path: "PID-5", elements: ["Patient.name"] }`. */
    mapped: { path: string; elements: string[] }[];
    /** The fields that held `""`. */
    cleared: { path: string; elements: string[] }[];
    /** What went nowhere, such as `PID-3[2].6`. It has a reason if its value could not be used. */
    unmapped: { path: string; reason?: string }[];
    notes: string[];
  }

  /** One repetition of a field, or a component. What is read of it counts as mapped. */
  export interface FhirSource {
    /** A component's text, by default the first's. An empty one and `""` give `undefined`. */
    get(component?: number): string | undefined;
    /** All of it as one text. */
    text(): string | undefined;
    /** A component that has subcomponents. */
    part(component: number): FhirSource | undefined;
  }

  /** Makes an element's value, or gives `undefined`. Pass `conversion` on to any of `types`. */
  export type FhirType<Result = any> = (value: FhirSource, conversion: any) => Result | undefined;

  export interface FieldMapping {
    /** An element of the latest resource of its type. `Patient.name[]` takes every repetition. */
    to: string;
    /** Default: `types.string`. */
    as?: FhirType;
  }

  export type SegmentMapping = (
    segment: {
      readonly name: string;
      get(field: number, component?: number): string | undefined;
      /** The field's first repetition, converted. */
      first<Result>(field: number, as: FhirType<Result>): Result | undefined;
      /** All of its repetitions, or `undefined` if there are none. */
      all<Result>(field: number, as: FhirType<Result>): Result[] | undefined;
    },
    bundle: {
      /** The latest resource of a type, which may be changed. */
      current(type: string): FhirResource | undefined;
      reference(type: string): { reference: string } | undefined;
      /** The server finds it by its first identifier, or else by one made of the segment's text. */
      add(resource: FhirResource): { reference: string };
    },
  ) => void;

  /** The conversions that the built-in mappings use, by the FHIR type that each gives. */
  export const types: Record<
    | "string"
    | "boolean"
    | "decimal"
    | "integer"
    | "date"
    | "dateTime"
    | "period"
    | "quantity"
    | "coding"
    | "codeableConcept"
    | "humanName"
    | "address"
    | "contactPoint"
    | "practitioner"
    | "organization"
    | "location",
    FhirType
  > & {
    /** For a CX. `kind`, such as `patient`, is part of the system. */
    identifier(kind: string): FhirType;
    /** For an EI. */
    entityIdentifier(kind: string): FhirType;
    /** Such as `extension(url, "valueString", types.string)`. */
    extension(url: string, key: string, as: FhirType): FhirType;
  };
}
