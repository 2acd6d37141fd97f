import { isDeepStrictEqual } from 'node:util';
import type { Context } from '@muster/bus/context';
import { loginEnvironment } from '@muster/system/login';
import { execa } from 'execa';
import { isCloud } from './remote.ts';

type Env = Record<string, string>;

const WANTED = /^(GH_(TOKEN|ENTERPRISE_TOKEN|HOST|CONFIG_DIR)|GITHUB_(TOKEN|ENTERPRISE_TOKEN)|PATH)$/;
const GH_TIMEOUT_MS = 10_000;

const wanted = (env: Env): Env =>
  Object.fromEntries(Object.entries(env).filter(([name]) => WANTED.test(name)));

/** Finds tokens as `gh` would. They stay in this process's memory. */
export class Tokens {
  private offered: Env = {};
  private refused?: string;
  private login?: Promise<Env>;
  private readonly fromGh = new Map<string, Promise<string | undefined>>();
  /** The hosts that gh had no token for. */
  private readonly strangers = new Set<string>();

  constructor(private readonly context: Context) {}

  /**
   * A caller's variables win over a login shell's, and are kept for callers that have none, such as an agent.
   * Says whether they brought anything new.
   */
  offer(env?: Env): boolean {
    if (!env) return false;
    const before = this.offered;
    const kept = Object.entries(before).filter(([, value]) => value !== this.refused);
    this.offered = { ...Object.fromEntries(kept), ...wanted(env) };
    // The user may have logged in to a host since gh was last asked.
    for (const host of this.strangers) this.fromGh.delete(host);
    this.strangers.clear();
    return !isDeepStrictEqual({ ...before, PATH: '' }, { ...this.offered, PATH: '' });
  }

  /** Whether a host is a GitHub. A token goes to no other, whatever a repository names as its remote. */
  async isGitHub(host: string): Promise<boolean> {
    return isCloud(host) || (await this.isNamed(host)) || (await this.askGh(host)) !== undefined;
  }

  async tokenFor(host: string): Promise<string | undefined> {
    const names = isCloud(host)
      ? ['GH_TOKEN', 'GITHUB_TOKEN']
      : ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
    const within = (env: Env): string | undefined => names.map((name) => env[name]?.trim()).find(Boolean);
    const trusted = isCloud(host) || (await this.isNamed(host));
    const variable = trusted ? (within(this.offered) ?? within(await this.variables())) : undefined;
    return variable ?? this.askGh(host);
  }

  /** After a token was missing or refused: the user may have logged in since. */
  lookAgain(refused?: string): void {
    this.refused = refused ?? this.refused;
    this.fromGh.clear();
    this.login = undefined;
  }

  private async isNamed(host: string): Promise<boolean> {
    const listed = this.context.settings()['github.hosts'].split(',');
    return listed.includes(host) || (await this.variables()).GH_HOST?.toLowerCase() === host;
  }

  private async variables(): Promise<Env> {
    this.login ??= loginEnvironment().then(wanted, (error: unknown) => {
      this.context.bus.report(error);
      return {};
    });
    return { ...(await this.login), ...this.offered };
  }

  private askGh(host: string): Promise<string | undefined> {
    const ask = async (): Promise<string | undefined> => {
      // Given the token variables, gh would answer with them for any host at all.
      const { PATH = process.env.PATH, GH_CONFIG_DIR } = await this.variables();
      const options = {
        env: { PATH, GH_CONFIG_DIR },
        stdin: 'ignore',
        timeout: GH_TIMEOUT_MS,
        reject: false,
      } as const;
      const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', host], options);
      const token = failed ? undefined : stdout.trim() || undefined;
      if (!token) this.strangers.add(host);
      return token;
    };
    const answer = this.fromGh.get(host) ?? ask();
    this.fromGh.set(host, answer);
    return answer;
  }
}
