import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { button, expect, expectStored, region, runQuery, test, tipValue, write } from './fixtures';

test('a bad record is found, and replayed once the SQL is mended', async ({ page, server }) => {
  const sql = (type: string) => `CREATE SOURCE parcels (weight ${type});
CREATE STREAM weighed (weight VARCHAR);
CREATE PUMP weigh AS INSERT INTO weighed SELECT STREAM CAST(weight AS VARCHAR) FROM parcels;`;
  await server.deploy('post', sql('INTEGER'));
  await server.put('parcels', [{ weight: 3 }, { weight: 'heavy' }]);

  await page.goto(server.url);
  const listed = region(page, 'Applications').getByRole('row', { name: /^post/ });
  await expect(listed.getByRole('cell').last()).toHaveText('1');
  await listed.getByRole('link').click();
  const bad = region(page, 'Bad and late rows').getByRole('listitem');
  await expect(bad).toHaveText([/INTEGER.*\{"weight":"heavy"\}Bad$/]);

  await page.getByRole('link', { name: 'Edit SQL' }).click();
  await write(page, sql('VARCHAR'));
  await button(page, 'Deploy').click();
  await button(page.getByRole('dialog'), 'Deploy').click();
  await button(page, 'Replay').click();
  await expect(page.getByText('Replayed 1 row.')).toBeVisible();
  await expect(bad).toHaveText([/Replayed$/]);
  await expect(region(page, 'Rows of weighed').getByRole('row').nth(1)).toHaveText(/heavy$/);
});

test('live rows show decimals as they are, within a record too', async ({ page, server }) => {
  await server.deploy(
    'till',
    `CREATE SOURCE sales (price DECIMAL(6, 2));
     CREATE STREAM prices (price DECIMAL(6, 2), shop GEO_POINT);
     CREATE PUMP ring AS INSERT INTO prices SELECT STREAM price, GEO_POINT(51, 4) FROM sales;`,
  );
  await server.put('sales', ['{"price":12.50}']);
  await page.goto(`${server.url}/#/applications/till`);
  await expect(region(page, 'Rows of prices').getByRole('row').nth(1)).toHaveText(/12\.50\{"lat":51\.0,"lon":4\.0\}$/);
});

test('a late row is listed with its reason', async ({ page, server }) => {
  await server.deploy(
    'clock',
    `CREATE SOURCE ticks (seen TIMESTAMP) WITH (rowtime = 'seen', lateness = '0 seconds');
     CREATE STREAM counts (ticks BIGINT);
     CREATE PUMP count_ticks AS INSERT INTO counts SELECT STREAM COUNT(*) FROM ticks GROUP BY FLOOR(ROWTIME TO MINUTE);`,
  );
  await server.put('ticks', [{ seen: '2024-05-01 10:05:00' }, { seen: '2024-05-01 10:00:00' }]);
  await page.goto(`${server.url}/#/applications/clock`);
  await expect(region(page, 'Bad and late rows').getByRole('listitem')).toHaveText([/10:00:00.*Late$/]);
  await expect(page.getByText('0 bad rows · 1 late row')).toBeVisible();
  await expect(page.locator('.node .bad')).toHaveText(['· 1 late']);
  await page.getByRole('link', { name: 'Overview' }).click();
  const listed = region(page, 'Applications').getByRole('row', { name: /^clock/ });
  await expect(listed.getByRole('cell').last()).toHaveText('1');
  await listed.getByRole('link').click();

  await button(page, 'Stop').click();
  await expect(page.getByText('Stopped')).toBeVisible();
  await button(page, 'Drop this application').click();
  await button(page, 'Drop').click();
  await expect(page.getByRole('heading', { name: 'Overview' })).toBeVisible();
  await expect(server.call('GET', '/applications/clock')).rejects.toThrow('no application');
});

