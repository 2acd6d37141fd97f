import { realpathSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { didYouMean, messageOf, MusterError } from '@muster/protocol/errors';
import { type Format, parseJson, readText, writeJson } from '@muster/store/json';
import { ifPresent } from '@muster/system/files';
import { withLock } from '@muster/system/lock';
import type { Home } from './home.ts';
import { type SettingName, SETTINGS, type Settings } from './setting-table.ts';

export const SETTING_NAMES = Object.keys(SETTINGS).sort() as SettingName[];

export const DEFAULTS = Object.fromEntries(
  SETTING_NAMES.map((name) => [name, SETTINGS[name].default]),
) as Settings;

export function settingNamed(typed: string): SettingName {
  const name = SETTING_NAMES.find((known) => known === typed.toLowerCase());
  if (name) return name;
  const byLastPart = SETTING_NAMES.find((known) => known.endsWith(`.${typed.toLowerCase()}`));
  const hint = didYouMean(byLastPart ?? typed, SETTING_NAMES) || ' `muster config list` shows them all.';
  throw new MusterError('usage', `There is no setting "${typed}".${hint}`);
}

function valueOf(name: SettingName, text: string): Settings[SettingName] {
  const value = SETTINGS[name].read(text.trim());
  if (value === undefined)
    throw new MusterError('usage', `${name} must be ${SETTINGS[name].type}, not "${text}".`);
  return value;
}

/** `{"attach": {"prefix": …}}` means the same as `{"attach.prefix": …}`. */
function flatten(fields: object, prefix = ''): [string, unknown][] {
  return Object.entries(fields).flatMap(([key, value]: [string, unknown]) =>
    typeof value === 'object' && value ? flatten(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

const CHANGES: Format<Partial<Settings>> = {
  version: 1,
  parse: (fields) =>
    Object.fromEntries(
      flatten(fields).map(([key, value]) => [settingNamed(key), valueOf(settingNamed(key), String(value))]),
    ),
};

/** What the user has changed, which is all that is stored. */
export function readChanges(home: Home): Partial<Settings> {
  return parseJson(home.settings, readText(home.settings)?.trim() || '{}', CHANGES);
}

/** Read the settings where they are used, and a change applies at once. A broken file throws. */
export function readSettings(home: Home): Settings {
  return { ...DEFAULTS, ...readChanges(home) };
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
export async function changeSetting(
  home: Home,
  name: SettingName,
  text?: string,
): Promise<Settings[SettingName]> {
  const value = text === undefined ? DEFAULTS[name] : valueOf(name, text);
  const busy = new MusterError('timeout', 'Another command is changing the settings. Try again.');
  home.create();
  await withLock(home.lock('settings'), { timeoutMs: 10_000, busy }, () => {
    const { [name]: _old, ...others } = readChanges(home);
    // People link this file into their dotfiles, and the link must survive.
    const file = ifPresent(() => realpathSync(home.settings)) ?? home.settings;
    return writeJson(file, CHANGES, value === DEFAULTS[name] ? others : { ...others, [name]: value });
  });
  return value;
}
