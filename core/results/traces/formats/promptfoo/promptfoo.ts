import { isObject, sha256 } from "../../../../base/data.ts";
import type { Log, TraceFormat, Warn } from "../format.ts";
import { jsonItems } from "../json/json-items.ts";
import { logRecords, recordOf, type LogRecord } from "../json/log-records.ts";
import { logHead } from "../json/log-text.ts";
import { soleRecord } from "../json/parse-record.ts";
import { resultTrace, providerOf, varsOf, keyVariables } from "./result-trace.ts";
import type { Trace } from "../../../../../schemas/trace.ts";
import { countOf, fieldsOf, labelOf, listOf, textOf, type Fields } from "../json/fields.ts";
import { decoded } from "../tool-content.ts";

const DOCUMENT = /^\s*\{\s*"(evalId|results|version|config)"\s*:/;
const MARKS = [
  /^\s*\{\s*"evalId"/,
  /"(promptIdx|gradingResult|testPassCount)"\s*:/,
  // In JSON Lines, the prompt and the reply come first and may fill the whole head.
  /^\s*\{\s*"provider"\s*:\s*\{\s*"id"[^]*"prompt"\s*:\s*\{\s*"raw"/,
];

const ID_NAMES = ["case", "case_id", "caseId", "id"];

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

/**
 * An eval is a grid of tests by columns, each a provider with a prompt. What names a case or a
 * variant depends on the whole of it, so every result is added before any is placed.
 */
class EvalGrid {
  readonly #columnsByProvider = new Map<string, Set<number>>();
  readonly #testsByDescription = new Map<string | undefined, Set<string>>();
  /** Variables that are no part of the task: ids, keys, and what some prompt does not show. */
  readonly #unasked = new Set(ID_NAMES);
  readonly #rounds = new Map<string, number>();

  add(result: Fields): void {
    const vars = varsOf(result);
    addTo(this.#columnsByProvider, providerOf(result), columnOf(result));
    addTo(this.#testsByDescription, descriptionOf(result), sha256(JSON.stringify(vars)));
    for (const name of keyVariables(result)) this.#unasked.add(name);
    // A call that threw is logged with its prompt not filled in.
    if (!result.response) return;
    const shown = promptOf(result).map(({ content }) => textOf(content));
    for (const [name, value] of Object.entries(vars)) {
      const text = labelOf(value)?.trim() ?? "";
      if (!shown.some((message) => message.includes(text))) this.#unasked.add(name);
    }
  }

  /** Each call for the same test and column is its next round. */
  slotOf(result: Fields): Pick<Trace, "caseId" | "variant" | "task" | "round"> {
    const slot = {
      caseId: this.#caseOf(result),
      variant: this.#variantOf(result),
      task: this.#taskOf(result),
    };
    const key = sha256(JSON.stringify(slot));
    const round = (this.#rounds.get(key) ?? 0) + 1;
    this.#rounds.set(key, round);
    return { ...slot, round };
  }

  #caseOf(result: Fields): string | undefined {
    const about = { ...varsOf(result), ...fieldsOf(fieldsOf(result.testCase).metadata) };
    const description = descriptionOf(result);
    const isOwn = this.#testsByDescription.get(description)?.size === 1;
    const [id] = ID_NAMES.flatMap((name) => labelOf(about[name]) ?? []);
    return id ?? (isOwn ? description : undefined);
  }

  /** `promptIdx` counts the columns of all providers. */
  #variantOf(result: Fields): string {
    const provider = providerOf(result);
    const columns = [...(this.#columnsByProvider.get(provider) ?? [])];
    const number = columns.filter((column) => column <= columnOf(result)).length;
    return columns.length > 1 ? `${provider}-prompt-${number}` : provider;
  }

  /** Where prompts are compared, a prompt belongs to the variant and the variables are the task. */
  #taskOf(result: Fields): string | undefined {
    const comparesPrompts = [...this.#columnsByProvider.values()].some(({ size }) => size > 1);
    const asked = Object.entries(varsOf(result)).filter(
      ([name, value]) => !this.#unasked.has(name) && labelOf(value) !== undefined,
    );
    if (comparesPrompts && asked.length > 0) {
      const named = asked.length > 1;
      return asked.map(([name, value]) => (named ? `${name}: ` : "") + textOf(value)).join("\n");
    }
    return labelOf(textOf(promptOf(result).findLast(({ role }) => role === "user")?.content));
  }
}

function addTo<Key, Value>(sets: Map<Key, Set<Value>>, key: Key, value: Value): void {
  sets.set(key, (sets.get(key) ?? new Set<Value>()).add(value));
}

function columnOf(result: Fields): number {
  return countOf(result.promptIdx) ?? 0;
}

function descriptionOf(result: Fields): string | undefined {
  return labelOf(fieldsOf(result.testCase).description);
}

/** A chat prompt is logged as the JSON of its messages. */
function promptOf(result: Fields): Fields[] {
  const content = textOf(fieldsOf(result.prompt).raw);
  const messages = listOf(decoded(content)).map(fieldsOf);
  return messages.some(({ role }) => role === "user") ? messages : [{ role: "user", content }];
}
