import { colour } from '../shell/theme';
import { dotPainter } from './dots';
import { boxOfCell, TILE } from './geometry';
import { shapeOf, type Mark, type Shape } from './marks';
import type { Painter, Tile } from './PaintedLayer';
import { NO_VALUE, shadeOf, SHADES, type Scale } from './scale';

/** Past this many, points are dots. */
const MOST_CIRCLES = 3000;
const SMALLEST_CELL = 4;
const MOST_LABELS = 14;
const LABEL_HEIGHT = 20;
const GROUP_COLOURS = [NO_VALUE, ...SHADES];

interface Label {
  text: string;
  x: number;
  y: number;
  width: number;
}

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
  const radius = count <= 60 ? 7 : count <= 1000 ? 4.5 : 3;
  const [text, halo] = [colour('--text'), colour('--land')];
  const outlined = selected.flatMap((cell) => [boxOfCell(cell)].filter((box) => box !== undefined).map(shapeOf));
  const labelsBySize = new Map<number, Label[]>();

  return (tile) => {
    const { context, size, left, top } = tile;
    context.strokeStyle = halo;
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
          context.stroke();
        }
      }
    });

    context.globalAlpha = 1;
    context.strokeStyle = text;
    context.lineWidth = 2;
    for (const shape of outlined) context.strokeRect(...rectangleOf(shape, tile));

    context.font = '500 11.5px "Inter Variable", sans-serif';
    context.textBaseline = 'middle';
    context.lineJoin = 'round';
    context.lineWidth = 3.5;
    context.fillStyle = text;
    context.strokeStyle = halo;
    const labels = labelsBySize.get(size) ?? placeLabels(groups, radius, tile);
    labelsBySize.set(size, labels);
    for (const label of labels) {
      context.strokeText(label.text, label.x - left, label.y - top);
      context.fillText(label.text, label.x - left, label.y - top);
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

/** In the pixels of the whole world, so that every tile agrees. Among many marks, only red ones are named. */
function placeLabels(groups: Mark[][], radius: number, { context, size }: Tile): Label[] {
  const all = groups.flat();
  if (all.length > MOST_CIRCLES) return [];
  const labels: Label[] = [];
  for (const mark of (all.length <= MOST_LABELS ? all : groups.slice(-9).flat()).reverse()) {
    if (!mark.name || labels.length === MOST_LABELS) continue;
    const text = mark.name.length > 32 ? `${mark.name.slice(0, 31)}…` : mark.name;
    const label = {
      text,
      x: mark.x * size + radius + 4,
      y: mark.y * size,
      width: context.measureText(text).width + 16,
    };
    const meets = (other: Label) =>
      Math.abs(other.y - label.y) < LABEL_HEIGHT && other.x < label.x + label.width && label.x < other.x + other.width;
    if (!labels.some(meets)) labels.push(label);
  }
  return labels;
}
