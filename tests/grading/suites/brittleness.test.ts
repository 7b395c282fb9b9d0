import { expect, test } from "vitest";
import {
  measureBrittleness,
  type RuleLanguage,
} from "../../../core/grading/suites/holdout/brittleness/measure.ts";

const sql = (condition: string) => `SELECT id FROM mail WHERE ${condition}`;
const sigma = (detection: object) => JSON.stringify({ title: "evil.com", detection });
const MD5 = "d41d8cd98f00b204e9800998ecf8427e";

test.each<[RuleLanguage, string, Record<string, number>]>([
  ["sql", sql("sender IN ('a@evil.com', 'b@evil.com', 'A@evil.com')"), { "exact mail address": 2 }],
  ["sql", sql("lower(sender) LIKE '%@evil.co.uk'"), { "exact domain": 1 }],
  [
    "sql",
    sql(`md5 = '${MD5}' OR ip = '203.0.113.9' OR ip = '10.0.0.1'`),
    { "exact hash": 1, "exact IP address": 1 },
  ],
  ["sql", sql("contains(body, 'https://evil.com/pay')"), { "exact URL": 1 }],
  [
    "sql",
    sql("subject = 'Invoice' OR body ILIKE '%wire the money%'"),
    { "exact subject, name or id": 1, "fixed phrase": 1 },
  ],
  ["sql", sql("regexp_matches(sender, '(evil\\.com|bad\\.net)$')"), { "exact domain": 2 }],
  ["sql", sql("regexp_matches(subject, 'invoice \\d+')"), { "flexible pattern": 1 }],
  [
    "sql",
    sql("levenshtein(sender_domain, own) < 3 AND levenshtein(sender_domain, own) < 3"),
    { "edit distance": 1, threshold: 1 },
  ],
  ["sql", sql("levenshtein(sender_domain, 'paypal.com') = 1"), { "edit distance": 1 }],
  ["sql", sql("reply_to_domain <> sender_domain"), { "fields compared": 1 }],
  ["sql", sql("x -- OR levenshtein(a, 'evil.com')\n /* count(*) */ AND y = 'jaccard(a,b)'"), {}],
  [
    "sql",
    "SELECT 'evil.com' AS note FROM t WHERE (doc->>'user.name') = 'x' AND Image LIKE '%run.sh'",
    {},
  ],
  [
    "sql",
    sql("a NOT IN ('ok.com') AND NOT (b = 'ok.org' OR c LIKE '%ok.net') AND d <> 'ok.io'"),
    {},
  ],
  ["sql", sql("a IS DISTINCT FROM 'ok.com' EXCEPT SELECT id FROM mail WHERE a = 'ok.org'"), {}],
  ["sql", sql("NOT (a <> 'evil.com')"), { "exact domain": 1 }],
  [
    "sql",
    sql("len(list_filter(links, l -> l.domain = 'evil.com')) > 0"),
    { "exact domain": 1, threshold: 1 },
  ],
  ["sql", sql("len(list_filter(links, l -> l.domain = 'ok.com')) = 0"), {}],
  [
    "esql",
    'FROM logs-* // "a.com"\n| WHERE d == """evil.com""" AND NOT d IN ("ok.com") | EVAL n = "b.com" | STATS c = COUNT(*) BY h | WHERE c > 5',
    { "exact domain": 1, aggregation: 1, threshold: 1 },
  ],
  [
    "mql",
    `// ml.logo_detect()\nany(body.links, .href_url.domain.domain in ("evil.com", 'it''s')) and not profile.by_sender().solicited`,
    { "exact domain": 1, "sender history": 1 },
  ],
  [
    "mql",
    'sender.email.domain.domain not in~ ("ok.com") and sender.email.domain.tld in $suspicious_tlds',
    { reputation: 1 },
  ],
  [
    "sigma",
    sigma({
      a: { "sender|endswith": ["@evil.com"] },
      ok: { sender: "x@ok.com" },
      condition: "a and not ok",
    }),
    { "exact domain": 1 },
  ],
  [
    "sigma",
    sigma({ a: { "Hashes|contains": `MD5=${MD5}`, "a|fieldref": "b" }, condition: "a" }),
    { "exact hash": 1, "fields compared": 1 },
  ],
])("%s: %s", async (language, rule, expected) => {
  const { rewarded, penalised } = await measureBrittleness(rule, language);
  const found = [...rewarded, ...penalised].map(({ pattern, count }) => [pattern, count]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

test.each([
  ["an exact address", "sender = 'a@evil.com'", 79.14],
  ["a phrase", "contains(body, 'wire the money')", 66.08],
  ["an address and a reward", "sender = 'a@evil.com' AND a <> b", 66.08],
  ["only a reward", "a <> b", 11.92],
  ["neither", "is_inbound", 50],
])("a rule with %s has the documented score", async (_, condition, expected) => {
  const { brittleness, robustness } = await measureBrittleness(sql(condition), "sql");
  expect(brittleness).toBeCloseTo(expected, 2);
  expect(robustness).toBeCloseTo(1 - expected / 100, 3);
});

test.each([
  ["a\nand b = 'x", "line 2: this ' is never closed"],
  ["any(a, b", "a ) is missing"],
  ["(".repeat(5000), "nest over 200 deep"],
  ["// nothing", "it is empty"],
])("a rule that cannot be read is refused (%#)", async (rule, cause) => {
  await expect(measureBrittleness(rule, "mql")).rejects.toThrow(cause);
});
