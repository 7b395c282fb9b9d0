import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mutateEvents } from "../../../core/grading/detections/mutations/mutate-events.ts";
import { mutate } from "../../../core/grading/labelling/mutate.ts";
import { seededRandom } from "../../../core/grading/detections/mutations/random.ts";
import { Mutations, type MutationKind } from "../../../schemas/criteria/detection.ts";
import { GOOD, sharedDetectionLab, where } from "./detection-lab.ts";

const DUMP = {
  UtcTime: "2024-03-01T10:00:00.123456Z",
  Computer: "ws-1.corp.example",
  User: "CORP\\u1",
  IpAddress: "192.0.2.7",
  Image: "C:\\Users\\u1\\procdump.exe",
  OriginalFileName: "procdump.exe",
  CommandLine: "procdump -ma lsass.exe SGVsbG8=",
  TargetImage: "C:\\Windows\\lsass.exe",
};

/** The fields that one kind of mutation changes. */
function changes(kind: MutationKind, event: Record<string, string> = DUMP, settings = {}) {
  const [mutated] = mutateEvents([event], kind, Mutations.parse(settings), seededRandom("1")) ?? [];
  const changed = Object.entries(mutated ?? {}).filter(([name, value]) => value !== event[name]);
  return Object.fromEntries(changed) as Record<string, string>;
}

describe("a mutation", () => {
  test("renames a program in its path and its command, and leaves its target and its make", () => {
    const changed = changes("binary");
    const name = /^C:\\Users\\u1\\(\w+)\.exe$/.exec(changed.Image!)![1]!;
    expect(changed).toEqual({
      Image: changed.Image,
      CommandLine: `${name} -ma lsass.exe SGVsbG8=`,
    });
  });

  test("changes letter case only where Windows ignores it", () => {
    const { Image, CommandLine } = changes("case");
    expect(Image?.toLowerCase()).toBe(DUMP.Image.toLowerCase());
    expect(CommandLine).toMatch(/ -ma \S+ SGVsbG8=$/);
    expect(changes("case", { Image: "/usr/bin/curl" })).toEqual({});
  });

  test("respells flags as the system allows", () => {
    expect(changes("flags")).toEqual({ CommandLine: "procdump /ma lsass.exe SGVsbG8=" });
    expect(changes("flags", { command: "ls -l --sort=size /etc" })).toEqual({
      command: "ls -l --sort size /etc",
    });
  });

  test("renames an account in its home folder too, but never a built-in one", () => {
    const { User, Image } = changes("account");
    expect(Image).toBe(`C:\\Users\\${User!.replace("CORP\\", "")}\\procdump.exe`);
    expect(changes("account", { User: "NT AUTHORITY\\SYSTEM" })).toEqual({});
  });

  test.each([
    ["path", "Image", /^[CD]:\\.+\\procdump\.exe$/],
    ["host", "Computer", /^ws-\d+\.corp\.example$/],
    ["address", "IpAddress", /^192\.0\.2\.\d+$/],
    ["time", "UtcTime", /^2024-03-01T09:5\d:\d\d\.123456Z$/],
  ] as const)("of %s changes %s alone", (kind, field, form) => {
    expect(changes(kind)).toEqual({ [field]: expect.stringMatching(form) as string });
  });

  test("takes the fields that a case names in place of the usual ones", () => {
    const event = { who: "u7", User: "u1" };
    expect(Object.keys(changes("account", event, { fields: { account: ["who"] } }))).toEqual([
      "who",
    ]);
  });
});

describe("mutate", () => {
  const lab = sharedDetectionLab();

  test("ends the environment's problem with variations that fail fitted rules", async () => {
    const mutations = { kinds: ["binary", "path"] };
    const reference = `${GOOD} AND Image LIKE 'C:\\Temp\\%'`;
    const { place, environment, reopen } = await lab({ criterion: { mutations, reference } });
    expect(environment.problems[0]?.message).toContain("`groundseal mutate hunt`");

    expect((await mutate(place.workspace, "hunt")).criteria).toMatchObject([
      { written: [{ kind: "binary" }], missedByReference: [{ kind: "path" }] },
    ]);
    const { grade, environment: mutated } = await reopen();
    expect(mutated.problems).toEqual([]);
    expect((await grade(GOOD)).outcome).toBe("pass");
    expect((await grade(where("Image LIKE '%dumper%'"))).outcome).toBe("fail");
    expect((await grade(where("id IN (3, 4)"))).outcome).toBe("fail");
  });

  test("writes the same bytes for the same seed, and others for another", async () => {
    const { place } = await lab({ criterion: { mutations: { count: 1 } } });
    async function written(seed: string) {
      const { criteria } = await mutate(place.workspace, "hunt", { seed });
      return readFile(join(place.root, criteria[0]!.written[0]!.path), "utf8");
    }
    const first = await written("a");
    expect(await written("b")).not.toBe(first);
    expect(await written("a")).toBe(first);
  });
});
