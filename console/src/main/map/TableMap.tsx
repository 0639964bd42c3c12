import type { Table } from '../api/types';
import { QueryView } from '../results/QueryView';
import { quoted } from '../results/result';
import type { Look } from '../results/ResultView';
import { locatorOf } from './marks';
import { RollupMap } from './RollupMap';

export function isMappable({ geohash, columns }: Table): boolean {
  return locatorOf({ columns, rows: [] }, geohash) !== undefined;
}

/** A view with groups and the option `geohash` rolls up as the map zooms. Anything else is drawn row by row. */
export function TableMap({ table, look, compact }: { table: Table; look: Look; compact?: boolean }) {
  const { name, kind, key, geohash } = table;
  if (geohash && kind === 'view' && key.includes(geohash))
    return <RollupMap table={table} look={look} compact={compact} />;
  const columns = geohash ? `${quoted(geohash)} AS geohash, *` : '*';
  return <QueryView label={`Map of ${name}`} sql={`SELECT ${columns} FROM ${quoted(name)}`} look={look} />;
}
