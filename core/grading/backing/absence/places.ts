// The fields in which a planted event can hold the values of a missing one.
import { escapeRegExp, groupBy } from "../../../base/values.ts";
import { periodOf } from "../../../environments/evidence.ts";
import type { Event } from "../../detections/event-id.ts";
import { cellsOf, fieldOf, type Cell, type Path } from "./cells.ts";
import { columnOf, type Relation, type Trait } from "./missing-event.ts";

const FORMS_PER_FIELD = 2;
const MOST_PLACEMENTS = 200;
const TEXT_TYPE = /^(VARCHAR|string)$/;
const NUMBER_TYPE = /^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|int|long)$/;

export interface Place extends Cell {
  /** The value occurs there, or is described so, or looks like what the field holds. */
  isLikely: boolean;
  /** The value occurs nowhere in the table, and the criterion does not say where it belongs. */
  isGuess: boolean;
  /** The field is free text, which has room for other values too. */
  hasRoom: boolean;
}

/** A field of a table, with some of the texts that it holds. */
export interface Field {
  path: Path;
  texts: string[];
  isNumber: boolean;
}

/** Those that can hold text or a whole number, less the id and the time. */
export function fieldsOf(relation: Relation, sample: readonly Event[]): Field[] {
  const byColumn = groupBy(sample.flatMap(cellsOf), ({ path }) => path[0]);
  return relation.columns.flatMap(({ name, type }): Field[] => {
    if (name === relation.idColumn || name === relation.timeColumn) return [];
    const cells = byColumn.get(name) ?? [];
    const isNumber = NUMBER_TYPE.test(type);
    if (isNumber || TEXT_TYPE.test(type))
      return [{ path: [name], texts: cells.map(({ text }) => text), isNumber }];
    const nested = cells.filter(({ path }) => path.length > 1);
    return [...groupBy(nested, fieldOf).values()].map((alike) => {
      const texts = alike.map(({ text }) => text);
      return { path: alike[0]?.path ?? [name], texts, isNumber: texts.every(isDigits) };
    });
  });
}

function isDigits(text: string): boolean {
  return /^-?\d+$/.test(text);
}

/** Each is a place for every trait. Where there are too many, fields that the query names come first. */
export function placementsOf(
  traits: readonly Trait[],
  relation: Relation,
  fields: readonly Field[],
  query: string,
): Place[][] {
  const rank = (place: Place): number => (isNamed(place, query) ? 2 : 0) + Number(place.isLikely);
  const rankOfAll = (places: Place[]): number => places.reduce((all, it) => all + rank(it), 0);
  return traits.reduce<Place[][]>(
    (placements, trait) => {
      const places = placesOf(trait, relation, fields, query);
      const longer = placements.flatMap((taken) =>
        places.flatMap((place) => (fits(place, taken, fields) ? [[...taken, place]] : [])),
      );
      if (longer.length <= MOST_PLACEMENTS) return longer;
      return longer
        .map((placement) => ({ placement, rank: rankOfAll(placement) }))
        .sort((left, right) => right.rank - left.rank)
        .slice(0, MOST_PLACEMENTS)
        .map(({ placement }) => placement);
    },
    [[]],
  );
}

export function isNamed({ path }: Pick<Cell, "path">, query: string): boolean {
  const name = path.findLast((step) => typeof step === "string") ?? "";
  return query.toLowerCase().includes(name.toLowerCase());
}

function fits(place: Place, taken: readonly Place[], fields: readonly Field[]): boolean {
  const rivals = taken.filter((other) => fieldOf(other) === fieldOf(place));
  return (
    fields.length === 1 ||
    rivals.every((other) => other.hasRoom || place.hasRoom || !(other.isGuess || place.isGuess))
  );
}

function placesOf(
  { values, described, sightings }: Trait,
  relation: Relation,
  fields: readonly Field[],
  query: string,
): Place[] {
  const known = { isLikely: true, isGuess: false, hasRoom: false };
  if (described)
    return [{ ...known, text: described.text, path: pathOf(described.field, relation, fields) }];
  return values.flatMap((value): Place[] => {
    const period = periodOf(value);
    if (period && relation.timeColumn !== undefined) {
      const text = new Date(period.start + Math.floor(period.length / 2)).toISOString();
      return [{ ...known, path: [relation.timeColumn], text }];
    }
    const seen = sightings.filter((it) => it.table === relation.name && it.value === value);
    if (seen.length === 0) return guesses(asSpelled(value, query), fields);
    return [...groupBy(seen, fieldOf).values()].flatMap((alike) =>
      [...new Map(alike.map(({ text, path }) => [text, path]))]
        .slice(0, FORMS_PER_FIELD)
        .map(([text, path]) => ({ ...known, path, text, hasRoom: text.includes(" ") })),
    );
  });
}

function pathOf(field: string, relation: Relation, fields: readonly Field[]): Path {
  const column = columnOf(relation, field) ?? field;
  const within = field === column ? [] : field.slice(column.length + 1).split(".");
  return fields.find((it) => fieldOf(it) === field)?.path ?? [column, ...within];
}

/** Nobody knows in which letter case the log would have it, so the query's is as good as any. */
function asSpelled(value: string, query: string): string {
  return new RegExp(escapeRegExp(value), "i").exec(query)?.[0] ?? value;
}

function guesses(value: string, fields: readonly Field[]): Place[] {
  const places = fields
    .filter(({ isNumber }) => !isNumber || isDigits(value))
    .flatMap(({ path, texts }) => {
      const hasRoom = texts.some((text) => text.split(" ").length > 3);
      const isLikely = hasRoom || texts.some((text) => formOf(lastPart(text)) === formOf(value));
      // A program's name is searched for as the end of a path.
      const folder = texts.find((text) => lastPart(text) !== text)?.replace(/[^\\/]*$/, "");
      const forms =
        folder === undefined || lastPart(value) !== value || isDigits(value)
          ? [value]
          : [value, folder + value];
      return forms.map((text) => ({ path, text, isLikely, isGuess: true, hasRoom }));
    });
  if (places.some(({ isLikely }) => isLikely)) return places;
  return places.map((place) => ({ ...place, isLikely: true }));
}

function lastPart(text: string): string {
  return text.split(/[\\/]/).at(-1) ?? text;
}

/** Whether it has letters, digits and marks, which tells an address from a host from an action. */
function formOf(value: string): string {
  return [/\p{L}/u, /\d/, /[^\p{L}\d]/u].map((kind) => kind.test(lastPart(value))).join();
}
