import { readFile, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { consoleIn } from "../../console/support.ts";
import { fillKusto } from "../contract/kusto.ts";
import { CLOCK, EVENTS, SECRET } from "../contract/subject.ts";
import { writeLab } from "../evidence-workspace.ts";
import { startKusto } from "../../stand-ins/kusto/server.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";

const EDITED = EVENTS.with(0, { ...EVENTS[0], note: "edited" });
const FILE = "datasets/hunt/lab/fingerprint.json";
const WEAKER = "weaker than a hash of files";
const WAIVE = ["--waive", "disputes,audit,rounds,sanity", "--reason", "One variant."];
const CERTIFY = ["certify", "hunt", "--environment", "lab", "--yes", ...WAIVE];

const AGENT = `
import { readFileSync } from "node:fs";
const { gateway } = JSON.parse(readFileSync(0, "utf8"));
const reply = await fetch(gateway.url + "/tools/query", {
  method: "POST",
  headers: { authorization: "Bearer " + gateway.token },
  body: JSON.stringify({ query: "events | where note == 'plain'" }),
});
console.log((await reply.json()).rows.length > 0 ? "yes" : "no");
`;

async function hunt() {
  const place = await temporaryWorkspace();
  const kusto = await startKusto({ databases: ["lab"], tokens: { [SECRET]: { lab: "viewer" } } });
  fillKusto(kusto, EVENTS);
  place.env.KUSTO_TOKEN = SECRET;
  const tables = { events: { time: "time" } };
  await writeLab(place, {
    definition: { engine: "kusto", url: kusto.url, database: "lab", clock: CLOCK, tables },
    files: {},
  });
  await place.write("datasets/hunt/plan.yaml", "goal: Hunt.\nenvironments: [lab]\nrounds: 1\n");
  await place.write("variants/reader.mjs", AGENT);
  await place.write(
    "variants/reader.yaml",
    "family: scripted\ncommand: [node, reader.mjs]\nfiles: [reader.mjs]\n",
  );
  async function succeeds(...args: string[]) {
    const finished = await place.cli(...args);
    expect(finished.status, finished.stderr + finished.stdout).toBe(0);
    return { ...finished, text: finished.stdout + finished.stderr };
  }
  async function refuses(code: string, ...args: string[]) {
    const { status, json } = await place.cli(...args, "--json");
    expect([status, json.error?.code], `${args.join(" ")}: ${json.error?.message}`).toEqual([
      3,
      code,
    ]);
    return json.error.message;
  }
  const scores = async (...flags: string[]) =>
    (await succeeds("report", "hunt", "--json", ...flags)).json;
  return { ...place, kusto, succeeds, refuses, scores };
}

test("remote evidence is pinned, refused once it drifts or ages out, and certified anew", async () => {
  const place = await hunt();
  const { kusto, succeeds, refuses, scores, cli, root, git } = place;
  expect((await succeeds("start", "hunt")).text).toContain(`Wrote ${FILE}: 3 rows in 1 table`);
  await succeeds("approve", "plan", "hunt", "--yes");
  const { call } = await consoleIn(place);
  const { audit } = await call("GET /api/checkpoint/certificate", {
    dataset: "hunt",
    environment: "lab",
  });
  expect(audit?.fingerprint).toMatchObject({ rows: 3, caveat: expect.stringContaining(WEAKER) });

  fillKusto(kusto, EDITED);
  expect(await refuses("drifted", ...CERTIFY)).toContain("table events has as many rows as before");
  fillKusto(kusto, EVENTS);
  expect((await succeeds(...CERTIFY)).text).toContain(WEAKER);
  fillKusto(kusto, EDITED);
  await refuses("drifted", "approve", "push", "hunt", "--yes");
  fillKusto(kusto, [...EVENTS, { time: "2025-01-01T00:00:00Z", id: "5", note: "after the clock" }]);
  await succeeds("approve", "push", "hunt", "--yes");

  expect((await succeeds("verify", "hunt", "--json")).json).toMatchObject({
    version: 1,
    unchecked: [],
  });
  expect(await git("grep", "-l", "xxhash64", "--", "certifications")).toContain("v1/certificate-");
  await expect(git("grep", SECRET)).rejects.toThrow();
  expect((await succeeds("report", "hunt", "--html", "report.html")).text).toContain(WEAKER);
  expect(await readFile(join(root, "report.html"), "utf8")).toContain(WEAKER);
  expect(await scores()).toMatchObject({
    pin: {
      fingerprints: [{ environment: "lab", rows: 3, caveat: expect.stringContaining(WEAKER) }],
    },
    variants: [{ runs: 1, passed: 1 }],
  });

  fillKusto(kusto, EVENTS.slice(1));
  expect(await refuses("aged-out", "verify", "hunt")).toContain(
    "table events has lost the oldest 1 of its 3 rows",
  );
  fillKusto(kusto, EDITED);
  for (const command of ["verify", "run", "grade"]) await refuses("drifted", command, "hunt");
  await refuses("drifted", "gate", "hunt", "reader", "--floor", "1=0.5");

  // Deleting the fingerprint does not make the old run one on the new evidence.
  await rm(join(root, FILE));
  expect((await succeeds("start", "hunt")).text).toContain("its runs are stale");
  await succeeds(...CERTIFY);
  await succeeds("approve", "push", "hunt", "--yes");
  expect(await scores()).toMatchObject({
    pin: { version: 2 },
    stale: 1,
    variants: [{ runs: 1, passed: 0 }],
  });
  await refuses("drifted", "verify", "hunt@v1");

  kusto.close();
  const unreachable = await cli("verify", "hunt");
  expect([unreachable.status, unreachable.stderr]).toEqual([
    1,
    expect.stringContaining("--offline"),
  ]);
  expect((await succeeds("verify", "hunt", "--offline")).text).toContain(
    "NOT CHECKED: the remote evidence of lab",
  );
}, 300_000);

test("a run during which the evidence drifts never counts, even once it is restored", async () => {
  const { kusto, succeeds, refuses, scores } = await hunt();
  const isAgents = ({ csl }: { csl: string }) => csl.includes("'plain'");
  kusto.fail({
    status: 500,
    when(request) {
      if (isAgents(request) && kusto.requests.filter(isAgents).length === 1)
        fillKusto(kusto, EDITED);
      return false;
    },
  });
  await refuses("drifted", "approve", "plan", "hunt", "--yes");
  fillKusto(kusto, EVENTS);
  await succeeds("start", "hunt");
  expect((await scores("--provisional")).variants).toMatchObject([{ runs: 1, passed: 1 }]);
}, 300_000);

test("doctor tries a cluster without writing, and says what is wrong", async () => {
  const { kusto, cli, env } = await hunt();
  async function checks() {
    const { json } = await cli("doctor", "--json");
    return json.checks.filter(({ name }: any) => name.startsWith("hunt/lab"));
  }
  expect(await checks()).toMatchObject(
    ["access", "clock", "fingerprint"].map((name) => ({ name: `hunt/lab ${name}`, state: "ok" })),
  );
  expect(kusto.requests.filter(({ csl }) => /^\s*\.(?!show)/.test(csl))).toEqual([]);

  // As a proxy would that drops the options of a request.
  kusto.fail({ status: 500, when: ({ options }) => !delete options.query_now });
  expect((await checks())[1]).toMatchObject({
    state: "problem",
    detail: expect.stringContaining("it answered"),
  });
  env.KUSTO_TOKEN = "expired";
  expect(await checks()).toMatchObject([
    { state: "problem", detail: expect.stringContaining("401"), hint: expect.any(String) },
  ]);
}, 300_000);

test("a simulator whose server no hash covers is held to its tools", async () => {
  const { succeeds, refuses, write, root } = await hunt();
  const modules = await realpath(packageFile("node_modules"));
  const source = await readFile(new URL("../contract/server.mjs", import.meta.url), "utf8");
  const server = await write("servers/lab.mjs", source);
  const definition = {
    engine: "simulator",
    clock: CLOCK,
    command: ["node", server, modules],
    mounts: [modules, join(root, "servers")],
  };
  await write("datasets/hunt/lab/environment.yaml", JSON.stringify(definition));
  await write("datasets/hunt/lab/evidence/events.ndjson", "");
  await rm(join(root, "variants/reader.yaml"));
  expect((await succeeds("approve", "plan", "hunt", "--yes")).text).toContain("4 definitions");
  await succeeds("grade", "hunt", "--provisional");

  await write("servers/lab.mjs", source.replace('"forget"', '"erase"'));
  expect(await refuses("drifted", "grade", "hunt", "--provisional")).toContain(
    "tool forget is gone",
  );
}, 300_000);
