import { Component, type ReactNode } from 'react';
import { Problem } from './Notice';

/** Shows a failure to draw its children in their place, and leaves the rest of the console working. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state = { error: null as Error | null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    return this.state.error ? <Problem error={this.state.error} /> : this.props.children;
  }
}
