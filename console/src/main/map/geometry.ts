/** Places are drawn in the Web Mercator square: x runs east and y south, each from 0 to 1. */
import type { Box } from '../api/types';

export const TILE = 256;

const POLAR_LIMIT = 85.0511;
const GEOHASH_DIGITS = '0123456789bcdefghjkmnpqrstuvwxyz';
const NARROWEST_CELL_PIXELS = 12;

export function xOf(longitude: number): number {
  return longitude / 360 + 0.5;
}

export function yOf(latitude: number): number {
  const radians = (Math.max(-POLAR_LIMIT, Math.min(latitude, POLAR_LIMIT)) * Math.PI) / 180;
  return 0.5 - Math.asinh(Math.tan(radians)) / (2 * Math.PI);
}

/** The width of the whole world at that zoom, in pixels. */
export function worldSize(zoom: number): number {
  return TILE * 2 ** zoom;
}

/** Undefined if the text is not a geohash. */
export function boxOfCell(geohash: string): Box | undefined {
  if (!geohash || geohash.length > 12) return undefined;
  let [west, south, east, north] = [-180, -90, 180, 90];
  let splitsLongitude = true;
  for (const character of geohash.toLowerCase()) {
    const digit = GEOHASH_DIGITS.indexOf(character);
    if (digit < 0) return undefined;
    for (let bit = 16; bit > 0; bit >>= 1, splitsLongitude = !splitsLongitude) {
      if (splitsLongitude && digit & bit) west = (west + east) / 2;
      else if (splitsLongitude) east = (west + east) / 2;
      else if (digit & bit) south = (south + north) / 2;
      else north = (south + north) / 2;
    }
  }
  return [west, south, east, north];
}

/** The longest geohash whose cells are still wide enough to see and to click. */
export function cellLengthAt(zoom: number): number {
  const width = (length: number) => worldSize(zoom) / 2 ** Math.ceil((5 * length) / 2);
  let length = 1;
  while (length < 12 && width(length + 1) >= NARROWEST_CELL_PIXELS) length++;
  return length;
}
