/** From rows to the points and cells of a map. */
import type { Box, Column, Value } from '../api/types';
import {
  isFraction,
  isNumber,
  isText,
  LATITUDE,
  LONGITUDE,
  measuresOf,
  numberOf,
  type Result,
} from '../results/result';
import { boxOfCell, xOf, yOf } from './geometry';

/** In the Mercator square. A point has no width or height. */
export interface Shape {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Mark extends Shape {
  /** NaN if it has none. */
  value: number;
  row: Value[];
  cell?: string;
  name?: string | null;
}

export interface Marks {
  columns: Column[];
  marks: Mark[];
  /** Around all of them. */
  box?: Box;
  /** How many rows have no valid place. */
  unplaced: number;
}

type Locator = { cell: number } | { point: number } | { latitude: number; longitude: number };

const POINT_JSON = /^\{"lat": ?(-?[\d.eE+-]+), ?"lon": ?(-?[\d.eE+-]+)\}$/;

/** Which columns give a row's place. A query gives a GEO_POINT as JSON text, so rows are looked at too. */
export function locatorOf({ columns, rows }: Result, cellColumn?: string): Locator | undefined {
  if (cellColumn) return { cell: columns.findIndex(({ name }) => name === cellColumn) };
  const latitude = columns.findIndex((column) => isNumber(column) && LATITUDE.test(column.name));
  const longitude = columns.findIndex((column) => isNumber(column) && LONGITUDE.test(column.name));
  if (latitude >= 0 && longitude >= 0) return { latitude, longitude };
  const point = columns.findIndex(
    ({ type }, index) => type === 'GEO_POINT' || pointOf(rows.find((row) => row[index] !== null)?.[index]),
  );
  if (point >= 0) return { point };
  const cell = columns.findIndex((column) => isText(column) && /geohash|(^|_)cell$/i.test(column.name));
  return cell >= 0 ? { cell } : undefined;
}

/** A fraction, such as a mean, usually says more than a count. */
export function defaultValueOf(columns: Column[]): string | undefined {
  const measures = measuresOf(columns);
  return (measures.find(isFraction) ?? measures[0])?.name;
}

export function marksOf({ columns, rows }: Result, locator: Locator, valueColumn?: string): Marks {
  const value = columns.findIndex(({ name }) => name === valueColumn);
  const name = columns.findIndex((column) => isText(column) && /(^|_)(name|place|label|title)$/i.test(column.name));
  const marks: Mark[] = [];
  let [west, south, east, north] = [180, 90, -180, -90];
  for (const row of rows) {
    const box = boxOfRow(row, locator);
    if (!box) continue;
    const { x, y, width, height } = shapeOf(box);
    const cell = 'cell' in locator ? (row[locator.cell] as string) : undefined;
    marks.push({
      x,
      y,
      width,
      height,
      row,
      cell,
      value: numberOf(row[value]),
      name: row[name] as string | null | undefined,
    });
    west = Math.min(west, box[0]);
    south = Math.min(south, box[1]);
    east = Math.max(east, box[2]);
    north = Math.max(north, box[3]);
  }
  return {
    columns,
    marks,
    box: marks.length ? [west, south, east, north] : undefined,
    unplaced: rows.length - marks.length,
  };
}

export function shapeOf([west, south, east, north]: Box): Shape {
  const top = yOf(north);
  const height = north === south ? 0 : yOf(south) - top;
  return { x: xOf((west + east) / 2), y: top + height / 2, width: (east - west) / 360, height };
}

/** The mark under a place, or else the nearest within `reach`. */
export function markAt(marks: Mark[], x: number, y: number, reach: number): Mark | undefined {
  let nearest: Mark | undefined;
  for (const mark of marks) {
    const distance = Math.max(Math.abs(mark.x - x) - mark.width / 2, Math.abs(mark.y - y) - mark.height / 2, 0);
    if (distance <= reach) [nearest, reach] = [mark, distance];
  }
  return nearest;
}

function boxOfRow(row: Value[], locator: Locator): Box | undefined {
  if ('cell' in locator) {
    const cell = row[locator.cell];
    return typeof cell === 'string' ? boxOfCell(cell) : undefined;
  }
  const [latitude = NaN, longitude = NaN] =
    'point' in locator
      ? (pointOf(row[locator.point]) ?? [])
      : [numberOf(row[locator.latitude]), numberOf(row[locator.longitude])];
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180
    ? [longitude, latitude, longitude, latitude]
    : undefined;
}

function pointOf(value: Value | undefined): [latitude: number, longitude: number] | undefined {
  const match = typeof value === 'string' ? POINT_JSON.exec(value) : null;
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}
