import type { Input } from '@muster/protocol/catalog';
import { MusterError } from '@muster/protocol/errors';
import { printable } from '@muster/protocol/text';
import { localRef, pushRemote, readRefs } from './refs.ts';
import type { Repository } from './repository.ts';
import { attempt } from './run.ts';

/** How `--porcelain` tells of a ref that was turned down, here or by the remote. */
const REJECTED = /^!\t.*\t\[(remote )?rejected\] \((.*)\)$/m;

/** Pushes one branch under its own name, whatever `push.default` says, and never by force. */
export async function push({ root }: Repository, { branch, env }: Input<'git.push'>): Promise<void> {
  const refs = await readRefs(root, env);
  const remote = pushRemote(refs, branch);
  if (!remote) throw new MusterError('refused', `${root} has no remote. Add one with \`git remote add\`.`);

  const track = refs.config.has(`branch.${branch}.merge`) ? [] : ['--set-upstream'];
  const refspec = `${localRef(branch)}:${localRef(branch)}`;
  const args = ['push', '--porcelain', ...track, '--', remote.name, refspec];
  const { ok, stdout, complaint } = await attempt(root, args, { env });
  if (ok) return;

  const [, byRemote, reason] = REJECTED.exec(stdout) ?? [];
  if (reason && !byRemote) {
    throw new MusterError(
      'refused',
      `${remote.name} has commits on ${branch} that are not here, and Muster never forces a push. Pull them, or push it yourself.`,
    );
  }
  const cause = reason ? printable(reason) : complaint;
  throw new MusterError('failed', `${branch} was not pushed: ${cause}. \`git push\` in ${root} shows more.`);
}
