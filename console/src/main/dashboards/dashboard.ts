import { useQuery } from '@tanstack/react-query';
import { cache, EVERY } from '../api/cache';
import { request, route } from '../api/http';
import type { DashboardEntry } from '../api/types';
import { KINDS, type Look } from '../results/ResultView';

/** Has `sql`, or is a map of a `table`. */
export interface Panel extends Look {
  title: string;
  sql?: string;
  table?: string;
  /** In quarters of the page. */
  width?: number;
  /** In rows, each as high as a number's panel. */
  height?: number;
}

export interface Dashboard {
  version: 1;
  title: string;
  panels: Panel[];
}

const isString = (value: unknown) => typeof value === 'string';
const isUpTo = (most: number) => (value: unknown) =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most;

const FIELDS = new Map<string, [isValid: (value: unknown) => boolean, expected: string]>([
  ['title', [isString, 'text']],
  ['kind', [(value) => KINDS.some((kind) => kind === value), `one of ${KINDS.join(', ')}`]],
  ['sql', [isString, 'text']],
  ['table', [isString, 'text']],
  ['value', [isString, 'text']],
  ['step', [isString, 'text']],
  ['unit', [isString, 'text']],
  ['reverse', [(value) => typeof value === 'boolean', 'true or false']],
  [
    'range',
    [
      (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1],
      'two rising numbers',
    ],
  ],
  ['width', [isUpTo(4), 'from 1 to 4']],
  ['height', [isUpTo(12), 'from 1 to 12']],
]);

/** Panels are written by hand too, and the server leaves their fields to us. */
export function mistakeIn(panel: Panel): string | undefined {
  for (const [field, value] of Object.entries({ ...panel, kind: panel.kind })) {
    const [isValid, expected] = FIELDS.get(field) ?? [];
    if (!isValid) return `A panel has no field "${field}". Its fields are ${[...FIELDS.keys()].join(', ')}.`;
    if (!isValid(value)) return `"${field}" must be ${String(expected)}.`;
  }
  if ((panel.sql === undefined) === (panel.table === undefined)) return 'A panel needs either "sql" or "table".';
  if (panel.table !== undefined && panel.kind !== 'map') return 'Only a map can have "table".';
  return undefined;
}

export function useDashboards() {
  return useQuery({
    queryKey: ['dashboards'],
    queryFn: async ({ signal }) =>
      (await request<{ dashboards: DashboardEntry[] }>('/dashboards', { signal })).dashboards,
    refetchInterval: EVERY.stored,
  });
}

export function useDashboard(name: string) {
  return useQuery({
    queryKey: ['dashboards', name],
    queryFn: ({ signal }) => request<Dashboard>(route`/dashboards/${name}`, { signal }),
    refetchInterval: (query) => (query.state.data ? EVERY.stored : false),
  });
}

export function loadDashboard(name: string): Promise<Dashboard> {
  return request(route`/dashboards/${name}`);
}

export async function saveDashboard(name: string, dashboard: Dashboard) {
  await request(route`/dashboards/${name}`, { method: 'PUT', body: dashboard });
  await cache.invalidateQueries({ queryKey: ['dashboards'] });
}