test('a sink that cannot deliver is removed by a deploy or a drop, once its rows are given up', async ({
  page,
  server,
}) => {
  const hook = createServer((_, response) => response.writeHead(503).end()).listen(0, '127.0.0.1');
  try {
    await once(hook, 'listening');
    const url = `http://127.0.0.1:${(hook.address() as AddressInfo).port}`;
    const sink = (name: string) =>
      `CREATE SINK ${name} FROM letters WITH (connector = 'webhook', url = '${url}', start = 'earliest');`;
    const kept = `CREATE SOURCE letters (word VARCHAR); ${sink('north')}`;
    await server.deploy('mail', `${kept} ${sink('south')}`);
    await server.put('letters', [{ word: 'hello' }]);
    await page.goto(`${server.url}/#/applications/mail`);
    await expect(page.getByText(/^(north|south): .*503/i)).toHaveCount(2);

    const dialog = page.getByRole('dialog');
    const insist = async (action: string, refusal: RegExp) => {
      await button(dialog, action).click();
      await expect(dialog.getByRole('alert')).toContainText(refusal);
      await dialog.getByLabel('undelivered rows').check();
      await button(dialog, action).click();
      await expect(dialog).toHaveCount(0);
    };
    await page.getByRole('link', { name: 'Edit SQL' }).click();
    await write(page, kept);
    await button(page, 'Deploy').click();
    await insist('Deploy', /south has not yet delivered/i);
    await button(page, 'Drop this application').click();
    await insist('Drop', /north has not yet delivered/i);
    await expect(server.call('GET', '/applications/mail')).rejects.toThrow('no application');
  } finally {
    hook.close();
  }
});

test('a record that holds HTML is text on every page', async ({ page, server }) => {
  const html = '<b id="user-markup">hi</b><img src="x">';
  await server.deploy(
    'guests',
    `CREATE SOURCE notes (name VARCHAR, size INTEGER);
     CREATE TABLE guest_book (name VARCHAR, size INTEGER, latitude DOUBLE, longitude DOUBLE, seen TIMESTAMP);
     CREATE PUMP sign AS INSERT INTO guest_book SELECT STREAM name, size, 51, 4, ROWTIME FROM notes;
     CREATE ALERT large ON notes WHEN size > 0 MESSAGE name;`,
  );
  await server.put('notes', [{ name: html, size: 1 }, { size: html }]);
  await expectStored(server, 'SELECT COUNT(*) FROM guest_book', 1);
  const expectText = async (place = page.locator('main')) => {
    await expect(place).toContainText('<b id=');
    await expect(page.locator('#user-markup, img[src=x]')).toHaveCount(0);
  };

  await page.goto(server.url);
  await expectText(region(page, 'Firing alerts'));
  await page.goto(`${server.url}/#/streams/notes`);
  await expectText(region(page, 'Records'));
  await page.goto(`${server.url}/#/applications/guests`);
  await expectText(region(page, 'Bad and late rows'));
  await expectText(page.getByRole('table'));

  await runQuery(page, server, `SELECT *, 1 AS "${html.replaceAll('"', '""')}" FROM guest_book`);
  await page.getByRole('cell', { name: html }).click();
  await expectText(page.getByRole('dialog'));
  await page.keyboard.press('Escape');
  await page.getByRole('tab', { name: 'Chart' }).click();
  await expectText(page.getByRole('figure'));
  await page.getByRole('tab', { name: 'Map' }).click();
  await page.getByRole('application').press('n');
  await expectText(tipValue(page, 'name'));

  await button(page, 'Pin').click();
  await page.getByLabel('Title of the panel').fill(html);
  await page.getByLabel('Its title').fill(html);
  await button(page.getByRole('dialog'), 'Pin').click();
  await expectText(page.getByRole('navigation', { name: 'Dashboards' }));
  await expectText(page.getByRole('heading', { level: 2 }));
});

test('a restart of the server is shown, and the pages go on by themselves', async ({ page, server }) => {
  await server.deploy(
    'echo',
    `CREATE SOURCE calls (word VARCHAR);
     CREATE STREAM answers (word VARCHAR);
     CREATE PUMP answer AS INSERT INTO answers SELECT STREAM UPPER(word) FROM calls;`,
  );
  await server.put('calls', [{ word: 'before' }]);
  const editor = await page.context().newPage();
  await editor.goto(`${server.url}/#/editor/echo`);
  await button(editor, 'Preview').click();
  await page.goto(`${server.url}/#/applications/echo`);
  const pages = [page, editor];
  for (const each of pages) await expect(each.getByRole('row').nth(1)).toHaveText(/BEFORE$/);

  // The rows have brought a font, and one that the kill cut short would be a fault of the page.
  await page.evaluate(async () => {
    await document.fonts.ready;
  });
  await server.kill();
  for (const each of pages) await expect(each.getByRole('alert')).toHaveText(/Connection lost/);
  await expect(page.getByRole('row').nth(1), 'what was known stays').toHaveText(/BEFORE$/);

  await server.start();
  await server.put('calls', [{ word: 'after' }]);
  for (const each of pages) {
    await expect(each.getByRole('row').nth(1)).toHaveText(/AFTER$/);
    await expect(each.getByRole('alert')).toHaveCount(0);
  }
  await expect(editor.getByRole('row')).toHaveCount(3);
});
