import { colour } from '../shell/theme';
import { dotPainter } from './dots';
import { boxOfCell, TILE } from './geometry';
import { LABEL_FONT, LABEL_HEIGHT, MOST_LABELS, placeLabels, type Label } from './labels';
import { shapeOf, type Mark, type Shape } from './marks';
import type { Painter, Tile } from './PaintedLayer';
import { NO_VALUE, shadeOf, SHADES, type Scale } from './scale';

/** Past this many, points are dots. */
const MOST_CIRCLES = 3000;
const SMALLEST_CELL = 4;
/** Among many marks, only those in this many of the reddest shades are named. */
const RED_SHADES = 8;
const GROUP_COLOURS = [NO_VALUE, ...SHADES];

/** The marks of each shade: first those with no value, last the reddest. */
export function byShade(marks: Mark[], scale: Scale | undefined): Mark[][] {
  const groups = GROUP_COLOURS.map((): Mark[] => []);
  for (const mark of marks) groups[(scale ? shadeOf(mark.value, scale) : 0) + 1]?.push(mark);
  return groups;
}

/** Paints the reddest on top, names the reddest that have room, and outlines the selected cells. */
export function markPainter(groups: Mark[][], selected: string[]): Painter {
  const count = groups.reduce((total, group) => total + group.length, 0);
  if (count > MOST_CIRCLES && !groups.some(([first]) => first?.cell)) return dotPainter(groups, GROUP_COLOURS);
  const radius = count <= 60 ? 7 : count <= 1000 ? 4 : 2.5;
  const [text, plate, edge] = [colour('--text'), colour('--surface'), colour('--strong-line')];
  const all = groups.flat();
  const worthNaming = (count <= MOST_LABELS ? all : groups.slice(-RED_SHADES).flat()).toReversed();
  const outlined = selected.flatMap((cell) => [boxOfCell(cell)].filter((box) => box !== undefined).map(shapeOf));
  const labelsBySize = new Map<number, Label[]>();

  return (tile) => {
    const { context, size, left, top } = tile;

    groups.forEach((marks, group) => {
      context.fillStyle = GROUP_COLOURS[group] ?? NO_VALUE;
      for (const mark of marks) {
        const x = mark.x * size - left;
        const y = mark.y * size - top;
        const reach = Math.max(mark.width, mark.height) * size + radius + SMALLEST_CELL;
        if (x < -reach || y < -reach || x > TILE + reach || y > TILE + reach) continue;
        if (mark.cell) {
          context.globalAlpha = 0.82;
          context.fillRect(...rectangleOf(mark, tile));
        } else {
          context.beginPath();
          context.arc(x, y, radius, 0, 2 * Math.PI);
          context.fill();
        }
      }
    });

    context.globalAlpha = 1;
    context.strokeStyle = text;
    context.lineWidth = 2;
    for (const shape of outlined) context.strokeRect(...rectangleOf(shape, tile));

    context.font = LABEL_FONT;
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    context.lineWidth = 1;
    context.strokeStyle = edge;
    const labels = labelsBySize.get(size) ?? placeLabels(worthNaming, all, tile);
    labelsBySize.set(size, labels);
    for (const label of labels) {
      context.beginPath();
      context.roundRect(label.left - left + 0.5, label.top - top + 0.5, label.width, LABEL_HEIGHT, 5);
      context.fillStyle = plate;
      context.fill();
      context.stroke();
      context.fillStyle = text;
      context.fillText(label.text, label.left - left + label.width / 2, label.top - top + LABEL_HEIGHT / 2 + 1);
    }
  };
}

/** On whole pixels, with a gap of one between neighbours. */
function rectangleOf({ x, y, width, height }: Shape, { size, left, top }: Tile): [number, number, number, number] {
  const west = Math.round((x - width / 2) * size);
  const north = Math.round((y - height / 2) * size);
  return [
    west - left,
    north - top,
    Math.max(SMALLEST_CELL, Math.round((x + width / 2) * size) - west - 1),
    Math.max(SMALLEST_CELL, Math.round((y + height / 2) * size) - north - 1),
  ];
}
