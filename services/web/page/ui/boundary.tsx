import { messageOf } from '@muster/protocol/errors';
import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';
import { Button } from './button.tsx';
import { Empty } from './parts.tsx';

/** Holds a part that is loaded on use, and keeps its failure from taking the page with it. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return <Suspense>{this.props.children}</Suspense>;
    return (
      <Empty icon={TriangleAlert} title="This could not be shown">
        <p>{this.state.problem}</p>
        <Button onClick={() => location.reload()}>Reload the page</Button>
      </Empty>
    );
  }
}
