import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { expect } from './fixtures';

/** Checks the page as it stands with all of axe's rules, and its contrast again in the dark theme. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    const options: axe.RunOptions = { resultTypes: ['violations'], preload: false };
    if (colorScheme === 'dark') options.runOnly = ['color-contrast'];
    const violations = await page.evaluate(
      async (chosen) => (await (window as unknown as { axe: typeof axe }).axe.run(chosen)).violations,
      options,
    );
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect
      .soft(
        serious.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => ({ id, colorScheme, html, failureSummary })),
        ),
      )
      .toEqual([]);
  }
}
