import { isDeepStrictEqual } from "node:util";
import type { MutationKind, Mutations } from "../../../../schemas/criteria/detection.ts";
import type { Event } from "../event-id.ts";
import { changeTexts, leavesOf } from "../leaves.ts";
import { isControlled } from "./fields.ts";
import { changeCase, isWindows, moveBinary, renameBinary, respellFlags } from "./programs.ts";
import type { Random } from "./random.ts";
import { renaming, type Change, type Material } from "./renaming.ts";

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

// The same attack by someone else, somewhere else, or at another time.

const BUILT_IN_ACCOUNT = /^(system|root|(local|network) service|anonymous( logon)?|.*\$)$/i;
const IPV4 = /^(?:::ffff:)?((?!127\.|0\.)(?:\d{1,3}\.){3}\d{1,3})$/;
const INSTANT = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?Z$/;

/** The domain stays, since the attack is on the same organisation. */
function changeHost({ values, random }: Material): Change {
  const hosts = values.map(({ value }) => value.split(".", 1)[0] ?? "");
  return renaming(
    hosts.filter((host) => /[a-z]/i.test(host)),
    (old) => `${/^[a-z]+-?/.exec(old)?.[0] ?? "host-"}${random.between(10_000, 99_999)}`,
  );
}

function changeAccount({ values, random }: Material): Change {
  const names = values.flatMap(({ value }) => /([^\\/:@]+)(@[^\\/:@]*)?$/.exec(value)?.[1] ?? []);
  return renaming(
    names.filter((name) => !BUILT_IN_ACCOUNT.test(name)),
    () => `user${random.between(10_000, 99_999)}`,
  );
}

/** Within its /24, so that an address outside the network stays outside. */
function changeAddress({ values, random }: Material): Change {
  const addresses = values.flatMap(({ value }) => IPV4.exec(value)?.[1] ?? []);
  const step = random.between(1, 250);
  return renaming(addresses, (old) =>
    old.replace(/\d+$/, (last) => String(((Number(last) + step - 1) % 254) + 1)),
  );
}

/** Earlier, so that the clock still shows it. */
function shiftTime({ controls, random }: Material): Change {
  const shift = random.between(60, 600) * 1000;
  return (text, field) => {
    const [, seconds, fraction = ""] = (controls(field) ? INSTANT.exec(text) : null) ?? [];
    const time = Date.parse(`${seconds ?? ""}Z`) - shift;
    return Number.isNaN(time) ? text : `${new Date(time).toISOString().slice(0, 19)}${fraction}Z`;
  };
}
