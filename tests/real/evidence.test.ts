import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { sharedLab } from "../environments/evidence-workspace.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

describe.skipIf(!hasSharedData)("real logs", () => {
  const lab = sharedLab();

  /** The log as it is, with one case whose clock stands at its middle event. */
  async function load(name: string, timeField: string) {
    const text = await readFile(sharedData(`${name}/events.ndjson`), "utf8");
    const events = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    // Six Windows events have only TimeCreated, with no zone.
    const times = events
      .map((event) => Date.parse(event[timeField] ?? `${event.TimeCreated}Z`))
      .sort((a, b) => a - b);
    const middle = times[times.length >> 1] ?? 0;
    const { rows } = await lab({
      definition: { clock: new Date(times.at(-1) ?? 0).toISOString() },
      files: { "evidence/events.ndjson": text },
      tasks: { middle: { clock: new Date(middle).toISOString() } },
    });
    const count = async (condition: string, id?: string) =>
      (await rows(`SELECT count(*) AS n FROM events WHERE ${condition}`, id))[0]?.n;
    expect(await count("true", "middle")).toBe(times.filter((time) => time <= middle).length);
    const lastWeek = times.filter((time) => time <= middle && time > middle - 7 * 86_400_000);
    expect(await count(`"${timeField}" > now() - INTERVAL 7 DAY`, "middle")).toBe(lastWeek.length);
    return { events, count };
  }

  test("windows-lsass loads as it is and answers on its own clock", async () => {
    const { count } = await load("windows-lsass", "@timestamp");
    expect(await count("true")).toBe(2998);
    expect(await count("EventID = 10 AND TargetImage ILIKE '%\\lsass.exe'")).toBe(2025);
  });

  test("cloudtrail loads as it is and answers on its own clock", async () => {
    const { events, count } = await load("cloudtrail", "eventTime");
    expect(await count("true")).toBe(2900);
    expect(
      await count("eventName = 'GetSecretValue' AND (requestParameters->>'secretId') <> ''"),
    ).toBe(60);
    const roles = events.filter((event) => event.userIdentity.type === "AssumedRole");
    expect(await count("userIdentity.type = 'AssumedRole'")).toBe(roles.length);
  });
});
