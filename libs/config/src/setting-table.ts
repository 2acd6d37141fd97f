import { MERGE_METHODS } from '@muster/protocol/hosted';
import {
  apiUrl,
  boolean,
  commandNames,
  controlKey,
  duration,
  hostNames,
  integer,
  oneOf,
  path,
  word,
} from './setting-types.ts';

/** Every setting, with its type, its default and its line of help. */
export const SETTINGS = {
  'attach.prefix': controlKey('ctrl-\\', "The key that comes before Muster's own keys while attached"),
  'bus.server': path('', 'The nats-server to use the next time the bus starts. Empty finds or fetches one'),
  'github.api-url': apiUrl('https://api.github.com', "Where github.com's API is, as behind a proxy"),
  'github.hosts': hostNames('', 'Enterprise servers, besides GH_HOST and those that gh is logged in to'),
  'github.merge-method': oneOf(...MERGE_METHODS)('squash', 'How `muster pr merge` merges'),
  'review.passes': commandNames(
    'code-review,security-review,review',
    "The agents' commands that earn a review badge",
  ),
  'send.continue-after-limit': boolean(false, 'Tell an agent to continue once its usage limit has reset'),
  'send.expiry': duration('7d')('12h', 'How long a prompt waits in the queue before it expires'),
  'sessions.history': integer(0, 100_000)(1000, 'How many dismissed sessions `muster history` keeps'),
  'sessions.kill-grace': duration('1m')('3s', 'How long a program gets to end by itself when it is killed'),
  'sessions.keep-ended': duration('3650d')('7d', 'How long an ended session and its output are kept'),
  'sessions.pause-after': duration('7d')(
    '0',
    'Pause an agent that has been finished for this long. 0 never does',
  ),
  'sessions.shell': path('', "The shell of a plain `muster run`. Empty uses the caller's SHELL"),
  'telegram.api-url': apiUrl(
    'https://api.telegram.org',
    'The Bot API server that the next `muster telegram setup` uses',
  ),
  'workspaces.agent': word(
    'auto',
    'The agent that `muster new` starts. auto takes the first that is installed',
  ),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [N in SettingName]: (typeof SETTINGS)[N]['default'] };
