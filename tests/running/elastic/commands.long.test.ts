import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { quiz } from "../../grading/graded-dataset.ts";
import { KEY, startElasticsearch, startKibana } from "./stand-ins.ts";

test("Kibana's rule is run, graded, and exported to a cluster and to a file", async () => {
  vi.stubEnv("ELASTICSEARCH_API_KEY", KEY);
  onTestFinished(() => void vi.unstubAllEnvs());
  const results = [{ data: { success: true, rule: { severity: "high" } } }];
  const kibana = await startKibana([
    200,
    { steps: [{ tool_id: "security.create_detection_rule", results }] },
  ]);
  const cluster = await startElasticsearch();
  const criteria = [{ check: "contains", expected: "high" }];
  const { cli, write, folder } = await quiz([
    { id: "dump", task: { input: "Find dumps." }, truth: { criteria } },
  ]);
  await write(
    "variants/kibana.yaml",
    stringify({
      kibana: kibana.url,
      family: "f",
      agentVersion: "9.3",
      connectorId: "llm",
      providers: ["anthropic"],
      keyEnv: "ELASTICSEARCH_API_KEY",
    }),
  );
  const started = await cli("start", "quiz");
  expect(kibana.requests, started.stderr).toHaveLength(1);

  const exporting = (...more: string[]) =>
    cli("export", "elasticsearch", "quiz", "--provisional", ...more);
  expect((await exporting("--url", cluster.url, "--json")).json).toMatchObject({
    sent: { created: 1 },
  });
  expect([...cluster.documents.values()]).toMatchObject([
    { task: { model: { id: "kibana", provider: "anthropic" } }, evaluator: { score: 1 } },
  ]);
  const again = await exporting("--url", cluster.url);
  expect(again.stdout).toContain("left alone (409): 1.");

  const file = join(folder, "scores.ndjson");
  await exporting("--output", file);
  const [action = ""] = (await readFile(file, "utf8")).split("\n");
  expect(cluster.documents.has(JSON.parse(action).create._id)).toBe(true);
});
