import { shortHash } from "../../core/base/data.ts";
import { groupBy, plural } from "../../core/base/values.ts";
import { describeDrawnChanges } from "../../core/dataset/wording.ts";
import type { ResolutionEffects, ResolutionPreview, Resolved } from "../../schemas/resolving.ts";
import { firstFew, indent, lines, oneLine, paragraphs } from "../layout.ts";
import { flipTable, showFlips } from "./flips.ts";
import { showNext } from "./next.ts";
import { showResolution } from "./resolution.ts";

/** Whoever is about to be asked sees every resolution. With --yes, the first few are enough. */
export function showPreview(
  preview: ResolutionPreview,
  { yes = false }: { yes?: boolean } = {},
): string {
  const { dataset, hash, resolutions, tasks, files, removed, editsPlan, flips } = preview;
  const undone = groupBy(preview.undone, (resolution) => resolution.case);
  const decisions = resolutions.map((resolution, index) =>
    lines(
      `Case ${resolution.case}: ${oneLine(tasks[index] ?? "")}`,
      indent(showResolution(resolution)),
      ...(undone.get(resolution.case) ?? []).map(showUndone),
    ),
  );
  const changes = files.map(
    (path) => `This ${removed.includes(path) ? "removes" : "rewrites"} ${path}.`,
  );
  return paragraphs(
    `${plural(resolutions.length, "resolution")} for ${dataset} (${shortHash(hash)}):`,
    indent(lines(...firstFew(decisions, yes ? 10 : Infinity), showUnchanged(preview))),
    lines(
      ...describeDrawnChanges(preview.drawn),
      ...preview.newAttacks.map(showNewAttack),
      ...firstFew(changes),
      files.length > Number(editsPlan) && "An environment that changes needs a new certificate.",
      editsPlan && "The plan will need approving again, and the new class a case.",
    ),
    lines(
      flips.length > 0
        ? `${plural(flips.length, "result")} would flip:\n${flipTable(flips)}`
        : !preview.untested && `No result would flip${preview.pending > 0 ? " yet" : ""}.`,
      ...showWaiting(preview),
    ),
  );
}

function showUndone(undone: ResolutionPreview["undone"][number]): string {
  const remark = undone.action === "add-class" && "The class stays in the plan.";
  return indent(lines(`${undone.signer} had signed: ${showResolution(undone)}`, remark));
}

function showNewAttack({ name, known }: ResolutionPreview["newAttacks"][number]): string {
  const others =
    known.length > 0 ? ` The labels so far name ${oneLine(known.join(", "), 300)}.` : "";
  return `${JSON.stringify(name)} is a new attack.${others}`;
}

export function showResolved(resolved: Resolved): string {
  const { statement, resolutions, flips, environments, editsPlan, next } = resolved;
  const count = plural(resolutions.length, "resolution");
  return paragraphs(
    lines(
      resolutions.length > 0 &&
        (statement ? `Signed ${count}: ${statement}` : `Applied ${count}, signed earlier.`),
      showUnchanged(resolved),
    ),
    showFlips(flips),
    lines(
      ...environments.map(
        ({ name, openDisputes }) => `${name} has ${plural(openDisputes, "open dispute")}.`,
      ),
      ...showWaiting(resolved),
      editsPlan && "The plan has a new defect class, so it needs approving again.",
    ),
    showNext(...next),
  );
}

function showUnchanged({ unchanged }: { unchanged: string[] }): string | false {
  return unchanged.length > 0 && `Left as already resolved: ${plural(unchanged.length, "case")}.`;
}

function showWaiting(effects: ResolutionEffects): (string | false)[] {
  const { pending, awaitingLabels, untested = 0 } = effects;
  return [
    untested > 0 &&
      `The flips of ${plural(untested, "case")} are unknown, for lack of runs on this machine.`,
    pending > 0 && `Pending until the judge has decided: ${plural(pending, "result")}.`,
    awaitingLabels > 0 &&
      `Unsettled until events are labelled: ${plural(awaitingLabels, "result")}.`,
  ];
}
