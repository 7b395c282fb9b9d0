import { BulkReply, type ScoresSent } from "../../../../schemas/elastic.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { TryAgain, UNAVAILABLE, withRetries } from "../../../base/http.ts";
import { plural } from "../../../base/values.ts";
import { causeIn, refusal, SAFE_TO_REPEAT, type Cluster, type Reply } from "./cluster.ts";

const BATCH = { entries: 1000, characters: 1 << 20 };
const CAUSES_SHOWN = 5;
const CONFLICT = 409;

const NAME = /^\.?[a-z0-9][a-z0-9._-]{0,199}$/;

interface Outcome {
  entry: string;
  status: number;
  error?: unknown;
}

/** Sends one batch at a time. A document that is rejected keeps no other from being sent. */
export async function sendScores(
  cluster: Cluster,
  dataStream: string,
  entries: AsyncIterable<string>,
): Promise<ScoresSent> {
  await prepareDataStream(cluster, dataStream);
  const sent = { url: cluster.url, created: 0, existing: 0 };
  const causes = new Set<string>();
  let rejected = 0;
  for await (const batch of batchesOf(entries)) {
    for (const outcome of await createPatiently(cluster, batch)) {
      if (outcome.status < 300) sent.created++;
      else if (outcome.status === CONFLICT) sent.existing++;
      else {
        rejected++;
        if (causes.size < CAUSES_SHOWN) causes.add(`  ${outcome.status} ${causeIn(outcome)}`);
      }
    }
  }
  if (rejected === 0) return sent;
  const summary = `${cluster.url} rejected ${plural(rejected, "document")}, created ${sent.created} and had ${sent.existing} already.`;
  throw new GroundsealError(
    "export-failed",
    [summary, ...causes].join("\n"),
    `Remove the cause, or name another --data-stream. ${SAFE_TO_REPEAT}`,
  );
}

async function* batchesOf(entries: AsyncIterable<string>): AsyncGenerator<string[]> {
  let batch: string[] = [];
  let characters = 0;
  for await (const entry of entries) {
    batch.push(entry);
    characters += entry.length;
    if (batch.length < BATCH.entries && characters < BATCH.characters) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

/** A reply of 200 may still put off single documents. Only those are sent again. */
function createPatiently(cluster: Cluster, batch: string[]): Promise<Outcome[]> {
  const isPutOff = ({ status }: Outcome): boolean => UNAVAILABLE.includes(status);
  const settled: Outcome[] = [];
  let left = batch;
  return withRetries(cluster.retries, async (attempt) => {
    const outcomes = await create(cluster, left);
    left = outcomes.filter(isPutOff).map(({ entry }) => entry);
    if (left.length === 0 || attempt === cluster.retries.attempts) return [...settled, ...outcomes];
    settled.push(...outcomes.filter((outcome) => !isPutOff(outcome)));
    throw new TryAgain("Some documents were put off.");
  });
}

async function create(cluster: Cluster, batch: string[]): Promise<Outcome[]> {
  const reply = await cluster.ask({
    method: "POST",
    path: ["_bulk"],
    query: "?require_data_stream=true",
    headers: { "content-type": "application/x-ndjson" },
    body: batch.join(""),
  });
  const items = BulkReply.safeParse(reply.json).data?.items;
  if (items?.length !== batch.length) throw refusal(cluster, "a batch of documents", reply);
  return items.map((item, position) => ({ ...item.create, entry: batch[position] ?? "" }));
}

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
async function prepareDataStream(cluster: Cluster, name: string): Promise<void> {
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
