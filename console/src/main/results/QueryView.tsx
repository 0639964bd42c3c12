import { useQuery } from '@tanstack/react-query';
import { EVERY } from '../api/cache';
import { counted } from '../ui/format';
import { Notice, RefreshProblem } from '../ui/Notice';
import { MOST_ROWS, runSql } from './result';
import { ResultView, type Look } from './ResultView';

/** A query that runs again and again. If a run fails, the last rows stay, under the reason. */
export function QueryView({ label, sql, look }: { label: string; sql: string; look: Look }) {
  const { data: result, error } = useQuery({
    queryKey: ['sql', sql],
    queryFn: ({ signal }) => runSql(sql, signal),
    refetchInterval: EVERY.stored,
    structuralSharing: false,
  });
  return (
    <>
      <RefreshProblem error={error} />
      {result?.more && look.kind !== 'map' && (
        <Notice tone="warn">Only the first {counted(MOST_ROWS, 'row')} are used.</Notice>
      )}
      {result && <ResultView label={label} result={result} look={look} />}
    </>
  );
}
