import type { ResolutionPreview } from "../../../schemas/resolving.ts";
import { hasDraws, surveyOf, type Survey } from "../../dataset/sampling.ts";
import type { Proposal } from "./proposal.ts";

/** The drawn cases that a proposal makes or leaves found wrong. A new label can change many. */
export function drawnChanges(proposal: Proposal): Pick<ResolutionPreview, "drawn"> {
  const { dataset, after, statements, files } = proposal;
  if (files.length === 0 || !hasDraws(statements)) return {};
  const [was, is] = [surveyOf(dataset, statements), surveyOf(after, statements)];
  const foundWrong = onlyIn(was, is, { wasRewritten: false });
  const stillWrong = onlyIn(is, was, { wasRewritten: true });
  return foundWrong.length + stillWrong.length > 0 ? { drawn: { foundWrong, stillWrong } } : {};
}

/** The cases that are as they were drawn in one survey, and not in the other. */
function onlyIn(one: Survey, other: Survey, wanted: { wasRewritten: boolean }): string[] {
  return [...one.drawn].flatMap(([mark, { present, rewrite }]) =>
    present && Boolean(rewrite) === wanted.wasRewritten && !other.drawn.get(mark)?.present
      ? present.placed.caseId
      : [],
  );
}
