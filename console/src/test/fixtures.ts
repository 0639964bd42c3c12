import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { Server } from './server';

export { expect };

async function running(server: Server, use: (server: Server) => Promise<void>) {
  try {
    await use(await server.start());
  } finally {
    await server.remove();
  }
}

/** Tests share `server`, so each has names of its own. Any test fails if its page throws or breaks the security policy. */
export const test = base.extend<object, { server: Server; demo: Server }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: [({}, use) => running(new Server('serve'), use), { scope: 'worker' }],
  // eslint-disable-next-line no-empty-pattern
  demo: [({}, use) => running(new Server('demo'), use), { scope: 'worker' }],
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on('console', (message) => {
      const isAnswerToACall = message.text().startsWith('Failed to load') && message.location().url.includes('/api/');
      if (message.type() === 'error' && !isAnswerToACall) faults.push(`${message.text()} ${message.location().url}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function button(scope: Page | Locator, name: string | RegExp): Locator {
  return scope.getByRole('button', { name, exact: true });
}

export function region(page: Page, name: string): Locator {
  return page.getByRole('region', { name, exact: true });
}

export function editorOf(page: Page): Locator {
  return page.getByRole('textbox', { name: /SQL/ });
}

/** Replaces the editor's text at one go, as pasting does. */
export async function write(page: Page, sql: string) {
  await editorOf(page).press('ControlOrMeta+a');
  await page.keyboard.press('Delete');
  await page.keyboard.insertText(sql);
}

export async function dropFile(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await editorOf(page).dispatchEvent('drop', { dataTransfer });
}

export async function runQuery(page: Page, server: Server, sql: string) {
  await page.goto(`${server.url}/#/query`);
  await expect(page.getByRole('textbox', { name: 'SQL query' })).toBeVisible();
  await write(page, sql);
  await page.keyboard.press('ControlOrMeta+Enter');
}

/** Waits until the store has caught up with that many rows. */
export async function expectStored(server: Server, count: string, expected: number) {
  await expect
    .poll(async () => (await server.call<{ rows: number[][] }>('POST', '/sql', { sql: count })).rows[0]?.[0])
    .toBe(expected);
}

/** The value that a map's tooltip gives for a column. */
export function tipValue(page: Page, column: string): Locator {
  return page.getByRole('tooltip').locator(`dt:text-is("${column}") + dd`);
}

/** The middle of the mark that the map points at, in the window's pixels. */
export async function pointedPlace(page: Page): Promise<{ x: number; y: number }> {
  const box = await page.locator('.map .ring').boundingBox();
  if (!box) throw new Error('The map points at nothing');
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Red, green, blue and alpha, as one of the map's layers has painted that place of the window. */
export function paintAt(page: Page, layer: 'land' | 'data', place: { x: number; y: number }): Promise<number[]> {
  return page.locator(`.map .${layer} canvas`).evaluateAll((canvases: HTMLCanvasElement[], { x, y }) => {
    for (const canvas of canvases) {
      const { left, top, right, bottom } = canvas.getBoundingClientRect();
      if (x >= left && x < right && y >= top && y < bottom) {
        return [...(canvas.getContext('2d')?.getImageData(x - left, y - top, 1, 1).data ?? [])];
      }
    }
    return [];
  }, place);
}
