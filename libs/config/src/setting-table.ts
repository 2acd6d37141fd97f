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
  limit,
  line,
  listOf,
  oneOf,
  origin,
  path,
  someOf,
  target,
  webAddress,
  word,
} from './setting-types.ts';

const alertKinds = someOf(ALERT_KINDS);
const folders = listOf('paths that start with / or ~/', /^~?\/[^*?[\]\p{Cc}]*$/u);

const REGISTRIES =
  'registry.npmjs.org,registry.yarnpkg.com,pypi.org,files.pythonhosted.org,index.crates.io,static.crates.io,proxy.golang.org,sum.golang.org,rubygems.org,index.rubygems.org,repo.maven.apache.org';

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
  'review.agent': target('', 'Who writes `muster review --explain`. Empty takes the first that is installed'),
  'review.passes': commandNames(
    'code-review,security-review,review',
    "The agents' commands that earn a review badge",
  ),
  'sandbox.hidden': folders('', 'What tasks may not read, besides home folders, /tmp and your checkout'),
  'sandbox.pass-env': listOf('names such as NPM_TOKEN or RUST_*', /^\w+\*?$/)(
    '',
    'More variables that tasks get',
  ),
  'sandbox.readable': folders('', 'What tasks may read though it is in a hidden folder, such as a toolchain'),
  'sandbox.registries': listOf('hosts such as pypi.org or *.example.com', /^(\*\.)?\w[\w.-]*(:\d+)?$/)(
    REGISTRIES,
    'What a task may reach with --network',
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
  'tasks.blocked-models': listOf('names such as opus or *-pro', /^\S+$/)(
    '',
    'Models that no task may ask for',
  ),
  'tasks.disabled': listOf('agents', /^[\w-]+$/)('', 'Installed agents that get no tasks'),
  'tasks.keep-content': duration('3650d')(
    '7d',
    "How long a task's prompt, answer and log stay, unless its work is open",
  ),
  'tasks.keep-worktrees': duration('3650d')(
    '7d',
    'The age at which `muster task clean` leaves open work only its branch',
  ),
  'tasks.parallel': integer(1, 64)(4, 'How many tasks run at once'),
  'tasks.parallel-per-agent': integer(1, 64)(2, "How many of one agent's tasks run at once"),
  'tasks.queue': integer(1, 1000)(50, 'How many tasks may wait. More are refused'),
  'tasks.quiet-after': duration('1d')('5m', 'How long a task does nothing before it is shown as quiet'),
  'tasks.remove-applied': boolean(
    true,
    "Remove a task's worktree by itself once its work is applied or merged",
  ),
  'tasks.timeout': duration('1d')('30m', 'How long a task may run'),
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

/** Settings whose names hold a name of the user's choice, in place of each word in capitals. */
export const FAMILIES = {
  'aliases.NAME': target('', 'What `muster delegate NAME` stands for'),
  'budgets.all.runs': limit(1e6)('none', 'Tasks a day, of all agents together'),
  'budgets.AGENT.five-hour': limit(100)(
    90,
    "The percentage of the five-hour window at which an agent's tasks are refused",
  ),
  'budgets.AGENT.minutes': limit(1e6)('none', 'Minutes of tasks a day. The agent `all` means all together'),
  'budgets.AGENT.runs': limit(1e6)(200, 'Tasks a day'),
  'budgets.AGENT.tokens': limit(1e12)(
    'none',
    'Tokens of tasks a day, such as 500k or 2m, less reads from the cache',
  ),
  'budgets.AGENT.weekly': limit(100)(80, 'The same as five-hour, for the weekly window'),
  'budgets.projects.PROJECT.AGENT.five-hour': limit(100)(
    'none',
    "A lower percentage for one project's tasks",
  ),
  'budgets.projects.PROJECT.AGENT.minutes': limit(1e6)(
    'none',
    "Minutes a day in one project, by its folder's name",
  ),
  'budgets.projects.PROJECT.AGENT.runs': limit(1e6)('none', 'Tasks a day in one project'),
  'budgets.projects.PROJECT.AGENT.tokens': limit(1e12)('none', 'Tokens a day in one project'),
  'budgets.projects.PROJECT.AGENT.weekly': limit(100)('none', 'The same for the weekly window'),
};

export type FixedName = keyof typeof SETTINGS;
export type Settings = { [N in FixedName]: (typeof SETTINGS)[N]['default'] } & {
  [name: `aliases.${string}`]: string | undefined;
  [name: `budgets.${string}`]: number | 'none' | undefined;
};
export type SettingName = keyof Settings;
