import { useMemo, useState } from 'react';
import type { Look } from '../results/ResultView';
import type { Mark } from './marks';
import { rangeOf, type Scale } from './scale';

/** A scale that only widens while `subject` stays the same, so that a colour keeps its meaning as time moves. */
export function useScale(marks: Mark[], subject: string, { range, reverse = false }: Look): Scale | undefined {
  const [kept, keep] = useState<Omit<Scale, 'reverse'> & { subject: string }>();
  const seen = useMemo(() => rangeOf(marks), [marks]);
  if (seen && kept?.subject !== subject) {
    keep({ ...seen, subject });
  } else if (seen && kept && (seen.low < kept.low || seen.high > kept.high)) {
    const [low, high] = [Math.min(seen.low, kept.low), Math.max(seen.high, kept.high)];
    keep({ subject, low, high, logarithmic: kept.logarithmic && low > 0 });
  }
  const [low, high] = range ?? [];
  return useMemo(() => {
    if (low !== undefined && high !== undefined) return { low, high, logarithmic: false, reverse };
    return kept?.subject === subject ? { ...kept, reverse } : undefined;
  }, [kept, subject, low, high, reverse]);
}
