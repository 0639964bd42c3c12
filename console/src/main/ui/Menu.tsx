import { ChevronDown } from 'lucide-react';
import { useRef, useState, type KeyboardEvent } from 'react';

interface Props {
  label: string;
  disabled?: boolean;
  items: { label: string; detail?: string; choose: () => void }[];
}

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** A button that opens a list of buttons. */
export function Menu({ label, disabled, items }: Props) {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);

  function close() {
    setOpen(false);
    opener.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    const by = MOVES[event.key];
    if (event.key === 'Escape') close();
    if (by === undefined) return;
    event.preventDefault();
    const buttons = [...event.currentTarget.querySelectorAll('button')];
    buttons[buttons.findIndex((button) => button === event.target) + by]?.focus();
  }

  return (
    <div
      className="menu"
      onKeyDown={onKeyDown}
      onBlur={(event) => setOpen(isOpen && event.currentTarget.contains(event.relatedTarget))}
      // Safari does not focus a button that is clicked, so a click on an item would first close the list.
      onMouseDown={(event) => {
        event.preventDefault();
        opener.current?.focus();
      }}
    >
      <button ref={opener} aria-expanded={isOpen} disabled={disabled} onClick={() => setOpen(!isOpen)}>
        {label}
        <ChevronDown />
      </button>
      {isOpen && (
        <ul>
          {items.map((item) => (
            <li key={item.label}>
              <button
                onClick={() => {
                  close();
                  item.choose();
                }}
              >
                {item.label}
                <span className="muted small">{item.detail}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
