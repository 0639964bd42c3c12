/** Places an application's graph, from top to bottom. */
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';

export const NODE = { width: 172, height: 46 };
const EDGE_LABEL = { width: 64, height: 22 };

interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Centres, in the order of the ids. */
  nodes: Point[];
  /** The centre of each edge's label, and its line as an SVG path. */
  edges: (Point & { path: string })[];
}

export function place(ids: string[], links: [from: string, to: string][]): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 14, edgesep: 12, ranksep: 34, marginx: 16, marginy: 8 });
  ids.forEach((id) => graph.setNode(id, { ...NODE }));
  links.forEach(([from, to], index) => graph.setEdge(from, to, { ...EDGE_LABEL, labelpos: 'c' }, String(index)));
  layout(graph);

  const centre = ({ x = 0, y = 0 }: Partial<Point>) => ({ x, y });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: ids.map((id) => centre(graph.node(id))),
    edges: links.map(([from, to], index) => {
      const edge = graph.edge(from, to, String(index));
      const [start, end] = [centre(graph.node(from)), centre(graph.node(to))];
      const between = edge.points?.slice(1, -1) ?? [];
      return {
        ...centre(edge),
        path: curveThrough([
          { x: start.x, y: start.y + NODE.height / 2 },
          ...between,
          { x: end.x, y: end.y - NODE.height / 2 },
        ]),
      };
    }),
  };
}

/** Leaves and meets each point going straight down. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      const middle = before && (before.y + y) / 2;
      return before ? `C${before.x},${middle ?? y} ${x},${middle ?? y} ${x},${y}` : `M${x},${y}`;
    })
    .join(' ');
}
