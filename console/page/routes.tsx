import type { ReactNode } from "react";
import { Route, Switch } from "wouter";
import { Empty, links, Page } from "./components/index.ts";

export function Routes(): ReactNode {
  return (
    <Switch>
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
