// A missing event in full: as real ones are in what goes with its values, and fresh in all else.
import { groupBy, oncePer, unique } from "../../../base/values.ts";
import { freshValue, periodOf } from "../../../environments/evidence.ts";
import type { Event } from "../../detections/event-id.ts";
import { cellsOf, fieldOf, replaced, textAt, withCells, type Cell } from "./cells.ts";
import type { Relation } from "./missing-event.ts";
import type { Place } from "./places.ts";
import type { Regularities } from "./regularities.ts";

/** A shorter value is a part of other fields by chance. */
const SHORTEST_REPEATED = 4;
const TRUTH_VALUE = /^(?:true|false)$/;

/** What a table has to build events from. */
export interface Material {
  relation: Relation;
  regularities: Regularities;
  models: Event[];
  /** The cells that hold what the task names, such as its host. */
  named: (Cell & Pick<Place, "examples">)[];
}

/**
 * One for each kind of event that has these fields. What goes with a value that was never seen is
 * unknown: it is fresh too, unless each real value is to be tried `onTrust`.
 */
export function inventedEvents(
  placement: readonly Place[],
  { relation, regularities, models, named }: Material,
  { most, onTrust, query }: { most: number; onTrust: boolean; query: string },
): Event[] {
  const { isConstant, decides, accompanies, kindFieldsOf } = regularities;
  const given = [...named, ...placement];
  const kindFields = new Set(placement.map(fieldOf).flatMap(kindFieldsOf));
  const implied = [
    ...named
      .flatMap((it) => impliedBy(it, regularities))
      .filter((it) => !kindFields.has(fieldOf(it))),
    ...placement.flatMap((it) => impliedBy(it, regularities)),
  ];
  const settled = new Set([...given, ...implied].map(fieldOf));
  const isUnknown = (field: string): boolean =>
    placement.some(
      (it) => decides(fieldOf(it), field) && (it.isNew || !accompanies(fieldOf(it), field)),
    );
  const isOfKind = oncePer(
    (field: string) => !settled.has(field) && (isUnknown(field) ? onTrust : kindFields.has(field)),
  );
  const kindOf = (model: Event): Cell[] => cellsOf(model).filter(({ field }) => isOfKind(field));

  const kinds = [
    ...groupBy(fitting(placement, models), (it) => JSON.stringify(kindOf(it))).values(),
  ];
  const asked = new Set(wordsOf(query));
  const isAsked = ({ text }: Cell): boolean => asked.has(wordsOf(text)[0] ?? "");
  const rank = oncePer(([model = {}]: readonly Event[]) => kindOf(model).filter(isAsked).length);
  if (kinds.length > most) kinds.sort((left, right) => rank(right) - rank(left));
  const placed = joined(placement);
  return kinds.slice(0, most).map((alike) => {
    // A search may not count on a field that such events can lack, as an error's code.
    const model = alike.reduce((barest, it) => (sizeOf(it) < sizeOf(barest) ? it : barest));
    const repeatable = given.flatMap((it) => {
      const old = textAt(model, it.path) ?? "";
      return old.length >= SHORTEST_REPEATED ? [{ old, text: it.text }] : [];
    });
    const changed = cellsOf(model).flatMap((cell): Cell[] => {
      const { field } = cell;
      if (cell.path[0] === relation.idColumn) return [fresh(cell)];
      // A cell that repeats another, as an ARN does a user's name, repeats the new value too.
      const repeated = repeatable.filter(({ old }) => cell.text !== old && cell.text.includes(old));
      if (repeated.length > 0) return repeated.map(({ old, text }) => replaced(cell, old, text));
      return isOfKind(field) || isConstant(field) || periodOf(cell.text) ? [] : [fresh(cell)];
    });
    const inCase = named.filter(({ path }) => textAt(model, path) !== undefined);
    return withCells(model, [...changed, ...implied, ...inCase, ...placed]);
  });
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function sizeOf(event: Event): number {
  return cellsOf(event).length;
}

/** An address belongs in a logon or a connection, so the events that fill most of the fields serve. */
function fitting(placement: readonly Place[], models: readonly Event[]): readonly Event[] {
  const byFilled = groupBy(
    models,
    (model) => placement.filter(({ path }) => textAt(model, path) !== undefined).length,
  );
  return byFilled.get(Math.max(...byFilled.keys())) ?? models;
}

/** The cells that this field decides, where the real events with the value agree. */
function impliedBy(given: Material["named"][number], regularities: Regularities): Cell[] {
  const [field, isOwn] = [fieldOf(given), (it: Event) => textAt(it, given.path) === given.text];
  const cells = given.examples
    .flatMap(cellsOf)
    .filter((it) => regularities.decides(field, it.field));
  return [...groupBy(cells, (it) => it.field).values()].flatMap(([first, ...others]) => {
    if (!first || first.field === field || periodOf(first.text)) return [];
    if (!regularities.accompanies(field, first.field)) return [];
    if (others.some(({ text }) => text !== first.text)) return [];
    // Another action on the same thing has the same service, but may only read where this writes.
    return TRUTH_VALUE.test(first.text) && !given.examples.some(isOwn) ? [] : [first];
  });
}

/** Neither truth value is fresh, and a text that does not fit its column leaves it empty. */
function fresh({ path, text }: Cell): Cell {
  return { path, text: TRUTH_VALUE.test(text) ? "unknown" : freshValue(text) };
}

/** Values that share a field, such as a command line, stand side by side in it. */
function joined(placement: readonly Place[]): Cell[] {
  return [...groupBy(placement, ({ path }) => JSON.stringify(path)).values()].flatMap((places) =>
    places.slice(0, 1).map(({ path }) => ({
      path,
      text: unique(places.map(({ text }) => text)).join(" "),
    })),
  );
}
