import { expect, test } from "vitest";
import { representatives } from "../../../core/audit/disputes/same-answer.ts";
import type { Grade } from "../../../schemas/grade.ts";
import { review, type Sketch } from "./population.ts";

const PASS: Grade = { outcome: "pass" };
const FAIL: Grade = { outcome: "fail", reason: "No tool result backs it." };
const JUDGED = { check: "judge", criterion: "Names the cause." };

/** The key is "yes", which a, b, c and d answer unless told otherwise. */
const asked = (id: string, answers: Record<string, string> = {}, more = {}): Sketch => ({
  id,
  criterion: { check: "exact", expected: "yes" },
  runs: Object.entries({ a: "yes", b: "yes", c: "yes", d: "yes", ...answers }).map(
    ([variant, answer]) => ({
      variant,
      grade: { outcome: answer === "yes" ? "pass" : "fail", answer },
    }),
  ),
  ...more,
});
const graded = (id: string, criterion: object, grades: Grade[]): Sketch => ({
  id,
  criterion: { id: "cause", ...criterion },
  runs: grades.map((grade, at) => ({ variant: "abcd".charAt(at), grade })),
});
const many = (count: number, make: (id: string, at: number) => Sketch, prefix = "n") =>
  Array.from({ length: count }, (_, at) => make(`${prefix}${at}`, at));
const scores = (cases: Sketch[]) =>
  Object.fromEntries(review(cases).findings.map((one) => [one.case, one.score]));
const raised = (...given: Parameters<typeof review>) =>
  review(...given).findings.flatMap((one) => (one.raised ? `${one.case} ${one.kind}` : []));
const ALL_WRONG = { a: "x", b: "x", c: "x", d: "x" };

test("strong variants against the key count for more than weak ones", () => {
  const { weak, strong } = scores([
    ...many(60, (id, at) => asked(id, at % 2 ? { c: "x" } : { d: "y" }, { type: "t" })),
    asked("weak", { c: "x", d: "x" }, { type: "t" }),
    asked("strong", { a: "x", b: "x" }, { type: "t" }),
  ]);
  expect(strong).toBeGreaterThan(2 * weak!);
});

test("two variants of one family count for less than two families", () => {
  const usual = { e1: "yes", e2: "yes" };
  const { one, two } = scores([
    asked("one", { e1: "x", e2: "x" }),
    asked("two", { ...usual, a: "x", b: "x" }),
  ]);
  expect(two).toBeGreaterThan(one!);
});

test("one wrong answer is more suspect than scattered ones", () => {
  const { same, split } = scores([
    ...many(40, (id) => asked(id)),
    asked("split", { a: "x", b: "x", c: "y", d: "z" }),
    asked("same", ALL_WRONG),
  ]);
  expect(same).toBeGreaterThan(split!);
});

test.each([true, false])("the same votes say more among doubtful peers (typed: %s)", (isTyped) => {
  const type = (name: string) => (isTyped ? { type: name } : {});
  const { sound0, shaky0 } = scores([
    ...many(200, (id, at) => asked(id, at === 0 ? ALL_WRONG : {}, type("sound")), "sound"),
    ...many(40, (id, at) => asked(id, at % 2 ? {} : ALL_WRONG, type("shaky")), "shaky"),
  ]);
  expect(shaky0).toBeGreaterThan(sound0!);
});

test("copies are worth one vote, and variants that err apart nearly one each", () => {
  const votes = (answers: (at: number) => Record<string, string>) =>
    review(many(256, (id, at) => asked(id, answers(at)))).panel.independentVotes;
  const scattered = { a: "w", b: "x", c: "y", d: "z" };
  const apart = (at: number) =>
    Object.fromEntries(Object.entries(scattered).filter((_, n) => (at >> (2 * n)) % 4 === 0));
  expect(votes((at) => (at % 4 ? {} : scattered))).toBeLessThan(1.2);
  expect(votes(apart)).toBeGreaterThan(3.5);
});

test("a failure that all share is raised, unless they fail that criterion everywhere", () => {
  const fact = { check: "fact", values: ["x"] };
  const failed = (id: string) => graded(id, fact, [FAIL, FAIL, FAIL, FAIL]);
  const met = many(3, (id) => graded(id, fact, [PASS, PASS, PASS, PASS]));
  expect(raised([...met, failed("odd")])).toEqual(["odd shared-failure"]);
  expect(raised(many(4, failed))).toEqual([]);
});

test("a judge's pass is disputed when only a weak variant earns it, or next to nothing does", () => {
  const usual = many(6, (id) => graded(id, JUDGED, [PASS, PASS, FAIL, FAIL]));
  const terse = graded("terse", JUDGED, [PASS, PASS, FAIL, PASS]);
  terse.runs[3]!.bytes = 2;
  const upset = graded("upset", JUDGED, [FAIL, FAIL, PASS, FAIL]);
  expect(raised([...usual, terse, upset]).sort()).toEqual(["terse easy-pass", "upset easy-pass"]);
});

test("a recurring mistake is raised once, and never for a letter or a planned defect", () => {
  const repeated = (answer: string, more = {}) =>
    many(4, (id) => asked(id, { c: answer, d: answer }, more));
  expect(raised(repeated("escalate"))).toEqual(["n0 recurring-mistake"]);
  expect(raised(repeated("b"))).toEqual([]);

  const benign = graded("other", { check: "exact", expected: "benign" }, [
    { outcome: "pass", answer: "benign" },
  ]);
  const classes = { oblivious: "Misses an attack." };
  const planned = repeated("benign", { defectClasses: ["oblivious"] });
  expect(raised([...planned, benign], classes)).toEqual([]);
  expect(raised([...repeated("benign"), benign], classes)).toEqual(["n0 recurring-mistake"]);
});

test("families that say one thing in different words agree", () => {
  const wordings = { a: "lsass was dumped", b: "dumping of lsass", c: "an lsass dump" };
  expect(raised([asked("1", wordings)])).toEqual(["1 rejected-answer"]);
});

test.each([
  ['{"a": 1, "b": [2]}', '{"b":[2],"a":1}', true],
  ["credential dumping", "lsass credential dump", true],
  ['{"a": 1, "b": 2}', '{"a": 2, "b": 1}', false],
  ["the admin login was benign", "the admin login was malicious", false],
  ["the admin login was benign", "the admin login wasn't benign", false],
  ["copied from web to mail", "copied from mail to web", false],
  ["host 10.0.0.1", "host 10.0.1.0", false],
  ["1 - 2", "2 - 1", false],
])("%s and %s say the same: %s", (first, second, isSame) => {
  expect(representatives([first, second]).get(second) === first).toBe(isSame);
});
