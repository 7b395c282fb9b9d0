// Which fields of a table go with which, as a service goes with an action and a user does not.
import { groupBy, oncePer } from "../../../base/values.ts";
import type { Event } from "../../detections/event-id.ts";
import { cellsOf } from "./cells.ts";

/** Real logs break their rules now and then: two services may each have an action of one name. */
const EXCEPTIONS = 0.1;
/** A field that was seen less often may only seem to have one value. */
const FEWEST_FOR_CONSTANT = 8;

export interface Regularities {
  isConstant: (field: string) => boolean;
  /** Events that agree in the first field agree in the second. */
  decides: (field: string, other: string) => boolean;
  /** Most events that have the first field have the second. */
  accompanies: (field: string, other: string) => boolean;
  /** The fields that tell which kinds of event have this one, and those that go with them. */
  kindFieldsOf: (field: string) => string[];
}

/** A field's text, by the event's place in the sample. */
type Texts = Map<number, string>;

const learnt = new WeakMap<readonly Event[], Regularities>();

export function regularitiesOf(sample: readonly Event[]): Regularities {
  const known = learnt.get(sample) ?? learn(sample);
  learnt.set(sample, known);
  return known;
}

function learn(sample: readonly Event[]): Regularities {
  const fields = new Map<string, Texts>();
  for (const [at, event] of sample.entries()) {
    for (const { field, text } of cellsOf(event)) {
      fields.set(field, (fields.get(field) ?? new Map<number, string>()).set(at, text));
    }
  }
  const textsOf = (field: string): Texts => fields.get(field) ?? new Map<number, string>();
  const decidedBy = oncePer((field: string) =>
    [...fields.keys()].filter((other) => predicts(textsOf(field), textsOf(other))),
  );
  const goesWith = oncePer((field: string) => {
    const places = [...textsOf(field).keys()];
    return oncePer(
      (other: string) => places.filter((at) => textsOf(other).has(at)).length * 2 > places.length,
    );
  });
  const accompanies = (field: string, other: string): boolean => goesWith(field)(other);
  return {
    accompanies,
    isConstant: oncePer(
      (field) =>
        textsOf(field).size >= Math.min(FEWEST_FOR_CONSTANT, sample.length) &&
        new Set(textsOf(field).values()).size === 1,
    ),
    decides: (field, other) => decidedBy(field).includes(other),
    kindFieldsOf: oncePer((field) => {
      const filled: Texts = new Map(sample.map((_, at) => [at, String(textsOf(field).has(at))]));
      const sizeOf = (name: string): number => new Set(textsOf(name).values()).size;
      const telling = [...fields]
        .filter(([, texts]) => texts.size > sample.length * (1 - EXCEPTIONS))
        .flatMap(([name, texts]) => (predicts(texts, filled) ? name : []));
      // A session may tell it too, but only as its events are of one kind. Kinds are few.
      const fewest = Math.min(...telling.map(sizeOf));
      const kinds = telling.filter((name) => sizeOf(name) <= fewest * 2);
      return [...kinds, ...kinds.flatMap(decidedBy).filter((name) => accompanies(field, name))];
    }),
  };
}

/** Events that share a cause differ in effect far less often than they would by chance. */
function predicts(causes: Texts, effects: Texts): boolean {
  const both = [...effects].filter(([at]) => causes.has(at));
  const shares = [...groupBy(both, ([, effect]) => effect).values()].map(
    ({ length }) => length / both.length,
  );
  let [mixed, byChance] = [0, 0];
  for (const group of groupBy(both, ([at]) => causes.get(at) ?? "").values()) {
    if (group.length < 2) continue;
    if (new Set(group.map(([, effect]) => effect)).size > 1) mixed++;
    byChance += 1 - shares.reduce((sum, share) => sum + share ** group.length, 0);
  }
  return byChance > 0.5 && mixed <= byChance * EXCEPTIONS;
}
