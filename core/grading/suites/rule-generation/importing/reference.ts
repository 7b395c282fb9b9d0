import { z } from "zod";
import { CaseId } from "../../../../../schemas/primitives.ts";
import { parseEsql } from "../../../../environments/languages.ts";
import { isTechniqueId, SEVERITIES, techniquesOf } from "../fields.ts";

const Text = z.string("must be text").trim().min(1, "must not be empty").optional();
const Keyword = z
  .string("must be text")
  .overwrite((text) => text.normalize("NFKC").trim().toLowerCase().replace(/\.$/, ""))
  .optional();
const RISK = "must be a number from 0 to 100";

const Id = z.string("must be text").trim().pipe(CaseId).optional();

const Written = z.object({
  id: Id,
  rule_id: Id,
  name: Text,
  prompt: Text,
  description: Text,
  category: Keyword,
  type: Keyword,
  language: Keyword,
  query: z.string("must be text").trim().optional(),
  esqlQuery: Text,
  index: z.union([z.string(), z.array(z.string())], "must be a list of names").optional(),
  severity: Keyword.refine(
    (severity) => severity === undefined || SEVERITIES.includes(severity),
    "must be low, medium, high or critical",
  ),
  riskScore: z
    .union([z.number(), z.string()], RISK)
    .pipe(z.coerce.number<string | number>(RISK).min(0, RISK).max(100, RISK))
    .optional(),
  threat: z
    .unknown()
    .refine(
      (threat) => techniquesOf(threat, { nested: true }).every(isTechniqueId),
      "must give each technique by its id, such as T1003 or T1003.001",
    )
    .optional(),
});

export const REFERENCE_FIELDS = Object.keys(Written.shape);

export const Reference = Written.refine(
  ({ prompt, description }) => (prompt ?? description) !== undefined,
  "it needs a `prompt`, or a `description` to make one from",
);
export type Reference = z.infer<typeof Reference>;

export function esqlOf({ esqlQuery, query = "", language, type }: Reference): string | undefined {
  const stated = language ?? type;
  const isEsql = stated === undefined ? looksLikeEsql(query) : stated === "esql";
  return esqlQuery ?? (isEsql && query !== "" ? query : undefined);
}

/** A broken query counts too, so that the import can say that it is broken. */
function looksLikeEsql(query: string): boolean {
  return /^(?:FROM|TS|ROW)\s/i.test(query) || parseEsql(query).ok;
}
