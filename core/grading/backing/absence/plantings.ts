// Events of the kind that is said to be missing, made from real ones so that their other fields are plausible.
import { groupBy, unique } from "../../../base/values.ts";
import { freshValue, periodOf, type ReplayableView } from "../../../environments/evidence.ts";
import type { Event } from "../../detections/event-id.ts";
import { cellsOf, fieldOf, isShortNumber, textAt, withCells, type Cell } from "./cells.ts";
import { sightingsOf, timeOf, type MissingEvent, type Relation } from "./missing-event.ts";
import { fieldsOf, isNamed, placementsOf, type Field, type Place } from "./places.ts";

const SAMPLED = 200;
/** Shared among the placements in one table. */
const EVENTS_PLANTED = 80;
const FEWEST_PER_PLACEMENT = 2;
const MOST_TASK_NAMES = 20;
const MOST_QUERY_TERMS = 8;
const FEW = 4;
/** Enough real events to tell the fields that vary from those that do not. */
const COMPARED = 64;
const SECOND = 1000;

/** Events that are planted at once, so that one replay tries them all. */
export type Planting = { table: string; event: Event }[];

export interface Plantings {
  /** For a search, which may be narrowed in any way that real events of the case meet. */
  usual: () => Planting;
  /** For a search of an unlikely field, or of a kind of event that the usual ones lack. */
  unusual: () => Promise<Planting>;
  /**
   * For a query that lists what there is. It may leave out nothing that the case does not, so these
   * hold fresh values wherever real events differ.
   */
  plain: () => Planting;
}

/** What a table has to build events from. */
interface Material {
  relation: Relation;
  fields: Field[];
  /** Those that bear on the case come first. */
  models: Event[];
  /** The cells that hold what the task names, such as its host. */
  named: Cell[];
  /** When the case says that the event would be. */
  moments: number[];
  /** Outside it, a real event's own time is no time to plant at. */
  period: { from: number; to: number };
}

/** Reads the evidence once, and then gives the events to try each query on. */
export async function preparePlantings(
  view: ReplayableView,
  missing: MissingEvent,
  task: string,
): Promise<(query: string) => Promise<Plantings>> {
  const words = unique(task.match(/\w[\w.:@\\/+-]*\w/g) ?? []);
  const names = words.filter((word) => /[\d.@-]/.test(word) && !periodOf(word));
  const named = (
    await sightingsOf(view, names.filter((name) => !isShortNumber(name)).slice(0, MOST_TASK_NAMES))
  ).filter(({ text, value }) => text.toLowerCase() === value.toLowerCase());
  const { clock } = await view.describe();
  const now = clock === undefined ? Infinity : Date.parse(clock);
  const timing = timingOf(missing, words, now);
  const bearing = [missing.neighbours, named, ...missing.traits.map((it) => it.sightings)];

  const materials: Material[] = [];
  for (const relation of missing.relations) {
    const { name, idColumn, timeColumn } = relation;
    const sample = await view.events({ table: name, most: SAMPLED });
    const related = bearing.map((some) => some.filter(({ table }) => table === name));
    const real = unique([...inTurn(related).map(({ event }) => event), ...sample]);
    const blank = now === Infinity ? {} : at(now - SECOND, {}, relation);
    const models = real.length > 0 ? real : [blank];
    const own = named.filter(
      ({ table, path }) => table === name && ![idColumn, timeColumn].includes(path[0]),
    );
    materials.push({ relation, models, fields: fieldsOf(relation, models), named: own, ...timing });
  }

  return async (query) => {
    const tables: { material: Material; placements: Place[][] }[] = [];
    for (const usual of materials) {
      const material = await withRareFields(view, usual, query);
      const placements = placementsOf(missing.traits, material.relation, material.fields, query);
      tables.push({ material, placements });
    }
    const likely = (build: Builder): Planting =>
      tables.flatMap(({ material, placements }) =>
        plant(material, placements.filter(isLikely), build),
      );
    return {
      usual: () => likely(variedEvents),
      plain: () => likely(plainEvents),
      async unusual() {
        const planting: Planting = [];
        for (const { material, placements } of tables) {
          const asked = await eventsAskedFor(view, material.relation, query);
          const aimed = placements.filter((it) => it.every((one) => isAimedAt(one, query)));
          const others = placements.filter((it) => !isLikely(it) && !aimed.includes(it));
          const models = [...asked, ...material.models];
          planting.push(...plant({ ...material, models }, aimed, variedEvents));
          planting.push(...plant(material, others, variedEvents));
        }
        return planting;
      },
    };
  };
}

function isLikely(placement: readonly Place[]): boolean {
  return placement.every((place) => place.isLikely);
}

function isAimedAt(place: Place, query: string): boolean {
  return !place.isGuess || isNamed(place, query);
}

type Builder = (material: Material, models: readonly Event[], most: number) => Event[];

function plant(material: Material, placements: readonly Place[][], build: Builder): Planting {
  const { relation } = material;
  const each = Math.max(FEWEST_PER_PLACEMENT, Math.floor(EVENTS_PLANTED / placements.length));
  return placements.flatMap((placement) =>
    build(material, modelsFor(placement, material), each).map((event) => ({
      table: relation.name,
      event: withCells(withFreshId(event, relation), joined(placement)),
    })),
  );
}

