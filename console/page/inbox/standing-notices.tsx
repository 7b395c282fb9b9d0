import type { ReactNode } from "react";
import { describeProblem } from "../../../core/base/errors.ts";
import { count } from "../../../core/results/charts.ts";
import type { Standing } from "../../../schemas/standing.ts";
import { Badge, Card, FailureNotice, Notice, PlainText, Prose } from "../components/index.ts";

const MOST_LISTED = 50;

export function StandingNotices({ standing }: { standing: Standing }): ReactNode {
  const { dataset, hash, paused, cannotRun, newestPin } = standing;
  return (
    <>
      {cannotRun && <FailureNotice title="Nothing can be run or judged" failure={cannotRun} />}
      {paused === "budget" && (
        <Notice tone="warn" title="The budget is spent">
          <Prose text="Raise `budget.usd` in `groundseal.yaml`, then resume. Nothing is lost." />
        </Notice>
      )}
      {paused === "cancelled" && (
        <Notice tone="warn" title="Cancelled">
          Finished runs are kept. Resuming makes only those that are missing.
        </Notice>
      )}
      {newestPin && newestPin.hash !== hash && (
        <Notice>
          <Prose
            text={`The files are not those of version ${newestPin.version}. \`${dataset}@v${newestPin.version}\` still grades against that.`}
          />
        </Notice>
      )}
    </>
  );
}

export function StandingLists({ standing }: { standing: Standing }): ReactNode {
  const { environments, ignoredRecords } = standing;
  const problems = environments.flatMap((environment) => environment.problems);
  const briefs = environments.flatMap(({ name, briefs }) =>
    briefs
      .filter(({ state }) => state === "waiting")
      .map((brief) => `${name}/${brief.case}: ${brief.reason ?? ""}`),
  );
  return (
    <>
      <List title="Problems in the files" lines={problems.map(describeProblem)} />
      <List title="Briefs that wait for a person" lines={briefs} />
      <List title="Records that count for nothing" lines={ignoredRecords.map(describeProblem)} />
    </>
  );
}

function List({ title, lines }: { title: string; lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Card title={title} actions={<Badge tone="warn">{count(lines.length)}</Badge>} flush>
      <ul className="standing-list">
        {lines.slice(0, MOST_LISTED).map((line, at) => (
          <li key={at}>
            <PlainText text={line} limit={600} />
          </li>
        ))}
        {lines.length > MOST_LISTED && (
          <li className="faint">and {count(lines.length - MOST_LISTED)} more</li>
        )}
      </ul>
    </Card>
  );
}
