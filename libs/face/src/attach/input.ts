const REPORT = /^\x1b\[(?:[IO]$|M...|<|\d+;\d+;\d+M|\?997;|[\d:]+;\d+:3\D)/s;

/** Focus, the mouse and released keys are for the program, but no sign that the user wants to type here. */
export function inputKind(sequence: string): 'keys' | 'reports' {
  return REPORT.test(sequence) ? 'reports' : 'keys';
}
