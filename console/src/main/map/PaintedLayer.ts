import { GridLayer, type Coords } from 'leaflet';
import { TILE, worldSize } from './geometry';

/** A place (x, y) of the Mercator square is at the tile's pixel (x * size - left, y * size - top). */
export interface Tile {
  context: CanvasRenderingContext2D;
  size: number;
  left: number;
  top: number;
}

export type Painter = (tile: Tile) => void;

/** Tiles that are painted here rather than fetched. Leaflet moves and scales them, so panning paints only the new ones. */
export class PaintedLayer extends GridLayer {
  private readonly places = new WeakMap<HTMLCanvasElement, Coords>();
  private painter?: Painter;

  constructor(zIndex: number, className: string) {
    super({ zIndex, className, noWrap: true, keepBuffer: 0, updateWhenZooming: false, updateWhenIdle: false });
  }

  /** Paints over the tiles in place, since replacing them would flicker. */
  paintWith(painter: Painter) {
    this.painter = painter;
    for (const canvas of this.getContainer()?.querySelectorAll('canvas') ?? []) this.paint(canvas);
  }

  protected override createTile(place: Coords): HTMLElement {
    const canvas = document.createElement('canvas');
    canvas.width = canvas.height = Math.round(TILE * devicePixelRatio);
    this.places.set(canvas, place);
    this.paint(canvas);
    return canvas;
  }

  private paint(canvas: HTMLCanvasElement) {
    const context = canvas.getContext('2d');
    const place = this.places.get(canvas);
    if (!context || !place) return;
    context.reset();
    if (place.x < 0 || place.x >= 2 ** place.z) return;
    context.scale(canvas.width / TILE, canvas.height / TILE);
    this.painter?.({ context, size: worldSize(place.z), left: place.x * TILE, top: place.y * TILE });
  }
}
