import { Component, type ReactNode } from "react";
import { Button, Notice, Page } from "../components/index.ts";

interface State {
  error?: Error;
}

/** A fault in one view leaves the navigation working. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <Page title="This view failed">
        <Notice tone="bad" title={this.state.error.message} actions={reload}>
          This is a fault in groundseal. What you were writing is kept.
        </Notice>
      </Page>
    );
  }
}
