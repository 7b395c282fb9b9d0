import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { clusterAt } from "../../../core/results/exporting/elasticsearch/cluster.ts";
import {
  exportScores,
  scoreOf,
} from "../../../core/results/exporting/elasticsearch/export-scores.ts";
import { sendScores } from "../../../core/results/exporting/elasticsearch/send-scores.ts";
import { ScoreDocument } from "../../../schemas/elastic.ts";
import { exactCase, quiz } from "../../grading/graded-dataset.ts";
import { failure, KEY, PASSWORD, startElasticsearch } from "./stand-ins.ts";

const STREAM = ".kibana-evaluations";
const OPTIONS = { provisional: true, dataStream: STREAM };

beforeEach(() => void vi.stubEnv("ELASTICSEARCH_API_KEY", KEY));
afterEach(() => void vi.unstubAllEnvs());

function send(url: string, count: number) {
  const entries = Array.from({ length: count }, (_, n) =>
    [{ create: { _index: STREAM, _id: `${n}` } }, { "@timestamp": "2024-03-02", n }]
      .map((line) => `${JSON.stringify(line)}\n`)
      .join(""),
  );
  return sendScores(clusterAt(url, 0.001), STREAM, Readable.from(entries));
}

test("each shown case, criterion and round is sent once, until a regrade", async () => {
  const second = { id: "severity-match", check: "contains", expected: "y" };
  const cases = [exactCase("a-secret", "yes"), exactCase("open", "yes", second)];
  const place = await quiz(cases, { rounds: 2, heldBack: ["a-secret"] });
  await place.addRuns([
    { case: "a-secret", output: "no" },
    { case: "open", output: "yes" },
    { case: "open", output: "no", round: 2 },
  ]);
  const cluster = await startElasticsearch();
  async function exportAll() {
    const { entries, ...made } = await exportScores(place.workspace, "quiz", OPTIONS);
    return { ...made, ...(await sendScores(clusterAt(cluster.url), STREAM, entries)) };
  }

  const first = await exportAll();
  expect(first).toMatchObject({
    documents: 4,
    created: 4,
    heldBackCases: 1,
    variants: [{ complete: false }],
  });
  const documents = [...cluster.documents.values()].map((it) => ScoreDocument.parse(it));
  expect(
    documents.map(({ task, evaluator }) => [
      task.repetition_index,
      evaluator.name,
      evaluator.score,
    ]),
  ).toEqual([
    [0, "answer", 1],
    [0, "Severity Match", 1],
    [1, "answer", 0],
    [1, "Severity Match", 0],
  ]);
  expect(documents[0]).toMatchObject({
    run_id: first.variants[0]?.runId,
    example: { id: "open", index: 0, dataset: { name: "quiz" } },
    task: { model: { id: "alpha", family: "alpha-family", provider: null } },
    evaluator: { metadata: { provisional: true } },
  });
  const file = await text((await exportScores(place.workspace, "quiz", OPTIONS)).entries);
  expect(file.match(/\n/g)).toHaveLength(8);
  expect(file).not.toContain("secret");

  expect(await exportAll()).toMatchObject({ created: 0, existing: 4, variants: first.variants });
  await place.addRuns([{ case: "open", output: "yes", round: 3 }]);
  expect(await exportAll()).toMatchObject({ created: 6, existing: 0 });
  await place.writeCases([cases[0]!, exactCase("open", "no", second)]);
  expect(await exportAll()).toMatchObject({ created: 6, existing: 0 });
  expect(cluster.templates).toHaveLength(1);

  await expect(exportScores(place.workspace, "quiz", { dataStream: STREAM })).rejects.toMatchObject(
    { code: "unpinned" },
  );
  await expect(exportScores(place.workspace, "quiz", { dataStream: "A*" })).rejects.toThrow(
    "cannot name a data stream",
  );
});

test("a score is the grade's own, and null only where nothing applies", () => {
  expect(scoreOf({ outcome: "fail", metrics: { score: 0.5 } })).toEqual({
    score: 0.5,
    label: "fail",
  });
  expect(scoreOf({ outcome: "not-applicable" })).toEqual({ score: null, label: "N/A" });
  expect(scoreOf({ outcome: "unsettled" })).toEqual({ score: 0, label: "unsettled" });
});

test("batches outlast 429s and a dropped connection, and only what was put off is sent again", async () => {
  const cluster = await startElasticsearch();
  cluster.upsets.push([429, {}, { "retry-after": "0" }], "drop");
  const busy = new Set([3, 4]);
  cluster.reject = ({ n }) =>
    busy.delete(n) ? failure(429, "es_rejected_execution_exception") : undefined;
  expect(await send(cluster.url, 1500)).toMatchObject({ created: 1500, existing: 0 });
  expect(cluster.batches).toEqual([1000, 2, 500]);
});

test("errors inside a 200 fail the export, and a second one adds only what is missing", async () => {
  const cluster = await startElasticsearch();
  cluster.reject = ({ n }) =>
    [failure(400, "document_parsing_exception", "bad score"), failure(429, "busy")][n];
  await expect(send(cluster.url, 5)).rejects.toThrow(
    "rejected 2 documents, created 3 and had 0 already.\n  400 document_parsing_exception: bad score\n  429 busy",
  );
  cluster.reject = () => undefined;
  cluster.mayManage = false;
  expect(await send(cluster.url, 5)).toMatchObject({ created: 2, existing: 3 });
});

test("a cluster that stays busy, or a reply that is no bulk reply, is an error", async () => {
  const cluster = await startElasticsearch();
  cluster.upsets.push(
    [200, "<html>"],
    ...Array.from({ length: 6 }, () => [429, {}] as [number, object]),
  );
  await expect(send(cluster.url, 1)).rejects.toThrow("not one of Elasticsearch's");
  await expect(send(cluster.url, 1)).rejects.toThrow("in 6 attempts: status 429");
});

test("credentials come from the environment, and no error repeats them", async () => {
  const { url } = await startElasticsearch();
  vi.stubEnv("ELASTICSEARCH_API_KEY", "an-expired-key");
  await expect(send(url, 1)).rejects.toThrow(
    /status 401\): security_exception: ApiKey \[API key\]$/,
  );
  vi.stubEnv("ELASTICSEARCH_API_KEY", "").stubEnv("ELASTICSEARCH_USERNAME", "elastic");
  expect(() => clusterAt(url)).toThrow("ELASTICSEARCH_PASSWORD is not set");
  vi.stubEnv("ELASTICSEARCH_PASSWORD", PASSWORD);
  expect(await send(url, 1)).toMatchObject({ created: 1 });
  expect(() => clusterAt("https://a:b@elastic.invalid")).toThrow("no password");
  expect(() => clusterAt("elastic.invalid:9200")).toThrow("http or https");
});
