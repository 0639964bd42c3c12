import { TILE } from './geometry';
import type { Mark } from './marks';
import type { Painter } from './PaintedLayer';

const DOT = 2;

/** Each colour as the four bytes of a pixel. */
function pixelsOf(colours: string[]): Uint32Array {
  const context = new OffscreenCanvas(colours.length, 1).getContext('2d');
  if (!context) throw new Error('The browser gives no canvas.');
  colours.forEach((colour, index) => {
    context.fillStyle = colour;
    context.fillRect(index, 0, 1, 1);
  });
  return new Uint32Array(context.getImageData(0, 0, colours.length, 1).data.buffer);
}

/** For tens of thousands of points: small squares written straight into a tile's pixels, with no canvas call for each. */
export function dotPainter(groups: Mark[][], colours: string[]): Painter {
  const pixels = pixelsOf(colours);
  const places = groups.map((marks) => {
    const pairs = new Float64Array(2 * marks.length);
    marks.forEach(({ x, y }, index) => {
      pairs[2 * index] = x;
      pairs[2 * index + 1] = y;
    });
    return pairs;
  });

  return ({ context, size, left, top }) => {
    const side = context.canvas.width;
    const density = side / TILE;
    const dot = Math.round(DOT * density);
    const image = new Uint32Array(side * side);
    places.forEach((pairs, group) => {
      const pixel = pixels[group] ?? 0;
      for (let index = 0; index < pairs.length; index += 2) {
        const x = Math.round(((pairs[index] ?? 0) * size - left) * density - dot / 2);
        if (x <= -dot || x >= side) continue;
        const y = Math.round(((pairs[index + 1] ?? 0) * size - top) * density - dot / 2);
        for (let row = Math.max(y, 0); row < Math.min(y + dot, side); row++) {
          for (let column = Math.max(x, 0); column < Math.min(x + dot, side); column++)
            image[row * side + column] = pixel;
        }
      }
    });
    context.putImageData(new ImageData(new Uint8ClampedArray(image.buffer), side), 0, 0);
  };
}
