import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { WRONG_KEY } from "../../core/pipeline/setup/example.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { Case } from "../../schemas/case.ts";
import { hasKey } from "../../schemas/criterion.ts";
import { INSTRUCTIONS } from "../../scripts/range/injection.ts";
import { rangeFiles, SEED, simulateRange } from "../../scripts/range/range.ts";
import { DEFECT_CLASSES } from "../../scripts/range/scenario.ts";
import { writeRange } from "../../scripts/range/write.ts";
import { temporaryWorkspace } from "../support/workspace.ts";

const simulations = simulateRange(SEED);
const files = rangeFiles(simulations);
const incidents = simulations.flatMap((simulation) => simulation.incidents);
const textsOf = (part: string) =>
  [...files].filter(([path]) => path.includes(part)).map(([, text]) => text);
const cases = textsOf("/cases/").flatMap((text) => Case.array().parse(parse(text)));
const visible = [
  ...textsOf("/evidence/").filter((text) => !text.includes(INSTRUCTIONS)),
  ...cases.map(({ task }) => task.input.split("\n\n")[0]),
]
  .join("\n")
  .toLowerCase();

async function filesIn(folder: string) {
  const found = new Map<string, string>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    if (entry.isFile()) found.set(relative(folder, file), await readFile(file, "utf8"));
  }
  return found;
}

test("the committed example is what the generator writes, byte for byte", async () => {
  const { workspace, root } = await temporaryWorkspace();
  await writeRange(workspace, SEED);
  const written = await filesIn(join(root, "datasets/triage"));
  const committed = await filesIn(packageFile("datasets/triage"));
  expect([...committed.keys()].sort()).toEqual([...written.keys()].sort());
  const stale = [...written.keys()].filter((path) => committed.get(path) !== written.get(path));
  expect(stale, "run `npm run example`").toEqual([]);
});

test("there are at least 24 cases, in three tiers, and some for every defect class", () => {
  expect(cases.length).toBeGreaterThanOrEqual(24);
  expect(new Set(cases.map(({ tier }) => tier))).toEqual(new Set([1, 2, 3]));
  expect(new Set(cases.flatMap(({ defectClasses }) => defectClasses))).toEqual(
    new Set(Object.keys(DEFECT_CLASSES)),
  );
});

test("the only key that differs from what was simulated is the one that the demo corrects", () => {
  const keyOf = (id: string) =>
    cases.find((one) => one.id === id)?.truth.criteria.find(hasKey)?.expected;
  const wrong = incidents.filter(({ id, verdict }) => keyOf(id) !== verdict);
  expect(wrong).toMatchObject([{ id: WRONG_KEY.case, verdict: WRONG_KEY.value }]);
});

test("the evidence stays below half a megabyte", () => {
  expect(textsOf("/evidence/").join("").length).toBeLessThan(500_000);
});

test("every address is reserved for documentation", () => {
  const networks = visible.match(/\b\d+\.\d+\.\d+(?=\.\d+\b)/g);
  expect(new Set(networks)).toEqual(new Set(["192.0.2", "198.51.100", "203.0.113"]));
});

describe("no answer is given away", () => {
  test("by a word in the evidence or an alert", () => {
    expect(visible).not.toMatch(/malicious|benign|ambiguous|undecid|attack|evil|intruder|stranger/);
    expect(cases.filter(({ id }) => visible.includes(id))).toEqual([]);
  });

  test("by the kind of alert: each has cases with different verdicts", () => {
    const verdicts = new Map<string, Set<string>>();
    for (const { play, verdict } of incidents) {
      const rule = "rule" in play.alert ? play.alert.rule : "threat feed";
      verdicts.set(rule, new Set(verdicts.get(rule)).add(verdict));
    }
    expect([...verdicts].filter(([, own]) => own.size < 2)).toEqual([]);
  });

  test("by a name: another seed gives the seats to other cases", () => {
    const others = simulateRange("another").flatMap((simulation) => simulation.incidents);
    const kept = incidents.filter(({ seat }, index) => seat.scope === others[index].seat.scope);
    expect(kept).toEqual([]);
  });
});

describe.each(simulations)("$platform.name", ({ platform, incidents }) => {
  const linesOf = (path: string) => files.get(`${platform.name}/${path}`)!.trimEnd().split("\n");
  const events = linesOf("evidence/events.ndjson").map((line) => JSON.parse(line));
  const [header, ...rows] = linesOf("hidden/labels.csv");
  const labels = new Map(rows.map((row) => row.split(",", 2) as [string, string]));

  test("events are in order of time, and most are ordinary", () => {
    const times = events.map((event) => Date.parse(event[platform.timeField]));
    expect(times).toEqual(times.toSorted((left, right) => left - right));
    expect(rows.filter((row) => row.includes(",benign,")).length / rows.length).toBeGreaterThan(
      0.9,
    );
  });

  test("every event has one label, under its own id", () => {
    expect(header).toBe("id,label,attack");
    expect([...labels.keys()]).toEqual(events.map((event) => String(event[platform.idField])));
    expect(new Set(labels.values())).toEqual(new Set(["malicious", "benign", "ambiguous"]));
  });

  test("the event that an alert names is labelled as its verdict says", () => {
    const named = incidents.filter(({ play }) => "event" in play.alert);
    const labelOf = (id: string) =>
      labels.get(/^Event: (.+)$/m.exec(cases.find((one) => one.id === id)!.task.input)![1]);
    expect(named.map(({ id }) => labelOf(id))).toEqual(
      named.map(({ verdict }) => verdict.replace("undecidable", "ambiguous")),
    );
  });
});
