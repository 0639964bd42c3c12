/** How the page bears a fast stream and a full map, and whether a slow browser holds an application back. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { Application } from '../main/api/types';
import { button, expect, expectStored, test } from './fixtures';
import type { Server } from './server';

const SECONDS = Number(process.env.SECONDS_EACH ?? 60);
const ROWS_A_SECOND = 50_000;
const POINTS = 50_000;

function percentile(values: number[], share: number): number {
  return Math.round(values.toSorted((one, other) => one - other)[Math.floor(share * (values.length - 1))] ?? NaN);
}

/** Does `act` twice a second. Reports the time from each key to the next frame, and the heap after collections. */
async function watch(page: Page, title: string, act: (turn: number) => Promise<void>) {
  const session = await page.context().newCDPSession(page);
  const delays = await page.evaluateHandle(() => {
    const millis: number[] = [];
    const note = ({ timeStamp }: Event) => {
      requestAnimationFrame(() => setTimeout(() => millis.push(performance.now() - timeStamp)));
    };
    document.addEventListener('keydown', note, { capture: true });
    return millis;
  });
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const began = performance.now();
  const [heap, nodes]: [string[], number[]] = [[], []];
  for (let quarter = 0, turn = 0; quarter < 4; quarter++) {
    for (const end = performance.now() + SECONDS * 250; performance.now() < end; turn++) {
      await act(turn);
      await sleep(500);
    }
    await session.send('HeapProfiler.collectGarbage');
    heap.push(((await session.send('Runtime.getHeapUsage')).usedSize / 1e6).toFixed(1));
    nodes.push((await session.send('Memory.getDOMCounters')).nodes);
  }
  const millis = await delays.jsonValue();
  const busy = (await session.send('Performance.getMetrics')).metrics.find(
    ({ name }) => name === 'TaskDuration',
  )?.value;
  console.log(`${title}
  key to frame, ms: median ${percentile(millis, 0.5)}, 95th ${percentile(millis, 0.95)}, worst ${percentile(millis, 1)} (${millis.length} keys)
  main thread busy: ${Math.round((100_000 * (busy ?? NaN)) / (performance.now() - began))}%
  after each quarter: heap ${heap.join(', ')} MB; nodes ${nodes.join(', ')}`);
}

/** Feeds the application while `watcher` runs, and reports what it took in and how far behind it was. */
async function feed(server: Server, title: string, watcher: () => Promise<unknown>) {
  const rows = Array.from(
    { length: ROWS_A_SECOND / 10 },
    (_, index) => `{"sensor":"s${index % 997}","reading":${index}}\n`,
  ).join('');
  const status = () => server.call<Application>('GET', '/applications/fast');
  const taken = async () => (await status()).pumps[0]?.rows_in ?? 0;
  const [began, before] = [performance.now(), await taken()];
  const lags: number[] = [];
  const feeding = new AbortController();
  const producer = (async () => {
    for (let batch = 1; !feeding.signal.aborted; batch++) {
      await server.call('POST', '/streams/fast/records', rows, 'application/x-ndjson');
      if (batch % 5 === 0) lags.push((await status()).lag_ms);
      await sleep(Math.max(0, began + batch * 100 - performance.now()));
    }
  })();
  await watcher().finally(() => feeding.abort());
  await producer;
  const rate = Math.round((((await taken()) - before) * 1000) / (performance.now() - began));
  console.log(
    `${title}: ${rate} rows a second; lag, ms: median ${percentile(lags, 0.5)}, worst ${percentile(lags, 1)}`,
  );
}

test('a stream of 50,000 rows a second', async ({ page, server }) => {
  test.setTimeout(0);
  await server.deploy(
    'fast',
    `CREATE SOURCE fast (sensor VARCHAR, reading DOUBLE);
     CREATE STREAM smooth (sensor VARCHAR, reading DOUBLE, mean DOUBLE);
     CREATE PUMP average AS INSERT INTO smooth
       SELECT STREAM sensor, reading, AVG(reading) OVER (PARTITION BY sensor ROWS 9 PRECEDING) FROM fast;`,
  );
  const scroll = (turn: number) => page.keyboard.press(turn % 8 < 4 ? 'PageDown' : 'PageUp');
  const grid = page.getByRole('group', { name: /^Rows of/ });
  await feed(server, 'Warming up', () => sleep(10_000));
  await feed(server, 'With no browser', () => sleep(SECONDS * 500));

  await page.goto(`${server.url}/#/applications/fast`);
  await grid.focus();
  await feed(server, 'With its page open', () => watch(page, 'The application’s page', scroll));

  const session = await page.context().newCDPSession(page);
  const crawl = { offline: false, latency: 1000, downloadThroughput: 1000, uploadThroughput: 1000 };
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', crawl);
  await feed(server, 'With a browser that reads 1 KB a second', () => sleep(SECONDS * 500));
  await session.detach();

  await page.goto(`${server.url}/#/editor/fast`);
  await button(page, 'Preview').click();
  await grid.focus();
  await feed(server, 'With a preview open', () => watch(page, 'The preview', scroll));
});

test('a map of 50,000 points', async ({ page, server }) => {
  test.setTimeout(0);
  await server.deploy(
    'crowd',
    `CREATE SOURCE moves (id INTEGER, latitude DOUBLE, longitude DOUBLE, speed DOUBLE);
     CREATE TABLE crowd (id INTEGER PRIMARY KEY, latitude DOUBLE, longitude DOUBLE, speed DOUBLE);
     CREATE PUMP follow AS INSERT INTO crowd SELECT STREAM * FROM moves;`,
  );
  const moves = (count: number) =>
    Array.from({ length: count }, (_, id) => ({
      id,
      latitude: 50 + 2 * Math.random(),
      longitude: 2 + 5 * Math.random(),
      speed: 120 * Math.random(),
    }));
  await server.put('moves', moves(POINTS));
  await expectStored(server, 'SELECT COUNT(*) FROM crowd', POINTS);

  const began = performance.now();
  await page.goto(`${server.url}/#/map/crowd`);
  await expect(page.getByRole('group', { name: 'Legend' })).toContainText('50,000 points');
  console.log(`The map was drawn ${Math.round(performance.now() - began)} ms after its address was opened`);
  await page.getByRole('application').focus();
  const keys = ['ArrowLeft', 'Equal', 'ArrowUp', 'n', 'ArrowRight', 'Minus', 'ArrowDown', 'n'];
  await watch(page, 'The map, panned and zoomed while its points move', async (turn) => {
    await server.put('moves', moves(100));
    await page.keyboard.press(keys[turn % keys.length] ?? '');
  });
});
