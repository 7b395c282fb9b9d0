import type { Answer, Example, Figures, JudgeTest } from "../../../schemas/judge-test.ts";
import { groupBy, sum } from "../../base/values.ts";
import { agreementOf, isFalseFail, isFalsePass, isUnsettled } from "./agreement.ts";

export type Judged = Pick<Example, "id" | "kind" | "label"> & Answer;

export function summarise(
  judged: readonly Judged[],
): Figures & Pick<JudgeTest, "kinds" | "mistakes"> {
  const hasKinds = judged.some(({ kind }) => kind !== undefined);
  const byKind = groupBy(hasKinds ? judged : [], ({ kind }) => kind ?? "(none)");
  return {
    ...figuresOf(judged),
    kinds: [...byKind].map(([kind, ofKind]) => ({ kind, ...figuresOf(ofKind) })),
    mistakes: [isFalsePass, isFalseFail, isUnsettled]
      .flatMap((isMistake) => judged.filter(isMistake))
      .map(({ id, label, verdict, reason }) => ({ id, label, verdict, reason })),
  };
}

function figuresOf(judged: readonly Judged[]): Figures {
  return {
    ...agreementOf(judged),
    seconds: totalIfKnown(judged.map(({ seconds }) => seconds)),
    costUsd: totalIfKnown(judged.map(({ costUsd }) => costUsd)),
  };
}

function totalIfKnown(amounts: readonly (number | undefined)[]): number | null {
  return amounts.every((amount) => amount !== undefined) ? sum(amounts) : null;
}
