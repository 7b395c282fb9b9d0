// Records tests/fixtures/histories anew: `npm run record-histories`, after raising REVISION.
import { mkdir, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { historyToJSON } from "@temporalio/common/lib/proto-utils";
import { grade } from "../../core/grading/grades/grade.ts";
import { importCases } from "../../core/grading/importing/import-cases.ts";
import { importRuns } from "../../core/results/importing/import-runs.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import { openLink } from "../../temporal/link.ts";
import { openPipeline, type Pipeline } from "../../temporal/pipeline.ts";
import isolateFromOwnServer from "../global-setup.ts";
import { startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";
import { importQuiz } from "../support/small-dataset.ts";
import { temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";

const FOLDER = packageFile("tests", "fixtures", "histories");
const ignore = (): void => undefined;

/** Every Update, runs, a refused statement, an invalid draft, and a push that fails and is retried. */
async function exercise(pipeline: Pipeline, place: TemporaryWorkspace): Promise<void> {
  const { signer } = place;
  await place.write("groundseal.yaml", "sandbox: none\n");
  await place.write("variants/echo.yaml", "family: scripted\ncommand: [echo, 'yes']\n");
  await pipeline.start("quiz");
  await pipeline.reject("quiz", { signer, reason: "Not yet." });
  await pipeline.approvePlan("quiz", { signer });

  const breakSouth = async (): Promise<void> =>
    void (await place.write("datasets/quiz/south/cases/broken.yaml", "id: s3\n"));
  const waiver = { signer, waive: ["disputes"], reason: "Known." } as const;
  await pipeline
    .certify("quiz", { ...waiver, environment: "south", confirm: breakSouth })
    .catch(ignore);
  await pipeline.start("quiz").catch(ignore);
  await rm(join(place.root, "datasets/quiz/south/cases/broken.yaml"));
  for (const environment of ["north", "south"]) {
    await pipeline.certify("quiz", { ...waiver, environment });
  }

  await place.git("remote", "add", "origin", "../remote.git");
  await pipeline.approvePush("quiz", { signer }).catch(ignore);
  await place.git("init", "--bare", "--quiet", "../remote.git");
  await pipeline.start("quiz");
  await pipeline.run("quiz", { rounds: 2 });
}

/** A judge's test, and its verdicts both in the pipeline and for `grade`. */
async function exerciseJudge(pipeline: Pipeline, place: TemporaryWorkspace): Promise<void> {
  const { workspace, signer, write } = place;
  const server = await startModelServer(() => '{"verdict": "pass"}');
  try {
    const { alias, ...model } = server.model();
    await write("groundseal.yaml", JSON.stringify({ models: { [alias]: model } }));
    await rm(join(place.root, "variants/echo.yaml"));
    await write("judges/strict.yaml", `models: [${alias}]\n`);
    const example = { id: "1", criterion: "Is kind.", input: "Hi", output: "Hello", label: "pass" };
    await pipeline.testJudge({
      judge: "strict",
      file: await write("../kind.jsonl", JSON.stringify(example)),
    });

    const dataset = "essays";
    const answer = async (variant: string): Promise<unknown> =>
      importRuns(workspace, {
        dataset,
        file: await write("../runs.csv", `case,variant,output\n1,${variant},As ${variant} says\n`),
      });
    const file = await write("../essays.csv", "input,expected\nWhy?,Because\n");
    await importCases(workspace, { dataset, file, check: "judge" });
    await answer("alpha");
    await pipeline.approvePlan(dataset, { signer });
    await answer("beta");
    await grade(workspace, dataset, {
      provisional: true,
      fetchVerdicts: (order) => pipeline.fetchVerdicts(order),
    });
  } finally {
    await server.close();
  }
}

/** A brief that code drafts. */
async function exerciseDrafting(
  pipeline: Pipeline,
  { write, signer }: TemporaryWorkspace,
): Promise<void> {
  const events = ["notepad.exe", "procdump.exe"].map((image, at) =>
    JSON.stringify({ id: `e-${at}`, time: `2024-03-01T10:0${at}:00Z`, image }),
  );
  const query = "SELECT * FROM events WHERE image = 'procdump.exe'";
  const tables = { events: { files: ["evidence/*"], id: "id" } };
  const files = {
    "plan.yaml": { goal: "Triage.", environments: ["lab"] },
    "lab/environment.yaml": { clock: "2024-03-02T00:00:00Z", tables },
    "lab/briefs/dump.yaml": { scenario: "A program dumped memory.", verdict: "malicious", query },
  };
  for (const [path, content] of Object.entries(files)) {
    await write(`datasets/soc/${path}`, JSON.stringify(content));
  }
  await write("datasets/soc/lab/evidence/events.ndjson", `${events.join("\n")}\n`);
  await pipeline.approvePlan("soc", { signer });
}

/** With a shared store, runs, grading and the audit go to the shared queues. */
async function exerciseSharing({ root, write, signer }: TemporaryWorkspace): Promise<void> {
  const postgres = await startPostgres();
  process.env.GROUNDSEAL_STORE_URL = postgres.url;
  const workspace = await openWorkspace(root);
  const pipeline = openPipeline(workspace);
  try {
    await write("groundseal.yaml", "sandbox: none\n");
    await write("variants/echo.yaml", "family: scripted\ncommand: [echo, 'yes']\n");
    const file = await write("../shared.csv", "input,expected\nIs it?,yes\nAnd this?,yes\n");
    await importCases(workspace, { dataset: "shared", file });
    await pipeline.approvePlan("shared", { signer });
    await pipeline.run("shared", { rounds: 4, provisional: true });
  } finally {
    await pipeline.close();
    await workspace.close();
    await postgres.cleanup();
  }
}

/** Replay needs none of what names the machine that recorded it. */
function anonymous(json: string): string {
  const history: unknown = JSON.parse(json, (key, value: unknown) => {
    if (key === "identity" || key === "stackTrace") return undefined;
    return typeof value === "string" ? value.replace(`@${hostname()}`, "@host") : value;
  });
  return `${JSON.stringify(history)}\n`;
}

await isolateFromOwnServer();
const place = await temporaryWorkspace({ shared: true });
const pipeline = openPipeline(place.workspace);
const link = await openLink(place.workspace, {});
try {
  await importQuiz(place);
  await exercise(pipeline, place);
  await exerciseJudge(pipeline, place);
  await exerciseDrafting(pipeline, place);
  await pipeline.close();
  await exerciseSharing(place);
  await rm(FOLDER, { recursive: true, force: true });
  await mkdir(FOLDER, { recursive: true });
  let count = 0;
  for await (const { workflowId, runId, type } of link.client.workflow.list()) {
    const history = await link.client.workflow.getHandle(workflowId, runId).fetchHistory();
    await writeFile(join(FOLDER, `${type}-${++count}.json`), anonymous(historyToJSON(history)));
  }
  console.log(`Recorded ${count} histories in ${FOLDER}.`);
} finally {
  await pipeline.close();
  await link.close();
  await place.cleanup();
}
