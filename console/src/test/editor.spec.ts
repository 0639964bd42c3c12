import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { button, dropFile, editorOf, expect, expectStored, region, test, write } from './fixtures';
import { ROOT } from './server';

test('a sample file becomes a deployed query with live rows', async ({ page, server }) => {
  await page.goto(`${server.url}/#/editor`);
  await dropFile(page, 'trips.csv', 'borough,fare\r\nQueens,10.5\r\nBronx,7.25\r\nQueens,20.5\r\n');
  await expect(editorOf(page)).toContainText(/CREATE SOURCE "?trips/i);
  await expect(region(page, 'Streams')).toContainText(/fare/);
  await button(page, 'Templates').click();
  await button(page, /^Sliding window/).click();

  await button(page, 'Preview').click();
  const preview = region(page, 'Preview');
  await expect(preview.getByRole('row')).toHaveText([/BOROUGH/i, /Queens215.5$/, /Bronx17.25$/, /Queens110.5$/]);
  await preview.getByRole('tab', { name: /^trips/ }).click();
  await expect(preview.getByRole('row').nth(1)).toHaveText(/Queens20.5$/);
  expect(JSON.stringify(await server.call('GET', '/streams')), 'a preview writes nothing').not.toMatch(/trips/i);

  await button(page, 'Deploy').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel('Name of the application')).toHaveValue('trips');
  await expect(dialog).toContainText('This is a new application');
  await dialog.getByLabel('Also put the records of trips.csv').check();
  await button(dialog, 'Deploy').click();

  const rows = region(page, 'Rows of sliding').getByRole('row');
  await expect(rows).toHaveCount(4);
  await server.put('trips', ['borough,fare\nHarlem,3.5\n']);
  await expect(rows.nth(1)).toHaveText(/Harlem13.5$/);
  await button(page, /^Rows from trips to sliding_pump/).click();
  await expect(region(page, 'Rows of trips').getByRole('row').nth(1)).toHaveText(/Harlem3.5$/);
});

test('an SQL error is underlined at its place, and completion mends it', async ({ page, server }) => {
  await page.goto(`${server.url}/#/editor`);
  await write(
    page,
    `-- 🚕 counts as two in a string's length
CREATE SOURCE cabs (fare DOUBLE, "Tip paid" DOUBLE);
CREATE STREAM dear (fare DOUBLE);
CREATE PUMP keep AS INSERT INTO dear SELECT STREAM fair FROM cabs AS c`,
  );
  const problems = page.getByRole('status', { name: 'Problems' });
  await expect(page.locator('.cm-lintRange-error')).toHaveText('fair');
  await expect(problems).toContainText(/Line 4, column 52 .*no column fair.*Did you mean FARE/);

  await button(problems, 'Line 4, column 52').click();
  await page.keyboard.press('Delete');
  await page.keyboard.type('c.');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText(['fareDOUBLE', 'Tip paidDOUBLE']);
  await page.getByRole('option', { name: 'Tip paid' }).click();
  await expect(editorOf(page)).toContainText('SELECT STREAM c."Tip paid" FROM');
  await expect(problems).toHaveText('No problems');
  await expect(page.locator('.cm-lintRange-error')).toHaveCount(0);

  await page.keyboard.type(' + geo_dis');
  await expect(page.getByRole('listbox').getByRole('option').first()).toHaveText('GEO_DISTANCEfunction');
  await page.reload();
  await expect(editorOf(page), 'a draft outlives the page').toContainText('+ geo_dis FROM');
});

test('every template compiles', async ({ page, server }) => {
  await page.goto(`${server.url}/#/editor`);
  const added = ['tumbling', 'sliding', 'hopping', 'staggered', 'sessions', 'too_high', 'by_minute', 'by_place'];
  for (const [index, name] of added.entries()) {
    await button(page, 'Templates').press('Enter');
    await expect(page.locator('.menu li')).toHaveCount(added.length);
    for (let step = 0; step <= index; step++) await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(region(page, 'Streams').getByText(name, { exact: true })).toBeAttached();
  }
  await expect(page.getByRole('status', { name: 'Problems' })).toHaveText('No problems');
});

test('an AWS definition is imported', async ({ page, server }) => {
  await page.goto(`${server.url}/#/editor`);
  const template = readFileSync(join(ROOT, 'examples/traffic/aws/template.yaml'));
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Open file').press('Enter');
  await (await chooser).setFiles({ name: 'template.yaml', mimeType: 'text/yaml', buffer: template });
  await expect(page.getByText(/^Imported .* from template.yaml/)).toBeVisible();
  await expect(region(page, 'Streams')).toContainText('source_sql_stream_001');
});

test('a deploy tells what is kept and what is rebuilt, and asks before it loses rows', async ({ page, server }) => {
  const sql = (least: number, table: string) => `CREATE SOURCE sales (price INTEGER);
CREATE STREAM total (amount BIGINT);
CREATE STREAM dear_total (amount BIGINT);
CREATE PUMP add_all AS INSERT INTO total SELECT STREAM SUM(price) OVER (ROWS 9 PRECEDING) FROM sales;
CREATE PUMP add_dear AS INSERT INTO dear_total SELECT STREAM SUM(price) OVER (ROWS 9 PRECEDING) FROM sales WHERE price > ${least};
${table}`;
  const table =
    'CREATE TABLE prices (price INTEGER); CREATE PUMP store AS INSERT INTO prices SELECT STREAM price FROM sales;';
  await server.deploy('shop', sql(10, table));
  await server.put('sales', [{ price: 15 }]);
  await expectStored(server, 'SELECT COUNT(*) FROM prices', 1);

  await page.goto(`${server.url}/#/editor/shop`);
  await write(page, sql(20, ''));
  await button(page, 'Deploy').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('alert')).toContainText('prices');
  await expect(button(dialog, 'Deploy')).toBeDisabled();
  await dialog.getByLabel('Discard the stored rows').check();
  await expect(region(page, 'Kept').getByRole('listitem')).toHaveText([/add_all/i]);
  await expect(region(page, 'Rebuilt').getByRole('listitem')).toHaveText([/add_dear/i]);

  await page.keyboard.press('Escape');
  await expect(button(page, 'Deploy')).toBeFocused();
  await expectStored(server, 'SELECT COUNT(*) FROM prices', 1);
});
