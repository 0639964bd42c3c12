import { expectAccessible } from './axe';
import { button, editorOf, expect, paintAt, pointedPlace, region, test, tipValue } from './fixtures';
import { openDashboard, tourDemo } from './tour';

test('a jam is red on the traffic map, and its alert is firing', async ({ page, demo }) => {
  await page.goto(demo.url);
  await expect(region(page, 'Firing alerts')).toContainText('Jam at');

  await openDashboard(page, demo, 'traffic');
  // The feed is live, so the slowest point is looked up afresh until its row and its paint are of one moment.
  await expect(async () => {
    await page.getByRole('application', { name: 'Map of situation' }).press('Escape');
    await page.keyboard.press('n');
    expect(Number(await tipValue(page, 'speed').innerText({ timeout: 5000 }))).toBeLessThan(40);
    const [red = 0, green = 0, blue = 0] = await paintAt(page, 'data', await pointedPlace(page));
    expect(red).toBeGreaterThan(1.5 * Math.max(green, blue));
  }).toPass({ timeout: 60_000 });
});

test('every page and every example’s dashboard is drawn, and is accessible', async ({ page, demo }) => {
  await tourDemo(page, demo, (name) => test.step(name, () => expectAccessible(page)));
});

test('an example with a connector, variables and a reference file is previewed and deployed again', async ({
  page,
  demo,
}) => {
  await page.goto(`${demo.url}/#/editor/traffic`);
  await editorOf(page).press('ControlOrMeta+End');
  await page.keyboard.insertText(`CREATE STREAM crawling (place VARCHAR);
    CREATE PUMP find_crawling AS INSERT INTO crawling SELECT STREAM place FROM speeds WHERE speed < 40;`);
  await button(page, 'Preview').click();
  await page.getByRole('tab', { name: /^crawling/ }).click();
  await expect(page.getByRole('table')).toContainText(/, km \d+/);

  await button(page, 'Deploy').click();
  await expect(region(page, 'Kept')).toContainText(/name_places/i);
  await button(page.getByRole('dialog'), 'Deploy').click();
  await button(page, /^Rows from find_crawling/).click();
  await expect(region(page, 'Rows of crawling')).toContainText(/, km \d+/);
  await expect(page.getByRole('link', { name: 'Dashboard', exact: true })).toBeVisible();
});
