/** Where a click on a desktop notification leads. */
import type { Home } from '@muster/config/home';
import type { Dispatch } from '@muster/protocol/notify';
import { shellLine } from '@muster/protocol/text';
import { which } from '@muster/system/files';

/** Each runs the words that follow it in a new window. The first two are the user's own choice. */
const LINUX_TERMINALS = [
  ['xdg-terminal-exec'],
  ['x-terminal-emulator', '-e'],
  ['gnome-terminal', '--'],
  ['ptyxis', '--'],
  ['konsole', '-e'],
  ['ghostty', '-e'],
  ['kitty'],
  ['wezterm', 'start', '--'],
  ['alacritty', '-e'],
  ['foot'],
  ['xterm', '-e'],
];

/** A page for the browser, or the arguments of `muster`. With none, that is the board. */
export type Target = { url: string } | { args: string[] };

export function targetOf({ alerts }: Dispatch): Target {
  const [only] = alerts.length === 1 ? alerts : [];
  if (only?.url?.startsWith('https://')) return { url: only.url };
  return { args: only?.session ? ['attach', only.session] : [] };
}

/** The user's terminal may have neither this home nor `muster` on its PATH. */
function musterCommand(home: Home, args: readonly string[]): string[] {
  return [
    'env',
    `MUSTER_HOME=${home.root}`,
    process.execPath,
    home.path('builds/current/muster.cjs'),
    ...args,
  ];
}

/** The command that opens a target. `openWith` is the setting: the start of a shell command. */
export function opener(home: Home, target: Target, openWith: string, platform = process.platform): string[] {
  if ('url' in target) return [platform === 'darwin' ? 'open' : 'xdg-open', target.url];
  const muster = musterCommand(home, target.args);
  if (openWith) return ['sh', '-c', `exec ${openWith} "$@"`, 'sh', ...muster];
  if (platform === 'darwin')
    return appleScript(
      'tell app "Terminal"\nactivate\ndo script (item 1 of argv)\nend tell',
      shellLine(muster),
    );
  const terminal = LINUX_TERMINALS.find(([name = '']) => which(name, process.env.PATH));
  if (terminal) return [...terminal, ...muster];
  throw new Error('No terminal was found to open the session in. Name one in notify.open-with.');
}

/** Texts go in as arguments, so that none of them is read as script. */
export function appleScript(script: string, ...texts: string[]): string[] {
  const lines = ['on run argv', ...script.split('\n'), 'end run'];
  return ['osascript', ...lines.flatMap((line) => ['-e', line]), '--', ...texts];
}
