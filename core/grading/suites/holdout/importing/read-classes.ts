import type { Problem } from "../../../../../schemas/error.ts";
import { LabelMeaning } from "../../../../../schemas/labels.ts";
import { GroundsealError } from "../../../../base/errors.ts";
import { quote, unique } from "../../../../base/values.ts";
import { badInput, readPairs, type ImportHoldoutOptions } from "./input.ts";
import type { SourceCorpus } from "./source-corpus.ts";

export interface Classes {
  /** By the id that an event came with. */
  byId: ReadonlyMap<string, string>;
  /** Of the classes that occur. */
  meanings: ReadonlyMap<string, LabelMeaning>;
}

/** Each event's class, from the path that it came by or from the labels file. */
export async function readClasses(
  { parts }: SourceCorpus,
  options: ImportHoldoutOptions & { id: string },
): Promise<Classes> {
  const byId = new Map<string, string>();
  const problems: Problem[] = [];
  function label(id: string, written: string, place: Omit<Problem, "message">): void {
    const className = written.toLowerCase();
    const earlier = byId.get(id) ?? className;
    if (earlier === className) byId.set(id, className);
    else problems.push({ ...place, message: `${quote(id)} is already labelled ${earlier}` });
  }

  for (const { path, className, ids } of parts) {
    if (className !== undefined) for (const id of ids) label(id, className, { path });
  }
  const { labels: path } = options;
  if (path !== undefined) {
    const known = new Set(parts.flatMap(({ ids }) => ids));
    for await (const { line, left, right } of readPairs(
      path,
      [
        [options.id, "id"],
        ["label", "class"],
      ],
      options,
    )) {
      if (!known.has(left)) {
        problems.push({ path, line, message: `the corpus has no event ${quote(left)}` });
      } else if (right !== "") label(left, right, { path, line });
    }
  }
  if (problems.length > 0) throw badInput(problems);
  return { byId, meanings: meaningsOf(unique(byId.values()).sort(), options) };
}

function meaningsOf(
  classes: readonly string[],
  { tp = [], fp = [], neither = [] }: ImportHoldoutOptions,
): Map<string, LabelMeaning> {
  const refuse = (message: string): Error =>
    new GroundsealError("usage", message, "Give each class to one of --tp, --fp and --neither.");
  const stated = new Map<string, LabelMeaning>();
  for (const [names, meaning] of [
    [tp, "malicious"],
    [fp, "benign"],
    [neither, "ambiguous"],
  ] as const) {
    for (const name of names.map((written) => written.toLowerCase())) {
      if ((stated.get(name) ?? meaning) !== meaning) throw refuse(`${quote(name)} is given twice.`);
      stated.set(name, meaning);
    }
  }
  const meanings = new Map<string, LabelMeaning>();
  for (const name of classes) {
    const meaning =
      stated.get(name) ?? LabelMeaning.safeParse(name === "attack" ? "malicious" : name).data;
    if (meaning) meanings.set(name, meaning);
  }
  const unexplained = classes.filter((name) => !meanings.has(name)).slice(0, 10);
  if (unexplained.length > 0) {
    throw refuse(
      `It is not known how a hit counts on ${unexplained.map((name) => quote(name)).join(", ")}.`,
    );
  }
  if (![...meanings.values()].includes("malicious")) {
    const hint =
      "Label the corpus with --labels FILE or --corpus CLASS=PATH, and name a class in --tp.";
    throw new GroundsealError("usage", "No event would be a true positive.", hint);
  }
  return meanings;
}
