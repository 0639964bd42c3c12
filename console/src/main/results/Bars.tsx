import { rounded } from '../ui/format';
import { isIdentifier, isNumber, numberOf, textOf, type Result } from './result';

const MOST_BARS = 100;

/** A bar for each row, named by its first column that is not a number, or else by an identifier. */
export function Bars({ label, result, value }: { label: string; result: Result; value: number }) {
  const words = result.columns.findIndex((column) => !isNumber(column));
  const names = words < 0 ? result.columns.findIndex(isIdentifier) : words;
  const bars = result.rows
    .slice(0, MOST_BARS)
    .map((row) => ({ name: textOf(row[Math.max(names, 0)]), size: numberOf(row[value]), text: textOf(row[value]) }));
  const longest = Math.max(...bars.map(({ size }) => Math.abs(size) || 0)) || 1;
  return (
    <div className="bars">
      <ul aria-label={label} tabIndex={0}>
        {bars.map(({ name, size, text }, index) => (
          <li key={index}>
            <span className="track clip">
              <i
                className={size < 0 ? 'negative' : ''}
                style={{ width: `${(Math.abs(size) / longest || 0) * 100}%` }}
              />
              {name}
            </span>
            <span className="number">{Number.isNaN(size) ? text : rounded(text)}</span>
          </li>
        ))}
        {result.rows.length > MOST_BARS && <li className="muted">Only the first {MOST_BARS} rows are drawn.</li>}
      </ul>
    </div>
  );
}
