import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { draftEnvironment } from "../../../core/audit/drafting/draft-environment.ts";
import { provisionalSnapshot } from "../../../core/dataset/integrity/verify.ts";
import { checkpointsOf } from "../../support/checkpoints.ts";
import { startModelServer, type Script, type SeenRequest } from "../../support/model-server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const event = (id: string, minute: number, User: string, CommandLine: string) => ({
  id,
  time: `2024-03-01T10:${minute}:00Z`,
  Computer: "ws-07",
  User,
  CommandLine,
});

export const jsonLines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export const DUMP = "SELECT * FROM events WHERE CommandLine ILIKE '%lsass%'";
export const BACKUP = "SELECT * FROM events WHERE CommandLine ILIKE '%robocopy%'";
export const UNLOCATED = { scenario: "Someone dumped the credentials of ws-07." };

export const GOOD: Record<string, object> = {
  locate: { query: DUMP, verdict: "malicious" },
  task: { question: "An unusual program ran on ws-07 at 10:30. Investigate it." },
  criteria: { facts: [["procdump.exe", "lsass.exe"]], cite: ["e-3"] },
  reference: { queries: [DUMP], reply: { verdict: "malicious", events: ["e-3"] } },
};

export const stageOf = ({ user }: SeenRequest) => /^Stage: (\w+)/.exec(user)?.[1] ?? "";
export const submit = (answer: unknown) => ({ toolCalls: [{ name: "submit", input: { answer } }] });
export const diligent: Script = (request) => submit(GOOD[stageOf(request)]);

/** A dataset with evidence and a drafter, and no case. */
export async function briefedDataset(briefs: Record<string, object>, script = diligent) {
  const place = await temporaryWorkspace();
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const write = (path: string, text: string) => place.write(`datasets/soc/lab/${path}`, text);
  const brief = (id: string, content: object) => write(`briefs/${id}.yaml`, stringify(content));
  const model = (id: string) => ({
    provider: "openai-compatible",
    baseUrl: server.url,
    id,
    family: id,
  });
  const settings = (more: object = {}, writer = "alpha") =>
    place.write(
      "groundseal.yaml",
      stringify({
        models: { writer: model(writer), beta: model("beta"), gamma: model("gamma") },
        ...more,
      }),
    );
  const environment = (more: object = {}) =>
    write(
      "environment.yaml",
      stringify({
        clock: "2024-03-02T00:00:00Z",
        tables: { events: { files: ["evidence/**"], id: "id" } },
        ...more,
      }),
    );
  await settings();
  await environment();
  await place.write(
    "datasets/soc/plan.yaml",
    stringify({
      goal: "Triage.",
      environments: ["lab"],
      drafter: { model: "writer", attempts: 2 },
    }),
  );
  await write(
    "evidence/events.ndjson",
    jsonLines([
      event("e-1", 10, "avery", "notepad.exe notes.txt"),
      event("e-2", 20, "backup", "robocopy.exe D: E:"),
      event("e-3", 30, "blake", "procdump.exe -ma lsass.exe"),
      event("e-4", 40, "avery", "calc.exe"),
    ]),
  );
  for (const [id, content] of Object.entries(briefs)) await brief(id, content);

  const { look, pass, audit } = checkpointsOf(place, "soc");
  return {
    ...place,
    ...{ server, brief, settings, environment, look, pass, audit, writeInLab: write },
    read: (path: string) => readFile(join(place.root, "datasets/soc/lab", path), "utf8"),
    /** Approves the plan if need be, drafts, and returns each brief's standing by its id. */
    async draft() {
      if ((await look()).standing.stage === "plan") await pass({ kind: "plan" });
      const { dataset, statements } = await look();
      const snapshot = provisionalSnapshot(dataset.snapshot, statements);
      await draftEnvironment(place.workspace, { ...dataset, snapshot }, "lab");
      const after = (await look()).standing.environments.flatMap((it) => it.briefs);
      return Object.fromEntries(after.map((it) => [it.case, it]));
    },
  };
}
