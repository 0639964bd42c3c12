import './map.css';
import { point, type LeafletMouseEvent, type Map } from 'leaflet';
import { Minus, Plus, Scan } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type WheelEvent,
} from 'react';
import type { Box, Column } from '../api/types';
import { useSession } from '../shell/session';
import { theme } from '../shell/theme';
import { brief } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { useObserved } from '../ui/observable';
import { worldSize } from './geometry';
import { byShade, markPainter } from './markPainter';
import { markAt, type Mark } from './marks';
import { MarkTip } from './MarkTip';
import { gradientOf, middleOf, type Scale } from './scale';
import { fit, useLeaflet, type Viewport } from './useLeaflet';

interface Props {
  label: string;
  columns: Column[];
  marks: Mark[];
  /** What to show first, and on request. */
  home?: Box;
  /** The column that colours the marks. */
  value?: string;
  scale?: Scale;
  /** Under the legend. */
  caption: string;
  selected?: string[];
  onSelect?: (cell: string) => void;
  onMove?: (viewport: Viewport) => void;
}

const REACH_PIXELS = 9;
const STEPS: Record<string, number> = { n: 1, p: -1 };
const NONE: string[] = [];

function latLngOf(map: Map, { x, y }: Mark) {
  return map.unproject(point(x, y).multiplyBy(worldSize(0)), 0);
}

/** Where the page itself scrolls, the wheel zooms only a map that has the focus. */
function yieldWheelToPage(event: WheelEvent) {
  const pageScrolls = document.documentElement.scrollHeight > innerHeight;
  if (pageScrolls && !event.currentTarget.contains(document.activeElement)) event.stopPropagation();
}

export function MapView({
  label,
  columns,
  marks,
  home,
  value,
  scale,
  caption,
  selected = NONE,
  onSelect,
  onMove,
}: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { map, data, viewport } = useLeaflet(element, home);
  const keys = useId();
  const attribution = useSession().tiles?.attribution;
  const currentTheme = useObserved(theme);
  const groups = useMemo(() => byShade(marks, scale), [marks, scale]);
  useEffect(() => data?.paintWith(markPainter(groups, selected)), [data, groups, selected, currentTheme]);
  useEffect(() => viewport && onMove?.(viewport), [viewport, onMove]);

  // Marks are replaced at each refresh, so the one that is pointed at is then found again by its place.
  const [pointed, setPointed] = useState<Mark>();
  const shown = useMemo(
    () =>
      pointed && (marks.includes(pointed) ? pointed : marks.findLast(({ x, y }) => x === pointed.x && y === pointed.y)),
    [marks, pointed],
  );

  const onPointer = useEffectEvent(({ type, latlng }: LeafletMouseEvent) => {
    if (!map) return;
    const { x, y } = map.project(latlng, 0).divideBy(worldSize(0));
    const mark = markAt(marks, x, y, REACH_PIXELS / worldSize(map.getZoom()));
    setPointed(mark);
    if (type === 'click' && mark?.cell) onSelect?.(mark.cell);
  });
  useEffect(() => {
    const clear = () => setPointed(undefined);
    const follow = (event: LeafletMouseEvent) => onPointer(event);
    const handlers = { click: follow, mousemove: follow, mouseout: clear, zoomstart: clear, dragstart: clear };
    map?.on(handlers);
    return () => void map?.off(handlers);
  }, [map]);

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key.toLowerCase()];
    if (event.key === 'Escape') setPointed(undefined);
    if (event.key === 'Enter' && shown?.cell) onSelect?.(shown.cell);
    if (step === undefined || !map || event.ctrlKey || event.metaKey || event.altKey) return;
    const reddestFirst = groups.flat().reverse();
    const next = reddestFirst.at(shown ? (reddestFirst.indexOf(shown) + step) % reddestFirst.length : 0);
    if (next) map.panInside(latLngOf(map, next), { padding: [40, 40], animate: false });
    setPointed(next);
  }

  return (
    <div className="map" onWheelCapture={yieldWheelToPage}>
      <div ref={element} role="application" aria-label={label} aria-describedby={keys} onKeyDown={onKeyDown} />
      <p id={keys} className="keys">
        Arrows pan · + and − zoom · N and P visit the next and previous{onSelect && ' · Enter selects'}
      </p>
      <div className="zoom">
        <IconButton label="Zoom in" Icon={Plus} onClick={() => map?.zoomIn()} />
        <IconButton label="Zoom out" Icon={Minus} onClick={() => map?.zoomOut()} />
        <IconButton label="Show everything" Icon={Scan} onClick={() => map && home && fit(map, home)} />
      </div>
      <div className="legend" role="group" aria-label="Legend">
        {value && scale && (
          <>
            <strong className="clip">{value}</strong>
            <i style={{ background: gradientOf(scale) }} />
            <div>
              {[scale.low, middleOf(scale), scale.high].map((tick, index) => (
                <span key={index}>{brief(tick)}</span>
              ))}
            </div>
          </>
        )}
        <p>{caption}</p>
      </div>
      <small className="credit">{attribution ?? 'Natural Earth'}</small>
      <div aria-live="polite">
        {map && shown && (
          <MarkTip
            columns={columns}
            row={shown.row}
            at={map.latLngToContainerPoint(latLngOf(map, shown))}
            within={map.getSize()}
          />
        )}
      </div>
    </div>
  );
}
