/** From values to colours: blue, through yellow, to red. */

export interface Scale {
  low: number;
  high: number;
  /** For counts and the like, of which a few dwarf the rest. */
  logarithmic: boolean;
  reverse: boolean;
}

const STOPS = ['#3a66d1', '#35b0c4', '#ecd04f', '#f28b33', '#d92846'];
const SHADES_BETWEEN_STOPS = 8;

export const NO_VALUE = '#8794a1';

export const SHADES = Array.from({ length: (STOPS.length - 1) * SHADES_BETWEEN_STOPS + 1 }, (_, shade) => {
  const stop = Math.floor(shade / SHADES_BETWEEN_STOPS);
  const [from = '', to = from] = STOPS.slice(stop);
  return `color-mix(in oklab, ${from}, ${to} ${((shade % SHADES_BETWEEN_STOPS) / SHADES_BETWEEN_STOPS) * 100}%)`;
});

export function rangeOf(values: { value: number }[]): Omit<Scale, 'reverse'> | undefined {
  let [low, high, total, count] = [Infinity, -Infinity, 0, 0];
  for (const { value } of values) {
    if (Number.isNaN(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
    total += value;
    count++;
  }
  return count ? { low, high, logarithmic: low > 0 && high > (6 * total) / count } : undefined;
}

/** An index into SHADES, or -1 for NaN. */
export function shadeOf(value: number, { low, high, logarithmic, reverse }: Scale): number {
  if (Number.isNaN(value)) return -1;
  const within = Math.max(low, Math.min(value, high));
  const share =
    low === high ? 0.5 : logarithmic ? Math.log(within / low) / Math.log(high / low) : (within - low) / (high - low);
  return Math.round((reverse ? 1 - share : share) * (SHADES.length - 1));
}

export function middleOf({ low, high, logarithmic }: Scale): number {
  return logarithmic ? Math.sqrt(low * high) : (low + high) / 2;
}

export function gradientOf({ reverse }: Scale): string {
  return `linear-gradient(to ${reverse ? 'left' : 'right'} in oklab, ${STOPS.join(', ')})`;
}
