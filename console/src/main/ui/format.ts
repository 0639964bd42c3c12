/** Numbers, durations and times for people. Values in grids are never put through these: they are shown exactly. */

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const fine = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** A number that is given as text keeps the digits that a double has no room for. */
export function rounded(value: number | string): string {
  return (Math.abs(Number(value)) >= 100 ? whole : fine).format(value as number | `${number}`);
}

export function brief(value: number): string {
  return Math.abs(value) >= 10_000 ? compact.format(value) : rounded(value);
}

export function counted(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function rate(perSecond: number | null): string {
  if (perSecond === null) return '–';
  return brief(perSecond < 10 ? Math.ceil(perSecond * 10) / 10 : Math.round(perSecond));
}

export function duration(millis: number): string {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 60_000) return `${Math.floor(millis / 1000)} s`;
  if (millis < 3_600_000) return `${Math.floor(millis / 60_000)} min`;
  if (millis < 172_800_000) return `${Math.floor(millis / 3_600_000)} h`;
  return `${Math.floor(millis / 86_400_000)} days`;
}

/** Milliseconds since 1970 of a date or timestamp from the server. One with no offset is in UTC. */
export function parseTime(text: string): number {
  const iso = text.replace(' ', 'T');
  if (!iso.includes('T') || /(Z|[+-]\d\d:\d\d)$/.test(iso)) return Date.parse(iso);
  return Date.parse(/[+-]\d\d$/.test(iso) ? `${iso}:00` : `${iso}Z`);
}

/** As in `2024-05-01 10:00`, with seconds only if there are any. */
export function utc(millis: number): string {
  return new Date(millis).toISOString().slice(0, 19).replace('T', ' ').replace(/:00$/, '');
}
