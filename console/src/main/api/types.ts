/** The shapes of the server's answers. /api/openapi.json describes each field. */

export interface Place {
  file: string;
  line: number;
  column: number;
  /** Offsets in the file's text. */
  start: number;
  end: number;
}

export interface Refusal {
  code: string;
  message: string;
  hint?: string | null;
  place?: Place | null;
}

export interface Session {
  keys: boolean;
  key: string | null;
  role: 'admin' | 'read' | 'write' | null;
  tiles: { url: string; attribution: string | null } | null;
}

/** A list, an object and a number that JavaScript would write differently are given as their JSON text. */
export type Value = string | number | boolean | null;

export interface Column {
  name: string;
  type: string;
}

export interface Counts {
  name: string;
  rows_in: number;
  rows_out: number;
  /** Late rows included. */
  errors: number;
  late_rows: number;
  state_bytes: number;
}

export interface Connector {
  name: string;
  role: 'source' | 'sink';
  connector: string;
  rows: number;
  refused: number;
  lag_ms: number;
  problem: string | null;
}

export interface Application {
  name: string;
  state: 'RECOVERING' | 'RUNNING' | 'WAITING' | 'PAUSED' | 'FAILING' | 'STOPPED';
  problem: string | null;
  lag_ms: number;
  error_stream: string;
  notices: string[];
  inputs: string[];
  sources: Counts[];
  pumps: Counts[];
  /** Those that write a durable stream. */
  sinks: { name: string; target: string; rows: number }[];
  connectors?: Connector[];
  tables?: { names: string[]; lag_ms: number; problem: string | null };
}

export interface Stream {
  name: string;
  shards: number;
  retention_seconds: number;
  records: number;
}

export interface Alert {
  application: string;
  alert: string;
  key: Record<string, Value>;
  message: string | null;
  since: string;
}

export interface RecentRows {
  columns: Column[];
  rows: { rowtime: string; values: Record<string, Value> }[];
}

export interface GraphNode extends Counts {
  id: string;
  kind: 'source' | 'reference' | 'pump' | 'stream' | 'alert' | 'table' | 'view' | 'sink';
}

export interface GraphEdge {
  from: string;
  to: string;
  stream: string | null;
  rows: number;
}

export interface BadRow {
  sequence_number: string;
  time: string;
  data: string | null;
  replayed: boolean;
  /** Text if a producer, not the application, put it in the stream. */
  row: { ERROR_NAME?: string; MESSAGE?: string; PUMP_NAME?: string | null } | string;
}

export interface Table {
  name: string;
  application: string;
  kind: 'table' | 'view';
  columns: Column[];
  key: string[];
  geohash?: string;
  time?: string;
}

/** West, south, east and north, in degrees. */
export type Box = [number, number, number, number];

export interface Extent {
  rows: number;
  from: string | null;
  to: string | null;
  precision: number | null;
  bbox: Box | null;
}

export interface SqlFile {
  file: string;
  text: string;
}

export interface Vocabulary {
  functions: { name: string; kind: string }[];
  keywords: string[];
  types: string[];
}

/** Something that a query can name. Each `sql` is the name as it must be typed. */
export interface Relation {
  name: string;
  sql: string;
  kind: 'source' | 'stream' | 'alert' | 'table' | 'view' | 'reference' | 'errors';
  columns: (Column & { sql: string })[];
}

export interface Diagnostic extends Refusal {
  severity: 'error' | 'warning';
}

export interface Check {
  ok: boolean;
  diagnostics: Diagnostic[];
  streams: Relation[];
}

export interface Preview {
  id: string;
  state: 'LIVE' | 'ENDED';
  problem: string | null;
  records: number;
  skipped_records: number;
  streams: (Relation & { rows: number })[];
}

export interface ImportedApplication {
  name: string;
  sql: string;
  warnings: string[];
  streams: object[];
}

export interface DeployReport {
  outcome: 'created' | 'updated' | 'unchanged';
  warmed_from: string | null;
  kept: string[];
  rebuilt: string[];
  streams_created: string[];
  warnings: string[];
}

export interface DashboardEntry {
  name: string;
  title: string;
  panels: number;
  application: string | null;
}
