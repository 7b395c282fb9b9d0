import assert from "node:assert/strict";
import { DATASET as dataset } from "../workspace.ts";
import type { Read } from "./served.ts";

/** Each turn asks for another page, search, dispute or run, as a person would. */
export type View = (turn: number) => Promise<unknown>;

const PAGE = 50;

/** The calls that the page makes to show each view. */
export async function viewsOf(read: Read): Promise<Record<string, View>> {
  const disputes = await read("GET /api/disputes", { dataset, limit: PAGE });
  const runs = await read("GET /api/runs", { dataset, verdict: "failed", limit: 200 });
  const { variants, total: cases } = await read("GET /api/results/cases", { dataset });
  assert(disputes.total > 0 && runs.total > 0, "The dataset has no dispute or no failed run.");
  assert(runs.items.length <= 200 && disputes.items.length <= PAGE, "A list is not paged.");
  const { passed } = runs.verdicts;

  return {
    inbox: () => read("GET /api/inbox", {}),
    pipeline: () => read("GET /api/pipeline", { dataset }),
    plan: () => read("GET /api/checkpoint/plan", { dataset }),
    certificate: () => read("GET /api/checkpoint/certificate", { dataset, environment: "default" }),
    push: () => read("GET /api/checkpoint/push", { dataset }),
    disputes: () => read("GET /api/disputes", { dataset }),
    "disputes, searched": (turn) => read("GET /api/disputes", { dataset, search: `${turn}` }),
    "one dispute": (turn) =>
      read("GET /api/disputes/case", { dataset, case: inTurn(disputes.items, turn).case }),
    runs: (turn) => read("GET /api/runs", { dataset, offset: (turn * PAGE) % (passed - PAGE) }),
    "runs, filtered": (turn) =>
      read("GET /api/runs", {
        dataset,
        variant: inTurn(variants, turn),
        verdict: inTurn(["passed", "failed"], Math.floor(turn / variants.length)),
        case: inTurn(["", "1", "2", "3", "4"], Math.floor(turn / variants.length / 2)),
      }),
    "one run"(turn) {
      const run = inTurn(runs.items, turn * 5);
      return Promise.all([
        read("GET /api/run", { dataset, id: run.id }),
        read("GET /api/run/steps", { dataset, id: run.id }),
        read("GET /api/runs", { dataset, case: run.case, limit: 200 }),
      ]);
    },
    results: (turn) =>
      Promise.all([
        read("GET /api/results", { dataset }),
        read("GET /api/results/cases", { dataset, offset: turn % (cases - 25), limit: 25 }),
        read("GET /api/results/costly", { dataset }),
      ]),
    "check for changes": () => read("GET /api/revision", {}),
  };
}

function inTurn<const Item>(items: readonly Item[], turn: number): Item {
  const item = items[turn % items.length];
  assert(item !== undefined);
  return item;
}
