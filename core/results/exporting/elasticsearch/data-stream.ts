import { GroundsealError } from "../../../base/errors.ts";
import { causeIn, refusal, type Cluster, type Reply } from "./cluster.ts";

const NAME = /^\.?[a-z0-9][a-z0-9._-]{0,199}$/;

const keyword = { type: "keyword" };
const integer = { type: "integer" };

/** Without these, a first score of 1 would map every score as a whole number. */
const FIELDS = {
  "@timestamp": { type: "date" },
  run_id: keyword,
  experiment_id: keyword,
  "example.id": keyword,
  "example.index": integer,
  "example.dataset.id": keyword,
  "example.dataset.name": keyword,
  "task.repetition_index": integer,
  "task.model.id": keyword,
  "task.model.family": keyword,
  "task.model.provider": keyword,
  "evaluator.name": keyword,
  "evaluator.score": { type: "float" },
  "evaluator.label": keyword,
  "evaluator.explanation": { type: "text" },
  "evaluator.metadata": { type: "flattened" },
};

export function requireDataStreamName(name: string): void {
  if (NAME.test(name)) return;
  throw new GroundsealError(
    "usage",
    `${JSON.stringify(name)} cannot name a data stream.`,
    "After --data-stream, give up to 200 small letters, digits, '.', '_' and '-'.",
  );
}

/** Makes the data stream if it is missing. A template that covers it already is left to apply. */
export async function prepareDataStream(cluster: Cluster, name: string): Promise<void> {
  const create = (): Promise<Reply> => cluster.ask({ method: "PUT", path: ["_data_stream", name] });
  let reply = await create();
  if (causeIn(reply.json).includes("no matching index template")) {
    await addTemplate(cluster, name);
    reply = await create();
  }
  const exists = causeIn(reply.json).includes("resource_already_exists_exception");
  // A key that may only add documents is enough for a data stream that is there.
  if (reply.status < 300 || exists || reply.status === 403) return;
  throw refusal(cluster, `the data stream ${name}`, reply);
}

async function addTemplate(cluster: Cluster, name: string): Promise<void> {
  const body = JSON.stringify({
    index_patterns: [name],
    data_stream: { hidden: name.startsWith(".") },
    // Not 0, where it would clash with the template that Kibana's own evaluations add.
    priority: 1,
    template: { mappings: { properties: FIELDS } },
  });
  const path = ["_index_template", `groundseal-${name}`];
  const reply = await cluster.ask({ method: "PUT", path, body });
  if (reply.status >= 300) throw refusal(cluster, `an index template for ${name}`, reply);
}
