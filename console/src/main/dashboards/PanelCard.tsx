import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTables } from '../api/status';
import { TableMap } from '../map/TableMap';
import { openQuery } from '../query/savedQuery';
import { QueryView } from '../results/QueryView';
import { go } from '../shell/route';
import { Boundary } from '../ui/Boundary';
import { IconButton } from '../ui/IconButton';
import { Notice, RefreshProblem } from '../ui/Notice';
import { Card } from '../ui/Page';
import { mistakeIn, type Panel } from './dashboard';

const SIZES = {
  number: { width: 1, height: 1 },
  grid: { width: 2, height: 3 },
  chart: { width: 2, height: 3 },
  map: { width: 4, height: 5 },
};

export function sizeOf(panel: Panel) {
  return mistakeIn(panel) ? { width: 2, height: 2 } : { ...SIZES[panel.kind], ...panel };
}

/** `tools` take the place of the button that opens the panel. */
export function PanelCard({ panel, tools }: { panel: Panel; tools?: ReactNode }) {
  const mistake = mistakeIn(panel);
  const { width, height } = sizeOf(panel);
  const { title, sql, table = '' } = panel;
  const open = () => (sql === undefined ? go('map', table) : openQuery(sql, panel));
  return (
    <Card
      title={title}
      className={`panel panel-${mistake ? 'wrong' : panel.kind}`}
      style={{ gridArea: `span ${height} / span ${width}` }}
      header={
        <div className="actions">
          {tools ?? (!mistake && <IconButton label={`Open ${title}`} Icon={ArrowUpRight} onClick={open} />)}
        </div>
      }
    >
      <Boundary>
        {mistake ? (
          <Notice tone="bad">{mistake}</Notice>
        ) : sql === undefined ? (
          <NamedTableMap name={table} panel={panel} />
        ) : (
          <QueryView label={title} sql={sql} look={panel} />
        )}
      </Boundary>
    </Card>
  );
}

function NamedTableMap({ name, panel }: { name: string; panel: Panel }) {
  const { data: tables, error } = useTables();
  const table = tables?.find((each) => each.name === name);
  if (table) return <TableMap table={table} look={panel} compact />;
  return tables ? <Notice tone="bad">There is no table called {name}.</Notice> : <RefreshProblem error={error} />;
}
