import { isDeepStrictEqual } from "node:util";
import { MutationKind, Mutations } from "../../../../schemas/criteria/detection.ts";
import type { Event } from "../../detections/event-id.ts";
import { changeTexts, leavesOf } from "../../detections/leaves.ts";
import { mutateEvents } from "../../detections/mutations/mutate-events.ts";
import type { Random } from "../../detections/mutations/random.ts";

type Mutation = (event: Event, random: Random) => Event | undefined;

const SENDER = /^(sender|from|reply_?to|return_?path)/i;
const WORDING = /^(subject|body|text|html)/i;
const LINK = /\bhttps?:\/\/([\w.-]{1,253})/gi;
/** A number that stands alone, and so is no part of an address, an entity or a tag. */
const NUMBER = /(?<=^|[\s$€£]|\s#)\d+(?![\w@])/g;

/** A shift in time is left out: nearly every rule survives it, which would flatter them all. */
const OF_LOGS = MutationKind.options
  .filter((kind) => kind !== "time")
  .map(
    (kind): Mutation =>
      (event, random) =>
        mutateEvents([event], kind, Mutations.parse({}), random)?.[0],
  );

const MUTATIONS: Mutation[] = [changeSender, moveLinks, changeNumbers, shout, ...OF_LOGS];

/** At most `count` attacks, each with one kind of change. The kinds and the attacks take turns. */
export function mutateAttacks(
  attacks: readonly Event[],
  count: number,
  random: Random,
): { original: Event; mutated: Event }[] {
  const made: { original: Event; mutated: Event }[] = [];
  for (const turn of attacks.keys()) {
    for (const [position, mutation] of MUTATIONS.entries()) {
      if (made.length === count) return made;
      const original = attacks[(turn + position) % attacks.length] ?? {};
      const mutated = mutation(original, random);
      if (mutated && !isDeepStrictEqual(leavesOf(mutated), leavesOf(original))) {
        made.push({ original, mutated });
      }
    }
  }
  return made;
}

function changeSender(event: Event, random: Random): Event {
  const addresses = textsOf(event, SENDER).flatMap(
    (text) => text.match(/[\w.+-]{1,64}@[\w.-]{1,253}/g) ?? [],
  );
  const domains = addresses.map((address) => address.slice(address.indexOf("@") + 1));
  domains.push(...textsOf(event, /^(sender|from|reply_?to).*domain$/i));
  return withNewDomains(event, domains, random, (field) => SENDER.test(field));
}

function moveLinks(event: Event, random: Random): Event {
  const links = textsOf(event, /^(links?|urls?|body|text|html)/i).flatMap((text) => [
    ...text.matchAll(LINK),
  ]);
  const hosts = links.map(([, host = ""]) => host);
  hosts.push(...textsOf(event, /^links?\..*domain$/i));
  return withNewDomains(event, hosts, random, (field) => !SENDER.test(field));
}

function changeNumbers(event: Event, random: Random): Event {
  const step = random.between(1, 8);
  const shift = (digit: string): string => String(((Number(digit) + step - 1) % 9) + 1);
  return changeTexts(event, (text, field) =>
    WORDING.test(field) ? text.replace(NUMBER, (number) => number.replace(/\d/g, shift)) : text,
  );
}

function shout(event: Event): Event {
  return changeTexts(event, (text, field) =>
    /^subject$/i.test(field) ? text.toUpperCase() : text,
  );
}

function textsOf(event: Event, fields: RegExp): string[] {
  return leavesOf(event).flatMap(({ field, value }) =>
    typeof value === "string" && fields.test(field) ? value : [],
  );
}

/** A new name under the same top-level domain, as a sender who is blocked would register. */
function withNewDomains(
  event: Event,
  domains: readonly string[],
  random: Random,
  isChanged: (field: string) => boolean,
): Event {
  const known = new Set(domains.map((domain) => domain.toLowerCase()));
  const name = `${random.pick(["mail", "secure", "portal", "notice"])}${random.between(100, 99_999)}`;
  const renamed = (word: string): string =>
    known.has(word.toLowerCase()) ? word.replace(/^.*(?=\.[a-z]+\.?$)/i, name) : word;
  return changeTexts(event, (text, field) =>
    isChanged(field) ? text.replace(/[\w.-]+/g, renamed) : text,
  );
}
