/** The browser viewer in real Chromium. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { which } from '@muster/system/files';
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { PATIENCE_MS } from './changes.ts';
import { CACHED_TOOLS, SYSTEM_FOLDERS } from './paths.ts';
import type { Rig } from './rig.ts';

export const CHROMIUM = which('chromium', [CACHED_TOOLS, ...SYSTEM_FOLDERS].join(':'));

export const DESK = { viewport: { width: 1360, height: 820 } };
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

export function launchBrowser(rig: Rig) {
  return chromium.launch({ executablePath: CHROMIUM, env: rig.env, args: ['--disable-gpu'] });
}

/** A new browser profile, paired through a link, that shows the page. What goes wrong in it is added to `problems`. */
export async function openPage(
  browser: Browser,
  rig: Rig,
  options: BrowserContextOptions = DESK,
  problems: string[] = [],
) {
  const { url } = await (await rig.bus()).call('web.link', {}, { timeoutMs: PATIENCE_MS });
  const page = await (await browser.newContext({ reducedMotion: 'reduce', ...options })).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
  page.on(
    'console',
    (message) => /Content Security Policy/.test(message.text()) && problems.push(message.text()),
  );
  await page.goto(url);
  await page.getByRole('navigation', { name: 'Sidebar' }).waitFor();
  return page;
}

/** Such as `inbox`, `w/<workspace id>` or `s/<session id>`. */
export async function goTo(page: Page, route: string) {
  await page.evaluate(`location.hash = ${JSON.stringify(`#/${route}`)}`);
}

/** Waits until a Terminal column shows this text. */
export function terminalShows(page: Page, text: string) {
  return page.locator('.xterm-rows', { hasText: text }).first().waitFor();
}

/** What axe finds serious or critical in the page as it is. */
export async function accessibilityFaults(page: Page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
}

/** With `SCREENSHOTS=folder`, keeps a light and a dark picture of the page. */
export async function photograph(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
  }
}
