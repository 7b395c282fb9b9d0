import type { Problem } from "../../../../../schemas/error.ts";
import { esqlSyntaxFault } from "../../../../environments/esql/syntax.ts";
import { plural, quote } from "../../../../base/system/text.ts";
import { readReferences } from "./read-references.ts";
import { esqlOf, Reference } from "./reference.ts";
import type { Scoring } from "./rule-case.ts";
import { describeProblem } from "../../../../base/errors.ts";

const IDS_NAMED = 3;

export interface PlacedReference {
  id: string;
  path: string;
  line?: number;
  reference: Reference;
}

/** Every valid rule under its id, and all that is wrong with the others. */
export async function collectReferences(
  paths: readonly string[],
  encoding?: string,
): Promise<{ references: PlacedReference[]; problems: Problem[]; notes: string[] }> {
  const references = new Map<string, PlacedReference>();
  const problems: Problem[] = [];
  const notes: string[] = [];
  const onNote = (note: Problem): void => void notes.push(describeProblem(note));
  for await (const found of readReferences(paths, { encoding, onNote })) {
    const { path, line } = found;
    if (!("fields" in found)) {
      problems.push(found);
      continue;
    }
    const { data: reference, error } = Reference.safeParse(found.fields);
    for (const issue of error?.issues ?? []) {
      problems.push({ path, line, message: [...issue.path.slice(0, 1), issue.message].join(" ") });
    }
    if (!reference) continue;
    // In Kibana's export, `id` belongs to one installation, and `rule_id` to the rule.
    const id = reference.rule_id ?? reference.id ?? String(references.size + 1);
    const twin = references.get(id);
    if (twin) {
      const place = twin.line === undefined ? twin.path : `${twin.path}:${twin.line}`;
      problems.push({ path, line, message: `the id ${quote(id)} is also at ${place}` });
    } else references.set(id, { id, path, line, reference });
  }
  return { references: [...references.values()], problems, notes };
}

/** What was inferred, and what will not be measured. */
export function notesOn(references: readonly PlacedReference[], scoring: Scoring): string[] {
  const positive = references.filter(({ reference }) => reference.category !== "negative");
  const note = (what: string, test: (reference: Reference) => boolean): string[] => {
    const ids = positive.filter(({ reference }) => test(reference)).map(({ id }) => id);
    const shown = [...ids.slice(0, IDS_NAMED), ...(ids.length > IDS_NAMED ? ["…"] : [])];
    return ids.length === 0 ? [] : [`${plural(ids.length, "rule")} ${what} (${shown.join(", ")}).`];
  };
  const isCompared = scoring.evaluators.includes("esql-functional-equivalence");
  return [
    ...note("with no prompt: the request was made from the description", ({ prompt }) => !prompt),
    ...note("with no ES|QL: equivalence does not apply", (one) => isCompared && !esqlOf(one)),
    ...note("with no severity to match", ({ severity }) => severity === undefined),
    ...note("with no risk score to match", ({ riskScore }) => riskScore === undefined),
    ...note("whose own ES|QL does not parse", hasBrokenEsql),
    ...modeNotes(scoring, positive.length < references.length),
  ];
}

function hasBrokenEsql(reference: Reference): boolean {
  const query = esqlOf(reference);
  return query !== undefined && esqlSyntaxFault(query, { allowsBareStar: true }) !== undefined;
}

function modeNotes({ mode, indices, evaluators }: Scoring, hasNegative: boolean): string[] {
  if (mode === "default") {
    return indices ? [] : ["Without --index, a claim that an index is missing cannot be checked."];
  }
  return hasNegative && evaluators.includes("rejection")
    ? ["In this mode an empty answer passes a negative case, so certifying needs `--waive sanity`."]
    : [];
}
