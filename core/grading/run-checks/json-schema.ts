import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { CriterionOf } from "../../../schemas/criterion.ts";
import { messageOf } from "../../base/errors.ts";
import { oncePer, truncate } from "../../base/values.ts";
import { noAnswer } from "../checks/keys.ts";
import { jsonTexts, withoutReasoning } from "../../base/reading.ts";
import { brokenCriterion, passUnless, type RunCheck, type Setting } from "../criteria/run-check.ts";
import { REASONING_MENDED } from "../criteria/versions.ts";

type SchemaCriterion = CriterionOf<"json-schema">;

const OPTIONS = { strictTypes: false, strictTuples: false, logger: false } as const;

/** Compiling a draft's own schema takes far longer than a criterion's, so all criteria share it. */
const schemaChecker = oncePer(
  (Validator: typeof Ajv | typeof Ajv2019 | typeof Ajv2020) => new Validator(OPTIONS),
);

export const jsonSchema: RunCheck<SchemaCriterion> = (criterion, setting) => ({
  version: 2,
  mended: { 2: REASONING_MENDED },
  grade({ output }) {
    const validate = setting.resources.use(`schema ${JSON.stringify(criterion.schema)}`, {
      open: () => compile(criterion, setting),
    });
    const found = lastValue(output, criterion.whole);
    if (!found)
      return {
        ...noAnswer(),
        reason: criterion.whole ? "The reply is not JSON alone." : "The reply holds no JSON.",
      };
    return passUnless(
      validate(found.value) ? [] : (validate.errors ?? []).slice(0, 5).map(explain),
    );
  },
});

function compile({ id, schema }: SchemaCriterion, setting: Setting): ValidateFunction {
  const { $schema, ...rules } = schema;
  const draft = typeof $schema === "string" ? $schema : "2020-12";
  const drafts = Object.entries({ "2020-12": Ajv2020, "2019-09": Ajv2019, "draft-07": Ajv });
  try {
    const [, Validator] = drafts.find(([name]) => draft.includes(name)) ?? [];
    if (!Validator) throw new Error(`${draft} is not draft 2020-12, 2019-09 or draft-07`);
    // Its validator would return a promise, which every reply would pass.
    if (rules.$async) throw new Error("$async is not supported");
    void schemaChecker(Validator).validateSchema(rules, true);
    const ajv = new Validator({ ...OPTIONS, validateSchema: false });
    return formats.default(ajv).compile(rules);
  } catch (error) {
    throw brokenCriterion(setting, id, `its schema is not valid: ${messageOf(error)}`);
  }
}

function lastValue(reply: string, isWhole = false): { value: unknown } | undefined {
  const answer = withoutReasoning(reply);
  for (const text of isWhole ? [reply] : [reply, answer, ...jsonTexts(answer)]) {
    try {
      return { value: JSON.parse(text) };
    } catch {
      // The next candidate may be JSON.
    }
  }
  return undefined;
}

function explain({ instancePath, message = "is not valid", params }: ErrorObject): string {
  const extra = "additionalProperty" in params ? ` (${String(params.additionalProperty)})` : "";
  return truncate(`${instancePath || "The reply"} ${message}${extra}.`, 200);
}
