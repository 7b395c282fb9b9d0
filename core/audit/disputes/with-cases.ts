import { hasKey } from "../../../schemas/criterion.ts";
import type { Dispute, ListedDispute } from "../../../schemas/dispute.ts";
import { caseHash, type Environment } from "../../dataset/loading/dataset.ts";
import { resolutionsByCase, resolutionsLeadingTo } from "../../base/records/resolutions.ts";
import type { Authentic } from "../../base/records/statements.ts";

export function withCases(
  disputes: readonly Dispute[],
  { cases }: Environment,
  statements: readonly Authentic[],
): ListedDispute[] {
  const contents = new Map(cases.map(({ caseId, content }) => [caseId, content]));
  const histories = resolutionsByCase(statements);
  return disputes.map(({ case: id, environment, kind, score, state, answers, ...finding }) => {
    const content = contents.get(id);
    const keys = (content?.truth.criteria ?? [])
      .filter(hasKey)
      .map(({ id: criterion, check, expected, accept }) => ({
        criterion,
        check,
        expected,
        accept,
      }));
    const resolutions = resolutionsLeadingTo(
      histories.get(id) ?? [],
      content ? caseHash(content) : null,
    ).map(({ statement, ...resolution }) => resolution);
    const task = content?.task.input ?? null;
    return {
      case: id,
      environment,
      kind,
      score,
      state,
      ...finding,
      task,
      keys,
      answers,
      resolutions,
    };
  });
}
