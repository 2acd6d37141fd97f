import { ALERT_KINDS } from '@muster/protocol/alerts';
import { MERGE_METHODS } from '@muster/protocol/hosted';
import {
  apiUrl,
  boolean,
  commandNames,
  controlKey,
  duration,
  hostNames,
  hours,
  integer,
  line,
  oneOf,
  origin,
  path,
  someOf,
  webAddress,
  word,
} from './setting-types.ts';

const alertKinds = someOf(ALERT_KINDS);

/** Every setting, with its type, its default and its line of help. */
export const SETTINGS = {
  'attach.prefix': controlKey('ctrl-\\', "The key that comes before Muster's own keys while attached"),
  'awake.agents': boolean(true, 'Keep the system from sleeping while an agent works'),
  'bus.server': path('', 'The nats-server to use the next time the bus starts. Empty finds or fetches one'),
  'github.api-url': apiUrl('https://api.github.com', "Where github.com's API is, as behind a proxy"),
  'github.hosts': hostNames('', 'Enterprise servers, besides GH_HOST and those that gh is logged in to'),
  'github.merge-method': oneOf(...MERGE_METHODS)('squash', 'How `muster pr merge` merges'),
  'mcp.inject': boolean(true, "Give Claude Code, Codex and OpenCode Muster's tools at each launch"),
  'mcp.send-prompt': boolean(false, 'Offer agents the tool that types a prompt into any other session'),
  'notify.delay': duration('1m')('1s', 'How long an alert waits for others to be folded in with it'),
  'notify.desktop': alertKinds('all', 'The alerts that show on the desktop'),
  'notify.long-command': duration('7d')(
    '30s',
    'How long a command must run in a shell for its end to be an alert',
  ),
  'notify.muted': line(
    '',
    'Workspaces or sessions, with commas between them, whose alerts go only to the feed',
  ),
  'notify.open-with': line('', 'The terminal that a click opens, such as "alacritty -e". Empty finds one'),
  'notify.quiet-hours': hours('', 'When only an attached terminal gets alerts, in local time'),
  'notify.remind-after': duration('7d')('10m', 'When a wait gets its one reminder. 0 gives none'),
  'notify.shell-integration': boolean(true, 'Have new bash, zsh and fish sessions report long commands'),
  'notify.telegram': alertKinds('all', 'The alerts that go to Telegram, once it is paired'),
  'notify.terminal': alertKinds('all', 'The alerts that an attached terminal tells of'),
  'notify.webhook': alertKinds('all', 'The alerts that go to notify.webhook-url'),
  'notify.webhook-format': oneOf(
    'auto',
    'ntfy',
    'slack',
    'json',
  )('auto', 'What the webhook is sent. auto goes by its host'),
  'notify.webhook-url': webAddress('', 'An ntfy topic, a Slack webhook, or any address that takes JSON'),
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
  'web.origin': origin('', 'The address at which a phone reaches the browser viewer, through a tunnel'),
  'web.port': integer(0, 65_535)(0, "The browser viewer's port on loopback. 0 finds a free one and keeps it"),
  'workspaces.agent': word(
    'auto',
    'The agent that `muster new` starts. auto takes the first that is installed',
  ),
  'workspaces.agent-depth': integer(0, 10)(
    2,
    'How deep agents may start workspaces from within such workspaces',
  ),
  'workspaces.agent-limit': integer(0, 1000)(8, 'How many open workspaces agents may have started'),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [N in SettingName]: (typeof SETTINGS)[N]['default'] };
