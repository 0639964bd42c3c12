import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError, ConnectionError } from '../api/http';
import { IconButton } from './IconButton';

export type Tone = 'good' | 'warn' | 'bad' | 'muted';

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, muted: Info };

export function Notice({ tone, onClose, children }: { tone: Tone; onClose?: () => void; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
      {onClose && <IconButton label="Dismiss" Icon={X} onClick={onClose} />}
    </div>
  );
}

/** Why something that the user asked for failed. */
export function Problem({ error }: { error: Error | null }) {
  if (!error) return null;
  const { place, hint } = error instanceof ApiError ? error.refusal : {};
  return (
    <Notice tone="bad">
      {place && `Line ${place.line}, column ${place.column}: `}
      {error.message}
      {hint && `\n${hint}`}
    </Notice>
  );
}

/** Why something that refreshes itself failed. A lost connection is told once, for the whole page. */
export function RefreshProblem({ error }: { error: Error | null }) {
  return error instanceof ConnectionError ? null : <Problem error={error} />;
}

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}
