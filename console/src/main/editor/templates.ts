/** Statements to start from, written for the draft's own source so that they compile as they are. */
import type { Relation } from '../api/types';
import { isText, LATITUDE, LONGITUDE, measuresOf } from '../results/result';
import { typed } from './completion';

interface Parts {
  /** The source, and the new stream. */
  from: string;
  into: string;
  /** A column to group by, and its type. */
  key: string;
  keyType: string;
  /** An expression of type DOUBLE. */
  value: string;
  latitude: string;
  longitude: string;
}

export interface Template {
  label: string;
  detail: string;
  /** Of what it creates. */
  name: string;
  write: (parts: Parts) => string;
}

function windowed(comment: string, start: string, window: (key: string) => string) {
  return ({ from, into, key, keyType, value }: Parts) => `-- ${comment}
CREATE STREAM ${into} (opened TIMESTAMP, ${key} ${keyType}, seen_rows BIGINT, mean_value DOUBLE);
CREATE PUMP ${into}_pump AS INSERT INTO ${into}
  SELECT STREAM ${start}, ${key}, COUNT(*), AVG(${value})
  FROM ${from}
  ${window(key)};`;
}

const TEN_SECONDS = "STEP(ROWTIME BY INTERVAL '10' SECOND)";

export const TEMPLATES: Template[] = [
  {
    label: 'Tumbling window',
    detail: 'A row for each key, every ten seconds',
    name: 'tumbling',
    write: windowed(
      'Each window begins where the last one ended.',
      TEN_SECONDS,
      (key) => `GROUP BY ${TEN_SECONDS}, ${key}`,
    ),
  },
  {
    label: 'Sliding window',
    detail: 'Each row, with the mean of the last minute',
    name: 'sliding',
    write: ({ from, into, key, keyType, value }) => `-- Each row looks back over its own minute.
CREATE STREAM ${into} (${key} ${keyType}, seen_rows BIGINT, mean_value DOUBLE);
CREATE PUMP ${into}_pump AS INSERT INTO ${into}
  SELECT STREAM ${key}, COUNT(*) OVER recent, AVG(${value}) OVER recent
  FROM ${from}
  WINDOW recent AS (PARTITION BY ${key} RANGE INTERVAL '1' MINUTE PRECEDING);`,
  },
  {
    label: 'Hopping window',
    detail: 'The last minute, every ten seconds',
    name: 'hopping',
    write: windowed(
      'The windows overlap.',
      'WINDOW_START',
      (key) => `WINDOWED BY HOP (PARTITION BY ${key} RANGE INTERVAL '1' MINUTE EVERY INTERVAL '10' SECOND)`,
    ),
  },
  {
    label: 'Stagger window',
    detail: 'Opens with a key’s first row',
    name: 'staggered',
    write: windowed(
      "A key's window opens with its first row.",
      'WINDOW_START',
      (key) => `WINDOWED BY STAGGER (PARTITION BY ${key} RANGE INTERVAL '10' SECOND)`,
    ),
  },
  {
    label: 'Session window',
    detail: 'Closes when a key goes quiet',
    name: 'sessions',
    write: windowed(
      "A key's window closes after a gap with no rows.",
      'WINDOW_START',
      (key) => `WINDOWED BY SESSION (PARTITION BY ${key} GAP INTERVAL '30' SECOND)`,
    ),
  },
  {
    label: 'Alert',
    detail: 'Fires while a condition holds',
    name: 'too_high',
    write: ({ from, into, key, value }) => `CREATE ALERT ${into} ON ${from} PARTITION BY ${key}
  WHEN ${value} > 100 FOR INTERVAL '10' SECOND MESSAGE 'Too high: ' || ${key}
  EXPIRE AFTER INTERVAL '15' MINUTE;`,
  },
  {
    label: 'View for a chart',
    detail: 'Stored totals by minute',
    name: 'by_minute',
    write: ({ from, into, key, value }) => `CREATE MATERIALIZED VIEW ${into} AS
  SELECT FLOOR(ROWTIME TO MINUTE) AS bin, ${key}, COUNT(*) AS seen_rows, AVG(${value}) AS mean_value
  FROM ${from}
  GROUP BY 1, 2;`,
  },
  {
    label: 'View for a map',
    detail: 'Stored totals by place and minute',
    name: 'by_place',
    write: ({
      from,
      into,
      value,
      latitude,
      longitude,
    }) => `CREATE MATERIALIZED VIEW ${into} WITH (geohash = 'cell', time = 'bin') AS
  SELECT GEOHASH_ENCODE(${latitude}, ${longitude}, 7) AS cell, FLOOR(ROWTIME TO MINUTE) AS bin,
         COUNT(*) AS seen_rows, AVG(${value}) AS mean_value
  FROM ${from}
  GROUP BY 1, 2;`,
  },
];

const EXAMPLE_SOURCE = 'CREATE SOURCE events (sensor VARCHAR, reading DOUBLE, latitude DOUBLE, longitude DOUBLE);';

/** The text with the template after it. A draft with no source gets one first. */
export function withTemplate(text: string, template: Template, relations: Relation[]): string {
  const source = relations.find(({ kind, columns }) => kind === 'source' && columns.length);
  const columns = source?.columns ?? [];
  const key = columns.find(isText) ?? columns[0];
  const measure = columns.find((column) => column !== key && measuresOf([column]).length);
  const named = (pattern: RegExp, otherwise: string) =>
    columns.filter(({ name }) => pattern.test(name)).map(typed)[0] ?? otherwise;

  let into = template.name;
  for (let number = 2; new RegExp(`\\b${into}\\b`, 'i').test(text); number++) into = `${template.name}_${number}`;
  const statements = template.write({
    into,
    from: source ? typed(source) : 'events',
    key: key ? typed(key) : 'sensor',
    keyType: key?.type ?? 'VARCHAR',
    value: !source
      ? 'reading'
      : measure?.type === 'DOUBLE'
        ? typed(measure)
        : `CAST(${measure ? typed(measure) : '1'} AS DOUBLE)`,
    latitude: named(LATITUDE, 'latitude'),
    longitude: named(LONGITUDE, 'longitude'),
  });
  const hasSource = source !== undefined || /CREATE\s+SOURCE\s+events\b/i.test(text);
  return appended(text, hasSource ? statements : `${EXAMPLE_SOURCE}\n\n${statements}`);
}

export function appended(text: string, statements: string): string {
  const gap = !text.trim() || text.endsWith('\n\n') ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return `${text}${gap}${statements.trimEnd()}\n`;
}
