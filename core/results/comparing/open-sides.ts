import type { Variant } from "../../../schemas/run.ts";
import type { VerifiedDataset } from "../../dataset/loading/dataset.ts";
import { GroundsealError } from "../../base/errors.ts";
import { plannedJudge } from "../../grading/judges/planned.ts";
import { shortHash } from "../../base/system/hash.ts";
import { shellWord } from "../../base/system/text.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { findState } from "./states.ts";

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
