/** What several pages ask the server. */
import { useQuery } from '@tanstack/react-query';
import { EVERY } from './cache';
import { request } from './http';
import { measure, type Rate } from './rates';
import type { Alert, Application, Connector, Counts, Stream, Table } from './types';

export interface MeasuredApplication extends Application {
  rate: Rate;
  /** Rows that could not be decoded or computed, or that a sink refused. Late rows are not among them. */
  bad: number;
  late: number;
  /** Sinks of every kind. */
  outputs: (Connector & { rate: Rate })[];
}

export type MeasuredStream = Stream & { rate: Rate };

export function sum<T>(items: T[], part: (item: T) => number): number {
  return items.reduce((total, item) => total + part(item), 0);
}

export function badRowsOf({ errors, late_rows }: Counts): number {
  return errors - late_rows;
}

function measured(application: Application): MeasuredApplication {
  const { name, sources, pumps, sinks, connectors = [], lag_ms } = application;
  const stages = [...sources, ...pumps];
  const outputs: Connector[] = [
    ...connectors.filter(({ role }) => role === 'sink'),
    ...sinks
      .filter(({ target }) => target !== application.error_stream)
      .map((sink): Connector => ({ ...sink, role: 'sink', connector: 'stream', refused: 0, lag_ms, problem: null })),
  ];
  return {
    ...application,
    rate: measure(
      ['application', name],
      sum(sources, (source) => source.rows_out),
    ),
    bad: sum(stages, badRowsOf) + sum(outputs, (sink) => sink.refused),
    late: sum(stages, (stage) => stage.late_rows),
    outputs: outputs.map((sink) => ({ ...sink, rate: measure(['sink', name, sink.name], sink.rows) })),
  };
}

/** Everything that is wrong with it now, its connectors and tables included. */
export function problemsOf({ problem, connectors = [], tables }: Application): string[] {
  return [
    problem,
    ...connectors.map((part) => part.problem && `${part.name}: ${part.problem}`),
    tables?.problem && `Tables: ${tables.problem}`,
  ].filter((text): text is string => Boolean(text));
}

export function useApplications() {
  return useQuery({
    queryKey: ['applications'],
    queryFn: async ({ signal }) =>
      (await request<{ applications: Application[] }>('/applications', { signal })).applications.map(measured),
    refetchInterval: EVERY.live,
  });
}

export function useStreams() {
  return useQuery({
    queryKey: ['streams'],
    queryFn: async ({ signal }) =>
      (await request<{ streams: Stream[] }>('/streams', { signal })).streams.map((stream) => ({
        ...stream,
        rate: measure(['stream', stream.name], stream.records),
      })),
    refetchInterval: EVERY.live,
  });
}

export function useAlerts(application?: string) {
  return useQuery({
    queryKey: ['alerts', application],
    queryFn: ({ signal }) =>
      request<{ firing: number; alerts: Alert[] }>('/alerts', { query: { application }, valueDepth: 4, signal }),
    refetchInterval: EVERY.live,
  });
}

export function useTables() {
  return useQuery({
    queryKey: ['tables'],
    queryFn: async ({ signal }) => (await request<{ tables: Table[] }>('/tables', { signal })).tables,
    refetchInterval: EVERY.stored,
  });
}
