import { isObject } from "../../../../base/system/json.ts";
import type { Log, TraceFormat, Warn } from "../format.ts";
import { jsonItems } from "../json/json-items.ts";
import { logRecords, recordOf, type LogRecord } from "../json/log-records.ts";
import { logHead } from "../json/log-text.ts";
import { soleRecord } from "../json/parse-record.ts";
import { EvalGrid } from "./eval-grid.ts";
import { resultTrace } from "./result-trace.ts";

const DOCUMENT = /^\s*\{\s*"(evalId|results|version|config)"\s*:/;
const MARKS = [
  /^\s*\{\s*"evalId"/,
  /"(promptIdx|gradingResult|testPassCount)"\s*:/,
  // In JSON Lines, the prompt and the reply come first and may fill the whole head.
  /^\s*\{\s*"provider"\s*:\s*\{\s*"id"[^]*"prompt"\s*:\s*\{\s*"raw"/,
];

/** What `promptfoo eval --output` writes, as JSON or JSON Lines. */
export const promptfoo: TraceFormat = {
  recognises: (head) => MARKS.some((mark) => mark.test(head.toString())),
  async *traces(log, warn) {
    const grid = new EvalGrid();
    for await (const { fields, isCutOff } of results(log, () => undefined))
      if (!isCutOff) grid.add(fields);
    for await (const { fields, place, bytes, isCutOff } of results(log, warn)) {
      // Results are written with the test last, so one that is cut off belongs to no case.
      if (isCutOff) continue;
      if ("prompt" in fields || "response" in fields)
        yield { ...resultTrace(fields, place), ...grid.slotOf(fields), bytes };
      else warn(`${log.name} has no result at ${place}.`);
    }
  },
  alone: {
    async read(part, place) {
      const result = await soleRecord(part);
      return isObject(result) ? resultTrace(result, place) : undefined;
    },
    lacks: ["caseId", "variant", "task", "round"],
  },
};

async function* results(log: Log, warn: Warn): AsyncGenerator<LogRecord> {
  const head = (await logHead(log)).toString();
  if (!DOCUMENT.test(head) || !/"results"\s*:/.test(head)) {
    yield* logRecords(log, warn);
    return;
  }
  const path = /"results"\s*:\s*\{/.test(head) ? ["results", "results"] : ["results"];
  for await (const { index, ...item } of jsonItems(log, path, warn))
    yield recordOf(item, `/${path.join("/")}/${index}`);
}
