import { isDeepStrictEqual } from "node:util";
import type { MutationKind, Mutations } from "../../../../schemas/criteria/detection.ts";
import type { Event } from "../event-id.ts";
import { changeTexts, leavesOf } from "../leaves.ts";
import { changeAccount, changeAddress, changeHost, shiftTime } from "./circumstances.ts";
import { isControlled } from "./fields.ts";
import { changeCase, isWindows, moveBinary, renameBinary, respellFlags } from "./programs.ts";
import type { Random } from "./random.ts";
import type { Change, Material } from "./renaming.ts";

const MUTATIONS: Record<MutationKind, (material: Material) => Change> = {
  binary: renameBinary,
  case: changeCase,
  path: moveBinary,
  flags: respellFlags,
  host: changeHost,
  account: changeAccount,
  address: changeAddress,
  time: shiftTime,
};

/** One attack's events with one kind of change, or nothing if they offer nothing to change. */
export function mutateEvents(
  events: readonly Event[],
  kind: MutationKind,
  settings: Mutations,
  random: Random,
): Event[] | undefined {
  const controls = (field: string): boolean => isControlled(settings, kind, field);
  const texts = leavesOf([...events]).flatMap(({ field, value }) =>
    typeof value === "string" ? { field, value } : [],
  );
  const change = MUTATIONS[kind]({
    values: texts.filter(({ field }) => controls(field)),
    controls,
    isOnWindows: texts.some(({ value }) => isWindows(value)),
    random,
  });
  const mutated = events.map((event) => changeTexts(event, change));
  return isDeepStrictEqual(leavesOf(mutated), leavesOf([...events])) ? undefined : mutated;
}
