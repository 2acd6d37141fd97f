import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { which } from '@muster/system/files';
import { execa } from 'execa';
import { CACHE, CACHED_TOOLS } from '../rig/paths.ts';

/** Distributions ship older and slower releases, which would flatter Muster. */
const RELEASE = '3.6a';

/** The tmux to measure against: conda-forge's where micromamba can get it, else the one on PATH. */
export async function findTmux() {
  const folder = join(CACHE, `tmux-${RELEASE}`);
  const fetched = join(folder, 'bin/tmux');
  if (!existsSync(fetched)) {
    await execa({
      reject: false,
    })`micromamba create --yes --prefix ${folder} --channel conda-forge tmux=${RELEASE}`;
  }
  const path = existsSync(fetched) ? fetched : which('tmux', `${process.env.PATH}:${CACHED_TOOLS}`);
  if (!path) throw new Error('The benchmark needs tmux. Install it with your package manager.');
  const { stdout } = await execa`${path} -V`;
  return { path, description: `${stdout} from ${path === fetched ? 'conda-forge' : 'PATH'}` };
}
