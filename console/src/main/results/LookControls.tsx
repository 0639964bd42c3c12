import { ArrowLeftRight } from 'lucide-react';
import type { Column } from '../api/types';
import { defaultValueOf } from '../map/marks';
import { Choice } from '../ui/Choice';
import { IconButton } from '../ui/IconButton';
import { isTime, measuresOf } from './result';
import type { Look } from './ResultView';

const ALL = 'All columns';

/** Chooses the column that a chart or a map shows. */
export function LookControls({
  columns,
  look,
  onChange,
}: {
  columns: Column[];
  look: Look;
  onChange: (look: Look) => void;
}) {
  const names = measuresOf(columns).map(({ name }) => name);
  const choose = (value: string) => onChange({ kind: look.kind, value: names.includes(value) ? value : undefined });
  if (look.kind === 'map' && names.length) {
    return (
      <>
        <Choice label="Colour" options={names} value={look.value ?? defaultValueOf(columns) ?? ''} onChange={choose} />
        <IconButton
          label="Reverse the colours"
          Icon={ArrowLeftRight}
          aria-pressed={look.reverse === true}
          onClick={() => onChange({ ...look, reverse: !look.reverse })}
        />
      </>
    );
  }
  if (look.kind !== 'chart' || names.length < 2) return null;
  const options = columns.some(isTime) ? [...names, ALL] : names;
  return <Choice label="Value" options={options} value={look.value ?? options.at(-1) ?? ''} onChange={choose} />;
}
