/** When the quiet hours that hold at `now` end, in local time, or 0 if none do. `hours` is like `22:00-08:00`. */
export function quietUntil(hours: string, now: number): number {
  if (!hours) return 0;
  const [start = 0, stop = 0] = hours.split('-').map((time) => nextTime(time, now));
  return stop < start ? stop : 0;
}

function nextTime(time: string, now: number): number {
  const [hour = 0, minute = 0] = time.split(':').map(Number);
  const today = new Date(now).setHours(hour, minute, 0, 0);
  // By the calendar, since a day on which the clocks change has other than 24 hours.
  return today > now ? today : new Date(now).setHours(hour + 24, minute, 0, 0);
}
