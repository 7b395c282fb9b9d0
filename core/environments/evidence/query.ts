import type { Task } from "../../../schemas/case.ts";
import type { QueryResult } from "../../../schemas/query.ts";
import { requireValid, type Dataset, type Environment } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import type { EvidenceView, QueryOptions } from "../engine/engine.ts";
import type { Evidence } from "./evidence.ts";

/** The view for a person, to whom a lack of tables is an error. */
export async function requireView(
  evidence: Evidence,
  dataset: Dataset,
  environment: Environment,
  task?: Task,
): Promise<EvidenceView> {
  requireValid([environment]);
  const view = await evidence.viewOf(dataset, environment, task);
  if (view) return view;
  throw new GroundsealError(
    "usage",
    `Environment ${environment.name} has no tables to query.`,
    `List its evidence under \`tables\` in ${datasetPath(dataset.name, environment.name, ENVIRONMENT_FILE)}.`,
  );
}

export async function requireResult(
  view: EvidenceView,
  text: string,
  options?: QueryOptions,
): Promise<QueryResult> {
  const outcome = await view.query(text, options);
  if (outcome.ok) return outcome.result;
  const hint = "`groundseal query DATASET --environment NAME --describe` lists tables and columns.";
  throw new GroundsealError("invalid-input", outcome.message, hint);
}
