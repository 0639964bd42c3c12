import './results.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useMemo, useRef, useState } from 'react';
import { Dialog } from '../ui/Dialog';
import { isNumber, textOf, type Result } from './result';

const ROW_HEIGHT = 30;
const CHARACTER_WIDTH = 7.6;
const PADDING = 30;
const WIDEST = 64;
const WIDEST_LAST = 200;
const ROWS_MEASURED = 200;

/** Only the rows in sight are in the page. A click on a row, or Enter, shows its values in full. */
export function Grid({ label, result }: { label: string; result: Result }) {
  const { columns, rows } = result;
  const scroller = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<{ result: Result; index: number }>();
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();
  const widths = useMemo(() => widthsOf(result), [result]);
  const classes = columns.map((column) => (isNumber(column) ? 'number' : ''));

  return (
    <div className="grid">
      <div
        ref={scroller}
        role="group"
        aria-label={`${label}. Enter opens the top row.`}
        tabIndex={0}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !rows.length) return;
          event.preventDefault();
          setOpened({ result, index: Math.round(event.currentTarget.scrollTop / ROW_HEIGHT) });
        }}
      >
        <table aria-label={label} aria-rowcount={rows.length + 1}>
          <thead>
            <tr aria-rowindex={1}>
              {columns.map((column, index) => (
                <th key={index} className={classes[index]} style={{ width: widths[index] }} title={column.type}>
                  {column.name}
                </th>
              ))}
              <td aria-hidden />
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden style={{ height: items[0]?.start ?? 0 }} />
            {items.map(({ index }) => (
              <tr
                key={index}
                aria-rowindex={index + 2}
                onClick={() => {
                  if (!getSelection()?.toString()) setOpened({ result, index });
                }}
              >
                {rows[index]?.map((value, column) => (
                  <td key={column} className={`${classes[column] ?? ''} ${value === null ? 'null' : ''}`}>
                    {textOf(value).slice(0, 500)}
                  </td>
                ))}
                <td aria-hidden />
              </tr>
            ))}
            <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
          </tbody>
        </table>
      </div>
      {opened && <RowDialog {...opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

function widthsOf({ columns, rows }: Result): number[] {
  const measured = [...rows.slice(0, ROWS_MEASURED), ...rows.slice(-ROWS_MEASURED)];
  return columns.map(({ name }, index) => {
    const longest = Math.max(name.length, ...measured.map((row) => textOf(row[index]).length));
    return Math.min(longest, index === columns.length - 1 ? WIDEST_LAST : WIDEST) * CHARACTER_WIDTH + PADDING;
  });
}

function RowDialog({ result, index: first, onClose }: { result: Result; index: number; onClose: () => void }) {
  const [index, setIndex] = useState(first);
  const count = result.rows.length;
  return (
    <Dialog
      title={`Row ${index + 1} of ${count}`}
      onClose={onClose}
      actions={
        <>
          <button type="button" onClick={() => setIndex((index + count - 1) % count)}>
            Previous
          </button>
          <button type="button" onClick={() => setIndex((index + 1) % count)}>
            Next
          </button>
        </>
      }
    >
      <dl className="row-values">
        {result.columns.map(({ name }, column) => (
          <div key={column}>
            <dt className="muted">{name}</dt>
            <dd className="mono">{textOf(result.rows[index]?.[column])}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
