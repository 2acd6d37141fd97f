import { isAbsolute } from 'node:path';

export interface Setting<T> {
  /** What a value must be, in words that finish "must be …". */
  type: string;
  default: T;
  help: string;
  /** The value that some text stands for, or nothing if it is not of this type. */
  read(text: string): T | undefined;
}

type Kind<T> = (initial: T, help: string) => Setting<T>;

const kind =
  <T>(type: string, read: Setting<T>['read']): Kind<T> =>
  (initial, help) => ({ type, default: initial, help, read });

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const TRUTH = new Map([
  ...['true', 'on', 'yes'].map((word) => [word, true] as const),
  ...['false', 'off', 'no'].map((word) => [word, false] as const),
]);

export const DURATION = 'a duration such as 500ms, 30s, 5m, 2h or 7d';

/** Milliseconds, or NaN for text that is no duration. A bare number counts seconds, and `1h30m` is a sum. */
export function toMilliseconds(text: string): number {
  const parts = /^[\d.]+$/.test(text) ? [`${text}s`] : text.toLowerCase().split(/(?<=[a-z]) ?(?=\d)/);
  const each = parts.map((part) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?(ms|[smhd])$/.exec(part) ?? [];
    return Number(amount) * (UNIT_MS[unit] ?? NaN);
  });
  return Math.round(each.reduce((sum, part) => sum + part));
}

export const boolean = kind<boolean>('true or false', (text) => TRUTH.get(text.toLowerCase()));

export const duration = (most: string): Kind<string> =>
  kind(`${DURATION}, up to ${most}`, (text) =>
    toMilliseconds(text) <= toMilliseconds(most) ? text : undefined,
  );

export const integer = (least: number, most: number): Kind<number> =>
  kind(`a whole number from ${least} to ${most}`, (text) =>
    /^\d+$/.test(text) && least <= Number(text) && Number(text) <= most ? Number(text) : undefined,
  );

export const oneOf = <const T extends string>(...choices: T[]): Kind<T> =>
  kind(`one of ${choices.join(', ')}`, (text) => choices.find((choice) => choice === text.toLowerCase()));

export const path = kind<string>('an absolute path, or empty', (text) =>
  text === '' || isAbsolute(text) ? text : undefined,
);

export const word = kind<string>('one word', (text) => (/^[\w.-]+$/.test(text) ? text : undefined));

/** Ctrl with H, I, J, M or [ is left out: a terminal sends those for Backspace, Tab, Enter and Esc. */
export const controlKey = kind<string>('a control key such as ctrl-a or ctrl-]', (text) => {
  const [, key] = /^(?:ctrl[-+]|c-|\^)([a-gkln-z\\\]^_])$/.exec(text.toLowerCase()) ?? [];
  return key && `ctrl-${key}`;
});

export const hostNames = kind<string>('host names with commas between them, or empty', (text) => {
  const names = text
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  return names.every((name) => /^\w[\w.-]*(:\d+)?$/.test(name)) ? names.join(',') : undefined;
});

export const commandNames = kind<string>('names with commas between them, or empty', (text) => {
  const names = text.toLowerCase().match(/[^\s,/]+/g) ?? [];
  return names.every((name) => /^[\w-]+$/.test(name)) ? names.join(',') : undefined;
});

/** A token goes there, so it may not cross a network in the clear. */
export const apiUrl = kind<string>('an https address, or an http one on this machine', (text) =>
  /^(https:\/\/\w[\w.-]*|http:\/\/(127\.0\.0\.1|localhost))(:\d+)?(\/[\w./-]*)?$/i.test(text)
    ? text.replace(/\/+$/, '')
    : undefined,
);

/** Browsers keep their cryptography and notifications from any other kind of address. */
export const origin = kind<string>(
  'an https address with no path, an http one on localhost, or empty',
  (text) => {
    const isSecure = /^(https:\/\/\w[\w.-]*|http:\/\/(127\.0\.0\.1|localhost))(:\d+)?\/?$/i.test(text);
    return text && (isSecure && URL.canParse(text) ? new URL(text).origin : undefined);
  },
);

/** The words of a list with commas between them, in lower case. */
export function listIn(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim().toLowerCase())
    .filter(Boolean);
}

export const someOf = (choices: readonly string[]): Kind<string> =>
  kind(`all, none, or some of ${choices.join(', ')}`, (text) => {
    const chosen = listIn(text.replace(/\s+/g, ','));
    const known = chosen.length === 1 ? ['all', 'none', ...choices] : choices;
    return chosen.every((item) => known.includes(item)) ? chosen.join(',') || 'none' : undefined;
  });

export const line = kind<string>('one line of text, or empty', (text) =>
  /\p{Cc}/u.test(text) ? undefined : text,
);

export const webAddress = kind<string>('an http or https address, or empty', (text) =>
  text === '' || (/^https?:\/\/\S+$/i.test(text) && URL.canParse(text)) ? text : undefined,
);

export const hours = kind<string>('two times of day such as 22:00-08:00, or empty', (text) => {
  const times = text.split(/\s*[-–]\s*/).map((time) => time.padStart(5, '0'));
  const valid = new Set(times.filter((time) => /^([01]\d|2[0-3]):[0-5]\d$/.test(time)));
  return text && (times.length === 2 && valid.size === 2 ? times.join('-') : undefined);
});

/** A budget. 0 would refuse every task, which is seldom what is meant by it. */
export const limit = (most: number): Kind<number | 'none'> =>
  kind<number | 'none'>(`none, or a whole number from 1 to ${most}`, (text) => {
    const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([km]?)%?$/.exec(text.toLowerCase()) ?? [];
    const amount = Math.round(Number(digits) * 10 * 1000 ** ['', 'k', 'm'].indexOf(unit)) / 10;
    if (text.toLowerCase() === 'none') return 'none';
    return Number.isInteger(amount) && amount >= 1 && amount <= most ? amount : undefined;
  });

/** The items of a list with commas between them, as they were written. */
export const itemsIn = (text: string): string[] => text.split(/\s*,\s*/).filter(Boolean);

export const listOf = (what: string, item: RegExp): Kind<string> =>
  kind(`${what} with commas between them, or empty`, (text) =>
    itemsIn(text).every((each) => item.test(each)) ? itemsIn(text).join(',') : undefined,
  );

export const target = kind<string>('an agent or "other", then a space and a model if you like', (text) =>
  /^([a-z][a-z0-9-]*( \S+)?)?$/i.test(text) ? text : undefined,
);
