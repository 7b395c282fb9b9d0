import { expect, test } from "vitest";
import { CASES_FILE } from "../../audit/disputes/audited-quiz.ts";
import { exactCase } from "../../grading/graded-dataset.ts";
import { sharedQuiz } from "./disputed-quiz.ts";

const agreed = { a: "no", b: "no" };
const disputed = sharedQuiz(
  ["1", "2", "007"].map((id) => exactCase(id, "yes")),
  { 1: agreed, 2: agreed, "007": agreed },
);

test("resolve shows what it would sign, and signs only once that is confirmed", async () => {
  const place = await disputed();
  const command = ["resolve", "quiz", "1", "--correct", "no", "--reason", "The advisory says no."];
  const cited = [...command, "--source", "https://example.com/advisory"];
  expect((await place.cli(...command, "--yes")).status).toBe(2);
  expect((await place.cli(...command, "--yes", "--query", "select 1")).status).toBe(2);
  expect((await place.cli(...cited, "--yes", "--keep")).status).toBe(2);

  const unconfirmed = await place.cli(...cited);
  expect(unconfirmed.status).toBe(3);
  expect(unconfirmed.stderr).toContain('correct "yes" to "no": The advisory says no.');
  expect(unconfirmed.stderr).toContain("2 results would flip");
  expect(await place.read(CASES_FILE)).not.toContain("expected: no");
  expect((await place.cli(...cited, "--yes")).stdout).toMatch(/Signed 1 .*\n\n2 results flipped/);
});

test("status does not count no disputes in files that have changed since their audit", async () => {
  const place = await disputed();
  expect((await place.cli("status", "quiz")).stdout).toMatch(/main +audited +3 +6 +[1-9]/);
  await place.writeCases([exactCase("1", "yes")]);
  expect((await place.cli("status", "quiz")).stdout).toMatch(/main +draft +1 +- +-/);
});

test("a spreadsheet of resolutions takes one signature", async () => {
  const place = await disputed();
  await place.write("review/advisory.txt", "It is no.");
  const rows = [
    "\uFEFFCase;Action;Value;Reason;Source;Tag",
    "1;Keep;;Checked;;Agent",
    "2;drop;;Ambiguous;https://example.com/a",
    "007;also accept;no;Both hold;advisory.txt",
  ];
  await place.write("review/decisions.csv", rows.join("\r\n"));
  const { json } = await place.cli(
    "resolve",
    "quiz",
    "--file",
    "review/decisions.csv",
    "-y",
    "--json",
  );
  expect(json).toMatchObject({
    resolutions: [
      { action: "keep", tag: "agent" },
      { action: "drop" },
      { case: "007", action: "also-accept" },
    ],
    environments: [{ openDisputes: 0 }],
  });
  expect((await place.records()).filter((path) => /resolution.*json$/.test(path))).toHaveLength(1);
});

test("a file's bad rows are all named, and its good ones are not applied", async () => {
  const place = await disputed();
  const before = await place.records();
  await place.write(
    "r.csv",
    "case,action,value,reason\n1,keep,,Fine\n2,fix,no,Bad\n007,correct,no,Bad\n",
  );
  const { status, json } = await place.cli("resolve", "quiz", "--file", "r.csv", "-y", "--json");
  expect(status).toBe(2);
  expect(json.error.problems).toMatchObject([
    { line: 3, message: expect.stringContaining('"fix" is no action') },
    { line: 4, message: expect.stringContaining("needs a source") },
  ]);
  expect(await place.records()).toEqual(before);
});
