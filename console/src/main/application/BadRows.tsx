import { useMutation, useQuery } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { EVERY } from '../api/cache';
import { request, route } from '../api/http';
import type { BadRow } from '../api/types';
import { useIsAdmin } from '../shell/session';
import { counted, parseTime, utc } from '../ui/format';
import { Badge, Notice, Problem, RefreshProblem } from '../ui/Notice';
import { Card } from '../ui/Page';

const NEWEST = 50;
const MOST_REASONS = 3;

interface Replay {
  replayed: number;
  /** Why not, by sequence number. */
  skipped: Record<string, string>;
}

/** The newest rows of `error_stream`, and the button that puts them back in. */
export function BadRows({ application }: { application: string }) {
  const path = route`/applications/${application}/errors`;
  const {
    data: rows,
    error,
    refetch,
  } = useQuery({
    queryKey: ['errors', application],
    queryFn: async ({ signal }) =>
      (await request<{ errors: BadRow[] }>(path, { query: { newest: true, limit: NEWEST }, signal })).errors.reverse(),
    refetchInterval: 2 * EVERY.live,
  });
  const replay = useMutation({
    mutationFn: () => request<Replay>(`${path}/replay`, { method: 'POST' }),
    onSuccess: () => refetch(),
  });
  const isAdmin = useIsAdmin();

  const header = rows?.length ? (
    <>
      <span className="muted small wide-only">
        {rows.length === NEWEST && `The newest ${NEWEST}. `}Mend the SQL and deploy it, then replay them.
      </span>
      {isAdmin && (
        <div className="actions">
          <button onClick={() => !replay.isPending && replay.mutate()}>
            <RotateCcw />
            Replay
          </button>
        </div>
      )}
    </>
  ) : (
    rows && <span className="muted small">None</span>
  );

  return (
    <Card title="Bad and late rows" className="bad-rows" header={header}>
      <RefreshProblem error={error} />
      <Problem error={replay.error} />
      {replay.data && <Outcome {...replay.data} onClose={replay.reset} />}
      {rows && rows.length > 0 && (
        <ul tabIndex={0} aria-label="Bad and late rows, newest first">
          {rows.map((row) => (
            <Item key={row.sequence_number} {...row} />
          ))}
        </ul>
      )}
    </Card>
  );
}

function Item({ time, data, replayed, row }: BadRow) {
  const { ERROR_NAME: name, MESSAGE: message, PUMP_NAME: pump } = typeof row === 'string' ? {} : row;
  // The record is shown beside the reason, so its long sequence number can wait for a hover.
  const [, stream, reason = message] = /^(\S+) record \d{20,}: (.*)$/s.exec(message ?? '') ?? [];
  const where = stream ?? (pump === 'null' ? undefined : pump?.toLowerCase());
  return (
    <li>
      <div>
        <p title={message}>{reason}</p>
        <p className="muted small">{[utc(parseTime(time)) + ' UTC', where, name].filter(Boolean).join(' · ')}</p>
      </div>
      <code>{data?.slice(0, 2000)}</code>
      <span>
        {replayed ? (
          <Badge tone="good">Replayed</Badge>
        ) : /^late/i.test(name ?? '') ? (
          <Badge tone="warn">Late</Badge>
        ) : (
          <Badge tone="bad">Bad</Badge>
        )}
      </span>
    </li>
  );
}

function Outcome({ replayed, skipped, onClose }: Replay & { onClose: () => void }) {
  const reasons = Object.values(skipped);
  return (
    <Notice tone={reasons.length ? 'warn' : 'good'} onClose={onClose}>
      Replayed {counted(replayed, 'row')}.
      {reasons.length > 0 &&
        ` ${counted(reasons.length, 'row')} could not be:\n${[...new Set(reasons)].slice(0, MOST_REASONS).join('\n')}`}
    </Notice>
  );
}
