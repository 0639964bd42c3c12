import type { Rate } from '../api/rates';
import { rate } from './format';

const WIDTH = 72;
const HEIGHT = 20;

/** Rows a second, after a line of their last minute. */
export function RateTrend({ perSecond, trend }: Rate) {
  const highest = Math.max(...trend) * 1.2;
  const points = trend
    .map((value, index) => `${(index / (trend.length - 1)) * WIDTH},${HEIGHT * (1 - value / highest)}`)
    .join(' ');
  return (
    <span className="rate">
      {trend.length > 1 && highest > 0 && (
        <svg className="sparkline" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden>
          <polygon points={`0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}`} />
          <polyline points={points} />
        </svg>
      )}
      <span className={perSecond ? undefined : 'muted'}>{rate(perSecond)}</span>
    </span>
  );
}
