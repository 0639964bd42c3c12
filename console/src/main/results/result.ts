/** Rows with typed columns, whichever route they came from. */
import { request } from '../api/http';
import type { Column, Value } from '../api/types';

export interface Result {
  columns: Column[];
  rows: Value[][];
  /** Whether there were more than MOST_ROWS. */
  more?: boolean;
}

export const MOST_ROWS = 50_000;

export async function runSql(sql: string, signal: AbortSignal): Promise<Result> {
  const { columns, types, rows, more } = await request<{
    columns: string[];
    types: string[];
    rows: Value[][];
    more: boolean;
  }>('/sql', { query: { types: true, limit: MOST_ROWS }, body: { sql }, valueDepth: 3, signal });
  return { columns: columns.map((name, index) => ({ name, type: types[index] ?? '' })), rows, more };
}

/** Keeps those of the columns that the objects have. */
export function fromObjects(columns: Column[], objects: Record<string, Value>[]): Result {
  const present = columns.filter(({ name }) => !objects[0] || name in objects[0]);
  return { columns: present, rows: objects.map((object) => present.map(({ name }) => object[name] ?? null)) };
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function isFraction({ type }: Column): boolean {
  return /^(DOUBLE|REAL|FLOAT|DECIMAL|NUMERIC)[^[]*$/i.test(type);
}

export function isNumber(column: Column): boolean {
  return isFraction(column) || /^U?(TINY|SMALL|BIG|HUGE)?INT(EGER|\d)?$/i.test(column.type);
}

export function isTime({ type }: Column): boolean {
  return /^(TIMESTAMP|DATE)[^[]*$/i.test(type);
}

export function isText({ type }: Column): boolean {
  return /CHAR|TEXT/i.test(type);
}

export const LATITUDE = /(^|_)lat(itude)?$/i;
export const LONGITUDE = /(^|_)(lon|lng|long|longitude)$/i;
const IDENTIFIER = /(^|_)id$/i;

export function isIdentifier({ name }: Column): boolean {
  return IDENTIFIER.test(name);
}

/** The columns worth drawing: numbers that are not coordinates or identifiers. */
export function measuresOf(columns: Column[]): Column[] {
  return columns.filter(
    (column) => isNumber(column) && ![LATITUDE, LONGITUDE, IDENTIFIER].some((name) => name.test(column.name)),
  );
}

/** NaN for NULL, and for anything else that cannot be drawn. */
export function numberOf(value: Value | undefined): number {
  const number = typeof value === 'number' ? value : typeof value === 'string' && value ? Number(value) : NaN;
  return Number.isFinite(number) ? number : NaN;
}

export function textOf(value: Value | undefined): string {
  return String(value ?? 'NULL');
}
