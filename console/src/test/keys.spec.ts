import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expectAccessible } from './axe';
import { button, expect, runQuery, test } from './fixtures';
import { SECRETS, serverWithKeys, signIn, tourEmpty } from './tour';

test('a server with keys and a tile URL', async ({ page }) => {
  const tiles = createServer((_, response) =>
    response
      .setHeader('Content-Type', 'image/svg+xml')
      .end('<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"/>'),
  );
  await once(tiles.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(tiles.address() as AddressInfo).port}/{z}/{x}/{y}.svg`;
  const server = serverWithKeys({ tiles: { url, attribution: '© <i>Our maps</i>' } });
  try {
    await server.start();
    await test.step('asks for a key, and its empty pages are accessible', () =>
      tourEmpty(page, server, () => expectAccessible(page)));

    await test.step('turns a write key away', async () => {
      await button(page, 'Sign out').click();
      await signIn(page, SECRETS.write);
      await expect(page.getByRole('alert')).toContainText('may only write');
    });

    await test.step('lets a read key query, but not pin', async () => {
      await signIn(page, SECRETS.read);
      await expect(page.getByText('read-key')).toBeVisible();
      await page.reload();
      await runQuery(page, server, 'SELECT 51 AS lat, 4 AS lon');
      await page.getByRole('tab', { name: 'Map' }).click();
      await expect(button(page, 'Pin')).toHaveCount(0);
    });

    await test.step('draws the tiles', async () => {
      await expect(page.locator('img.leaflet-tile-loaded').first()).toHaveJSProperty('naturalWidth', 256);
      await expect(page.getByText('© <i>Our maps</i>')).toBeVisible();
    });
  } finally {
    await page.close();
    await server.remove();
    tiles.close();
  }
});
