import type { Example } from "../../../schemas/judge-test.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { contentKey } from "../../base/data.ts";
import { shownCalls, type Question } from "../judges/prompt.ts";

/** Names an example by what a judge reads of it: not by its id, kind, label, spacing or timings. */
export function exampleKey(example: Question): Hash {
  const { criterion, reference = "", input, output } = example;
  return contentKey("example", {
    texts: [criterion, reference, input, output].map((text) =>
      text.normalize("NFC").replace(/\s+/g, " ").trim(),
    ),
    calls: shownCalls(example).map((call) => [call.tool, call.input, call.error ?? call.result]),
  });
}

export function isModelLabelled({ labelledBy = "" }: Example): boolean {
  return /^model(-labell?ed)?$/i.test(labelledBy);
}
