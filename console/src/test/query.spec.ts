import { text } from 'node:stream/consumers';
import { button, expect, expectStored, region, runQuery, test } from './fixtures';

test('a query is charted, downloaded, and pinned to a dashboard that refreshes', async ({ page, server }) => {
  await server.deploy(
    'farm',
    `CREATE SOURCE harvests (crop VARCHAR, tonnes INTEGER);
     CREATE MATERIALIZED VIEW crops AS SELECT crop, SUM(tonnes) AS tonnes FROM harvests GROUP BY crop;`,
  );
  await server.put('harvests', [
    { crop: 'rye', tonnes: 3 },
    { crop: 'oats', tonnes: 5 },
  ]);
  await expectStored(server, 'SELECT COUNT(*) FROM crops', 2);
  await runQuery(page, server, 'SELECT * FROM crops ORDER BY tonnes DESC');
  await expect(page.getByRole('row')).toHaveText(['croptonnes', 'oats5', 'rye3']);

  const download = page.waitForEvent('download');
  await button(page, 'Download CSV').click();
  expect((await text(await (await download).createReadStream())).trim().split(/\r?\n/)).toEqual([
    'crop,tonnes',
    'oats,5',
    'rye,3',
  ]);

  await page.getByRole('tab', { name: 'Grid' }).press('ArrowRight');
  await button(page, 'Pin').press('Enter');
  await page.keyboard.type('Yield');
  await expect(button(page.getByRole('dialog'), 'Pin')).toBeEnabled();
  await page.keyboard.press('Enter');
  const bars = region(page, 'Yield').getByRole('listitem');
  await expect(bars).toHaveText(['oats5', 'rye3']);
  await server.put('harvests', [{ crop: 'rye', tonnes: 4 }]);
  await expect(bars).toHaveText(['rye7', 'oats5']);

  await button(page, 'Arrange').click();
  await button(page, 'Remove').click();
  await button(page, 'Save').click();
  await expect(button(page, 'Arrange')).toBeVisible();
  expect(await server.call('GET', '/dashboards/my-dashboard')).toMatchObject({ panels: [] });
});

test('a grid shows numbers exactly, and says when rows are left out', async ({ page, server }) => {
  await runQuery(
    page,
    server,
    `SELECT 9007199254740993 AS a, 1234567890123.456789 AS b, '"12345678901234567890' AS c, NULL AS d,
       12.50 AS e, 0.00000010 AS f`,
  );
  await expect(page.getByRole('cell')).toHaveText([
    '9007199254740993',
    '1234567890123.456789',
    '"12345678901234567890',
    'NULL',
    '12.50',
    '0.00000010',
  ]);
  await page.getByRole('tab', { name: 'Number' }).click();
  await expect(page.locator('.first-value')).toHaveText('9,007,199,254,740,993');
  await page.getByRole('tab', { name: 'Grid' }).click();

  await runQuery(page, server, 'SELECT * FROM generate_series(1, 60000)');
  await expect(page.getByText('The first 50,000 rows')).toBeVisible();
  await page.getByRole('group', { name: /^Result/ }).press('End');
  await expect(page.getByRole('cell').last()).toHaveText('50000');
  expect(await page.getByRole('row').count()).toBeLessThan(60);

  await runQuery(page, server, 'SELECT * FROM nowhere');
  await expect(page.getByRole('alert')).toContainText('nowhere');
});

test('a chart has a line or a bar for each identifier, but no line for each serial number', async ({
  page,
  server,
}) => {
  const readings = `(VALUES (1, DATE '2024-05-01', 7, 10), (2, DATE '2024-05-01', 12, 20), (3, DATE '2024-05-02', 7, 11),
    (4, DATE '2024-05-02', 12, 21)) AS readings (id, seen, sensor_id, celsius)`;
  const panels = [
    { title: 'Lines', kind: 'chart', sql: `SELECT * FROM ${readings}` },
    { title: 'Bars', kind: 'chart', sql: `SELECT celsius, sensor_id FROM ${readings} WHERE id < 3 ORDER BY id` },
  ];
  await server.call('PUT', '/dashboards/sensors', { version: 1, title: 'Sensors', panels });
  await page.goto(`${server.url}/#/dashboards/sensors`);
  await expect(region(page, 'Lines').locator('figcaption > span')).toHaveText(['sensor_id 7 11', 'sensor_id 12 21']);
  await expect(region(page, 'Bars').locator('.track')).toHaveText(['7', '12']);
});

test('a panel that is wrong says why, and the others are drawn', async ({ page, server }) => {
  const panels = [
    { title: 'Misspelt', kind: 'number', sql: 'SELECT 1', widht: 2 },
    { title: 'Unknown', kind: 'pie', sql: 'SELECT 1' },
    { title: 'Right', kind: 'number', sql: 'SELECT 1234.4', unit: 'kg' },
  ];
  await server.call('PUT', '/dashboards/mixed', { version: 1, title: 'Mixed', panels });
  await page.goto(`${server.url}/#/dashboards/mixed`);
  await expect(region(page, 'Misspelt')).toContainText('no field "widht"');
  await expect(region(page, 'Unknown')).toContainText('"kind" must be one of grid, chart, map, number');
  await expect(region(page, 'Right')).toContainText('1,234 kg');
});
