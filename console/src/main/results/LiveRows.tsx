import { useQuery } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { useState } from 'react';
import { EVERY } from '../api/cache';
import { request } from '../api/http';
import type { RecentRows } from '../api/types';
import { counted } from '../ui/format';
import { RefreshProblem } from '../ui/Notice';
import { Empty } from '../ui/Page';
import { Grid } from './Grid';
import type { Result } from './result';

const NEWEST = 100;

function newestFirst({ columns, rows }: RecentRows): Result {
  return {
    columns: [{ name: 'ROWTIME', type: 'TIMESTAMP' }, ...columns],
    rows: rows.map(({ rowtime, values }) => [rowtime, ...columns.map(({ name }) => values[name] ?? null)]).reverse(),
  };
}

/** The newest rows of a stream. Each answer replaces the last, so the stream's speed costs the page nothing. */
export function LiveRows({ label, path, note }: { label: string; path: string; note?: string }) {
  const [isPaused, setPaused] = useState(false);
  const { data: result, error } = useQuery({
    queryKey: ['rows', path],
    queryFn: ({ signal }) => request<RecentRows>(path, { query: { limit: NEWEST }, valueDepth: 4, signal }),
    select: newestFirst,
    refetchInterval: EVERY.live,
    enabled: !isPaused,
  });
  return (
    <>
      <RefreshProblem error={error} />
      {result?.rows.length ? (
        <>
          <Grid label={label} result={result} />
          <div className="result-footer">
            <span className="clip">
              {result.rows.length < NEWEST
                ? `${counted(result.rows.length, 'row')}, newest first`
                : `The newest ${NEWEST} rows`}
              {note && ` · ${note}`}
            </span>
            <button className="quiet" onClick={() => setPaused(!isPaused)}>
              {isPaused ? <Play /> : <Pause />}
              {isPaused ? 'Resume' : 'Pause'}
            </button>
          </div>
        </>
      ) : (
        <Empty>{result && 'No rows yet. They will show here as they come.'}</Empty>
      )}
    </>
  );
}
