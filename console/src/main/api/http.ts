import { Observable } from '../ui/observable';
import { parseExactly } from './exactJson';
import type { Refusal } from './types';

const SECRET = 'pumphouse.secret';
const PROXY_FAILURES = [502, 504];

/** Whether the last call reached the server. */
export const connected = new Observable(true);

/** The server's answer that it will not, or cannot, do what was asked. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly refusal: Refusal,
  ) {
    super(refusal.message);
  }
}

/** Whether `action` was refused because rows would be lost, and would go ahead with `discard`. */
export function needsDiscard(action: 'deploy' | 'drop', error: Error | null): boolean {
  if (!(error instanceof ApiError)) return false;
  return `${error.message} ${error.refusal.hint ?? ''}`.toLowerCase().includes(`${action} with --discard`);
}

export class ConnectionError extends Error {
  constructor() {
    super('The server cannot be reached.');
  }
}

export interface Call {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Those that are undefined are left out. */
  query?: Record<string, string | number | boolean | undefined>;
  /** A file is sent as it is, and anything else as JSON. */
  body?: object;
  accept?: string;
  /** For an answer that holds rows: how many lists and objects enclose each of their values. */
  valueDepth?: number;
  signal?: AbortSignal;
  /** In place of the secret that was signed in with. */
  secret?: string;
}

/** The secret lasts as long as the browser's tab. */
export function keepSecret(secret: string | null) {
  if (secret === null) sessionStorage.removeItem(SECRET);
  else sessionStorage.setItem(SECRET, secret);
}

/** A template tag for a route below /api, which encodes the names put into it. */
export function route(parts: TemplateStringsArray, ...names: string[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

export async function request<T>(path: string, call: Call = {}): Promise<T> {
  const text = await (await requestBlob(path, call)).text();
  try {
    if (!text) return null as T;
    return (call.valueDepth ? parseExactly(text, call.valueDepth) : JSON.parse(text)) as T;
  } catch {
    // A query that fails half way gives its reason, and no closing brace.
    const reason = /"error":(".*")\s*$/.exec(text.slice(-10_000))?.[1];
    throw new Error(reason ? (JSON.parse(reason) as string) : 'The answer was cut short.');
  }
}

export async function requestBlob(path: string, call: Call): Promise<Blob> {
  const { query = {}, body, signal, secret = sessionStorage.getItem(SECRET) } = call;
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
  const headers = new Headers({ Accept: call.accept ?? 'application/json' });
  if (secret) headers.set('Authorization', `Bearer ${secret}`);
  if (body) headers.set('Content-Type', body instanceof Blob ? 'application/octet-stream' : 'application/json');

  let response: Response;
  let content: Blob;
  try {
    response = await fetch(`/api${path}${search.size ? '?' : ''}${search.toString()}`, {
      method: call.method ?? (body ? 'POST' : 'GET'),
      headers,
      body: body instanceof Blob ? body : body && JSON.stringify(body),
      cache: 'no-store',
      signal,
    });
    content = await response.blob();
  } catch (failure) {
    if (signal?.aborted && (signal.reason as Error).name !== 'TimeoutError') throw failure;
    connected.set(false);
    throw new ConnectionError();
  }
  connected.set(!PROXY_FAILURES.includes(response.status));
  if (!connected.get()) throw new ConnectionError();
  if (response.ok) return content;
  throw new ApiError(
    response.status,
    content.type.includes('json')
      ? (JSON.parse(await content.text()) as Refusal)
      : { code: 'HTTP', message: `The server answered with status ${response.status}.` },
  );
}
