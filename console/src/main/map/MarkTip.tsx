import type { Point } from 'leaflet';
import type { Column, Value } from '../api/types';
import { isFraction, numberOf, textOf } from '../results/result';

const MOST_FIELDS = 10;
const WIDTH = 250;
const GAP = 14;
/** Past this, a double has no room for four decimals. */
const LARGEST_SHORTENED = 1e11;

/** A ring around a mark, and its row on the side that has more room. */
export function MarkTip({ columns, row, at, within }: { columns: Column[]; row: Value[]; at: Point; within: Point }) {
  const left = Math.max(4, at.x > within.x / 2 ? at.x - WIDTH - GAP : Math.min(at.x + GAP, within.x - WIDTH - 4));
  const vertical = at.y > within.y / 2 ? { bottom: within.y - at.y + GAP } : { top: at.y + GAP };
  return (
    <>
      <i className="ring" style={{ left: at.x, top: at.y }} />
      <div className="tip" role="tooltip" style={{ left, width: WIDTH, ...vertical }}>
        <dl>
          {columns.slice(0, MOST_FIELDS).map((column, index) => (
            <div key={index}>
              <dt className="clip muted">{column.name}</dt>
              <dd className="clip">{shortTextOf(column, row[index])}</dd>
            </div>
          ))}
        </dl>
      </div>
    </>
  );
}

function shortTextOf(column: Column, value: Value | undefined): string {
  const number = numberOf(value);
  const isShortened = isFraction(column) && Math.abs(number) >= 1 && Math.abs(number) < LARGEST_SHORTENED;
  return isShortened ? String(Number(number.toFixed(4))) : textOf(value);
}
