/** From rows to the lines of a time chart. */
import { parseTime } from '../ui/format';
import { isNumber, isTime, measuresOf, numberOf, textOf, type Result } from './result';

export interface Lines {
  /** Milliseconds since 1970, rising. */
  times: number[];
  /** A value for each time, or null. */
  lines: { label: string; values: (number | null)[] }[];
  /** What the chart does not show. */
  omission?: string;
}

export const MOST_LINES = 8;

/**
 * The first time column is the axis. Each measure, or only `value`, is a line; the other columns that are not numbers
 * divide it into a line for each of their values.
 */
export function linesOf({ columns, rows }: Result, value?: string): Lines {
  const time = columns.findIndex(isTime);
  const measures = value ? columns.filter(({ name }) => name === value) : measuresOf(columns);
  const groups = columns.flatMap((column, index) => (isTime(column) || isNumber(column) ? [] : [index]));

  const points = new Map<string, Map<number, number>>();
  let repeats = 0;
  for (const measure of measures) {
    const measureIndex = columns.indexOf(measure);
    for (const row of rows) {
      const at = parseTime(textOf(row[time]));
      const number = numberOf(row[measureIndex]);
      if (Number.isNaN(at) || Number.isNaN(number)) continue;
      const group = groups.map((index) => textOf(row[index]));
      const label = (group.length && measures.length === 1 ? group : [...group, measure.name]).join(' · ');
      const line = points.get(label) ?? new Map<number, number>();
      if (line.has(at)) repeats++;
      points.set(label, line.set(at, number));
    }
  }

  const shown = [...points].slice(0, MOST_LINES);
  if (groups.length) shown.sort(([one], [other]) => one.localeCompare(other));
  const times = [...new Set(shown.flatMap(([, line]) => [...line.keys()]))].sort((one, other) => one - other);
  const omissions = [
    points.size > MOST_LINES ? `Only ${MOST_LINES} of ${points.size} lines are drawn.` : '',
    repeats ? 'Where rows share a time, only the last is drawn.' : '',
  ];
  return {
    times,
    lines: shown.map(([label, line]) => ({ label, values: times.map((at) => line.get(at) ?? null) })),
    omission: omissions.join(' ').trim() || undefined,
  };
}
