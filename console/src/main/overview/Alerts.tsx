import { BellRing } from 'lucide-react';
import type { Alert } from '../api/types';
import { textOf } from '../results/result';
import { link } from '../shell/route';
import { brief, counted, parseTime, utc } from '../ui/format';
import { Card, Empty } from '../ui/Page';

function keyOf({ key }: Alert): string {
  return Object.entries(key)
    .map(([column, value]) => `${column.toLowerCase()} ${textOf(value)}`)
    .join(', ');
}

/** Without its date, if that is today's. */
function since(alert: Alert): string {
  const today = utc(Date.now()).slice(0, 11);
  return `${utc(parseTime(alert.since)).slice(0, 16).replace(today, '')} UTC`;
}

export function Alerts({ firing, alerts }: { firing: number; alerts: Alert[] }) {
  return (
    <Card
      title="Firing alerts"
      className="alerts"
      header={firing > 0 && <span className="muted small">{brief(firing)}</span>}
    >
      {alerts.length ? (
        <ul>
          {alerts.map((alert) => (
            <li key={[alert.application, alert.alert, keyOf(alert)].join()}>
              <BellRing className="bad" />
              <div>
                <p>{alert.message ?? keyOf(alert)}</p>
                <p className="muted small">
                  <a href={link('applications', alert.application)}>{alert.application}</a> ·{' '}
                  {alert.alert.toLowerCase()} · since {since(alert)}
                </p>
              </div>
            </li>
          ))}
          {firing > alerts.length && (
            <li className="muted small">And {counted(firing - alerts.length, 'older alert')}</li>
          )}
        </ul>
      ) : (
        <Empty>Nothing is firing.</Empty>
      )}
    </Card>
  );
}
