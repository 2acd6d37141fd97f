import type { Report } from '@muster/protocol/terminal';

/** OSC 9 with a number first is one of ConEmu's commands, such as progress. */
const isNotice = ({ code, data }: Report): boolean =>
  code === 99 || code === 777 || (code === 9 && !/^\d{1,2}(;|$)/.test(data));

/**
 * The notices among a frame's reports that came after `known`. Status picks them out for the notify service,
 * which would otherwise have to read every frame as well.
 */
export function noticesAfter(known: number, reports: readonly Report[]): Report[] {
  return reports.filter((report) => report.seq > known && isNotice(report));
}
