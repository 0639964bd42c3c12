import 'uplot/dist/uPlot.min.css';
import './results.css';
import { useLayoutEffect, useRef, useState, type KeyboardEvent } from 'react';
import uPlot from 'uplot';
import { colour, theme } from '../shell/theme';
import { brief, rounded, utc } from '../ui/format';
import { useObserved } from '../ui/observable';
import type { Lines } from './series';

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const DAY = 86_400_000;
const FONT = '11px "Inter Variable", sans-serif';

/** For ticks at least that far apart: their format, and a second line for when the year, month or day changes. */
const TIME_TICKS = [
  [365 * DAY, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * DAY, '{MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [DAY, '{D} {MMM}', '\n{YYYY}', null, null, null, null, null, 1],
  [60_000, '{HH}:{mm}', '\n{D} {MMM}', null, '\n{D} {MMM}', null, null, null, 1],
  [1000, '{HH}:{mm}:{ss}', '\n{D} {MMM}', null, '\n{D} {MMM}', null, null, null, 1],
  [1, '{mm}:{ss}.{fff}', null, null, null, null, null, null, 1],
];

function optionsFor(lineCount: number, onCursor: (index: number | undefined) => void): uPlot.Options {
  const axis = { stroke: colour('--muted'), font: FONT, ticks: { show: false } };
  return {
    width: 0,
    height: 0,
    ms: 1,
    tzDate: (millis) => uPlot.tzDate(new Date(millis), 'Etc/UTC'),
    padding: [8, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx ?? undefined)] },
    axes: [
      { ...axis, grid: { show: false }, values: TIME_TICKS, space: 70, size: 38 },
      {
        ...axis,
        grid: { stroke: colour('--line'), width: 1 },
        values: (_, ticks) => tickLabels(ticks),
        size: 52,
        space: 22,
      },
    ],
    series: [
      {},
      ...Array.from({ length: lineCount }, (_, index) => {
        const stroke = colour(`--series-${index}`);
        const fill = lineCount === 1 ? `color-mix(in srgb, ${stroke} 10%, transparent)` : undefined;
        return { stroke, fill, width: 1.75, points: { size: 5, space: 24, fill: stroke, filter: lonePoints } };
      }),
    ],
  };
}

/** Where points are too dense to mark them all, those that no line reaches are still marked. */
function lonePoints(plot: uPlot, series: number, areAllShown: boolean): number[] | null {
  if (areAllShown) return null;
  const values = Array.from<number | null | undefined>(plot.data[series] ?? []);
  const isBreak = (index: number) => values[index] === null || index < 0 || index >= values.length;
  return values.flatMap((value, index) => (value != null && isBreak(index - 1) && isBreak(index + 1) ? [index] : []));
}

/** Short, unless that would make two of them the same. */
function tickLabels(ticks: number[]): string[] {
  const labels = ticks.map(brief);
  return new Set(labels).size === labels.length ? labels : ticks.map(String);
}

/** The legend gives the values under the pointer, which the arrow keys move too, or else the latest. */
export function TimeChart({ label, times, lines, omission }: Lines & { label: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<uPlot>();
  const [cursor, setCursor] = useState<number>();
  const currentTheme = useObserved(theme);

  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const size = () => ({ width: element.clientWidth, height: element.clientHeight });
    const created = new uPlot({ ...optionsFor(lines.length, setCursor), ...size() }, undefined, element);
    const observer = new ResizeObserver(() => created.setSize(size()));
    observer.observe(element);
    setPlot(created);
    return () => {
      observer.disconnect();
      created.destroy();
    };
  }, [lines.length, currentTheme]);

  useLayoutEffect(() => {
    if (plot?.series.length === lines.length + 1) plot.setData([times, ...lines.map(({ values }) => values)]);
  }, [plot, times, lines]);

  const index = Math.min(cursor ?? Infinity, times.length - 1);
  const time = times[index];

  function move(event: KeyboardEvent) {
    const by = MOVES[event.key];
    if (by === undefined || !plot) return;
    event.preventDefault();
    const target = times[Math.max(0, Math.min(index + by, times.length - 1))] ?? 0;
    plot.setCursor({ left: Math.max(0, plot.valToPos(target, 'x')), top: 1 });
  }

  return (
    <figure className="chart" aria-label={label}>
      <div
        ref={frame}
        className="plot"
        role="application"
        aria-label="Chart. The arrow keys move through time."
        tabIndex={0}
        onKeyDown={move}
      />
      <figcaption aria-live={cursor === undefined ? 'off' : 'polite'}>
        {lines.map(({ label, values }, line) => (
          <span key={label}>
            <i style={{ background: `var(--series-${line})` }} />
            <span className="clip">{label}</span>{' '}
            <strong>{values[index] == null ? '–' : rounded(values[index])}</strong>
          </span>
        ))}
        {time !== undefined && <time>{utc(time)} UTC</time>}
        {omission && <p>{omission}</p>}
      </figcaption>
    </figure>
  );
}
