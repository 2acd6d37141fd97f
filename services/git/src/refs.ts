/** A repository's branches and remotes, and what follows from them: the base, and where a branch is pushed. */
import type { Remote } from '@muster/protocol/git';
import { attempt, entries, type Env, git, lines } from './run.ts';

export interface Refs {
  /** Commits by the whole name of each branch, local and remote. */
  oids: Map<string, string>;
  /** Where each remote's HEAD points. */
  links: Map<string, string>;
  config: Map<string, string>;
  remotes: Remote[];
}

export interface Base {
  name: string;
  /** The remote that has it, or would. */
  remote: string | undefined;
  /** The commit to start from and measure against: the remote's, else the local branch's. */
  oid: string | undefined;
  /** The commits of both. */
  tips: string[];
}

const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];

export const localRef = (branch: string): string => `refs/heads/${branch}`;
export const remoteRef = (remote: string, branch: string): string => `refs/remotes/${remote}/${branch}`;

/** A token can stand in an HTTP address as its user or its password. */
const withoutSecrets = (url: string): string =>
  url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1@');

export async function readRefs(cwd: string, env?: Env): Promise<Refs> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const [listed, configured] = await Promise.all([
    git(cwd, ['for-each-ref', format, 'refs/heads', 'refs/remotes'], { env }),
    attempt(cwd, ['config', '-z', '--get-regexp', '^(remote|branch)\\.'], { env }),
  ]);
  const refs: Refs = { oids: new Map(), links: new Map(), config: new Map(), remotes: [] };
  for (const [name = '', oid = '', target] of lines(listed).map((line) => line.split(' '))) {
    if (target) refs.links.set(name, target);
    else refs.oids.set(name, oid);
  }
  for (const [key = '', value = ''] of entries(configured.stdout).map((entry) => entry.split('\n'))) {
    const [, name] = /^remote\.(.+)\.url$/.exec(key) ?? [];
    if (name && !refs.config.has(key)) refs.remotes.push({ name, url: withoutSecrets(value) });
    refs.config.set(key, value);
  }
  return refs;
}

function firstRemote({ remotes }: Refs, ...names: (string | undefined)[]): Remote | undefined {
  return names.map((wanted) => remotes.find(({ name }) => name === wanted)).find(Boolean) ?? remotes[0];
}

export function pushRemote(refs: Refs, branch: string | null): Remote | undefined {
  const keys = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`];
  return firstRemote(refs, ...keys.map((key) => refs.config.get(key)), 'origin');
}

function defaultBranch(refs: Refs, remote: string | undefined): string | undefined {
  const prefix = remoteRef(remote ?? '', '');
  const stated = refs.links.get(`${prefix}HEAD`)?.slice(prefix.length);
  return (
    stated ??
    USUAL_BASES.find((name) => refs.oids.has(prefix + name)) ??
    USUAL_BASES.find((name) => refs.oids.has(localRef(name)))
  );
}

/** `wanted` is a branch, or a remote and a branch. In a fork, the base is the upstream's. */
export function baseOf(refs: Refs, wanted: string | null | undefined): Base | undefined {
  const named = refs.remotes.find(({ name }) => wanted?.startsWith(`${name}/`))?.name;
  const remote = named ?? firstRemote(refs, 'upstream', 'origin')?.name;
  const name = (named ? wanted?.slice(named.length + 1) : wanted) ?? defaultBranch(refs, remote);
  if (!name) return undefined;
  const remotes = remote ? [remote, ...(named ? [] : ['origin'])] : [];
  const tips = [...remotes.map((each) => remoteRef(each, name)), localRef(name)].flatMap(
    (ref) => refs.oids.get(ref) ?? [],
  );
  return { name, remote, oid: tips[0], tips };
}

/** A branch outlives its base when that is merged and deleted, and is then measured against the default one. */
export function livingBase(refs: Refs, wanted: string | null | undefined): Base | undefined {
  return [baseOf(refs, wanted), baseOf(refs, null)].find((base) => base?.oid);
}
