import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect } from 'vitest';
import { CHROMIUM, launchBrowser, openPage } from '../rig/browser.ts';
import { test as base } from '../rig/shared.ts';

interface Fixtures {
  browser: Browser | undefined;
  /** A paired page, at `DESK` size unless told. It is closed with the test, which fails if the page threw. */
  open: (options?: BrowserContextOptions) => Promise<Page>;
}

/** One rig and one Chromium for the whole file. */
export const test = base.extend<Fixtures>({
  browser: [
    async ({ lasting }, use) => {
      const browser = CHROMIUM ? await launchBrowser(lasting) : undefined;
      await use(browser);
      await browser?.close();
    },
    { scope: 'file' },
  ],
  open: async ({ browser, rig, skip }, use) => {
    const problems: string[] = [];
    await use((options) => {
      skip(!browser, 'Chromium is not installed');
      return openPage(browser!, rig, options, problems);
    });
    await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
    expect(problems).toEqual([]);
  },
});
