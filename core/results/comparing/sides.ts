import type { Variant } from "../../../schemas/run.ts";
import type { Dataset, VerifiedDataset } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { plannedJudge } from "../../grading/judges.ts";
import { shortHash } from "../../base/data.ts";
import { shellWord, unique } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { countedVariants } from "../../running/runs.ts";

interface Sides<Labels> {
  dataset: VerifiedDataset;
  states: { -readonly [Index in keyof Labels]: Variant };
}

/**
 * Finds the variants, and the one dataset that they are held to. A label is `VARIANT`, on
 * `reference`, or `D@vN:VARIANT`. Refuses labels that lead to unlike datasets or judges.
 */
export async function openSides<Labels extends readonly [string, ...string[]]>(
  workspace: Workspace,
  labels: Labels,
  reference: string,
  open: (reference: string) => Promise<VerifiedDataset>,
): Promise<Sides<Labels>> {
  const first = parseLabel(labels[0], reference);
  const dataset = await open(first.reference);
  const states: Variant[] = [];
  for (const side of labels.map((label) => parseLabel(label, reference))) {
    const own = side.reference === first.reference ? dataset : await open(side.reference);
    const unlike = own !== dataset && (await unlikeness(workspace, dataset, own));
    if (unlike) {
      throw new GroundsealError(
        "not-comparable",
        `${first.reference} and ${side.reference} ${unlike}, so scores on them cannot be compared.`,
        `Name both variants on one version. To see how the benchmark moved a score, use \`groundseal compare ${dataset.name} ${shellWord(side.variant)} --versions FROM TO\`.`,
      );
    }
    states.push(await findState(workspace, own, side.variant));
  }
  return { dataset, states: states as Sides<Labels>["states"] };
}

function parseLabel(label: string, fallback: string): { reference: string; variant: string } {
  const [, reference = fallback, variant = label] = /^([^:@]+@v[1-9]\d*):(.+)$/.exec(label) ?? [];
  return { reference, variant };
}

async function unlikeness(
  workspace: Workspace,
  left: VerifiedDataset,
  right: VerifiedDataset,
): Promise<string | undefined> {
  if (left.name !== right.name) return "are different datasets";
  const hashes = [left, right].map(({ snapshot }) => snapshot.hash);
  if (hashes[0] !== hashes[1])
    return `have different hashes (${hashes.map(shortHash).join(" and ")})`;
  const [leftJudge, rightJudge] = await Promise.all(
    [left, right].map(
      async (one) => (one.snapshot.pin?.judge ?? (await plannedJudge(workspace, one)))?.pin,
    ),
  );
  return leftJudge === rightJudge ? undefined : "have different judge pins";
}

/** `NAME` is a variant as it is now, and `NAME@HASH` the state whose hash begins with HASH. */
export async function findState(
  workspace: Workspace,
  opened: Dataset,
  label: string,
): Promise<Variant> {
  const dataset = opened.name;
  const current = await countedVariants(workspace, opened);
  // An imported name may itself hold an @.
  const exact = current.find(({ name }) => name === label);
  if (exact) return exact;

  const [, name = label, prefix = ""] = /^(.+)@([^@]+)$/.exec(label) ?? [];
  const stored = await (await workspace.store()).variantStates(dataset);
  const byHash = new Map([...stored, ...current].map((state) => [state.hash, state]));
  const states = [...byHash.values()].filter((state) => state.name === name);
  if (states.length === 0) throw noSuchVariant(dataset, label, current);
  const [match, rival] = states.filter(({ hash }) => hash.startsWith(prefix.toLowerCase()));
  if (match && !rival) return match;

  const known = states.map(({ hash }) => {
    const mark = current.some((variant) => variant.hash === hash) ? " (current)" : "";
    return `${name}@${shortHash(hash)}${mark}`;
  });
  throw new GroundsealError(
    match ? "usage" : "not-found",
    `${name} has ${match ? "more than one" : "no"} state on ${dataset} whose hash begins with ${prefix}.`,
    `Its states, oldest first: ${known.join(", ")}.`,
  );
}

/** Which of the parts that make up a variant's hash differ. An imported variant has none to show. */
export function changedParts(first: Variant, second: Variant): string[] | null {
  if (!first.parts || !second.parts) return null;
  const [before, after] = [withHarness(first), withHarness(second)];
  return unique([...Object.keys(before), ...Object.keys(after)]).filter(
    (part) => before[part] !== after[part],
  );
}

function withHarness({ parts, kind }: Variant): Record<string, string> {
  return { ...parts, harness: kind };
}

function noSuchVariant(dataset: string, label: string, known: readonly Variant[]): GroundsealError {
  return new GroundsealError(
    "not-found",
    `${dataset} has no runs by a variant called ${JSON.stringify(label)}.`,
    known.length > 0
      ? `Choose one of: ${known.map(({ name }) => name).join(", ")}.`
      : `Make some with \`groundseal run ${dataset}\`, or import them with \`groundseal import runs\`.`,
  );
}
