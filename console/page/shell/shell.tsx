import type { ReactNode } from "react";
import { useRead } from "../api.ts";
import { FailureNotice, Loaded, Page } from "../components/index.ts";
import { Outbox } from "../disputes/outbox.tsx";
import { usePath } from "../hooks/use-address.ts";
import { SessionContext } from "../hooks/use-session.ts";
import { Routes } from "../routes.tsx";
import { ErrorBoundary } from "./error-boundary.tsx";
import { Sidebar, TopBar } from "./sidebar.tsx";
import { useLiveReading } from "./use-live-reading.ts";
import "./shell.css";

export function Shell(): ReactNode {
  const session = useRead("GET /api/session", {});
  const [path] = usePath();
  if (!session.data) {
    return (
      <main>
        <Page title="Review console">
          <Loaded read={session}>{() => null}</Loaded>
        </Page>
      </main>
    );
  }
  return (
    <SessionContext value={session.data}>
      <div className="shell">
        <TopBar />
        <Sidebar />
        <main>
          <ErrorBoundary key={path}>
            <Routes />
          </ErrorBoundary>
        </main>
        <Outbox />
        <Connection />
      </div>
    </SessionContext>
  );
}

function Connection(): ReactNode {
  const failure = useLiveReading();
  return (
    failure && (
      <div className="disconnected">
        <FailureNotice title="This page is no longer live" failure={failure} />
      </div>
    )
  );
}
