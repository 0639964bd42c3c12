import { Map } from 'lucide-react';
import { useState } from 'react';
import { useTables } from '../api/status';
import type { Table } from '../api/types';
import { useDashboard } from '../dashboards/dashboard';
import { PinButton } from '../dashboards/PinButton';
import { LookControls } from '../results/LookControls';
import type { Look } from '../results/ResultView';
import { link } from '../shell/route';
import { RefreshProblem } from '../ui/Notice';
import { Empty, Missing, Page, Siblings } from '../ui/Page';
import { isMappable, TableMap } from './TableMap';

export function MapPage({ name }: { name?: string }) {
  const { data, error } = useTables();
  const tables = data?.filter(isMappable) ?? [];
  const table = name ? tables.find((each) => each.name === name) : tables[0];
  if (table) return <TablePage key={table.name} table={table} tables={tables} />;
  if (name && data) return <Missing what={`table called ${name} with places in it`} />;
  return (
    <Page title="Map" filling>
      <RefreshProblem error={error} />
      {data && (
        <div className="card growing">
          <Empty Icon={Map} title="No table has places yet">
            A table or view shows here if it has a GEO_POINT, a latitude and a longitude, or a geohash. The{' '}
            <a href={link('editor')}>editor</a> has a template for one.
          </Empty>
        </div>
      )}
    </Page>
  );
}

function TablePage({ table, tables }: { table: Table; tables: Table[] }) {
  // If the application's dashboard maps this table, it knows best which column matters and which way is bad.
  const shipped = useDashboard(table.application);
  const { value, reverse, range, step } = shipped.data?.panels.find((panel) => panel.table === table.name) ?? {};
  const [chosen, setLook] = useState<Look>();
  const look: Look = chosen ?? { kind: 'map', value, reverse, range, step };
  return (
    <Page
      title="Map"
      filling
      header={
        <>
          <Siblings
            label="Tables"
            page="map"
            current={table.name}
            items={tables.map(({ name }) => ({ name, title: name }))}
          />
          <div className="actions">
            <LookControls columns={table.columns} look={look} onChange={setLook} />
            <PinButton panel={{ ...look, title: table.name, table: table.name }} />
          </div>
        </>
      }
    >
      <div className="card growing map-card">{shipped.isFetched && <TableMap table={table} look={look} />}</div>
    </Page>
  );
}
