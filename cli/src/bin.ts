#!/usr/bin/env node
/**
 * The `muster` program. It only loads the CLI's bundle, through V8's code cache: compiling that bundle would
 * otherwise take longer than most commands do.
 */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { ownBuild } from '@muster/config/builds';
import { homeRoot } from '@muster/config/home';
import { ifPresent } from '@muster/system/files';
import { QUICK_BUNDLE, QUICK_COMMANDS } from './quick.ts';

const build = ownBuild();
const argv = process.argv.slice(2);
// The MCP server has a bundle of its own, which no other command should have to read.
const serving = argv.join(' ') === 'mcp' && !process.stdin.isTTY;
const quick = QUICK_COMMANDS.includes(argv[0] ?? '');
const bundle = join(build.folder, serving ? 'mcp.cjs' : quick ? QUICK_BUNDLE : 'cli.cjs');

// One cache for each command, since it holds only the functions that ran. It goes when its build does.
const installed = join(homeRoot(), 'builds', build.id);
const command = COMMAND_NAMES.find((name) => name.split(' ')[0] === argv[0]) ?? 'main';
const cache = join(installed, 'code-cache', `${process.version}-${serving ? 'server' : command}`);

const cachedData = existsSync(cache) ? ifPresent(() => readFileSync(cache)) : undefined;
const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });

process.on('exit', (code) => {
  if (code !== 0 || script.cachedDataRejected === false || !existsSync(installed)) return;
  try {
    mkdirSync(dirname(cache), { recursive: true });
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // The next command is slower without it, and that is all.
  }
});

const cli = { exports: {} as typeof import('./main.ts') };
script.runInThisContext()(cli, cli.exports, require, bundle, build.folder);
// Code from a cache cannot import, and the board is an ES module.
void cli.exports.main(argv, () => import('./board.mjs' as string));
