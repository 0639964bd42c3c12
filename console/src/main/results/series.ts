/** From rows to the lines of a time chart. */
import { parseTime } from '../ui/format';
import { isIdentifier, isNumber, isTime, measuresOf, numberOf, textOf, type Result } from './result';

export interface Lines {
  /** Milliseconds since 1970, rising. */
  times: number[];
  /** For each time a value, or undefined where the line passes on, or null where it breaks off. */
  lines: { label: string; values: (number | null | undefined)[] }[];
  /** What the chart does not show. */
  omission?: string;
}

const MOST_LINES = 8;
const LONG_SILENCE = 5;

/**
 * The first time column is the axis. Each measure, or only `value`, is a line; identifiers and the other columns that
 * are not numbers divide it into a line for each of their values. A serial number, which differs in every row, does not.
 */
export function linesOf({ columns, rows }: Result, value?: string): Lines {
  const time = columns.findIndex(isTime);
  const measures = value ? columns.filter(({ name }) => name === value) : measuresOf(columns);
  const recurs = (index: number) => new Set(rows.map((row) => row[index])).size < rows.length;
  const groups = columns.flatMap((column, index) => {
    if (!isNumber(column)) return isTime(column) ? [] : [{ index, prefix: '' }];
    return isIdentifier(column) && column.name !== value && recurs(index) ? [{ index, prefix: `${column.name} ` }] : [];
  });

  const points = new Map<string, Map<number, number>>();
  let repeats = 0;
  for (const measure of measures) {
    const measureIndex = columns.indexOf(measure);
    for (const row of rows) {
      const at = parseTime(textOf(row[time]));
      const number = numberOf(row[measureIndex]);
      if (Number.isNaN(at) || Number.isNaN(number)) continue;
      const group = groups.map(({ index, prefix }) => prefix + textOf(row[index]));
      const label = (group.length && measures.length === 1 ? group : [...group, measure.name]).join(' · ');
      const line = points.get(label) ?? new Map<number, number>();
      if (line.has(at)) repeats++;
      points.set(label, line.set(at, number));
    }
  }

  const shown = [...points].slice(0, MOST_LINES);
  if (groups.length) shown.sort(([one], [other]) => one.localeCompare(other, 'en', { numeric: true }));
  const times = [...new Set(shown.flatMap(([, line]) => [...line.keys()]))].sort((one, other) => one - other);
  const omissions = [
    points.size > MOST_LINES ? `Only ${MOST_LINES} of ${points.size} lines are drawn.` : '',
    repeats ? 'Where rows share a time, only the last is drawn.' : '',
  ];
  return {
    times,
    lines: shown.map(([label, line]) => ({ label, values: valuesAt(times, line) })),
    omission: omissions.join(' ').trim() || undefined,
  };
}

/** A line passes the times that only others have, but is not drawn across a silence far longer than its usual one. */
function valuesAt(times: number[], line: Map<number, number>): (number | null | undefined)[] {
  const own = times.filter((at) => line.has(at));
  const silences = own.slice(1).map((at, index) => at - (own[index] ?? at));
  const usual = silences.toSorted((one, other) => one - other)[Math.floor((silences.length - 1) / 2)] ?? 0;
  let passed = 0;
  return times.map((at) => {
    if (!line.has(at)) return (silences[passed - 1] ?? Infinity) > LONG_SILENCE * usual ? null : undefined;
    passed++;
    return line.get(at);
  });
}
