// Makes dist/: every package's bundles, and the files that they need beside them. Nothing else is needed at
// run time, so the installed package has no dependencies.
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { QUICK_BUNDLE, QUICK_COMMANDS } from '../cli/src/quick.ts';
import { licenceNotices } from './licences.ts';
import { buildPage } from './page.ts';
import { commandNames, readPackage, workspaceFolders } from './workspace.ts';

const DRAFT = 'node_modules/.cache/muster-dist';
const COPIED = ['hooks', 'skills', 'demo', 'deploy'];
const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];

/** Bundled CommonJS packages call `require`, which an ES module lacks. */
const ESM_BANNER =
  "import{createRequire as $require}from'node:module';const require=$require(import.meta.url);";

const ONLY_QUICK: Plugin = {
  name: 'only quick commands',
  setup: (plugin) =>
    plugin.onLoad({ filter: /\/cli\/src\/commands\// }, ({ path }) =>
      QUICK_COMMANDS.includes(relative('cli/src/commands', path).slice(0, -3)) ? undefined : { contents: '' },
    ),
};

async function bundle(entry: string, name: string): Promise<Metafile> {
  const esm = name.endsWith('.mjs');
  const { metafile } = await build({
    entryPoints: [entry],
    outfile: join(DRAFT, name),
    bundle: true,
    metafile: true,
    platform: 'node',
    target: 'node20.19',
    format: esm ? 'esm' : 'cjs',
    banner: esm ? { js: ESM_BANNER } : {},
    // Names stay, for stack traces and profiles.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 400,
    legalComments: 'none',
    // Loaded only on paths that Muster never takes: Ink's debugger, and oclif's own compiling of commands.
    external: ['./devtools.js', 'typescript', './board.mjs'],
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      COMMAND_NAMES: JSON.stringify(commandNames()),
      ...(esm ? {} : { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' }),
    },
    plugins: [
      ...(name === QUICK_BUNDLE ? [ONLY_QUICK] : []),
      {
        name: 'native addon',
        setup: (plugin) =>
          plugin.onResolve({ filter: /^node-pty$/ }, () => ({
            path: './node-pty/lib/index.js',
            external: true,
          })),
      },
    ],
  });
  return metafile as Metafile;
}

function copyNodePty(): void {
  const filter = (path: string): boolean => !/\.(map|test\.js)$/.test(path);
  for (const part of ['lib', 'package.json', 'LICENSE', ...PLATFORMS.map((name) => `prebuilds/${name}`)]) {
    cpSync(join('node_modules/node-pty', part), join(DRAFT, 'node-pty', part), { recursive: true, filter });
  }
  for (const helper of filesIn(DRAFT).filter((path) => path.endsWith('spawn-helper')))
    chmodSync(helper, 0o755);
}

/** What sandbox-runtime runs inside a sandbox, and would otherwise look for in its own package. */
function copySandboxHelpers(): void {
  const filter = (path: string): boolean => !path.endsWith('.ts');
  for (const part of ['seccomp', 'java-proxy-agent']) {
    const from = join('node_modules/@anthropic-ai/sandbox-runtime/vendor', part);
    cpSync(from, join(DRAFT, 'sandbox', part), { recursive: true, filter });
  }
  for (const helper of filesIn(DRAFT).filter((path) => path.endsWith('apply-seccomp')))
    chmodSync(helper, 0o755);
}

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  return entries.map((entry) => join(entry.parentPath, entry.name)).sort();
}

function stamp(): void {
  const { version } = readPackage('.');
  const hash = createHash('sha256').update(version);
  for (const path of filesIn(DRAFT)) hash.update(relative(DRAFT, path)).update(readFileSync(path));
  const id = hash.digest('hex').slice(0, 12);
  writeFileSync(join(DRAFT, 'build.json'), JSON.stringify({ id, version, time: new Date().toISOString() }));
}

rmSync(DRAFT, { recursive: true, force: true });
const page = buildPage(join(DRAFT, 'page'));
const metafiles = await Promise.all(
  workspaceFolders().flatMap((folder) =>
    Object.entries(readPackage(folder).bundles ?? {}).map(([name, entry]) =>
      bundle(join(folder, entry), name),
    ),
  ),
);
for (const folder of COPIED.filter(existsSync)) cpSync(folder, join(DRAFT, folder), { recursive: true });
copyNodePty();
copySandboxHelpers();
writeFileSync(join(DRAFT, 'THIRD-PARTY-NOTICES.txt'), licenceNotices([...metafiles, await page]));
stamp();
rmSync('dist', { recursive: true, force: true });
renameSync(DRAFT, 'dist');
