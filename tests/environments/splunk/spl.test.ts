import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { unsafeAddress } from "../../../core/environments/splunk/credentials.ts";
import { prepareSearch } from "../../../core/environments/splunk/spl/prepare.ts";
import { quote, Refusal, tokenize, unquote } from "../../../core/environments/splunk/spl/tokens.ts";
import { resolveTime } from "../../../core/environments/splunk/spl/times.ts";
import { SplunkSettings } from "../../../schemas/engines/splunk.ts";

/** A Saturday. */
const NOW = Date.parse("2024-03-02T10:30:00Z");
const END = "latest=1709375400.000001";
const HIDE = "| where _time<=1709375400";

const prepared = (text: string, allowCommands: string[] = []) =>
  prepareSearch(text, { clock: { now: NOW, timeZone: "UTC" }, allowCommands });

describe("a time modifier's value", () => {
  const resolved = (value: string, now: string, timeZone = "UTC") =>
    resolveTime(value, { now: Date.parse(now), timeZone });

  it.each([
    ["-h", "2024-03-02T09:30:00Z"],
    ["-90minutes", "2024-03-02T09:00:00Z"],
    ["-500ms", "2024-03-02T10:29:59.500Z"],
    ["-24h@h", "2024-03-01T10:00:00Z"],
    ["@d-2h", "2024-03-01T22:00:00Z"],
    ["-1d@d+8h+30m", "2024-03-01T08:30:00Z"],
    ["@w", "2024-02-25T00:00:00Z"],
    ["@w7", "2024-02-25T00:00:00Z"],
    ["@w1", "2024-02-26T00:00:00Z"],
    ["@w6", "2024-03-02T00:00:00Z"],
    ["-mon@mon+7d", "2024-02-08T00:00:00Z"],
    ["-1q@q", "2023-10-01T00:00:00Z"],
    ["+1y@y", "2025-01-01T00:00:00Z"],
    ["-0d@d", "2024-03-02T00:00:00Z"],
    ["2/29/2024:20:00:00", "2024-02-29T20:00:00Z"],
  ])("%s is %s", (value, expected) => {
    expect(resolved(value, "2024-03-02T10:30:00Z")).toBe(Date.parse(expected));
  });

  it.each([
    ["-1mon", "2024-03-31T12:00:00Z", "UTC", "2024-02-29T12:00:00Z"],
    ["@d", "2024-03-02T03:00:00Z", "America/New_York", "2024-03-01T00:00:00-05:00"],
    ["-1d", "2024-03-10T12:00:00-04:00", "America/New_York", "2024-03-09T12:00:00-05:00"],
    ["-24h", "2024-03-10T12:00:00-04:00", "America/New_York", "2024-03-09T11:00:00-05:00"],
    ["@h", "2024-11-03T01:40:00-05:00", "America/New_York", "2024-11-03T01:00:00-05:00"],
    ["@h", "2024-03-02T10:10:00Z", "Asia/Kolkata", "2024-03-02T15:00:00+05:30"],
  ])("%s at %s in %s is %s", (value, now, timeZone, expected) => {
    expect(resolved(value, now, timeZone)).toBe(Date.parse(expected));
  });

  it.each(["", "-1x", "1d", "-1d@", "@w8", "2/30/2024:00:00:00", "-99999999999999y"])(
    "%j is no time",
    (value) => expect(resolved(value, "2024-03-02T10:30:00Z", "Europe/Berlin")).toBeUndefined(),
  );
});

describe("rewriting", () => {
  it.each([
    ['a earliest = "-1d@d" latest=@d', `search a earliest=1709251200 latest=1709337600 ${HIDE}`],
    ["(earliest=-1h latest=now())", `search (earliest=1709371800 ${END}) ${HIDE}`],
    [
      "a _index_earliest=-h _index_latest=+h",
      `search a _index_earliest=1709371800 _index_latest=1709379000 ${HIDE}`,
    ],
    ["a hoursago=1", `search a earliest=1709371800 ${END} ${HIDE}`],
    ["a startdaysago=1 endminutesago=30", `search a earliest=1709289000 latest=1709373600 ${HIDE}`],
    [
      "a starttime=03/01/2024:00:00:00 searchtimespanhours=1",
      `search a earliest=1709251200 latest=1709254800 ${HIDE}`,
    ],
    ["a searchtimespanminutes=60", `search a earliest=1709371800 ${END} ${HIDE}`],
    [
      "a [search b earliest=-1h | fields u]",
      `search a [search b earliest=1709371800 ${END} ${HIDE} | fields u] ${HIDE}`,
    ],
    [
      "| tstats latest(_time) as latest WHERE index=a latest=+1d by host",
      `| tstats latest(_time) as latest WHERE _time<=1709375400 index=a ${END} by host`,
    ],
    [
      "| `summaries` count where earliest=+1h latest=+2h",
      "| `summaries` count where _time<=1709375400 earliest=1709379000 latest=1709382600",
    ],
    [
      String.raw`| makeresults | map search="search u=\"$u$\" earliest=-1h | rex \"\d\" | eval t=now()"`,
      String.raw`| makeresults | map search="search u=\"$u$\" earliest=1709371800 ${END} ${HIDE} | rex \"\d\" | eval t=1709375400"`,
    ],
    [
      '| makeresults | eval a=relative_time(now( ),"-1d"), b="at ".time() | stats count(eval(x<NOW()))',
      '| makeresults | eval a=relative_time(1709375400,"-1d"), b="at ". 1709375400  | stats count(eval(x<1709375400))',
    ],
    ["a ```earliest=-1d | delete``` b", `search a   b ${HIDE}`],
  ])("sends %s as %s", (text, search) => {
    expect(prepared(text).search).toBe(search);
  });

  it.each([
    String.raw`"earliest=-1d" msg="say \"latest=now\" | delete" path="C:\\"`,
    "my_earliest=-1d a.latest=-1d TERM(earliest=-1d) url=/x?earliest=-1d now()",
  ])("leaves the terms %s as they are", (terms) => {
    expect(prepared(terms)).toEqual({ search: `search ${terms} ${HIDE}`, notes: [] });
  });

  it.each([
    `| makeresults | eval earliest=-1, a="now()", b='now()', c=know(), d=strftime(time, "%F")`,
    "| makeresults | appendpipe [search count=0] | search delete",
  ])("leaves %s as it is", (text) => {
    expect(prepared(text)).toEqual({ search: text, notes: [] });
  });

  it("rewrites no time if there is no clock", () => {
    const { search } = prepareSearch("a earliest=-1h | eval t=now()", { allowCommands: [] });
    expect(search).toBe("search a earliest=-1h | eval t=now()");
  });

  it.each([
    ["`recent(1)` a", "the macro `recent(1)`"],
    ["a [| savedsearch daily]", "savedsearch daily"],
    ["savedsearch=daily", "savedsearch=daily"],
    ["| from savedsearch:daily", "savedsearch:daily"],
    ["a | map daily", "map daily"],
    ['a | map search="search earliest=$start$"', "earliest=$start$ could not be rewritten"],
    ['a timeformat="%Y%m%d" endtime=20240101', "endtime=20240101 could not be rewritten"],
  ])("notes the time that %s hides", (text, note) => {
    expect(prepared(text).notes).toEqual([expect.stringContaining(note)]);
  });
});

