import { describe, expect, it } from "vitest";
import { graderOf } from "../../grading/recorded-run.ts";
import { importWorkspace, QUIZ_FILE } from "../../dataset/importing/import-workspace.ts";

const SOUND = 'FROM logs-*\n| WHERE a == "b"';
const BROKEN = "FROM logs-*\n| WHERE a ==";
const fenced = (text: string, label = "esql") => `\`\`\`${label}\n${text}\n\`\`\``;

async function checkWith(settings: object = {}) {
  const grade = await graderOf({ syntax: { check: "esql-syntax", ...settings } });
  return (reply: string) => grade("syntax", undefined, reply);
}

describe("esql-syntax", () => {
  it("finds the query however the reply presents it", async () => {
    const grade = await checkWith();
    for (const reply of [
      SOUND,
      `\uFEFF${SOUND}`,
      `\`${SOUND}\``,
      `Here is the ES|QL query:\n\n${SOUND}`,
      `Try:\n${fenced(SOUND, "ES|QL")}\nIt finds b.`.replaceAll("\n", "\r\n"),
      `${fenced(BROKEN)}\nCorrected:\n${fenced(SOUND, "sql")}\n${fenced('{"a": "b|c"}', "json")}`,
      `${fenced(SOUND)}\nIt returns:\n${fenced("a | n\nb | 1", "")}`,
      `<think>${fenced(BROKEN)}</think>${SOUND}`,
      JSON.stringify(SOUND),
      JSON.stringify(fenced(SOUND)),
      fenced(JSON.stringify(SOUND), "json"),
      JSON.stringify({ query: fenced(SOUND) }),
      fenced(JSON.stringify({ rule: { query: SOUND } }), "json"),
      fenced(SOUND, " esql"),
      `\`\`\`esql ${SOUND}\`\`\``,
      `Query: ${SOUND}`,
      `Sure! Here it is.\n\n${SOUND}\n\nThis query finds b.`,
      `Use \`${SOUND}\` for this.`,
      `<query>${SOUND}</query>`,
      'FROM a | WHERE b == "<think> ```"',
    ])
      expect(await grade(reply), reply).toEqual({ outcome: "pass" });
  });

  it("fails a broken final query, and says where", async () => {
    const grade = await checkWith();
    expect(await grade(BROKEN)).toEqual({
      outcome: "fail",
      reason:
        "The query does not parse at line 2, column 13: expected a value, found the end of the query.",
    });
    expect((await grade(`${fenced(SOUND)}\n${fenced(BROKEN, "")}`)).outcome).toBe("fail");
    for (const reply of [
      `Sure.\n${BROKEN}\n\nThis finds b.`,
      "FROM a\n\nWHERE b",
      JSON.stringify(BROKEN),
    ])
      expect((await grade(reply)).outcome, reply).toBe("fail");
    expect((await grade("FORM a | LIMIT 1")).reason).toContain("line 1, column 1");
  });

  it("counts a reply without a query as unparsed", async () => {
    const grade = await checkWith();
    for (const reply of ["", "I cannot write ES|QL.", `<think>${SOUND}`, '{"query": null}'])
      expect(await grade(reply), reply).toMatchObject({ outcome: "fail", unparsed: true });
  });

  it("reads only the named field", async () => {
    const grade = await checkWith({ field: "a.b" });
    expect((await grade(JSON.stringify({ a: { b: SOUND }, query: BROKEN }))).outcome).toBe("pass");
    expect(await grade(SOUND)).toMatchObject({ unparsed: true });
  });

  it("fails a bare star, unless that is allowed", async () => {
    const [strict, lenient] = [await checkWith(), await checkWith({ allowsBareStar: true })];
    for (const sources of ["*", "* METADATA _id", 'a, "b,*"', "eu:*", "a, (FROM * | LIMIT 1)"]) {
      expect((await strict(`FROM ${sources}`)).reason, sources).toContain("bare *");
      expect((await lenient(`FROM ${sources}`)).outcome).toBe("pass");
    }
    expect((await strict("FROM *:logs-*, *beat | KEEP *")).outcome).toBe("pass");
  });

  it.each(["id,input\na,Find b\n", "id,input,expected\na,Find b,FROM b\n"])(
    "is imported from %j",
    async (file) => {
      const quiz = await importWorkspace();
      await quiz.importCasesFrom(file, { check: "esql-syntax", field: "query" });
      expect(JSON.parse(quiz.read(QUIZ_FILE)).truth.criteria).toEqual([
        { check: "esql-syntax", field: "query" },
      ]);
    },
  );
});
