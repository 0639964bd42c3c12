import type { KeyboardEvent, ReactNode } from 'react';

interface Props<T> {
  label: string;
  tabs: { value: T; content: ReactNode }[];
  value: T;
  onChange: (value: T) => void;
}

const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** One stop for the Tab key; the arrows choose. */
export function Tabs<T extends string>({ label, tabs, value, onChange }: Props<T>) {
  function move(event: KeyboardEvent, from: number) {
    const by = MOVES[event.key];
    if (by === undefined) return;
    const target = event.currentTarget.parentElement?.children[(from + by + tabs.length) % tabs.length];
    if (target instanceof HTMLElement) {
      target.focus();
      target.click();
    }
  }
  return (
    <div className="tabs" role="tablist" aria-label={label}>
      {tabs.map((tab, index) => (
        <button
          key={tab.value}
          type="button"
          role="tab"
          aria-selected={tab.value === value}
          tabIndex={tab.value === value ? 0 : -1}
          onClick={() => onChange(tab.value)}
          onKeyDown={(event) => move(event, index)}
        >
          {tab.content}
        </button>
      ))}
    </div>
  );
}
