import { ChevronRight, Play } from 'lucide-react';
import type { Relation } from '../api/types';
import { IconButton } from '../ui/IconButton';
import { Card } from '../ui/Page';
import { shown } from './completion';

interface Props {
  title: string;
  relations: Relation[];
  /** Shown when there are none. */
  none?: string;
  onOpen?: (relation: Relation) => void;
}

/** What the SQL beside it can name. */
export function Relations({ title, relations, none, onOpen }: Props) {
  return (
    <Card title={title} className="relations">
      {!relations.length && <p className="muted small">{none}</p>}
      <ul>
        {relations.map((relation, index) => (
          <li key={relation.name}>
            <details open={index === 0}>
              <summary>
                <ChevronRight />
                <span className="clip mono">{shown(relation)}</span>
                {!onOpen && <span className="muted">{relation.kind}</span>}
              </summary>
              <dl>
                {relation.columns.map((column) => (
                  <div key={column.name}>
                    <dt className="clip mono">{shown(column)}</dt>
                    <dd className="muted">{column.type.toLowerCase()}</dd>
                  </div>
                ))}
              </dl>
            </details>
            {onOpen && <IconButton label={`Query ${relation.name}`} Icon={Play} onClick={() => onOpen(relation)} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}
