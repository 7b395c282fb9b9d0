import { describe, expect, test } from "vitest";
import { readQuery } from "../../../core/grading/backing/query-text.ts";

describe("what a KQL or SPL query could put into its own result", () => {
  test.each([
    [`T | where Host == "ws-17" | project Host`, []],
    [
      `let host = "ws-17";\nlet hosts = dynamic(["a", "b"]);\nT | where H == host or H in (hosts)`,
      [],
    ],
    [`let host = "ws-17"; T | extend Host = host`, ["ws-17"]],
    [`T // it's "quiet"\n| where Url == "http://a/b" | extend X = "forged"`, ["forged"]],
    [`T | where A == "x\\"" | extend B = 'forged'`, ["forged"]],
    [`T | where Path == @"C:\\" | extend B = @"C:\\evil.exe"`, ["c:\\evil.exe"]],
    [`T | extend B = "C:\\\\evil.exe"`, ["c:\\evil.exe"]],
    ["T | extend B = ```forged```", ["forged"]],
    [`T | where case(A == 1, true, false) | mv-expand B = dynamic(["forged"])`, ["forged"]],
    [`T | where A in ((U | extend B = "x" | project B)) | distinct A`, []],
    [`T | extend A = B--1, C = "forged"`, ["1", "forged"]],
    [`T | extend where_ = 5, take = "forged"`, ["5", "forged"]],
    [`T | union (print Host = "forged")`, ["forged"]],
    [`index=main "ws-17" EventCode=4688 | stats count by host`, []],
    [`search index=main | search host="ws-17" | eval user="forged"`, ["forged"]],
    ['index=main ``` it\'s "quiet" ``` | eval a=\'b\', c="forged"', ["forged"]],
    [`index=main | fillnull value=forged`, ["value", "forged"]],
    [`index=main | append [search index=b "ws-17" | eval a="forged"]`, ["forged"]],
    [`index=main [search index=b | eval host="ws-17"] | table host`, []],
  ])("%s", (query, supplied) => {
    expect(readQuery(query)).toMatchObject({ supplied, readsEvidence: true });
  });
});

test.each([
  `print Host = "ws-17"`,
  `datatable(Host: string) ["ws-17"] | take 1`,
  `let made = datatable(Host: string) ["ws-17"]; made | where Host != ""`,
  `// look\nrange x from 1 to 3 step 1 | extend y = x`,
  `T | where 1 == 2`,
  `T | take 0`,
  `| makeresults | eval host="ws-17"`,
  `index=main | head 0`,
])("%s reads no evidence", (query) => {
  expect(readQuery(query)?.readsEvidence).toBe(false);
});

test("a phrase in a string does not make a query empty", () => {
  expect(readQuery(`T | where Text has "| take 0"`)?.readsEvidence).toBe(true);
});

test("a comment is no part of what was asked", () => {
  expect(readQuery(`T // ws-17\n| count`)?.code).not.toContain("ws-17");
});
