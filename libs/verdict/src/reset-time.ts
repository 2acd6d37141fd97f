const DAY = 86_400_000;
const UNITS: Record<string, number> = { d: DAY, h: 3_600_000, m: 60_000, s: 1000 };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CUE = /(?:resets?|try again|retry)\s+(?:at |on |(?<relative>in |after ))?(?<when>.{1,80})/i;
const CLOCK =
  /^(?:(?<month>[a-z]{3})[a-z]* (?<day>\d{1,2})\w*,? (?:\d{4},? )?(?:at )?)?(?<hour>\d{1,2})(?=:| ?[ap]m)(?::(?<minute>\d\d))? ?(?<half>[ap]m)?(?: \((?<zone>[\w/+-]+)\))?/i;

/** When a usage limit ends, from words such as "resets 3pm (Europe/Paris)" or "try again in 2 hours". */
export function resetTime(message: string, now: number): Date | undefined {
  const { relative, when = '' } = CUE.exec(message)?.groups ?? {};
  if (relative) {
    const parts = [...when.toLowerCase().matchAll(/(\d{1,6}(?:\.\d+)?) ?([dhms])/g)];
    const wait = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
    return wait > 0 ? new Date(now + wait) : undefined;
  }
  const { month = '', day, hour, minute = 0, half, zone } = CLOCK.exec(when)?.groups ?? {};
  if (!hour) return undefined;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour);
  // `wall` holds the zone's clock in its UTC fields.
  const wallNow = now + offset(now, zone);
  const wall = new Date(wallNow);
  if (day) wall.setUTCMonth(MONTHS.indexOf(month.toLowerCase()), Number(day));
  wall.setUTCHours(hours, Number(minute), 0, 0);
  if (day && wall.getTime() < wallNow - DAY) wall.setUTCFullYear(wall.getUTCFullYear() + 1);
  const next = wall.getTime() + (!day && wall.getTime() <= wallNow ? DAY : 0);
  return new Date(next - offset(next - offset(now, zone), zone));
}

/** A zone that is not named, or not known, is this machine's. */
function offset(time: number, zone = ''): number {
  const timeZone = zone === 'UTC' || Intl.supportedValuesOf('timeZone').includes(zone) ? zone : undefined;
  const wall = new Date(time).toLocaleString('sv', { timeZone });
  return Date.parse(`${wall.replace(' ', 'T')}Z`) - Math.floor(time / 1000) * 1000;
}
