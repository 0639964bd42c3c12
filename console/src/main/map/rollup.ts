/** Questions to a view that has a geohash, and perhaps a time. */
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { EVERY } from '../api/cache';
import { request, route, type Call } from '../api/http';
import type { Extent, Table, Value } from '../api/types';
import { fromObjects } from '../results/result';
import { parseTime } from '../ui/format';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const STEPS = {
  minute: MINUTE,
  '15m': 15 * MINUTE,
  hour: HOUR,
  '6h': 6 * HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30 * DAY,
  year: 365 * DAY,
};

/** The steps that divide the view's time into at most that many bins, shortest first. */
export function stepsFor({ from, to }: Extent, mostBins: number): string[] {
  const span = from && to ? parseTime(to) - parseTime(from) : 0;
  return Object.entries(STEPS).flatMap(([step, length]) =>
    span / length <= mostBins || step === 'year' ? [step] : [],
  );
}

export function useExtent(table: Table) {
  return useQuery({
    queryKey: ['extent', table.name],
    queryFn: ({ signal }) => request<Extent>(route`/tables/${table.name}/extent`, { signal }),
    refetchInterval: EVERY.stored,
  });
}

/** Asks nothing without a query. Until a new query is answered, it gives the last answer, with the query of that. */
export function useRollup(table: Table, question: 'history' | 'snapshot', query: Call['query']) {
  return useQuery({
    queryKey: [question, table, query],
    queryFn: async ({ signal }) => {
      const path = route`/tables/${table.name}/${question}`;
      const { rows } = await request<{ rows: Record<string, Value>[] }>(path, { query, valueDepth: 3, signal });
      return { query, result: fromObjects(table.columns, rows) };
    },
    enabled: query !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: EVERY.stored,
  });
}
