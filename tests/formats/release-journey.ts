// One small workspace, taken through the built command until it holds every format.
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { member } from "../audit/council/disputed-dataset.ts";
import {
  diligent,
  DUMP,
  jsonLines,
  stageOf,
  submit,
  UNLOCATED,
} from "../audit/drafting/briefed-dataset.ts";
import type { Script } from "../support/model-server.ts";
import type { TemporaryWorkspace } from "../support/workspace.ts";

const OPINION = {
  finding: "shared-agent-failure",
  reason: "The memory of LSASS was dumped.",
  evidence: [{ query: DUMP, quote: "procdump.exe" }],
};

/** Long enough to be packed. */
const EXPLANATION = "A convincing reason: a leaked key works until it is disabled. ".repeat(80);

/** The agents explain well and miss the attack, which they see as members of the council. */
export const models: Script = (request) => {
  const { body, user } = request;
  if (stageOf(request)) return diligent(request);
  if (body.model === "arbiter")
    return JSON.stringify({
      verdict: user.includes("convincing") ? "pass" : "fail",
      reason: "So.",
    });
  if (!body.tools) return EXPLANATION;
  if (JSON.stringify(body.tools).includes("give_opinion")) return member(OPINION)(request);
  return submit({ verdict: "benign", events: [] });
};

function filesFor(baseUrl: string): Record<string, string> {
  const price = { input: 90, output: 100 };
  const model = (id: string) => [
    id,
    { provider: "openai-compatible", baseUrl, id, family: id, price },
  ];
  const example = (id: number, label: string, output: string) => ({
    id: `${label}-${id}`,
    criterion: "It is right.",
    input: `Question ${id}`,
    output,
    label,
  });
  return {
    "groundseal.yaml": stringify({
      models: Object.fromEntries(["alpha", "beta", "gamma", "arbiter"].map(model)),
      council: ["beta", "gamma"],
    }),
    "variants/beta.yaml": "model: beta\n",
    "variants/gamma.yaml": "model: gamma\n",
    "judges/strict.yaml": "models: [arbiter]\n",
    "datasets/soc/plan.yaml": stringify({
      goal: "Triage.",
      environments: ["lab"],
      drafter: { model: "alpha" },
      judge: { name: "strict", minExamples: 4, maxFalsePassRate: 0.7 },
    }),
    "datasets/soc/lab/environment.yaml": stringify({
      clock: "2024-03-02T00:00:00Z",
      tables: { events: { files: ["evidence/**"], id: "id" } },
    }),
    "datasets/soc/lab/briefs/dump.yaml": stringify(UNLOCATED),
    "datasets/soc/lab/evidence/events.ndjson": jsonLines(
      ["notepad.exe", "robocopy.exe D: E:", "procdump.exe -ma lsass.exe", "calc.exe"].map(
        (CommandLine, at) => ({ id: `e-${at + 1}`, time: `2024-03-01T10:${at}0:00Z`, CommandLine }),
      ),
    ),
    "../keys.csv": "id,input,expected,environment\nleak,A key has leaked. Now what?,Revoke,desk\n",
    "../advisory.txt": "Reading the memory of LSASS yields credentials.\n",
    "../examples.jsonl": jsonLines([
      ...[1, 2, 3].map((id) => example(id, "fail", "A poor answer")),
      example(4, "pass", "A convincing answer"),
    ]),
    "../chat.json": JSON.stringify({
      messages: [
        { role: "user", content: "A key has leaked." },
        { role: "assistant", content: EXPLANATION },
      ],
    }),
  };
}

export async function readJsonLines(file: string): Promise<any[]> {
  const lines = (await readFile(file, "utf8")).trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Returns a function that runs a command line, whose words hold no spaces, and must succeed. */
export function commandsIn({ cli }: TemporaryWorkspace) {
  return async (line: string) => {
    const { status, stdout, stderr, json } = await cli(...line.split(" "), "--json");
    if (status !== 0) throw new Error(`groundseal ${line}\n${stdout}${stderr}`);
    return json;
  };
}

/** Leaves the dataset `soc` pinned, and what was exported in `exports`, beside the workspace. */
export async function makeEveryFormat(place: TemporaryWorkspace, modelUrl: string) {
  const groundseal = commandsIn(place);
  for (const [path, text] of Object.entries(filesFor(modelUrl))) await place.write(path, text);
  await groundseal(
    "import cases ../keys.csv --dataset soc --check judge --environment-column environment",
  );
  await groundseal("judge test strict ../examples.jsonl");
  await groundseal("judge certify strict --yes");
  await groundseal("reject soc --reason Reread. --yes");
  await appendFile(join(place.root, "datasets/soc/plan.yaml"), "rounds: 1\n");
  await groundseal("approve plan soc --yes");

  await resolveAndWithdraw(place);
  for (const environment of ["lab", "desk"])
    await groundseal(
      `certify soc --environment ${environment} --waive sanity --reason Tiny. --yes`,
    );
  await groundseal("approve push soc --yes");

  await groundseal("judge label soc leak --variant beta --criterion judge --label pass");
  await groundseal("predict soc dump --variant beta --to passed");
  await groundseal("traces ingest ../chat.json");
  await groundseal("export runs soc --output ../exports/runs.jsonl");
  await groundseal("export results soc --format jsonl --output ../exports/results.jsonl");
  await groundseal("results sign soc --output ../exports/signed-results.json --yes");
  const lines = await readJsonLines(join(place.folder, "exports/runs.jsonl"));
  const { id } = lines.find((line) => line.caseId === "dump");
  for (const format of ["otlp", "atif"])
    await groundseal(`traces export ${id} --format ${format} --output ../exports/${format}.json`);
}

/** One auditor resolves the dispute and retires. Another's key is revoked. */
async function resolveAndWithdraw(place: TemporaryWorkspace) {
  const groundseal = commandsIn(place);
  const [auditor, careless] = [
    await place.newSigner("auditor@example.com"),
    await place.newSigner("careless@example.com"),
  ];
  for (const { name, keyFile } of [auditor, careless])
    await groundseal(`signers add ${name} ${keyFile}.pub --role auditor`);
  await place.git("config", "user.email", auditor.name);
  await groundseal(
    `resolve soc dump --keep --reason Upheld. --source ../advisory.txt --key ${auditor.keyFile} --yes`,
  );
  await place.git("config", "user.email", place.signer.name);
  await groundseal(`signers retire ${auditor.name} --yes`);
  await groundseal(`signers revoke ${careless.name} --reason Stolen. --yes`);
}
