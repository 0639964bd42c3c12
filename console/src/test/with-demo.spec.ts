import { expectAccessible } from './axe';
import { expect, paintAt, pointedPlace, region, test, tipValue } from './fixtures';
import { openDashboard, tourDemo } from './tour';

test('a jam is red on the traffic map, and its alert is firing', async ({ page, demo }) => {
  await page.goto(demo.url);
  await expect(region(page, 'Firing alerts')).toContainText('Jam at');

  await openDashboard(page, demo, 'traffic');
  await page.getByRole('application', { name: 'Map of situation' }).press('n');
  await expect(tipValue(page, 'speed'), 'under 40 km/h').toHaveText(/^[1-3]?\d$/);
  const [red = 0, green = 0, blue = 0] = await paintAt(page, 'data', await pointedPlace(page));
  expect(red).toBeGreaterThan(1.5 * Math.max(green, blue));
});

test('every page and every example’s dashboard is drawn, and is accessible', async ({ page, demo }) => {
  await tourDemo(page, demo, (name) => test.step(name, () => expectAccessible(page)));
});
