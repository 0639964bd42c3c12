/** Every page of the console, with something on it. The accessibility test and the screenshots both go this way. */
import type { Page } from '@playwright/test';
import { button, editorOf, expect, region, runQuery } from './fixtures';
import { Server } from './server';

export type Visit = (name: string) => Promise<void>;

export const EXAMPLES = ['traffic', 'temperature', 'taxi', 'web-status', 'user-logs'];
export const SECRETS = {
  admin: 'admin-secret-for-tests',
  read: 'read-secret-for-tests',
  write: 'write-secret-for-tests',
};

export function serverWithKeys(settings: object = {}): Server {
  const keys = Object.entries(SECRETS).map(([role, secret]) => ({ name: `${role}-key`, role, secret }));
  return new Server('serve', { keys, ...settings });
}

export async function signIn(page: Page, secret: string) {
  await page.getByLabel('Secret').fill(secret);
  await page.keyboard.press('Enter');
}

/** The pages of a server that has keys and nothing else. */
export async function tourEmpty(page: Page, server: Server, visit: Visit) {
  await page.goto(server.url);
  await signIn(page, 'not the secret');
  await expect(page.getByRole('alert')).toHaveText('No key has that secret.');
  await visit('sign-in');

  await signIn(page, SECRETS.admin);
  await expect(region(page, 'Send your first record')).toContainText(`${server.url}/api/streams/events/records`);
  await visit('overview-empty');

  const pages = {
    Dashboards: 'No dashboards yet',
    Editor: 'Drop a sample',
    Query: 'Ask your tables',
    Map: 'No table has places',
  };
  for (const [name, text] of Object.entries(pages)) {
    await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name }).press('Enter');
    await expect(page.getByText(text)).toBeVisible();
    await visit(`${name.toLowerCase()}-empty`);
  }
}

/** Waits until each panel shows data. */
export async function openDashboard(page: Page, demo: Server, name: string) {
  const { panels } = await demo.call<{ panels: { title: string }[] }>('GET', `/dashboards/${name}`);
  await page.goto(`${demo.url}/#/dashboards/${name}`);
  for (const { title } of panels) {
    const drawn = region(page, title).locator('.first-value, .legend p, .bars ul, figcaption strong, tbody');
    await expect(drawn.first(), `${name}: ${title}`).toHaveText(/[1-9]|^0$/);
  }
  await expect(page.getByRole('alert')).toHaveCount(0);
}

export async function tourDemo(page: Page, demo: Server, visit: Visit) {
  for (const name of EXAMPLES) {
    await openDashboard(page, demo, name);
    await visit(`dashboard-${name}`);
  }

  await page.goto(`${demo.url}/#/`);
  await expect(region(page, 'Applications').getByText('Running')).toHaveCount(EXAMPLES.length);
  await visit('overview');

  await region(page, 'Streams').getByRole('link', { name: 'readings' }).click();
  await expect(page.getByRole('row').nth(1)).toContainText('tempVal');
  await visit('stream');

  await demo.put('readings', [{ timestamp: 0, geohash: 'u155mz82dv33', tempVal: 'mild' }]);
  await page.goto(`${demo.url}/#/applications/temperature`);
  await expect(region(page, 'Bad and late rows')).toContainText('mild');
  await visit('application-errors');

  await page.goto(`${demo.url}/#/applications/traffic`);
  await button(page, /^Rows from speeds/)
    .first()
    .click();
  await expect(region(page, 'Rows of speeds').getByRole('table')).toBeVisible();
  await visit('application');

  await page.goto(`${demo.url}/#/editor/temperature`);
  await button(page, 'Preview').click();
  await expect(region(page, 'Preview').getByRole('table')).toBeVisible();
  await expect(page.getByRole('status', { name: 'Problems' })).toHaveText('No problems');
  await visit('editor-preview');

  await editorOf(page).press('ControlOrMeta+End');
  await page.keyboard.insertText('\nCREATE ALERT hot ON readings WHEN celcius > 30 MESSAGE sens');
  await page.keyboard.press('o');
  await expect(page.locator('.cm-lintRange-error')).toBeVisible();
  await expect(page.getByRole('listbox')).toBeVisible();
  await visit('editor-error');

  await button(page, /^Revert/).click();
  await button(page, 'Templates').click();
  await visit('editor-templates');
  await button(page, /^Tumbling/).click();
  await button(page, 'Deploy').click();
  await expect(button(page.getByRole('dialog'), 'Deploy')).toBeEnabled();
  await visit('editor-deploy');

  await runQuery(
    page,
    demo,
    'SELECT bin, MIN(lowest) AS lowest, MAX(highest) AS highest\nFROM temperature\nGROUP BY bin ORDER BY bin',
  );
  await expect(page.getByRole('table')).toBeVisible();
  await visit('query-grid');
  await page.getByRole('tab', { name: 'Chart' }).click();
  await visit('query-chart');

  await page.goto(`${demo.url}/#/map/situation`);
  await expect(page.getByRole('group', { name: 'Legend' })).toContainText(/[1-9]\d+ points/);
  await visit('map-points');

  await page.goto(`${demo.url}/#/map/temperature`);
  await expect(page.getByRole('group', { name: 'Legend' })).toContainText(/[1-9]\d* cells/);
  await page.getByRole('application', { name: /^Map/ }).press('n');
  await page.keyboard.press('Enter');
  await expect(page.getByText('History of 1 cell')).toBeVisible();
  await visit('map-cells');
}
