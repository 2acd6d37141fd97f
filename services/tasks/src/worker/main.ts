/** `run ID ALLOWANCE` carries a task out. `commit ID [PREVIOUS]` commits its worktree and prints the commit. */
import { mkdirSync, rmSync } from 'node:fs';
import { holdBuild, ownBuild } from '@muster/config/builds';
import { Home } from '@muster/config/home';
import { messageOf } from '@muster/protocol/errors';
import { readJson } from '@muster/store/json';
import { type Allowance, LAUNCH, SITE } from '../job.ts';
import { placesOf } from '../places.ts';
import { commitWork } from './commit.ts';
import { runTask } from './run.ts';
import { Sandbox } from './sandbox.ts';

const [mode, id = '', detail] = process.argv.slice(2);
const home = new Home();
const places = placesOf(home, id);

async function work(): Promise<void> {
  holdBuild(home, ownBuild().id);
  const site = readJson(places.site, SITE);
  const launch = readJson(places.launch, LAUNCH);
  rmSync(places.launch, { force: true });
  if (!site) throw new Error(`${places.site} is missing`);

  // Not recursive, so that it fails if another user has made the folder first.
  rmSync(places.bridge, { recursive: true, force: true });
  mkdirSync(places.bridge, { mode: 0o700 });
  // The library guards the folder that it runs in by putting files there, so that must not be the worktree.
  process.chdir(places.bridge);
  Object.assign(process.env, launch?.proxy, {
    PATH: site.path,
    TMPDIR: places.bridge,
    CLAUDE_CODE_TMPDIR: places.tmp,
  });

  if (mode === 'run' && launch)
    return runTask({ id, site, launch, places, allowance: JSON.parse(detail ?? '') as Allowance });
  if (mode !== 'commit' || !site.origin) throw new Error(`There is nothing to ${mode}`);
  console.log(
    (await commitWork(new Sandbox(site, places), { id, origin: site.origin, places, previous: detail })) ??
      '',
  );
}

try {
  await work();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
rmSync(places.bridge, { recursive: true, force: true });
process.exit();