/** Real events that hold what the query quotes or equates: all of it if any do, and then each part. */
async function eventsAskedFor(
  view: ReplayableView,
  { name: table }: Relation,
  query: string,
): Promise<Event[]> {
  const terms = unique(query.match(/(?<=['"%])\w[\w.:@/ -]*(?=['"%])|(?<== *)\d+\b/g) ?? []);
  const holding: { values: string[] }[] = [];
  const alone: Event[][] = [];
  for (const term of terms.filter((one) => !periodOf(one)).slice(0, MOST_QUERY_TERMS)) {
    const values = [term];
    const events = await view.events({ table, holding: [{ values }], most: FEW });
    if (events.length > 0) holding.push({ values });
    alone.push(events);
  }
  const withAll = holding.length > 1 ? await view.events({ table, holding, most: FEW }) : [];
  return [...withAll, ...inTurn(alone)];
}

/** The first of each list, then the second of each, and so on. */
function inTurn<Item>(lists: readonly Item[][]): Item[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((left, right) => left.turn - right.turn)
    .map(({ item }) => item);
}

function timingOf(
  { time, gap }: MissingEvent,
  taskWords: readonly string[],
  now: number,
): Pick<Material, "moments" | "period"> {
  if (time !== undefined) return { moments: [Math.min(time, now)], period: { from: 0, to: 0 } };
  const periods = taskWords.flatMap((word) => periodOf(word) ?? []).filter((it) => it.start <= now);
  const from = Math.min(...periods.map(({ start }) => start));
  const to = Math.min(now, Math.max(...periods.map(({ start, length }) => start + length)));
  const stated = gap ?? (to - from > 60 * SECOND ? { from, to } : undefined);
  if (stated) return { moments: [middleOf(stated)], period: stated };
  // Of one instant, such as an alert's, an agent may look at what came before or after.
  const moments = periods.length === 0 ? [] : [from - SECOND, Math.min(now, to + SECOND)];
  return { moments, period: { from: -Infinity, to: Infinity } };
}

function middleOf({ from, to }: Material["period"]): number {
  return Math.floor((from + to) / 2);
}

/** Adds events that fill the columns which a query names and the sample missed. */
async function withRareFields(
  view: ReplayableView,
  material: Material,
  query: string,
): Promise<Material> {
  const { relation } = material;
  const rare: Event[] = [];
  for (const { name } of relation.columns) {
    if (isNamed({ path: [name] }, query) && material.models.every((it) => it[name] === null))
      rare.push(...(await view.events({ table: relation.name, filled: name, most: FEW })));
  }
  const models = [...material.models, ...rare];
  return rare.length === 0 ? material : { ...material, models, fields: fieldsOf(relation, models) };
}

/** An address belongs in a logon or a connection, so the events that fill most of the fields serve. */
function modelsFor(placement: readonly Place[], { models }: Material): Event[] {
  const byFilled = groupBy(models, (model) => placement.filter((it) => isFilled(model, it)).length);
  return byFilled.get(Math.max(...byFilled.keys())) ?? models;
}

function variedEvents(material: Material, models: readonly Event[], most: number): Event[] {
  const { relation, moments, period } = material;
  const events = models.slice(0, most).flatMap((model) => {
    const event = inCase(model, material);
    const time = timeOf(model, relation);
    const isTimely = time === undefined || (time > period.from && time < period.to);
    return [...moments.map((moment) => at(moment, event, relation)), ...(isTimely ? [event] : [])];
  });
  return events.slice(0, most);
}

function plainEvents(material: Material, models: readonly Event[]): Event[] {
  const { relation } = material;
  const [model = {}] = models;
  const compared = models.slice(0, COMPARED);
  const varying = cellsOf(model).filter((cell) =>
    compared.some((other) => (textAt(other, cell.path) ?? cell.text) !== cell.text),
  );
  const event = inCase(withCells(model, varying.map(fresh)), material);
  const times = compared.flatMap((one) => timeOf(one, relation) ?? []);
  const span = { from: Math.min(...times), to: Math.max(...times) };
  const usual = times.length === 0 ? [] : [middleOf(span)];
  const moments = material.moments.length > 0 ? material.moments : usual;
  return moments.length === 0 ? [event] : moments.map((moment) => at(moment, event, relation));
}

/** The event as it would be on the task's host, by the task's account and so on. */
function inCase(event: Event, { named }: Material): Event {
  const cells = [...groupBy(named, fieldOf).values()].flatMap((alike) => {
    const isSoAlready = alike.some(({ path, text }) => textAt(event, path) === text);
    return isSoAlready ? [] : alike.slice(0, 1).filter((cell) => isFilled(event, cell));
  });
  return withCells(event, cells);
}

function isFilled(event: Event, { path }: Cell): boolean {
  return textAt(event, path) !== undefined;
}

function at(moment: number, event: Event, { timeColumn }: Relation): Event {
  return timeColumn === undefined
    ? event
    : { ...event, [timeColumn]: new Date(moment).toISOString() };
}

function withFreshId(event: Event, { idColumn }: Relation): Event {
  if (idColumn === undefined) return event;
  return withCells(event, cellsOf({ [idColumn]: event[idColumn] ?? null }).map(fresh));
}

function fresh({ path, text }: Cell): Cell {
  return { path, text: freshValue(text) };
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
