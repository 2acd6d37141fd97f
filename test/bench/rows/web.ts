/**
 * The browser viewer in headless Chromium. Its times are taken inside the page: an echo has arrived once
 * xterm.js has its bytes, as the terminal viewer's has once its terminal does. Drawing waits for the next frame.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { goTo, launchBrowser, openPage, terminalShows } from '../../rig/browser.ts';
import { Checkout } from '../../rig/checkout.ts';
import type { Rig } from '../../rig/rig.ts';
import { type Figure, inTurns, median, percentile, type Row, timed } from '../bench.ts';
import { attachTo, multiplexers } from '../multiplexers.ts';
import { fill, LINES } from '../output.ts';

const SESSIONS = 50;
const LOADS = 5;
const KEYS = 150;
const PAUSE_MS = 25;
const CHARACTERS = '%&*+';
const ECHO = 'stty raw -echo; echo ready; exec cat -u';

/** Notes when the sidebar and the grid first hold every session. */
const STOPWATCH = `window.usable = new Promise((resolve) => new MutationObserver(() => {
  const counts = ['.entry', '.tile'].map((selector) => document.querySelectorAll(selector).length);
  if (Math.min(...counts) >= ${SESSIONS}) requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, { childList: true, subtree: true }))`;

/** Tells of each message of terminal output, once the page has dealt with it. */
const WIRETAP = `window.WebSocket = class extends WebSocket {
  set onmessage(receive) {
    super.onmessage = receive && ((event) => {
      receive(event);
      if (event.data instanceof ArrayBuffer) window.heard?.(event.data);
    });
  }
}`;

/** Each key sets `echoed`: how long until its echo had arrived, and until it was drawn. */
const ECHO_WATCH = `{
  const rows = document.activeElement.closest('.xterm').querySelector('.xterm-rows');
  addEventListener('keydown', ({ key, timeStamp }) => {
    const count = () => rows.textContent.split(key).length;
    const before = count();
    const arrived = new Promise((resolve) => {
      window.heard = (data) => new Uint8Array(data).at(-1) === key.charCodeAt(0) && data.byteLength < 100 && resolve(performance.now() - timeStamp);
    });
    const drawn = new Promise((resolve) => {
      const observer = new MutationObserver(() => count() > before && (observer.disconnect(), resolve(performance.now() - timeStamp)));
      observer.observe(rows, { childList: true, subtree: true });
    });
    window.echoed = Promise.all([arrived, drawn]);
  }, true);
}`;

async function start(rig: Rig, name: string, script: string, cwd = rig.cwd) {
  const program = { kind: 'command' as const, command: ['sh', '-c', script] };
  return (
    await (await rig.bus()).call('sessions.launch', { name, program, cwd, caller: { cwd, env: rig.env } })
  ).id;
}

function typist(press: (key: string) => Promise<number>) {
  let typed = 0;
  return () => sleep(PAUSE_MS).then(() => press(CHARACTERS[typed++ % CHARACTERS.length]!));
}

/** With an empty cache. */
async function load(page: Page) {
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await page.reload();
  return page.evaluate<number>('usable');
}

export const measure: Row = async (rig) => {
  for (let index = 0; index < SESSIONS; index++) await start(rig, `s${index}`, 'seq 100; exec cat');
  const browser = await launchBrowser(rig);
  try {
    const page = await openPage(browser, rig);
    await goTo(page, 'grid');
    for (const script of [STOPWATCH, WIRETAP]) await page.addInitScript(script);
    const [loads = [], lists = []] = await inTurns(LOADS, [
      () => load(page),
      () => timed(() => rig.ok('ls')),
    ]);

    const { path } = await Checkout.create(rig).workspace('Bench');
    await goTo(page, `s/${await start(rig, 'typed', ECHO, path)}`);
    await terminalShows(page, 'ready');
    const kilobytes = await page.evaluate<number>(
      `performance.getEntries().reduce((sum, { encodedBodySize = 0 }) => sum + encodedBodySize, 0) / 1000`,
    );
    await page.evaluate(ECHO_WATCH);
    const sink = await attachTo(multiplexers(rig)[0], 'attached', ECHO);
    const drawn: number[] = [];
    const typists = [
      typist(async (key) => {
        await page.keyboard.press(key);
        const [arrived, shown] = await page.evaluate<[number, number]>('echoed');
        drawn.push(shown);
        return arrived;
      }),
      typist((key) => timed(() => sink.expect(key, key))),
    ];
    const [echo = 0, attached = 0] = (await inTurns(KEYS, typists)).map(median);
    const note = `drawn after ${median(drawn.splice(0)).toFixed(1)} ms`;

    await start(rig, 'flood', `while :; do cat ${rig.write('flood', fill(LINES.coloured, 8e6))}; done`, path);
    await page.locator('.column').nth(1).locator('.xterm-rows span').nth(20).waitFor();
    const [, attachedBusy = 0] = (await inTurns(KEYS, typists)).map((times) => percentile(times, 0.95));

    const figure = (
      what: string,
      unit: string,
      muster: number,
      peer: Figure['peer'],
      most: number,
      text: string,
    ) => ({
      what: `page, ${what}`,
      unit,
      muster,
      peer,
      target: { text, met: muster <= most },
    });
    return [
      figure(
        `${SESSIONS} sessions`,
        'ms',
        median(loads),
        { name: 'muster ls', value: median(lists) },
        1000,
        'within 1 s',
      ),
      figure(
        'with a terminal',
        'KB',
        kilobytes,
        { name: 'budget', value: 400 },
        400,
        'at most 400 KB compressed',
      ),
      {
        ...figure(
          'key echo, p50',
          'ms',
          echo,
          { name: 'attach', value: attached },
          attached + 5,
          'within 5 ms',
        ),
        note,
      },
      figure(
        'beside a flood, p95',
        'ms',
        percentile(drawn, 0.95),
        { name: 'attach', value: attachedBusy },
        100,
        'drawn within 100 ms',
      ),
    ];
  } finally {
    await browser.close();
  }
};
