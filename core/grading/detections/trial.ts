import type { QueryResult } from "../../../schemas/query.ts";
import { readAlerts, type Alerts } from "./alerts.ts";
import type { EventId } from "./event-id.ts";
import type { EventScope, Selection } from "./event-scope.ts";
import type { Runnable } from "./execute.ts";
import type { Labels } from "./labels.ts";
import type { Refusal } from "./output.ts";

const MAX_KEPT_ROWS = 1000;

/** What a rule is to find, and where. */
export interface Hunt {
  scope: EventScope;
  labels: Labels;
  /** The malicious events, in the groups that are caught as one. */
  goals: readonly (readonly EventId[])[];
  /** No rule has seen its ids, so none can have copied them. */
  isHidden?: boolean;
}

/** A rule on the evidence as it is, and the means to run it on less. */
export interface Trial extends Alerts, Hunt {
  wanted: ReadonlySet<EventId>;
  /** Ambiguous events, and those of other attacks. They count neither way. */
  neutral: readonly EventId[];
  /** The wanted events and the neutral ones. */
  marked: readonly EventId[];
  /** Throws `RerunFailed` if the rule does not run on them. */
  rowsOn: (selection: Selection) => Promise<QueryResult["rows"]>;
}

export class RerunFailed extends Error {}

export async function tryRule(hunt: Hunt, { run }: Runnable): Promise<Trial | Refusal> {
  const output = await run();
  if (!output.ok) return output;
  const { scope, labels, goals } = hunt;
  const read = await readAlerts(scope, output.result, scope.view.altered && run);
  if (!read.ok) return read;
  const wanted = new Set(goals.flat());
  const neutral = [...labels.byId].flatMap(([id, { meaning }]) =>
    (meaning === "malicious" || meaning === "ambiguous") && !wanted.has(id) ? id : [],
  );
  const rowsOn = rerunner(run, output.result.rows);
  return { ...hunt, ...read, wanted, neutral, marked: [...wanted, ...neutral], rowsOn };
}

/** A short result is kept, since several questions are put to the same one. */
function rerunner(run: Runnable["run"], usual: QueryResult["rows"]): Trial["rowsOn"] {
  const known = new Map([[JSON.stringify({ without: [] }), usual]]);
  return async (selection) => {
    const key = JSON.stringify(selection);
    const earlier = known.get(key);
    if (earlier) return earlier;
    const output = await run(selection);
    if (!output.ok) throw new RerunFailed(output.message);
    if (output.result.rows.length <= MAX_KEPT_ROWS) known.set(key, output.result.rows);
    return output.result.rows;
  };
}
