// Large datasets are of cases with keys, and generated code reads those several times faster. zod
// can generate none for `Case` itself, since some other criteria hold JSON of any depth.
import { z } from "zod";
import { Case, Truth } from "../../../schemas/case.ts";
import { KeyedCriterion } from "../../../schemas/criterion.ts";
import { parseJson, parseJsonAs } from "../../base/data.ts";

const TRUTH = /,\s*"truth":/;
/** Where every case has a truth of its own, looking for more only costs time. */
const MOST_SHARED = 1000;

/** The case on a line of JSON. Nothing if it is none. */
export type CaseParser = (json: string) => Case | undefined;

const KeyedTruth = Truth.extend({ criteria: z.array(KeyedCriterion).min(1) });

const Ending = Case.pick({ truth: true });

let keyedCase: z.ZodType<Case> | undefined;
let allButTruth: z.ZodType<Omit<Case, "truth">> | undefined;

export function parseCase(json: string): Case | undefined {
  keyedCase ??= z.compile(Case.extend({ truth: KeyedTruth }), { strict: true });
  const value = parseJson(json);
  return keyedCase.safeParse(value).data ?? Case.safeParse(value).data;
}

/**
 * Many cases have one of a few truths, such as the letter of an option. Where their lines end
 * alike, that is parsed once, and they share the object. So never alter it.
 */
export function parserSharingTruths(): CaseParser {
  const known = new Map<string, Truth | undefined>();
  function truthIn(end: string): Truth | undefined {
    if (!known.has(end)) known.set(end, parseJsonAs(`{${end}`, Ending)?.truth);
    return known.get(end);
  }
  return (json) => {
    const at = known.size < MOST_SHARED ? json.search(TRUTH) : -1;
    const truth = at > 0 && truthIn(json.slice(at + 1));
    if (!truth) return parseCase(json);
    allButTruth ??= z.compile(Case.omit({ truth: true }), { strict: true });
    const rest = parseJsonAs(`${json.slice(0, at)}}`, allButTruth);
    return rest ? Object.assign(rest, { truth }) : parseCase(json);
  };
}
