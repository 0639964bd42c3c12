/** Coasts and borders from Natural Earth, which ship with the console. */
import { useQuery } from '@tanstack/react-query';
import type { Feature, MultiPolygon, Polygon, Position } from 'geojson';
import { feature } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
import fine from 'world-atlas/countries-10m.json?url';
import coarse from 'world-atlas/countries-50m.json?url';
import { colour } from '../shell/theme';
import { TILE, xOf, yOf } from './geometry';
import type { Painter, Tile } from './PaintedLayer';

interface Ring {
  /** x and y in turn. */
  points: Float32Array;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const FINE_FROM_ZOOM = 7;

/** The fine outlines are fetched only for a near view, and the coarse ones stand in until they come. */
export function useOutlines(zoom: number): Ring[] | undefined {
  const options = (url: string) => ({
    queryKey: ['outlines', url],
    queryFn: () => loadOutlines(url),
    staleTime: Infinity,
    gcTime: Infinity,
    structuralSharing: false,
  });
  const isNear = zoom >= FINE_FROM_ZOOM;
  const far = useQuery(options(coarse)).data;
  const near = useQuery({ ...options(fine), enabled: isNear && far !== undefined }).data;
  return isNear && near ? near : far;
}

async function loadOutlines(url: string): Promise<Ring[]> {
  const world = (await (await fetch(url)).json()) as Topology<{ countries: GeometryCollection }>;
  const rings: Ring[] = [];
  let pauseAt = 0;
  for (const country of world.objects.countries.geometries) {
    // Half a million points: the page gets a turn now and then.
    if (performance.now() > pauseAt) {
      await new Promise((resolve) => setTimeout(resolve));
      pauseAt = performance.now() + 15;
    }
    if (country.type !== 'Polygon' && country.type !== 'MultiPolygon') continue;
    const { geometry } = feature(world, country) as Feature<Polygon | MultiPolygon>;
    const outlines = geometry.type === 'Polygon' ? geometry.coordinates : geometry.coordinates.flat();
    rings.push(...outlines.map(ringOf));
  }
  return rings;
}

/** A ring that crosses the antimeridian goes on past the square's edge. One that goes round a pole is closed there. */
function ringOf(positions: Position[]): Ring {
  const points: number[] = [];
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  const add = (x: number, y: number) => {
    points.push(x, y);
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  };
  const first = xOf(positions[0]?.[0] ?? 0);
  let x = first;
  for (const position of positions) {
    const next = xOf(position[0] ?? 0);
    x = next + Math.round(x - next);
    add(x, yOf(position[1] ?? 0));
  }
  if (Math.abs(x - first) > 0.5) {
    add(x, 1);
    add(first, 1);
  }
  return { points: Float32Array.from(points), left, top, right, bottom };
}

export function landPainter(rings: Ring[]): Painter {
  const [land, border] = [colour('--land'), colour('--border')];
  return (tile) => {
    const { context, size, top } = tile;
    context.fillStyle = land;
    context.strokeStyle = border;
    context.lineWidth = 0.8;
    context.lineJoin = 'round';
    for (const left of [tile.left - size, tile.left, tile.left + size]) {
      for (const ring of rings) {
        const isAcross = ring.right * size >= left && ring.left * size <= left + TILE;
        if (isAcross && ring.bottom * size >= top && ring.top * size <= top + TILE) trace(ring, { ...tile, left });
      }
    }
    context.fill();
    context.stroke();
  };
}

/** Leaves out points that are under a pixel apart, and runs of points that stay beyond one edge of the tile. */
function trace({ points }: Ring, { context, size, left, top }: Tile) {
  const edgesBeyond = (x: number, y: number) =>
    Number(x < -2) | (Number(x > TILE + 2) << 1) | (Number(y < -2) << 2) | (Number(y > TILE + 2) << 3);
  const xAt = (index: number) => (points[index] ?? 0) * size - left;
  const yAt = (index: number) => (points[index + 1] ?? 0) * size - top;
  let [lastX, lastY] = [xAt(0), yAt(0)];
  context.moveTo(lastX, lastY);
  for (let index = 2; index < points.length - 2; index += 2) {
    const x = xAt(index);
    const y = yAt(index);
    if (edgesBeyond(lastX, lastY) & edgesBeyond(x, y) & edgesBeyond(xAt(index + 2), yAt(index + 2))) continue;
    if (Math.abs(x - lastX) + Math.abs(y - lastY) < 1) continue;
    context.lineTo((lastX = x), (lastY = y));
  }
  context.lineTo(xAt(points.length - 2), yAt(points.length - 2));
  context.closePath();
}
