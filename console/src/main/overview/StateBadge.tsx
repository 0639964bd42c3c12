import { problemsOf } from '../api/status';
import type { Application } from '../api/types';
import { Badge, type Tone } from '../ui/Notice';

const STATES: Record<Application['state'], [Tone, string]> = {
  RUNNING: ['good', 'Running'],
  RECOVERING: ['warn', 'Recovering'],
  WAITING: ['muted', 'Waiting'],
  PAUSED: ['bad', 'Paused'],
  FAILING: ['bad', 'Failing'],
  STOPPED: ['muted', 'Stopped'],
};

export function StateBadge({ application }: { application: Application }) {
  const [tone, text] = STATES[application.state];
  return <Badge tone={tone === 'good' && problemsOf(application).length ? 'warn' : tone}>{text}</Badge>;
}
