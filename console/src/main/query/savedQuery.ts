/** The query page keeps its text while the tab is open. */
import type { Look } from '../results/ResultView';
import { go } from '../shell/route';

const KEY = 'pumphouse.v1.query';

export interface SavedQuery {
  sql: string;
  look: Look;
  /** Whether to run it when the page opens: not if it was left half typed. */
  hasRun: boolean;
}

export function loadQuery(): SavedQuery | null {
  return JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as SavedQuery | null;
}

export function saveQuery(query: SavedQuery) {
  sessionStorage.setItem(KEY, JSON.stringify(query));
}

export function openQuery(sql: string, { kind, value, reverse, range, unit }: Look = { kind: 'grid' }) {
  saveQuery({ sql, look: { kind, value, reverse, range, unit }, hasRun: true });
  go('query');
}

export function selectFrom(table: string): string {
  return `SELECT * FROM ${table} LIMIT 1000`;
}
