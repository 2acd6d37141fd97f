import { execa } from 'execa';

/**
 * Wraps a command in namespaces of its own: a network with only loopback, so that a real agent can reach
 * nothing but the mock model, and a process table that is emptied when the command ends, however it ends.
 */
function wrap(command: string[]) {
  const root = process.getuid?.() === 0;
  // An ordinary user stays who they are, and holds the capabilities only to bring loopback up.
  const user = root ? [] : ['--user', '--map-current-user', '--keep-caps'];
  const drop = root ? [] : ['setpriv', '--inh-caps=-all', '--ambient-caps=-all'];
  // The shell stays as process 1, where it reaps the orphans that Muster makes on purpose.
  const script = 'ip link set lo up && MUSTER_TEST_NAMESPACE=1 "$@"; exit $?';
  const spaces = ['--net', '--pid', '--mount-proc', '--kill-child'];
  return ['unshare', ...user, ...spaces, 'sh', '-c', script, 'sh', ...drop, ...command];
}

/** Where there are no namespaces the command runs as it is, and the tests of real agents skip themselves. */
export async function isolated(command: string[]) {
  const [program = '', ...args] = wrap(['true']);
  const trial = await execa(program, args, { reject: false });
  if (!trial.failed) return wrap(command);
  console.error(
    `No network namespace, so real agents will not run: ${trial.stderr || trial.originalMessage}`,
  );
  return command;
}
