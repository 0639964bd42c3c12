import { Observable } from '../ui/observable';

export type Theme = 'light' | 'dark';

const CHOICE = 'pumphouse.theme';
const system = matchMedia('(prefers-color-scheme: dark)');

export const theme = new Observable<Theme>('light');

function systemTheme(): Theme {
  return system.matches ? 'dark' : 'light';
}

function apply() {
  const chosen = localStorage.getItem(CHOICE);
  const current = chosen === 'light' || chosen === 'dark' ? chosen : systemTheme();
  document.documentElement.dataset.theme = current;
  theme.set(current);
}

/** Going back to the system's theme follows the system again. */
export function toggleTheme() {
  const other = theme.get() === 'dark' ? 'light' : 'dark';
  if (other === systemTheme()) localStorage.removeItem(CHOICE);
  else localStorage.setItem(CHOICE, other);
  apply();
}

/** The present value of one of theme.css's colours, for a canvas, which cannot read variables. */
export function colour(variable: string): string {
  const probe = document.body.appendChild(document.createElement('i'));
  probe.style.color = `var(${variable})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

system.addEventListener('change', apply);
apply();
