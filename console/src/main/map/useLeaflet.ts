import 'leaflet/dist/leaflet.css';

import { map as createMap, tileLayer, type Map } from 'leaflet';
import { useEffect, useLayoutEffect, useState, type RefObject } from 'react';
import type { Box } from '../api/types';
import { useSession } from '../shell/session';
import { theme } from '../shell/theme';
import { useObserved } from '../ui/observable';
import { landPainter, useOutlines } from './land';
import { PaintedLayer } from './PaintedLayer';

export interface Viewport {
  zoom: number;
  box: Box;
}

interface Leaflet {
  map: Map;
  land: PaintedLayer;
  data: PaintedLayer;
}

function viewportOf(map: Map): Viewport {
  const bounds = map.getBounds();
  const within = (degrees: number, limit: number) => Math.max(-limit, Math.min(degrees, limit));
  return {
    zoom: map.getZoom(),
    box: [
      within(bounds.getWest(), 180),
      within(bounds.getSouth(), 90),
      within(bounds.getEast(), 180),
      within(bounds.getNorth(), 90),
    ],
  };
}

export function fit(map: Map, [west, south, east, north]: Box) {
  map.fitBounds(
    [
      [south, west],
      [north, east],
    ],
    { padding: [8, 8], maxZoom: west === east ? 9 : 14, animate: false },
  );
}

/** A map in the element, with land and the server's tiles on it, and a layer to paint data on. It opens on `home`. */
export function useLeaflet(element: RefObject<HTMLElement | null>, home: Box | undefined) {
  const [leaflet, setLeaflet] = useState<Leaflet>();
  const [viewport, setViewport] = useState<Viewport>();
  const [firstHome, setFirstHome] = useState(home);
  if (home && !firstHome) setFirstHome(home);

  // Before the page is painted, so that a map that can be seen takes keys.
  useLayoutEffect(() => {
    if (!element.current) return;
    const map = createMap(element.current, {
      attributionControl: false,
      zoomControl: false,
      doubleClickZoom: false,
      fadeAnimation: false,
      trackResize: false,
      minZoom: 1,
      maxZoom: 18,
      maxBounds: [
        [-86, -200],
        [86, 200],
      ],
    });
    map.on('moveend', () => setViewport(viewportOf(map)));
    if (firstHome) fit(map, firstHome);
    else map.setView([30, 0], 1);
    const observer = new ResizeObserver(() => map.invalidateSize({ pan: false }));
    observer.observe(element.current);
    setLeaflet({ map, land: new PaintedLayer(1, 'land').addTo(map), data: new PaintedLayer(3, 'data').addTo(map) });
    return () => {
      observer.disconnect();
      map.remove();
    };
  }, [element, firstHome]);

  const outlines = useOutlines(viewport?.zoom ?? 1);
  const currentTheme = useObserved(theme);
  useEffect(() => {
    if (outlines) leaflet?.land.paintWith(landPainter(outlines));
  }, [leaflet, outlines, currentTheme]);

  const tiles = useSession().tiles?.url;
  useEffect(() => {
    const layer = leaflet && tiles ? tileLayer(tiles, { zIndex: 2, noWrap: true }).addTo(leaflet.map) : undefined;
    return () => void layer?.remove();
  }, [leaflet, tiles]);

  return { map: leaflet?.map, data: leaflet?.data, viewport };
}