describe("refusals", () => {
  const writers = "delete collect outputlookup outputcsv sendemail script mcollect tscollect rest";
  const places = [
    "a | X",
    "|X",
    "a |\n```why``` X b=1",
    "a [search b [| X]]",
    "a | appendpipe [X]",
    "a | foreach * [X]",
    'a | map search="search b | X"',
    String.raw`a | map maxsearches=1 search = "| makeresults | map search=\"| X\""`,
    "a | map [search b | X]",
    "a | `nothing` X",
    String.raw`a="C:\\" | X`,
    "a='b | X c'",
  ];
  it.each(places)("refuses every writer in %j, even if it is listed", (place) => {
    for (const name of writers.split(" ").flatMap((name) => [name, name.toUpperCase()])) {
      expect(() => prepared(place.replace("X", name), [name])).toThrow("is read-only");
    }
  });

  it("refuses a command that it does not know, until the environment allows it", () => {
    expect(() => prepared("a | ut_parse url")).toThrow("`ut_parse` is not among");
    expect(prepared("a | ut_parse url", ["ut_parse"]).search).toContain("ut_parse");
  });

  it.each([
    ["a earliest=rt-5m latest=rt", "Real-time"],
    ['a [search latest="rtnow"]', "Real-time"],
    ["| rtsearch a", "Real-time"],
    ["| metadata type=hosts", "not among"],
    ['a | map search="| $command$"', "not among"],
    ["a | map search=b", "in quotes"],
    ['a | "delete"', "A command must follow"],
    ["a |", "A command must follow"],
    ['a "b', "string at character 3 is never closed"],
    ["a ```b", "comment at character 3 is never closed"],
    ["a `b", "macro at character 3 is never closed"],
    ['`m("a | delete")`', "may hold no pipe"],
    [String.raw`a\" | delete "`, "in double quotes"],
    ["a [search b", "never closed"],
    ["a ]", "closes no subsearch"],
    ["OR `m`", "cannot start with OR"],
    [" ```only``` ", "empty"],
  ])("refuses %j", (text, reason) => {
    expect(() => prepared(text)).toThrow(reason);
  });

  it("states its limits of nesting and length", () => {
    const nested = (depth: number) => `a ${"[search a ".repeat(depth)}${"]".repeat(depth)}`;
    expect(() => prepared(nested(20))).not.toThrow();
    expect(() => prepared(nested(21))).toThrow("up to 20 deep");
    expect(() => prepared("a".repeat(1_000_001))).toThrow("up to 1000000 characters");
  });

  it("gives any text a search that it would accept again, or a refusal", () => {
    const pieces = [..."|[]()\"`\\=' ", "```", "search ", "map search=", "earliest=", "-1d", "now"];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: "max" });
    fc.assert(
      fc.property(texts, (text) => {
        let search: string;
        try {
          search = prepared(text.join("")).search;
        } catch (error) {
          return void expect(error).toBeInstanceOf(Refusal);
        }
        expect(() => prepared(search)).not.toThrow();
      }),
      { numRuns: 3000 },
    );
  });

  it("quotes any text as one string", () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'\\"a|\n') }), (text) => {
        expect(tokenize(quote(text))).toMatchObject([{ kind: "string" }]);
        expect(unquote(quote(text))).toBe(text);
      }),
    );
  });
});

describe("an address", () => {
  const problem = (url: string) => unsafeAddress(SplunkSettings.parse({ engine: "splunk", url }));

  it("gets credentials over plain HTTP only if it is this machine", () => {
    expect(problem("http://splunk.example:8089")).toContain("must be https");
    expect(problem("http://127.0.0.1.example")).toContain("must be https");
    expect(problem("https://ana:secret@splunk.example")).toContain("no user or password");
    const safe = ["https://splunk.example", "http://localhost:8089", "http://[::1]:8089"];
    expect(safe.flatMap((url) => problem(url) ?? [])).toEqual([]);
  });
});
