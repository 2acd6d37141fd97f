import type { Context } from '@muster/bus/context';
import type { GitSummary } from '@muster/protocol/git';
import { execa } from 'execa';
import { Host, type Target } from './host.ts';
import { type Address, apiOf, hostOf, parseRemote } from './remote.ts';
import type { Tokens } from './tokens.ts';

const SSH_TIMEOUT_MS = 5000;

/** The GitHubs that remotes lead to. */
export class Hosts {
  private readonly hosts = new Map<string, Host>();
  private readonly aliases = new Map<string, Promise<string>>();

  constructor(
    private readonly context: Context,
    private readonly tokens: Tokens,
  ) {}

  all(): Host[] {
    return [...this.hosts.values()];
  }

  /** Where a branch's pull request would be, or in words why it can have none. */
  async targetOf({
    branch,
    remote,
    remotes,
  }: Pick<GitSummary, 'branch' | 'remote' | 'remotes'>): Promise<Target | string> {
    if (!branch) return 'It is on no branch. Check one out first.';
    if (!remote) return 'Its repository has no remote. Add one with `git remote add`.';
    const address = await this.resolve(remote.url);
    if (!address || !(await this.tokens.isGitHub(hostOf(address.origin)))) {
      return `The remote "${remote.name}" is not on GitHub. For an Enterprise server, add its host to the setting github.hosts.`;
    }
    const upstream = await this.resolve(remotes.find(({ name }) => name === 'upstream')?.url ?? '');
    return {
      host: this.hostAt(address.origin),
      branch,
      pushesTo: `${address.owner}/${address.name}`,
      upstream: upstream?.origin === address.origin ? `${upstream.owner}/${upstream.name}` : undefined,
    };
  }

  private hostAt(origin: string): Host {
    const { settings, metrics } = this.context;
    const baseUrl = (): string => apiOf(origin, settings()['github.api-url']);
    const host =
      this.hosts.get(origin) ??
      new Host(hostOf(origin), baseUrl, this.tokens, (points) => metrics.add('github_points_total', points));
    this.hosts.set(origin, host);
    return host;
  }

  /** People with two accounts reach GitHub under an alias from their SSH configuration. */
  private async resolve(url: string): Promise<Address | undefined> {
    const address = parseRemote(url);
    const alias = address && hostOf(address.origin);
    if (!alias || !address.ssh || alias === 'github.com') return address;
    const ask = async (): Promise<string> => {
      const { stdout } = await execa('ssh', ['-G', alias], {
        stdin: 'ignore',
        timeout: SSH_TIMEOUT_MS,
        reject: false,
      });
      return /^hostname (\S+)$/m.exec(stdout ?? '')?.[1] ?? alias;
    };
    const real = this.aliases.get(alias) ?? ask();
    this.aliases.set(alias, real);
    return parseRemote(`${await real}:${address.owner}/${address.name}`);
  }
}
