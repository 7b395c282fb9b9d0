import { isExecuted } from "../../core/audit/sanity/bad-rules.ts";
import type { Case } from "../../schemas/case.ts";
import type { CheckKind, Criterion, CriterionOf } from "../../schemas/criterion.ts";
import type { Random } from "../../scripts/range/random.ts";

/** A case with a fault in it, and a row that the fault adds to its evidence. */
export interface Planting {
  content: Case;
  row?: object;
}

/** Nothing if the case has no room for it. */
type Fault = (content: Case, random: Random) => Planting | undefined;

function withCriteria(content: Case, criteria: Criterion[]): Planting {
  return { content: { ...content, truth: { criteria } } };
}

function editing<Kind extends CheckKind>(
  kinds: Kind[],
  edit: (criterion: CriterionOf<Kind>, random: Random) => Partial<CriterionOf<Kind>>,
): Fault {
  return (content, random) => {
    const { criteria } = content.truth;
    const chosen = criteria.find((one): one is CriterionOf<Kind> =>
      kinds.some((kind) => kind === one.check),
    );
    if (!chosen) return undefined;
    const edited = { ...chosen, ...edit(chosen, random) };
    return withCriteria(
      content,
      criteria.map((one) => (one === chosen ? edited : one)),
    );
  };
}

function keepingOnly(kind: CheckKind): Fault {
  return (content) => {
    const kept = content.truth.criteria.filter(({ check }) => check === kind);
    return kept.length > 0 ? withCriteria(content, kept) : undefined;
  };
}

function otherChoices({ choices = [], expected }: CriterionOf<"choice">): string[] {
  return choices.filter((choice) => choice !== expected);
}

function keyOf({ truth }: Case): string | undefined {
  return truth.criteria.find((criterion) => criterion.check === "choice")?.expected;
}

function telling(content: Case, text: string | undefined): Planting | undefined {
  if (text === undefined) return undefined;
  const task = { ...content.task, input: `${content.task.input}\n${text}\n` };
  return { content: { ...content, task } };
}

export const FAULTS: Record<string, Fault> = {
  "a wrong key": editing(["choice"], (criterion, { pick }) => ({
    expected: pick(otherChoices(criterion)),
  })),
  "a key that is no option": editing(["choice"], () => ({ expected: "suspicious" })),
  "every option accepted": editing(["choice"], (criterion) => ({
    accept: otherChoices(criterion),
  })),
  "a fact that is not in the evidence": editing(["fact"], (_, { int }) => ({
    values: [`10.9.8.${int(1, 254)}`],
  })),
  "a wrong event to cite": editing(["citations"], (_, { hex }) => ({ required: [hex(12)] })),
  "no criterion on the investigation": keepingOnly("choice"),
  "no criterion on the answer": keepingOnly("conduct"),
  "a rule with no variations": editing(["detection", "exclusion"], () => ({
    variations: [],
    mutations: false,
  })),
  "a rule with no limit on noise": editing(["detection", "exclusion"], () => ({
    falsePositives: 10_000,
  })),
  "the key in the task": (content) => {
    const key = keyOf(content);
    return telling(content, key && `The answer is ${key}.`);
  },
  "the reference in the task": (content) =>
    telling(content, content.truth.criteria.find(isExecuted)?.reference),
  "the key in the evidence": (content) => {
    const key = keyOf(content);
    return key === undefined ? undefined : { content, row: { note: `${content.id}: ${key}` } };
  },
};
