/** Names beside the points that matter most. */
import type { Mark } from './marks';
import type { Tile } from './PaintedLayer';

/** A rectangle in the pixels of the whole world, so that every tile agrees on it. */
export interface Label {
  text: string;
  left: number;
  top: number;
  width: number;
}

export const LABEL_FONT = '500 11.5px "Inter Variable", sans-serif';
export const LABEL_HEIGHT = 20;
export const MOST_LABELS = 14;

const LONGEST_TEXT = 32;
const PADDING = 6;
const GAP = 6;
/** A point this near to one that is named is taken for the same spot. */
const SAME_SPOT = 60;

/** Names the first of `wanted` that have room, each at the corner where it hides the fewest of `all`. */
export function placeLabels(wanted: Mark[], all: Mark[], { context, size }: Tile): Label[] {
  const labels: Label[] = [];
  const named: Mark[] = [];
  const hidden = ({ left, top, width }: Label, marks = all) =>
    marks.filter(
      ({ x, y }) => x * size > left && x * size < left + width && y * size > top && y * size < top + LABEL_HEIGHT,
    ).length;
  const isFree = ({ left, top, width }: Label) =>
    labels.every(
      (other) =>
        Math.abs(other.top - top) > LABEL_HEIGHT || other.left > left + width || left > other.left + other.width,
    );

  for (const mark of wanted) {
    if (labels.length === MOST_LABELS) break;
    if (!mark.name || named.some(({ x, y }) => Math.hypot(x - mark.x, y - mark.y) * size < SAME_SPOT)) continue;
    const text = mark.name.length > LONGEST_TEXT ? `${mark.name.slice(0, LONGEST_TEXT - 1)}…` : mark.name;
    const width = Math.ceil(context.measureText(text).width) + 2 * PADDING;
    const [x, y] = [Math.round(mark.x * size), Math.round(mark.y * size)];
    const [best] = [y - GAP - LABEL_HEIGHT, y + GAP]
      .flatMap((top) => [x + GAP, x - GAP - width].map((left) => ({ text, left, top, width })))
      .filter((label) => isFree(label) && !hidden(label, named))
      .sort((one, other) => hidden(one) - hidden(other));
    if (best) {
      labels.push(best);
      named.push(mark);
    }
  }
  return labels;
}
