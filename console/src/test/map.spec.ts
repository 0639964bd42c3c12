import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectStored, paintAt, pointedPlace, runQuery, test, tipValue } from './fixtures';
import { ROOT } from './server';

test('temperature is zoomed, moved in time and charted', async ({ page, server }) => {
  await server.deploy('temperature', readFileSync(join(ROOT, 'examples/temperature/temperature.sql'), 'utf8'));
  // Two sensors in Antwerp, whose cells part at the fifth character, and one in Ostend. Each hour is a degree warmer.
  const sensors = { u155mz82dv33: 20, u155kz82dv33: 16, u14712345678: 10 };
  const readings = [0, 1, 2].flatMap((hour) =>
    Object.entries(sensors).map(([geohash, celsius]) => ({
      timestamp: Date.UTC(2024, 4, 1, 10 + hour),
      geohash,
      tempVal: celsius + hour,
      tempUnit: 'c',
    })),
  );
  await server.put('readings', readings);
  await expectStored(server, 'SELECT COUNT(*) FROM temperature', 9);

  await page.goto(`${server.url}/#/map/temperature`);
  const map = page.getByRole('application', { name: 'Map of temperature' });
  const legend = page.getByRole('group', { name: 'Legend' });
  await expect(legend).toContainText('3 cells of length 5');
  await map.press('n');
  await expect(tipValue(page, 'cell')).toHaveText('u155m');
  await expect(tipValue(page, 'mean')).toHaveText('22');

  await map.press('Shift+Minus');
  await expect(legend).toContainText('2 cells of length 4');
  await map.press('n');
  await expect(tipValue(page, 'cell')).toHaveText('u155');
  await expect(tipValue(page, 'mean')).toHaveText('20');

  // The slider gets its times with the history.
  const history = page.getByRole('figure', { name: 'History' });
  await expect(history).toContainText('mean 17.3');
  await page.getByRole('slider', { name: 'Time' }).press('Home');
  await expect(tipValue(page, 'bin')).toHaveText(/^2024-05-01 10:00:00/);
  await expect(tipValue(page, 'mean')).toHaveText('18');

  const { x, y } = await pointedPlace(page);
  await page.mouse.click(x, y);
  await expect(page.getByText('History of 1 cell')).toBeVisible();
  await expect(history).toHaveText(/mean 202024-05-01 12:00 UTC$/);
  await history.getByRole('application').press('ArrowLeft');
  await expect(history).toHaveText(/mean 192024-05-01 11:00 UTC$/);
});

test('each of 50,000 points is painted in its place', async ({ page, server }) => {
  await runQuery(
    page,
    server,
    'SELECT 50 + n % 250 / 100 AS lat, 2 + n // 250 / 40 AS lon, n FROM generate_series(1, 50000) AS points (n)',
  );
  await page.getByRole('tab', { name: 'Map' }).click();
  await expect(page.getByRole('group', { name: 'Legend' })).toContainText('50,000 points');
  await page.getByRole('application').press('n');
  await expect(tipValue(page, 'n')).toHaveText('50000');
  const place = await pointedPlace(page);
  expect(await paintAt(page, 'data', place), 'the reddest').toEqual([217, 40, 70, 255]);
  expect(await paintAt(page, 'data', { ...place, x: place.x + 5 }), 'beside it').toEqual([0, 0, 0, 0]);
});

test('points lie on the bundled land or in the sea, and rows with no place are counted', async ({ page, server }) => {
  await runQuery(
    page,
    server,
    `SELECT * FROM (VALUES ('Chukotka', 67, -177, 3), ('Atlantic', 66, -5, 2), ('Sahara', 22, 8, 1), ('Nowhere', 95, 0, 0))
     AS places (name, lat, lon, rank)`,
  );
  await page.getByRole('tab', { name: 'Map' }).click();
  await expect(page.getByRole('group', { name: 'Legend' })).toContainText('3 points · 1 row with no place');
  for (const [name, opacity] of [
    ['Chukotka', 255],
    ['Atlantic', 0],
    ['Sahara', 255],
  ] as const) {
    await page.getByRole('application').press('n');
    await expect(tipValue(page, 'name')).toHaveText(name);
    await expect.poll(async () => (await paintAt(page, 'land', await pointedPlace(page)))[3]).toBe(opacity);
  }
});
