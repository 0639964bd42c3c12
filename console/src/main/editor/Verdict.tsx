import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { Check, Place } from '../api/types';

/** Under the editor: that the draft compiles, or why not, with a way to each place. */
export function Verdict({ check, onGo }: { check: Check; onGo: (place: Place) => void }) {
  return (
    <div className="verdict" role="status" aria-label="Problems">
      {!check.ok && !check.diagnostics.length && <p className="muted">The SQL is checked as you type.</p>}
      {check.ok && !check.diagnostics.length && (
        <p>
          <CircleCheck className="good" />
          <span className="muted">No problems</span>
        </p>
      )}
      {check.diagnostics.map(({ severity, message, hint, place }, index) => (
        <p key={index}>
          {severity === 'error' ? <CircleAlert className="bad" /> : <TriangleAlert className="warn" />}
          <span>
            {place && (
              <button onClick={() => onGo(place)}>
                Line {place.line}, column {place.column}
              </button>
            )}{' '}
            {message}
            {hint && <span className="muted"> · {hint}</span>}
          </span>
        </p>
      ))}
    </div>
  );
}
