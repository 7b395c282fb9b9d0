import { describe, expect, it } from "vitest";
import { compareFingerprints } from "../../../core/environments/fingerprints/compare.ts";
import { certifiedWindow, covers } from "../../../core/environments/fingerprints/check.ts";

const day = (number: number) => `2024-03-0${number}T00:00:00Z`;
const time = { name: "Time", type: "datetime" };
const user = { name: "User", type: "string" };
const LOGONS = {
  name: "Logons",
  columns: [time, user],
  rows: 10,
  earliest: day(1),
  latest: day(5),
  digest: "a",
};
const printOf = (change: object = {}, rest: object = {}): any => ({
  version: 1,
  window: {},
  relations: [{ ...LOGONS, ...change }],
  definitions: { Admins: "1" },
  ...rest,
});

describe("comparing fingerprints", () => {
  it("finds nothing in another order of columns", () => {
    expect(compareFingerprints(printOf(), printOf({ columns: [user, time] }))).toEqual([]);
  });

  it.each([
    [{ digest: "b" }, "drifted", "has as many rows as before, 10, but other content"],
    [{ rows: 11, digest: "b" }, "drifted", "has 11 rows, not 10"],
    [{ rows: 9, digest: "b" }, "drifted", "has 9 rows, not 10"],
    [{ rows: 4, earliest: day(2), latest: day(4) }, "drifted", "has 4 rows, not 10"],
    [{ columns: [time], digest: "b" }, "drifted", "has another schema: column User is gone"],
    [
      { columns: [time, { ...user, type: "long" }] },
      "drifted",
      "has another schema: column User is long, not string",
    ],
    [
      { rows: 7, earliest: day(2), digest: "b" },
      "aged-out",
      `has lost the oldest 3 of its 10 rows: it starts at ${day(2)}, not ${day(1)}`,
    ],
    [
      { rows: 0, earliest: undefined, latest: undefined },
      "aged-out",
      `has lost all of its 10 rows, which began at ${day(1)}`,
    ],
  ])("takes %j for %s", (change, code, message) => {
    expect(compareFingerprints(printOf(), printOf(change))).toEqual([
      { code, message: `table Logons ${message}` },
    ]);
  });

  it("never says that a table without times has aged out", () => {
    const timeless = { earliest: undefined, latest: undefined };
    expect(compareFingerprints(printOf(timeless), printOf({ ...timeless, rows: 0 }))).toMatchObject(
      [{ code: "drifted" }],
    );
  });

  it("names tables and definitions that came, went or were edited", () => {
    const found = printOf({ name: "Other" }, { definitions: { Admins: "2", constructor: "3" } });
    expect(compareFingerprints(printOf(), found).map(({ message }) => message)).toEqual([
      "table Logons is gone",
      "table Other is new",
      "definition Admins was edited",
      "definition constructor is new",
    ]);
  });
});

describe("the certified window", () => {
  const windowOf = (clock: string | undefined, ...tasks: object[]) =>
    certifiedWindow({
      definition: { clock },
      briefs: [],
      cases: tasks.map((task) => ({ content: { task } })),
    } as any);

  it("runs from the earliest start to the latest clock, whatever their zones", () => {
    const late = "2024-03-04T23:00:00-05:00";
    expect(
      windowOf(
        day(5),
        { window: { from: day(2), to: day(3) } },
        { window: { from: day(1) }, clock: late },
      ),
    ).toEqual({ from: day(1), to: late });
  });

  it("is open at an end that any case leaves open", () => {
    expect(windowOf(day(5), { window: { from: day(2) } }, {})).toEqual({ to: day(5) });
    expect(windowOf(undefined, { window: { from: day(2) } }, { clock: day(3) })).toEqual({});
  });

  it("covers only what lies within it", () => {
    expect(covers({ to: day(5) }, { from: day(1), to: day(5) })).toBe(true);
    expect(covers({ from: day(1), to: day(5) }, { to: day(5) })).toBe(false);
    expect(covers({ to: day(4) }, { to: day(5) })).toBe(false);
  });
});
