/** A session's screen as coloured text. It only reads, so it is no viewer and changes nothing. */
import { Preview } from '@muster/face/preview';
import type { Session } from '@muster/protocol/sessions';
import Anser from 'anser';
import { type CSSProperties, memo, type ReactNode, useEffect, useRef, useState } from 'react';
import { bus } from '../client/bus.ts';
import { useIsVisible } from '../state/preferences.ts';
import './screen.css';

function colorOf(name: string | null, exact: string | null): string | undefined {
  if (!name) return undefined;
  if (name === 'ansi-truecolor') return `rgb(${exact})`;
  const index = Number(/^ansi-palette-(\d+)/.exec(name)?.[1]);
  if (Number.isNaN(index)) return `var(--${name})`;
  if (index >= 232) return `rgb(${Array.from({ length: 3 }, () => 8 + 10 * (index - 232)).join()})`;
  const levels = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6);
  return `rgb(${levels.map((level) => level && 55 + 40 * level).join()})`;
}

const Row = memo(function Row({ line }: { line: string }) {
  const parts = Anser.ansiToJson(line, { use_classes: true, remove_empty: true }).map((part, at) => {
    const color = colorOf(part.fg, part.fg_truecolor);
    const background = colorOf(part.bg, part.bg_truecolor);
    const style = { '--ink': color, '--paper': background } as CSSProperties;
    const looks = [
      color && 'inked',
      background && 'papered',
      ...part.decorations.map((each) => `is-${each}`),
    ];
    return (
      <span key={at} className={looks.filter(Boolean).join(' ')} style={style}>
        {part.content}
      </span>
    );
  });
  return <div>{parts}</div>;
});

/** It follows the session only while it is in sight. `rows` keeps that many from the end, with gaps closed up. */
export function Screen({ session, rows = Infinity }: { session: Session; rows?: number }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const preview = useRef<Preview>(undefined);
  const [lines, setLines] = useState<readonly string[]>([]);
  const [intersects, setIntersects] = useState(false);
  const isInSight = useIsVisible() && intersects;

  useEffect(() => {
    const observer = new IntersectionObserver((changes) =>
      setIntersects(changes.at(-1)?.isIntersecting ?? false),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!isInSight) return undefined;
    const own: Preview = new Preview(bus, session, true, () => setLines(own.lines));
    preview.current = own;
    return own.stop;
  }, [isInSight, session.id]);
  useEffect(() => void preview.current?.follows(session), [session]);

  const hasText = lines.map((line) => Anser.ansiToText(line).trim() !== '');
  const used = lines
    .slice(0, hasText.lastIndexOf(true) + 1)
    .filter((_, at) => rows === Infinity || hasText[at] || hasText[at - 1]);
  return (
    <div ref={ref} className="screen">
      {used.slice(-rows).map((line, at) => (
        <Row key={at} line={line} />
      ))}
    </div>
  );
}
