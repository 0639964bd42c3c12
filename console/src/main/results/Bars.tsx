import { rounded } from '../ui/format';
import { isNumber, numberOf, textOf, type Result } from './result';

const MOST_BARS = 100;

/** A bar for each row, named by its first column that is not a number. */
export function Bars({ label, result, value }: { label: string; result: Result; value: number }) {
  const names = result.columns.findIndex((column) => !isNumber(column));
  const bars = result.rows
    .slice(0, MOST_BARS)
    .map((row) => ({ name: textOf(row[Math.max(names, 0)]), size: numberOf(row[value]) }));
  const longest = Math.max(...bars.map(({ size }) => Math.abs(size) || 0)) || 1;
  return (
    <div className="bars">
      <ul aria-label={label} tabIndex={0}>
        {bars.map(({ name, size }, index) => (
          <li key={index}>
            <span className="track clip">
              <i
                className={size < 0 ? 'negative' : ''}
                style={{ width: `${(Math.abs(size) / longest || 0) * 100}%` }}
              />
              {name}
            </span>
            <span className="number">{Number.isNaN(size) ? 'NULL' : rounded(size)}</span>
          </li>
        ))}
        {result.rows.length > MOST_BARS && <li className="muted">Only the first {MOST_BARS} rows are drawn.</li>}
      </ul>
    </div>
  );
}
