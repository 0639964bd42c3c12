import { useQuery } from '@tanstack/react-query';
import { Bell, BookOpen, Cog, LogIn, LogOut, Table2, Waves } from 'lucide-react';
import { useMemo } from 'react';
import { EVERY } from '../api/cache';
import { request, route } from '../api/http';
import { measure } from '../api/rates';
import { badRowsOf } from '../api/status';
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
      // No rows flow from a reference table, and its lines would cross the others: each node that joins one names it instead.
      const references = nodes.filter(({ kind }) => kind === 'reference');
      const joinsOf = ({ id }: GraphNode) =>
        references
          .filter((table) => edges.some(({ from, to }) => from === table.id && to === id))
          .map(({ name }) => name.toLowerCase());
      return {
        nodes: nodes.filter((node) => !references.includes(node)).map((node) => ({ ...node, joins: joinsOf(node) })),
        edges: edges.flatMap(({ stream, ...edge }) =>
          stream ? [{ ...edge, stream, perSecond: rateOf({ ...edge, stream }) }] : [],
        ),
      };
    },
    refetchInterval: EVERY.live,
  });
}

type Stage = GraphNode & { joins: string[] };

interface Props {
  nodes: Stage[];
  edges: (GraphEdge & { stream: string; perSecond: number | null })[];
  /** The stream whose rows are shown. */
  selected: string | undefined;
  onSelect: (stream: string) => void;
}

/** A graph that is wider than its frame opens on its middle. */
function centre(frame: HTMLDivElement | null) {
  frame?.scrollTo({ left: (frame.scrollWidth - frame.clientWidth) / 2 });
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
    <div className="graph" ref={centre}>
      <div style={{ width: layout.width, height: layout.height }}>
        <svg width={layout.width} height={layout.height} aria-hidden>
          {placed.map(({ index, path, stream }) => (
            <g key={index} className={stream === selected ? 'selected' : undefined} onClick={() => onSelect(stream)}>
              <path d={path} className="line" />
              <path d={path} className="reach" />
            </g>
          ))}
        </svg>
        {nodes.map((node, index) => (
          <Node key={node.id} node={node} {...layout.nodes[index]} />
        ))}
        {placed.map(({ index, x, y, from, to, stream, perSecond }) => (
          <button
            key={index}
            style={{ left: x, top: y }}
            aria-label={`Rows from ${nameOf(from)} to ${nameOf(to)}: ${rate(perSecond)}/s`}
            aria-pressed={stream === selected}
            onClick={() => onSelect(stream)}
          >
            {rate(perSecond)}/s
          </button>
        ))}
      </div>
    </div>
  );
}

function Node({ node, x, y }: { node: Stage; x?: number; y?: number }) {
  const Icon = ICONS[node.kind];
  const bad = badRowsOf(node);
  return (
    <div className={`node ${node.kind}`} style={{ left: x, top: y, ...NODE }} title={node.name}>
      <Icon />
      <div className="clip">
        <p className="clip">{node.name.toLowerCase()}</p>
        <p className="clip muted">
          {node.kind}
          {node.joins.length > 0 && ` · joins ${node.joins.join(', ')}`}
          {bad > 0 && <span className="bad"> · {brief(bad)} bad</span>}
          {node.late_rows > 0 && <span className="bad"> · {brief(node.late_rows)} late</span>}
        </p>
      </div>
    </div>
  );
}
