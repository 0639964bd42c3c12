import { Observable } from '../ui/observable';

export type Page = '' | 'applications' | 'streams' | 'editor' | 'query' | 'map' | 'dashboards';

export const address = new Observable(location.hash);
addEventListener('hashchange', () => address.set(location.hash));

/** An address is a page, and perhaps the name of the thing that it shows. */
export function link(page: Page, name?: string): string {
  return name === undefined ? `#/${page}` : `#/${page}/${encodeURIComponent(name)}`;
}

export function go(page: Page, name?: string) {
  location.hash = link(page, name);
}

export function parse(hash: string): { page: string; name?: string } {
  const [, page = '', name] = hash.split('/');
  try {
    return { page, name: name ? decodeURIComponent(name) : undefined };
  } catch {
    return { page, name };
  }
}
