/** The only user of sandbox-runtime, which keeps one policy for each process. Hence a worker for each task. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
// The package's index would also load its own copy of zod.
import { SandboxManager } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-manager.js';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { isErrno } from '@muster/protocol/errors';
import { shellLine } from '@muster/protocol/text';
import type { Site } from '../job.ts';
import type { Places } from '../places.ts';
import { borrowedStores } from '../repository/worktree.ts';
import { HELPERS, SECCOMP } from '../sandbox/available.ts';

export interface Policy {
  writable: string[];
  hosts: string[];
}

export interface Confined {
  child: ChildProcessWithoutNullStreams;
  /** Ends it, and all that it started. */
  kill(): void;
  /** Its exit code, and the last of what it wrote to standard error. */
  ended: Promise<{ code: number | null; complaint: string }>;
}

/** The library lets every sandbox write here, so tasks could meet in it. */
const SHARED = ['/tmp/claude', '/private/tmp/claude'];
const LOOPBACK = ['localhost', '127.0.0.1', '::1'];
/** On macOS a process that has left the group can hold the pipes open. */
const LINGER_MS = 2000;
const MAX_COMPLAINT = 2000;

/**
 * When the worker ends, by whatever means, this ends the command that it was last told of, and the worker's
 * own group, which has the proxy's socat.
 */
const KEEPER =
  'while read -r next; do group=$next; done; [ -z "$group" ] || kill -s KILL -- "-$group"; kill -s KILL 0';

/** By default programs go straight to a local address, and nothing is there. A local model needs the proxy. */
function proxyForLocal(hosts: string[]): string {
  const names = hosts.map((host) => host.replace(/:\d+$/, ''));
  if (!names.some((name) => isIP(name) || name === 'localhost')) return '';
  const direct = names.some((name) => LOOPBACK.includes(name)) ? '' : LOOPBACK.join(',');
  return `export NO_PROXY=${direct} no_proxy=${direct}; `;
}

export class Sandbox {
  private readonly keeper = spawn('/bin/sh', ['-c', KEEPER], { stdio: ['pipe', 'ignore', 'ignore'] });
  private readonly ready: Promise<void>;

  constructor(
    private readonly site: Site,
    private readonly places: Places,
  ) {
    this.ready = SandboxManager.initialize(this.configOf({ writable: [], hosts: [] }));
    // `start` reports a failure.
    void Promise.allSettled([this.ready]);
  }

  /** Calls back with `host:port` each time that one is refused. */
  onBlocked(blocked: (hosts: string[]) => void): void {
    SandboxManager.getSandboxViolationStore().subscribe((violations) =>
      blocked(violations.flatMap(({ line }) => /^deny network-outbound (\S+)/.exec(line)?.[1] ?? [])),
    );
  }

  /** Runs a command in the worktree. The shell around the sandbox gets `env` too, so no task may have shaped it. */
  async start(command: string[], env: Record<string, string>, policy: Policy): Promise<Confined> {
    await this.ready;
    SandboxManager.updateConfig(this.configOf(policy));
    const script = `${proxyForLocal(policy.hosts)}cd ${shellLine([this.places.tree])} && exec ${shellLine(command)}`;
    const [shell = '', ...args] = (await SandboxManager.wrapWithSandboxArgv(script)).argv;
    const child = spawn(shell, args, { env: { ...env, PATH: this.site.path }, detached: true });
    await once(child, 'spawn');
    this.keeper.stdin.write(`${child.pid}\n`);

    const kill = (): void => {
      try {
        process.kill(-Number(child.pid), 'SIGKILL');
      } catch (error) {
        if (!isErrno(error, 'ESRCH', 'EPERM')) throw error;
      }
    };
    let complaint = '';
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (complaint = (complaint + text).slice(-MAX_COMPLAINT)));
    // A program need not read its input.
    child.stdin.on('error', () => child.stdin.destroy());
    const closed = once(child, 'close');
    const ended = once(child, 'exit').then(async () => {
      kill();
      this.keeper.stdin.write('\n');
      await Promise.race([closed, sleep(LINGER_MS)]);
      SandboxManager.cleanupAfterCommand();
      return { code: child.exitCode, complaint: complaint.trim() };
    });
    return { child, ended, kill: () => void (child.exitCode === null && !child.signalCode && kill()) };
  }

  private configOf({ writable, hosts }: Policy): SandboxRuntimeConfig {
    const { site, places } = this;
    const stores = site.origin ? borrowedStores(site.origin) : [];
    return {
      network: { allowedDomains: hosts, deniedDomains: [], strictAllowlist: true },
      filesystem: {
        denyRead: [...site.hidden, ...SHARED.map((folder) => `${folder}/*`)],
        allowRead: [...site.readable, ...stores, HELPERS, places.bridge, places.tree, places.git],
        allowWrite: writable,
        denyWrite: [...SHARED, ...(site.origin ? [join(places.tree, '.git')] : [])],
      },
      seccomp: { applyPath: SECCOMP },
      javaAgentJarPath: join(HELPERS, 'java-proxy-agent/srt-proxy-agent.jar'),
    };
  }
}
