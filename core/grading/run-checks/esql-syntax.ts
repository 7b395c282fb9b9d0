import type { CriterionOf } from "../../../schemas/criterion.ts";
import { esqlSyntaxFault, readQuery } from "../../environments/languages.ts";
import { noAnswer } from "../checks/keys.ts";
import { passUnless, type RunCheck } from "../criteria/run-check.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

export const esqlSyntax: RunCheck<CriterionOf<"esql-syntax">> = ({ field, allowsBareStar }) => ({
  version: 4,
  mended: { 4: REASONING_MENDED },
  grade({ output }) {
    const query = readQuery(output, field);
    if (query === undefined) return { ...noAnswer(), reason: "The reply holds no query." };
    return passUnless([esqlSyntaxFault(query, { allowsBareStar }) ?? false]);
  },
});
