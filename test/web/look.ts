import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { accessibilityFaults, photograph } from '../rig/browser.ts';

/** It would show as an image and an error, if it were ever taken for markup. */
export const MARKUP = '<img src=x onerror=throw(1)>';

/** A view as it is now has no serious fault of accessibility, and no element that came from text. */
export async function look(page: Page, name: string) {
  await page.locator('.pending').first().waitFor({ state: 'detached' });
  await photograph(page, name);
  expect.soft(await accessibilityFaults(page), name).toEqual([]);
  expect(await page.locator('img[src=x]').count()).toBe(0);
}

export const button = (page: Pick<Page, 'getByRole'>, name: string) =>
  page.getByRole('button', { name, exact: true });

export const sees = (page: Pick<Page, 'getByText'>, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();
