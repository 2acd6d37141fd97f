/** One column: its bar, its body, and the edge that resizes it. */
import { ArrowLeft, ArrowRight, X } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useRef,
} from 'react';
import { useIsPhone } from '../state/preferences.ts';
import type { Place } from '../state/roster.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button } from '../ui/button.tsx';
import type { ColumnKind, ColumnProps } from './kind.ts';
import { changed, closed, type Column, type Layout, MAX_WIDTH, MIN_WIDTH, moved } from './layout.ts';
import { focusColumn, layoutOf, rearrange, useWanted } from './store.ts';

const DRAGGED = 'application/x-muster-column';
const STEPS: Record<string, number> = { ArrowLeft: -40, ArrowRight: 40 };

export interface Placed {
  place: Place;
  column: Column;
  kind: ColumnKind;
}

function propsOf({ place, column }: Placed): ColumnProps {
  return {
    place,
    params: column.params,
    setParams: (params) => rearrange(place, (layout) => changed(layout, column.key, { params })),
  };
}

/** A column that the user has not sized takes its share of spare room, and gives a little before the strip scrolls. */
function sizeOf({ column, kind }: Placed): CSSProperties {
  if (column.width) return { flex: `0 0 ${column.width}px` };
  return { flex: `1 1 ${kind.width}px`, minWidth: `min(100%, ${0.8 * kind.width}px)` };
}

export function closeColumn(place: Place, key: string): void {
  rearrange(place, (layout) => closed(layout, key));
  focusColumn(place, layoutOf(place).active);
}

export function ColumnTitle(placed: Placed): ReactNode {
  const { Title, icon: Icon, title } = placed.kind;
  if (Title) return <Title {...propsOf(placed)} />;
  return (
    <>
      <Icon className="muted" />
      <span className="clip">{title}</span>
    </>
  );
}

function Edge({ place, column, kind }: Placed): ReactNode {
  const within = (width: number): number => Math.round(Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, width)));
  const resize = (width?: number): void =>
    rearrange(place, (layout) => changed(layout, column.key, { width }));
  const box = ({ currentTarget }: PointerEvent | KeyboardEvent): DOMRect =>
    currentTarget.parentElement?.getBoundingClientRect() ?? new DOMRect();
  return (
    <div
      className="column-edge"
      role="separator"
      tabIndex={0}
      aria-label={`Width of the ${kind.title.toLowerCase()}`}
      aria-orientation="vertical"
      aria-valuemin={MIN_WIDTH}
      aria-valuemax={MAX_WIDTH}
      aria-valuenow={column.width ?? kind.width}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) &&
        resize(within(event.clientX - box(event).left))
      }
      onDoubleClick={() => resize()}
      onKeyDown={(event) => {
        const step = STEPS[event.key];
        if (!step) return;
        event.preventDefault();
        resize(within(box(event).width + step));
      }}
    />
  );
}

export function ColumnFrame({ layout, ...placed }: Placed & { layout: Layout }): ReactNode {
  const { place, column, kind } = placed;
  const ref = useRef<HTMLElement>(null);
  const isPhone = useIsPhone();
  const isWanted = useWanted(({ key }) => key === column.key);
  const isActive = layout.active === column.key;
  const at = layout.columns.indexOf(column);
  const move = (key: string, to: number): void => rearrange(place, (now) => moved(now, key, to));

  useEffect(() => {
    if (!isWanted) return;
    useWanted.setState({ key: undefined });
    // On a phone the focus would bring up the keyboard.
    if (!isPhone)
      (ref.current?.querySelector<HTMLElement>('[data-focus]') ?? ref.current)?.focus({
        preventScroll: true,
      });
    ref.current?.scrollIntoView({ inline: 'nearest' });
  }, [isWanted]);

  return (
    <section
      ref={ref}
      className="column"
      aria-labelledby={isPhone ? undefined : `title-${at}`}
      data-kind={column.kind}
      data-active={isActive}
      tabIndex={-1}
      style={isPhone ? undefined : sizeOf(placed)}
      onFocus={() => isActive || rearrange(place, (now) => ({ ...now, active: column.key }))}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault()}
      onDrop={(event) => move(event.dataTransfer.getData(DRAGGED), at)}
    >
      {!isPhone && (
        <div
          className="column-bar row"
          draggable
          onDragStart={(event) => event.dataTransfer.setData(DRAGGED, column.key)}
        >
          <h2 id={`title-${at}`} className="row grow">
            <ColumnTitle {...placed} />
          </h2>
          <div className="column-tools">
            {at > 0 && (
              <Button
                look="quiet"
                icon={ArrowLeft}
                label="Move left"
                onClick={() => move(column.key, at - 1)}
              />
            )}
            {at < layout.columns.length - 1 && (
              <Button
                look="quiet"
                icon={ArrowRight}
                label="Move right"
                onClick={() => move(column.key, at + 1)}
              />
            )}
            <Button
              look="quiet"
              icon={X}
              label="Close the column"
              onClick={() => closeColumn(place, column.key)}
            />
          </div>
        </div>
      )}
      <div className="column-body">
        <Boundary>
          <kind.Body {...propsOf(placed)} />
        </Boundary>
      </div>
      {!isPhone && <Edge {...placed} />}
    </section>
  );
}
