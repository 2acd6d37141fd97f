import { realpathSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { didYouMean, messageOf, MusterError } from '@muster/protocol/errors';
import type { ListedSetting } from '@muster/protocol/settings';
import { type Format, parseJson, readText, writeJson } from '@muster/store/json';
import { ifPresent } from '@muster/system/files';
import { withLock } from '@muster/system/lock';
import type { Home } from './home.ts';
import { FAMILIES, type FixedName, type SettingName, SETTINGS, type Settings } from './setting-table.ts';
import type { Setting } from './setting-types.ts';

type Value = NonNullable<Settings[SettingName]>;

export const SETTING_NAMES = Object.keys(SETTINGS).sort() as FixedName[];

export const DEFAULTS = Object.fromEntries(
  SETTING_NAMES.map((name) => [name, SETTINGS[name].default]),
) as Settings;

const MEMBERS = Object.entries(FAMILIES).map(([family, setting]) => {
  const source = family
    .replaceAll('.', '\\.')
    .replace(/AGENT(?=..(five|week))/, '(?!all\\.)$&')
    .replace(/AGENT|NAME/, '[a-z][a-z0-9-]*')
    .replace('PROJECT', '[^/]+');
  return { pattern: new RegExp(`^${source}$`), setting };
});

function find(name: string): Setting<Value> | undefined {
  if (Object.hasOwn(SETTINGS, name)) return SETTINGS[name as FixedName];
  return MEMBERS.find(({ pattern }) => pattern.test(name))?.setting;
}

/** A setting's type, default and help, be it one of a family or not. */
export function describeSetting(name: SettingName): Setting<Value> {
  return find(settingNamed(name)) as Setting<Value>;
}

export function settingNamed(typed: string): SettingName {
  if (find(typed.toLowerCase())) return typed.toLowerCase() as SettingName;
  const byLastPart = SETTING_NAMES.find((known) => known.endsWith(`.${typed.toLowerCase()}`));
  const hint = didYouMean(byLastPart ?? typed, SETTING_NAMES) || ' `muster config list` shows them all.';
  throw new MusterError('usage', `There is no setting "${typed}".${hint}`);
}

function valueOf(name: SettingName, text: string): Value {
  const { read, type } = describeSetting(name);
  const value = read(text.trim());
  if (value === undefined) throw new MusterError('usage', `${name} must be ${type}, not "${text}".`);
  return value;
}

/** `{"attach": {"prefix": …}}` means the same as `{"attach.prefix": …}`. A list reads as its items with commas. */
function flatten(fields: object, prefix = ''): [string, unknown][] {
  return Object.entries(fields).flatMap(([key, value]: [string, unknown]) =>
    typeof value === 'object' && value && !Array.isArray(value)
      ? flatten(value, `${prefix}${key}.`)
      : [[prefix + key, value]],
  );
}

const CHANGES: Format<Partial<Settings>> = {
  version: 1,
  parse: (fields) =>
    Object.fromEntries(
      flatten(fields).map(([key, value]) => [
        settingNamed(key),
        valueOf(settingNamed(key), String(value ?? '')),
      ]),
    ) as Partial<Settings>,
};

/** What the user has changed, which is all that is stored. */
export function readChanges(home: Home): Partial<Settings> {
  return parseJson(home.settings, readText(home.settings)?.trim() || '{}', CHANGES);
}

/** Read the settings where they are used, and a change applies at once. A broken file throws. */
export function readSettings(home: Home): Settings {
  return { ...DEFAULTS, ...readChanges(home) };
}

/** Every setting with its value, and then the families. */
export function listSettings(home: Home): ListedSetting[] {
  const values = readSettings(home);
  return [
    ...(Object.keys(values).sort() as SettingName[]).map((name) => [name, describeSetting(name)] as const),
    ...Object.entries(FAMILIES),
  ].map(([name, { type, default: initial, help }]) => {
    return { name, value: values[name as SettingName] ?? initial, default: initial, type, help };
  });
}

/** For work that must go on, such as a service's: a broken file is reported, and the defaults stand in. */
export function settingsOrDefaults(home: Home, report: (problem: string) => void): Settings {
  try {
    return readSettings(home);
  } catch (error) {
    report(messageOf(error));
    return DEFAULTS;
  }
}

/** Calls back when the settings file changes. Returns a function that stops. */
export function watchSettings(home: Home, changed: () => void): () => void {
  const watcher = watch(home.root, { persistent: false }, (_, name) => {
    if (name === basename(home.settings)) changed();
  });
  return () => watcher.close();
}

/** Sets a value from text, or goes back to the default when there is none. */
export async function changeSetting(home: Home, name: SettingName, text?: string): Promise<Value> {
  const { default: initial } = describeSetting(name);
  const value = text === undefined ? initial : valueOf(name, text);
  const busy = new MusterError('timeout', 'Another command is changing the settings. Try again.');
  home.create();
  await withLock(home.lock('settings'), { timeoutMs: 10_000, busy }, () => {
    const { [name]: _old, ...others } = readChanges(home);
    // People link this file into their dotfiles, and the link must survive.
    const file = ifPresent(() => realpathSync(home.settings)) ?? home.settings;
    return writeJson(file, CHANGES, value === initial ? others : { ...others, [name]: value });
  });
  return value;
}
