import type { ReactNode } from 'react';

export interface ListingColumn<T> {
  title: string;
  cell: (item: T) => ReactNode;
  /** `number` aligns it right, and `wide-only` leaves it out on a phone. */
  className?: string;
}

/** A short table whose first column names each row. */
export function Listing<T>({
  columns,
  items,
  keyOf,
}: {
  columns: ListingColumn<T>[];
  items: T[];
  keyOf: (item: T) => string;
}) {
  return (
    <table className="listing">
      <thead>
        <tr>
          {columns.map(({ title, className }) => (
            <th key={title} scope="col" className={className}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item) => (
          <tr key={keyOf(item)}>
            {columns.map(({ title, cell, className }, index) =>
              index ? (
                <td key={title} className={className}>
                  {cell(item)}
                </td>
              ) : (
                <th key={title} scope="row" className={className}>
                  {cell(item)}
                </th>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
