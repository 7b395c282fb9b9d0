import { onTestFinished } from "vitest";
import pLimit from "p-limit";
import { listDisputes } from "../../../core/audit/disputes/list-disputes.ts";
import { convene } from "../../../core/audit/disputes/convene.ts";
import { importRuns } from "../../../core/results/importing/import-runs.ts";
import { provisionalSnapshot } from "../../../core/dataset/integrity/verify.ts";
import { jsonLines, writeLab } from "../../environments/evidence-workspace.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { startModelServer, type Script } from "../../support/model-server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

export const QUERY = "SELECT account FROM events WHERE action = 'logon'";

export const WRONG_TRUTH = {
  finding: "wrong-truth",
  reason: "Only the backup account logged on.",
  evidence: [{ query: QUERY, quote: "svc-backup" }],
  edit: { action: "correct", value: "no" },
};

export const ON_THE_TASK = { ...WRONG_TRUTH, evidence: [{ quote: "intruder log on" }] };

const calls = (name: string, input: unknown) => ({ toolCalls: [{ name, input }] });

/** Looks at the evidence, answers blind, and then gives this opinion. */
export function member(opinion: unknown): Script {
  return ({ body, toolResults }) => {
    const tools = body.tools.map((tool: any) => tool.function.name);
    if (tools.includes("give_opinion")) return calls("give_opinion", opinion);
    return tools.includes("query") && toolResults.length === 0
      ? calls("query", { query: QUERY })
      : calls("submit", { answer: "no, by my own look" });
  };
}

/** Every key is "yes". All three families reject it on `plain`, and two of them on `close`. */
const ANSWERS = "case,alpha,beta,gamma\nclose,no,no,yes\nplain,no,no,no\nsound,yes,yes,yes\n";

/** The dataset `hunt`, and a stand-in for each of three families. Each call costs $0.11. */
export async function disputedDataset({ hasTables = false } = {}) {
  const place = await temporaryWorkspace();
  const { workspace, write } = place;
  const start = () => startModelServer(member(hasTables ? WRONG_TRUTH : ON_THE_TASK));
  const servers = { oak: await start(), elm: await start(), ash: await start() };
  onTestFinished(async () => {
    for (const server of Object.values(servers)) await server.close();
  });
  const models = Object.fromEntries(
    Object.entries(servers).map(([family, { url }]) => [
      family,
      {
        provider: "openai-compatible",
        id: `${family}-1`,
        family,
        baseUrl: url,
        price: { input: 1000, output: 1000 },
      },
    ]),
  );
  const configure = (settings: object = {}) =>
    write(
      "groundseal.yaml",
      JSON.stringify({ models, council: Object.keys(models), concurrency: 1, ...settings }),
    );
  await configure();

  await writeLab(place, {
    definition: hasTables ? {} : { tables: {} },
    files: { "evidence/events.jsonl": jsonLines({ action: "logon", account: "svc-backup" }) },
    tasks: Object.fromEntries(
      ["close", "plain", "sound"].map((id) => [id, { input: `Did the ${id} intruder log on?` }]),
    ),
  });
  const families = new Map(["alpha", "beta", "gamma"].map((name) => [name, `${name}-family`]));
  const file = await write("../answers.csv", ANSWERS);
  await importRuns(workspace, { dataset: "hunt", file, wide: true, families });
  const checkpoints = checkpointsOf(place, "hunt");

  return {
    ...place,
    ...checkpoints,
    servers,
    configure,
    callCount: () => Object.values(servers).flatMap(({ requests }) => requests).length,
    async sit() {
      const { dataset, statements } = await checkpoints.look();
      const approved = { ...dataset, snapshot: provisionalSnapshot(dataset.snapshot, statements) };
      const options = { turns: pLimit(1), cancellations: 0 };
      await convene(workspace, approved, approved.environments[0]!, options);
    },
    async rulingOn(id: string, where = workspace) {
      return (await listDisputes(where, "hunt", { case: id })).disputes[0]?.council;
    },
  };
}
