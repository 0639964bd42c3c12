import type { Table } from '../api/types';
import { QueryView } from '../results/QueryView';
import { quoted } from '../results/result';
import type { Look } from '../results/ResultView';
import { locatorOf } from './marks';
import { RollupMap } from './RollupMap';

export function isMappable({ geohash, columns }: Table): boolean {
  return locatorOf({ columns, rows: [] }, geohash) !== undefined;
}

/** A view with the option `geohash` rolls up as the map zooms. Any other table is drawn row by row. */
export function TableMap({ table, look, compact }: { table: Table; look: Look; compact?: boolean }) {
  return table.geohash ? (
    <RollupMap table={table} look={look} compact={compact} />
  ) : (
    <QueryView label={`Map of ${table.name}`} sql={`SELECT * FROM ${quoted(table.name)}`} look={look} />
  );
}
