import { lstatSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Home } from './home.ts';
import { FAMILIES, SETTINGS } from './setting-table.ts';
import { toMilliseconds } from './setting-types.ts';
import { changeSetting, DEFAULTS, readChanges, readSettings, settingNamed } from './settings.ts';

let home;
beforeEach(() => void (home = new Home(mkdtempSync('/tmp/settings-'))));
afterEach(() => rmSync(home.root, { recursive: true }));

test('only changes are stored, and changes at the same time are all kept', async () => {
  await Promise.all([
    changeSetting(home, 'attach.prefix', 'C-a'),
    changeSetting(home, 'sessions.kill-grace', '1s'),
  ]);
  expect(readSettings(home)).toEqual({ ...DEFAULTS, 'attach.prefix': 'ctrl-a', 'sessions.kill-grace': '1s' });
  await changeSetting(home, 'attach.prefix', DEFAULTS['attach.prefix']);
  await changeSetting(home, 'sessions.kill-grace');
  expect(JSON.parse(readFileSync(home.settings, 'utf8'))).toEqual({ format: 1 });
});

test.each([
  ['a byte-order mark and CRLF', '\ufeff{\r\n"attach.prefix": "ctrl-a"\r\n}\r\n\r\n'],
  ['other letter case', '{"Attach.Prefix": "Ctrl+A"}'],
  ['nested names', '{"attach": {"prefix": "ctrl-a"}}'],
])('a file with %s reads as a clean one', (_, text) => {
  writeFileSync(home.settings, text);
  expect(readChanges(home)).toEqual({ 'attach.prefix': 'ctrl-a' });
});

test('a list reads as its items, and null as empty', () => {
  writeFileSync(home.settings, '{"notify.muted": ["spike", "nightly"], "notify.open-with": null}');
  expect(readChanges(home)).toEqual({ 'notify.muted': 'spike,nightly', 'notify.open-with': '' });
});

test.each([
  ['{"attach.prefix": ', 'JSON'],
  ['{"attach.prefx": "ctrl-a"}', 'Did you mean "attach.prefix"?'],
  ['{"attach.prefix": 7}', 'attach.prefix must be a control key'],
])('the broken file %s is named, and left as it is', async (text, cause) => {
  writeFileSync(home.settings, text);
  expect(() => readSettings(home)).toThrow(cause);
  await expect(changeSetting(home, 'sessions.kill-grace', '1s')).rejects.toThrow(home.settings);
  expect(readFileSync(home.settings, 'utf8')).toBe(text);
});

test('a settings file that is a link stays one', async () => {
  writeFileSync(join(home.root, 'dotfile'), '');
  symlinkSync('dotfile', home.settings);
  await changeSetting(home, 'attach.prefix', 'ctrl-a');
  expect(lstatSync(home.settings).isSymbolicLink()).toBe(true);
  expect(readChanges(home)).toEqual({ 'attach.prefix': 'ctrl-a' });
});

test('budgets and aliases take names of the user', async () => {
  await changeSetting(home, settingNamed('Budgets.Projects.My.App.codex.tokens'), '1.1M');
  await changeSetting(home, settingNamed('budgets.codex.runs'), 'None');
  await changeSetting(home, settingNamed('aliases.deep'), 'codex Big-1');
  expect(readChanges(home)).toEqual({
    'budgets.projects.my.app.codex.tokens': 1_100_000,
    'budgets.codex.runs': 'none',
    'aliases.deep': 'codex Big-1',
  });
  for (const text of ['0', '-1', '1.5', 'lots', '101'])
    await expect(changeSetting(home, 'budgets.codex.weekly', text)).rejects.toThrow('must be none, or');
  expect(() => settingNamed('budgets.codex.run')).toThrow('There is no setting');
});

test('a name without its first part gets a "did you mean"', () => {
  expect(() => settingNamed('prefix')).toThrow('Did you mean "attach.prefix"?');
});

test('each default, and whatever else a setting accepts, reads back as itself', () => {
  const texts = fc.oneof(fc.string(), fc.stringMatching(/^(\d{1,3}(ms|s|m)?|C-[a-z]|\/\w+|ON|off)$/));
  for (const setting of Object.values({ ...SETTINGS, ...FAMILIES })) {
    expect(setting.read(String(setting.default))).toBe(setting.default);
    const stable = fc.property(texts, (text) => {
      const value = setting.read(text);
      return value === undefined || setting.read(String(value)) === value;
    });
    fc.assert(stable, { seed: 1 });
  }
});

test('durations have units, and seconds without one', () => {
  expect(['250ms', '1.5s', '2M', '1h', '7d', '30'].map(toMilliseconds)).toEqual([
    250, 1500, 12e4, 36e5, 6048e5, 3e4,
  ]);
  expect(['', '-1s', '5 parsecs', 's'].map(toMilliseconds)).toEqual([NaN, NaN, NaN, NaN]);
});

test('the address that a token goes to is encrypted, or on this machine', () => {
  const { read } = SETTINGS['github.api-url'];
  expect(['https://proxy.example/gh/', 'http://127.0.0.1:8080'].map(read)).toEqual([
    'https://proxy.example/gh',
    'http://127.0.0.1:8080',
  ]);
  expect(['http://proxy.example', 'http://localhost.example', 'https://a@b', ''].filter(read)).toEqual([]);
  expect(SETTINGS['github.hosts'].read('Git.Example.com, b:8443')).toBe('git.example.com,b:8443');
  expect(SETTINGS['github.hosts'].read('https://git.example.com')).toBeUndefined();
});
