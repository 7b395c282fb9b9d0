// The fault suite, for `npm test` and for bench/. docs/performance.md says what it proves.
import assert from "node:assert/strict";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../core/base/errors.ts";
import { endStateOf, type EndState } from "./end-state.ts";
import { Journey } from "./journey.ts";
import { prepareQuiz } from "./quiz.ts";
import { CALM, describeFault, type Fault, type Schedule } from "./schedule.ts";
import { openSite } from "./site.ts";

export interface Trial {
  schedule: Schedule;
  struck: Fault[];
  /** The codes of the clear errors that it recovered from. */
  errors: string[];
  /** Its faults, and what each command came to. */
  account: string;
  /** If it did not hold: why, and how to replay it. */
  failure?: string;
}

/** Makes the calm run in an empty folder, and returns a way to try schedules against it. */
export async function openSuite(folder: string): Promise<(schedule: Schedule) => Promise<Trial>> {
  const template = join(folder, "template");
  await prepareQuiz(template);

  async function run(schedule: Schedule, check: (end: EndState) => void): Promise<Trial> {
    const place = await mkdtemp(join(folder, `seed-${schedule.seed}-`));
    const site = await openSite(template, place, schedule);
    const journey = new Journey(site, schedule);
    let cause: string | undefined;
    try {
      await journey.travel();
      check(await endStateOf(site));
    } catch (error) {
      cause = messageOf(error);
    } finally {
      await site.close();
      await rm(place, { recursive: true, force: true, maxRetries: 5 });
    }
    const { seed, setting, faults, workers } = schedule;
    const account = [
      `Schedule ${seed}, on a ${setting}; standing workers: ${workers}`,
      ...faults.map(
        (it) => `  ${journey.struck.has(it) ? "struck" : "missed"}: ${describeFault(it)}`,
      ),
      ...journey.log,
    ].join("\n");
    const replay = `Replay it with \`BENCH_SEEDS=${seed} npm run bench -- schedules\`.`;
    const failure = cause === undefined ? undefined : [account, cause, replay].join("\n");
    return { schedule, struck: [...journey.struck], errors: journey.errors, account, failure };
  }

  let calm: EndState | undefined;
  const { failure } = await run(CALM, (end) => (calm = end));
  if (failure) throw new Error(`The calm run failed.\n${failure}`);
  return (schedule) => run(schedule, (end) => assert.deepEqual(end, calm));
}
