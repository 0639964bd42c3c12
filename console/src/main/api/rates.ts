/** The server gives totals. This turns those of the last minute into rates. */

export interface Rate {
  /** Null until there are two totals. */
  perSecond: number | null;
  /** Oldest first. */
  trend: number[];
}

interface Sample {
  time: number;
  total: number;
}

const REMEMBERED_MS = 60_000;
/** Feeds come in bursts, so a rate is a mean over this many samples. */
const SMOOTHING = 10;

const samplesByCounter = new Map<string, Sample[]>();

setInterval(() => {
  for (const [counter, samples] of samplesByCounter) {
    if (!samples.some(isRecent)) samplesByCounter.delete(counter);
  }
}, REMEMBERED_MS);

function isRecent(sample: Sample): boolean {
  return sample.time > performance.now() - REMEMBERED_MS;
}

/** Notes a counter's total as of now. A total that falls, as after a restart, begins the record anew. */
export function measure(counter: string[], total: number): Rate {
  const key = JSON.stringify(counter);
  const earlier = samplesByCounter.get(key) ?? [];
  const samples = earlier.some((sample) => sample.total > total) ? [] : earlier.filter(isRecent);
  samples.push({ time: performance.now(), total });
  samplesByCounter.set(key, samples);

  const trend = samples.flatMap((last, index) => {
    const first = samples[Math.max(0, index - SMOOTHING)] ?? last;
    return last.time - first.time < 500 ? [] : [((last.total - first.total) * 1000) / (last.time - first.time)];
  });
  return { perSecond: trend.at(-1) ?? null, trend };
}
