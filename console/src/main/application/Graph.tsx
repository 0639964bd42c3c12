import { useQuery } from '@tanstack/react-query';
import { Bell, BookOpen, Cog, LogIn, LogOut, Table2, Waves } from 'lucide-react';
import { useMemo } from 'react';
import { EVERY } from '../api/cache';
import { request, route } from '../api/http';
import { measure } from '../api/rates';
import type { GraphEdge, GraphNode } from '../api/types';
import { brief, rate } from '../ui/format';
import { NODE, place } from './layout';

const ICONS = {
  source: LogIn,
  reference: BookOpen,
  pump: Cog,
  stream: Waves,
  alert: Bell,
  table: Table2,
  view: Table2,
  sink: LogOut,
};

export function useGraph(application: string) {
  return useQuery({
    queryKey: ['graph', application],
    queryFn: async ({ signal }) => {
      const path = route`/applications/${application}/graph`;
      const { nodes, edges } = await request<{ nodes: GraphNode[]; edges: GraphEdge[] }>(path, { signal });
      const rateOf = ({ from, to, stream, rows }: GraphEdge) =>
        measure(['edge', application, from, to, stream ?? ''], rows).perSecond;
      return { nodes, edges: edges.map((edge) => ({ ...edge, perSecond: rateOf(edge) })) };
    },
    refetchInterval: EVERY.live,
  });
}

interface Props {
  nodes: GraphNode[];
  edges: (GraphEdge & { perSecond: number | null })[];
  /** The stream whose rows are shown. */
  selected: string | undefined;
  onSelect: (stream: string) => void;
}

/** Each edge has a button with its rate, which shows its rows. */
export function Graph({ nodes, edges, selected, onSelect }: Props) {
  const shape = JSON.stringify([nodes.map(({ id }) => id), edges.map(({ from, to }) => [from, to])]);
  const layout = useMemo(() => place(...(JSON.parse(shape) as Parameters<typeof place>)), [shape]);
  const nameOf = (id: string) => nodes.find((node) => node.id === id)?.name.toLowerCase() ?? id;
  const placed = edges
    .map((edge, index) => ({ x: 0, y: 0, path: '', ...layout.edges[index], ...edge, index }))
    .sort((one, other) => one.y - other.y || one.x - other.x);

  return (
    <div className="graph">
      <div style={{ width: layout.width, height: layout.height }}>
        <svg width={layout.width} height={layout.height} aria-hidden>
          {placed.map(({ index, path, stream }) => (
            <g
              key={index}
              className={stream === selected ? 'selected' : undefined}
              onClick={() => stream && onSelect(stream)}
            >
              <path d={path} className={stream ? 'line' : 'line lookup'} />
              {stream && <path d={path} className="reach" />}
            </g>
          ))}
        </svg>
        {nodes.map((node, index) => (
          <Node key={node.id} node={node} {...layout.nodes[index]} />
        ))}
        {placed.map(
          ({ index, x, y, from, to, stream, perSecond }) =>
            stream && (
              <button
                key={index}
                style={{ left: x, top: y }}
                aria-label={`Rows from ${nameOf(from)} to ${nameOf(to)}: ${rate(perSecond)}/s`}
                aria-pressed={stream === selected}
                onClick={() => onSelect(stream)}
              >
                {rate(perSecond)}/s
              </button>
            ),
        )}
      </div>
    </div>
  );
}

function Node({ node, x, y }: { node: GraphNode; x?: number; y?: number }) {
  const Icon = ICONS[node.kind];
  const faults = node.errors + node.late_rows;
  return (
    <div className={`node ${node.kind}`} style={{ left: x, top: y, ...NODE }} title={node.name}>
      <Icon />
      <div className="clip">
        <p className="clip">{node.name.toLowerCase()}</p>
        <p className="clip muted">
          {node.kind}
          {faults > 0 && <span className="bad"> · {brief(faults)} bad</span>}
        </p>
      </div>
    </div>
  );
}
