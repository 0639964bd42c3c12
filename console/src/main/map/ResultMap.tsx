import { MapPinOff } from 'lucide-react';
import { useMemo } from 'react';
import type { Result } from '../results/result';
import type { Look } from '../results/ResultView';
import { counted } from '../ui/format';
import { Empty } from '../ui/Page';
import { MapView } from './MapView';
import { defaultValueOf, locatorOf, marksOf, type Marks } from './marks';
import { useScale } from './useScale';

/** A point or a cell for each row. */
export function ResultMap({ label, result, look }: { label: string; result: Result; look: Look }) {
  const value = look.value ?? defaultValueOf(result.columns);
  const placed = useMemo((): Marks | undefined => {
    const locator = locatorOf(result);
    if (locator) return marksOf(result, locator, value);
    return result.rows.length ? undefined : { columns: result.columns, marks: [], unplaced: 0 };
  }, [result, value]);
  if (!placed) {
    return (
      <Empty Icon={MapPinOff} title="Nothing to map">
        A map needs a GEO_POINT, columns called latitude and longitude, or one called geohash or cell.
      </Empty>
    );
  }
  return <PlacedRows label={label} placed={placed} isCut={result.more === true} look={{ ...look, value }} />;
}

function PlacedRows({ label, placed, isCut, look }: { label: string; placed: Marks; isCut: boolean; look: Look }) {
  const { columns, marks, box, unplaced } = placed;
  const caption = [
    `${isCut ? 'The first ' : ''}${counted(marks.length, marks[0]?.cell ? 'cell' : 'point')}`,
    ...(unplaced ? [`${counted(unplaced, 'row')} with no place`] : []),
  ].join(' · ');
  const scale = useScale(marks, look.value ?? '', look);
  return <MapView {...{ label, columns, marks, scale, caption }} home={box} value={look.value} />;
}
