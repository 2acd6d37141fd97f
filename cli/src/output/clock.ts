/** A time to come, such as `14:30`, or `Tue 14:30` if it is not today. */
export function clockTime(time: string): string {
  const date = new Date(time);
  const [weekday, month, day] = date.toDateString().split(' ');
  const isSoon = date.getTime() - Date.now() < 6 * 86_400_000;
  const when =
    date.toDateString() === new Date().toDateString() ? '' : isSoon ? `${weekday} ` : `${day} ${month} `;
  return when + date.toTimeString().slice(0, 5);
}
