import { X } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Extent, Table } from '../api/types';
import { isTime, textOf, type Result } from '../results/result';
import type { Look } from '../results/ResultView';
import { linesOf } from '../results/series';
import { TimeChart } from '../results/TimeChart';
import { Choice } from '../ui/Choice';
import { counted, parseTime } from '../ui/format';
import { RefreshProblem } from '../ui/Notice';
import { Empty } from '../ui/Page';
import { cellLengthAt } from './geometry';
import { MapView } from './MapView';
import { defaultValueOf, locatorOf, marksOf } from './marks';
import { stepsFor, useExtent, useRollup } from './rollup';
import { TimeSlider } from './TimeSlider';
import type { Viewport } from './useLeaflet';
import { useScale } from './useScale';

/** As many as `history` takes. */
const MOST_SELECTED = 256;
const NOTHING: Result = { columns: [], rows: [] };

interface Props {
  table: Table;
  look: Look;
  /** Leaves out the chart until cells are selected. */
  compact?: boolean;
}

/** A view's cells at the length that suits the zoom, at one time, and the history of those that are selected. */
export function RollupMap(props: Props) {
  const { data: extent, error } = useExtent(props.table);
  return (
    <>
      <RefreshProblem error={error} />
      {extent?.bbox ? <Cells {...props} extent={extent} /> : <Empty>{extent && 'This view has no cells yet.'}</Empty>}
    </>
  );
}

function Cells({ table, look, compact, extent }: Props & { extent: Extent }) {
  const [viewport, setViewport] = useState<Viewport>();
  const [selected, setSelected] = useState<string[]>([]);
  const [chosenStep, setStep] = useState(look.step ?? stepsFor(extent, 200)[0]);
  const [at, setAt] = useState<number>();
  const step = table.time && chosenStep;
  const value = look.value ?? defaultValueOf(table.columns);

  const snapshot = useRollup(
    table,
    'snapshot',
    viewport && {
      precision: Math.min(cellLengthAt(viewport.zoom), extent.precision ?? 1),
      bbox: viewport.box.map((degrees) => degrees.toFixed(6)).join(),
      step,
      at,
      // The latest bin is still filling, so a cell that has nothing in it yet shows the one before.
      lookback: at === undefined ? step : undefined,
    },
  );
  const everywhere = useRollup(table, 'history', step ? { step } : undefined);
  const region = useRollup(
    table,
    'history',
    step && selected.length ? { step, geohashes: selected.join() } : undefined,
  );

  const { result = NOTHING, query } = snapshot.data ?? {};
  const { columns, marks } = useMemo(
    () => marksOf(result, locatorOf(result, table.geohash) ?? { cell: -1 }, value),
    [result, table.geohash, value],
  );
  const scale = useScale(marks, [value, query?.precision, query?.step].join(), look);
  const bins = useMemo(() => timesOf(everywhere.data?.result ?? NOTHING), [everywhere.data]);
  const history = (selected.length ? region : everywhere).data?.result ?? NOTHING;
  const lines = useMemo(() => linesOf(history, value), [history, value]);

  function toggle(cell: string) {
    setSelected(
      selected.includes(cell) ? selected.filter((each) => each !== cell) : [...selected, cell].slice(-MOST_SELECTED),
    );
  }

  return (
    <>
      <RefreshProblem error={snapshot.error ?? everywhere.error ?? region.error} />
      <MapView
        {...{ columns, marks, value, scale, selected }}
        label={`Map of ${table.name}`}
        home={extent.bbox ?? undefined}
        caption={query ? `${counted(marks.length, 'cell')} of length ${String(query.precision)}` : ''}
        onMove={setViewport}
        onSelect={step ? toggle : undefined}
      />
      {step && (
        <TimeSlider bins={bins} at={at} onChange={setAt}>
          <Choice
            label="Step"
            options={[...new Set([...stepsFor(extent, 3000), step])]}
            value={step}
            onChange={setStep}
          />
        </TimeSlider>
      )}
      {step && (!compact || selected.length > 0) && (
        <div className="history">
          <header>
            <strong>
              {selected.length ? `History of ${counted(selected.length, 'cell')}` : 'History of all cells'}
            </strong>
            <span className="muted clip">{selected.join(', ') || 'Select cells on the map to narrow it.'}</span>
            {selected.length > 0 && (
              <button className="quiet" onClick={() => setSelected([])}>
                <X />
                Clear
              </button>
            )}
          </header>
          <TimeChart label="History" {...lines} />
        </div>
      )}
    </>
  );
}

function timesOf({ columns, rows }: Result): number[] {
  const time = columns.findIndex(isTime);
  return rows.map((row) => parseTime(textOf(row[time]))).filter(Number.isFinite);
}
