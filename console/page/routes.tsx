import { lazy, Suspense, type ReactNode } from "react";
import { Route, Switch } from "wouter";
import { CertificatePage } from "./checkpoints/certificate-page.tsx";
import { PlanPage } from "./checkpoints/plan-page.tsx";
import { PushPage } from "./checkpoints/push-page.tsx";
import { WaitingPage } from "./checkpoints/waiting-page.tsx";
import { Empty, links, Loading, Page } from "./components/index.ts";
import { DisputesPage } from "./disputes/disputes-page.tsx";
import { InboxPage } from "./inbox/inbox-page.tsx";
import { PipelinePage } from "./inbox/pipeline-page.tsx";
import { RunPage } from "./runs/run-page.tsx";
import { RunsPage } from "./runs/runs-page.tsx";

// The plotting library is large, so only this view loads it.
const ResultsPage = lazy(async () => ({
  default: (await import("./results/results-page.tsx")).ResultsPage,
}));

export function Routes(): ReactNode {
  return (
    <Switch>
      <Route path="/">
        <InboxPage />
      </Route>
      <Route path="/d/:dataset">
        {({ dataset }) => <PipelinePage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/disputes">
        {({ dataset }) => <DisputesPage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/checkpoint">
        {({ dataset }) => <WaitingPage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/checkpoint/plan">
        {({ dataset }) => <PlanPage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/checkpoint/certify">
        {({ dataset }) => <CertificatePage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/checkpoint/push">
        {({ dataset }) => <PushPage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/runs">
        {({ dataset }) => <RunsPage key={dataset} dataset={dataset} />}
      </Route>
      <Route path="/d/:dataset/runs/:id">
        {({ dataset, id }) => <RunPage key={dataset} dataset={dataset} id={id} />}
      </Route>
      <Route path="/d/:dataset/results">
        {({ dataset }) => (
          <Suspense fallback={<Loading />}>
            <ResultsPage key={dataset} dataset={dataset} />
          </Suspense>
        )}
      </Route>
      <Route>
        <Page title="Not found">
          <Empty title="There is no such page" icon="info">
            <a href={links.inbox()}>Go to the inbox</a>
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
