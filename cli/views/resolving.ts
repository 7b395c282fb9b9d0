import type { Decision } from "../../core/resolving/decide.ts";
import type { Proposal } from "../../core/resolving/proposal.ts";
import { shortHash } from "../../core/system/hash.ts";
import { plural } from "../../core/system/text.ts";
import type { Resolved } from "../../schemas/resolving.ts";
import type { Evidence, Resolution } from "../../schemas/statement.ts";
import { firstFew, indent, lines, oneLine, paragraphs } from "../layout.ts";
import { showFlips } from "./flips.ts";
import { showResult } from "./query.ts";

/** Whoever is about to be asked sees every resolution. With --yes, the first few are enough. */
export function showProposal(
  { dataset, decisions, files }: Proposal,
  { yes = false }: { yes?: boolean },
): string {
  const { name, snapshot } = dataset;
  return paragraphs(
    `${plural(decisions.length, "resolution")} for ${name} (${shortHash(snapshot.hash)}):`,
    indent(lines(...firstFew(decisions.map(showDecision), yes ? 10 : Infinity))),
    files.length > 0 &&
      lines(
        ...firstFew(
          files.map(({ path, bytes }) => `This ${bytes ? "rewrites" : "removes"} ${path}.`),
        ),
        "An environment that changes needs a new certificate.",
      ),
  );
}

function showDecision({ resolution, placed }: Decision): string {
  return lines(
    `Case ${resolution.case}: ${oneLine(placed.content.task.input)}`,
    indent(showResolution(resolution)),
  );
}

export function showResolution(resolution: Resolution): string {
  return lines(
    `${showAction(resolution)}: ${resolution.reason}`,
    ...resolution.evidence.map(showEvidence),
  );
}

function showEvidence(cited: Evidence): string {
  if (cited.kind === "query") return `query ${cited.query}\n${indent(showResult(cited.result))}`;
  return `source ${cited.kind === "url" ? cited.url : cited.path}`;
}

function showAction({ action, criterion, was, value }: Resolution): string {
  const where = criterion === undefined || criterion === "answer" ? "" : ` in ${criterion}`;
  switch (action) {
    case "keep":
      return "keep the truth";
    case "drop":
      return "drop the case";
    case "correct":
      return `correct ${JSON.stringify(was)} to ${JSON.stringify(value)}${where}`;
    case "also-accept":
      return `accept ${JSON.stringify(value)} as well as ${JSON.stringify(was)}${where}`;
  }
}

export function showResolved(resolved: Resolved): string {
  const { dataset, statement, resolutions, unchanged, flips, environments } = resolved;
  const count = plural(resolutions.length, "resolution");
  const hasOpen = environments.some(({ openDisputes }) => openDisputes > 0);
  return paragraphs(
    lines(
      resolutions.length > 0 &&
        (statement ? `Signed ${count}: ${statement}` : `Applied ${count}, signed earlier.`),
      unchanged.length > 0 && `Left as already resolved: ${plural(unchanged.length, "case")}.`,
    ),
    showFlips(flips),
    lines(
      ...environments.map(
        ({ name, openDisputes }) => `${name} has ${plural(openDisputes, "open dispute")}.`,
      ),
      `Next: \`groundseal ${hasOpen ? "disputes" : "status"} ${dataset}\`.`,
    ),
  );
}
