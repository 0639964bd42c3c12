/** Writes every page to target/screenshots, in both themes, as on a laptop and on a phone. */
import type { Page } from '@playwright/test';
import { expect, test } from './fixtures';
import { serverWithKeys, tourDemo, tourEmpty } from './tour';

/** Outlines and rates have no event to wait for. */
const SETTLING_MS = 1200;

async function shoot(page: Page, name: string, width: number) {
  await page.waitForTimeout(SETTLING_MS);
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), `${name} fits`).toBe(width);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    await page.screenshot({ path: `target/screenshots/${name}-${width}-${colorScheme}.png`, fullPage: true });
  }
}

for (const viewport of [
  { width: 1280, height: 800 },
  { width: 390, height: 844 },
]) {
  test.describe(`${viewport.width} pixels`, () => {
    test.use({ viewport });

    test('empty', async ({ page }) => {
      const server = serverWithKeys();
      try {
        await tourEmpty(page, await server.start(), (name) => shoot(page, name, viewport.width));
      } finally {
        await server.remove();
      }
    });

    test('demo', ({ page, demo }) => tourDemo(page, demo, (name) => shoot(page, name, viewport.width)));
  });
}
