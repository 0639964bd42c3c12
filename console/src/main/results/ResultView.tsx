import { ChartLine } from 'lucide-react';
import { useMemo } from 'react';
import { ResultMap } from '../map/ResultMap';
import { rounded } from '../ui/format';
import { Empty } from '../ui/Page';
import { Bars } from './Bars';
import { Grid } from './Grid';
import { isNumber, isTime, measuresOf, textOf, type Result } from './result';
import { linesOf } from './series';
import { TimeChart } from './TimeChart';

export const KINDS = ['grid', 'chart', 'map', 'number'] as const;

/** How rows are drawn. A dashboard's panel has these fields. */
export interface Look {
  kind: (typeof KINDS)[number];
  /** The column to draw or to colour by. */
  value?: string;
  /** On a map, low values are red. */
  reverse?: boolean;
  /** On a map, the values at the two ends of the colours. */
  range?: [number, number];
  /** On the map of a view, the length of a time bin to start with. */
  step?: string;
  /** After a number. */
  unit?: string;
}

interface Props {
  label: string;
  result: Result;
  look: Look;
}

export function ResultView({ label, result, look }: Props) {
  if (look.value && !result.columns.some(({ name }) => name === look.value)) {
    return <Empty>There is no column called {look.value}.</Empty>;
  }
  if (look.kind === 'map') return <ResultMap label={label} result={result} look={look} />;
  if (look.kind === 'number') return <FirstValue label={label} result={result} look={look} />;
  if (!result.rows.length) return <Empty>No rows.</Empty>;
  if (look.kind === 'chart') return <Chart label={label} result={result} look={look} />;
  return <Grid label={label} result={result} />;
}

/** Lines if there is a time column, and otherwise bars. */
function Chart({ label, result, look }: Props) {
  const { columns } = result;
  const lines = useMemo(() => columns.some(isTime) && linesOf(result, look.value), [columns, result, look.value]);
  const value = look.value ?? measuresOf(columns).at(-1)?.name;
  if (value === undefined) {
    return (
      <Empty Icon={ChartLine} title="Nothing to chart">
        A chart needs a column of numbers, and one of times or of names.
      </Empty>
    );
  }
  if (lines) return <TimeChart label={label} {...lines} />;
  return <Bars label={label} result={result} value={columns.findIndex(({ name }) => name === value)} />;
}

function FirstValue({ result: { columns, rows }, look }: Props) {
  const column = columns.find(({ name }) => name === look.value) ?? columns[0];
  const value = column && rows[0]?.[columns.indexOf(column)];
  return (
    <p className="figure first-value clip">
      {!column || value == null ? '–' : isNumber(column) ? rounded(textOf(value)) : textOf(value)}
      {look.unit && <small> {look.unit}</small>}
    </p>
  );
}
