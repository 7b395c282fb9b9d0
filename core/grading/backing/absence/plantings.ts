// Events of the kind that is said to be missing, made from real ones so that their other fields are plausible.
import { groupBy, unique } from "../../../base/values.ts";
import { freshValue, periodOf } from "../../../environments/engine/alteration.ts";
import type { ReplayableView } from "../../../environments/engine/replay.ts";
import type { Event } from "../../detections/event-id.ts";
import { cellsOf, fieldOf, isShortNumber, withCells, type Cell } from "./cells.ts";
import { sightingsOf, timeOf, type MissingEvent, type Relation } from "./missing-event.ts";
import { fieldsOf, isNamed, placementsOf, type Field, type Place } from "./places.ts";

const SAMPLED = 200;
/** Shared among the placements in one table. */
const EVENTS_PLANTED = 120;
const FEWEST_PER_PLACEMENT = 2;
const MOST_TASK_NAMES = 20;
const SECOND = 1000;

/** Events that are planted at once, so that one replay tries them all. */
export type Planting = { table: string; event: Event }[];

export interface Plantings {
  /**
   * For a query that searches for the values. It may narrow its search in any way that real events
   * of the case meet, so each of these is like one of those.
   */
  varied: (areLikely: boolean) => Planting;
  /**
   * For a query that lists what there is. It must not have left out what it was not asked to, so
   * these hold fresh values wherever real events differ.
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
  const timing = timingOf(missing, words, clock === undefined ? Infinity : Date.parse(clock));
  const bearing = [missing.neighbours, named, ...missing.traits.map((it) => it.sightings)];

  const materials: Material[] = [];
  for (const relation of missing.relations) {
    const { name, idColumn, timeColumn } = relation;
    const sample = await view.events({ table: name, most: SAMPLED });
    const related = bearing.map((some) => some.filter(({ table }) => table === name));
    const models = unique([...inTurn(related).map(({ event }) => event), ...sample]);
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
    const plant = (areLikely: boolean, build: typeof variedEvents): Planting =>
      tables.flatMap(({ material, placements }) => {
        const chosen = placements.filter((it) => it.every((one) => one.isLikely) === areLikely);
        const each = Math.max(FEWEST_PER_PLACEMENT, Math.floor(EVENTS_PLANTED / chosen.length));
        return chosen.flatMap((placement) =>
          build(material, modelsFor(placement, material), each).map((event) => ({
            table: material.relation.name,
            event: withCells(withFreshId(event, material.relation), joined(placement)),
          })),
        );
      });
    return {
      varied: (areLikely) => plant(areLikely, variedEvents),
      plain: () => plant(true, plainEvents),
    };
  };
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
      rare.push(...(await view.events({ table: relation.name, filled: name, most: 4 })));
  }
  const models = [...material.models, ...rare];
  return rare.length === 0 ? material : { ...material, models, fields: fieldsOf(relation, models) };
}

/** An address belongs in a logon or a connection, so the events that fill most of the fields serve. */
function modelsFor(placement: readonly Place[], { models }: Material): Event[] {
  const filled = (event: Event): number =>
    placement.filter((place) =>
      cellsOf({ [place.path[0]]: event[place.path[0]] ?? null }).some(
        (cell) => fieldOf(cell) === fieldOf(place),
      ),
    ).length;
  const byFilled = groupBy(models, filled);
  return byFilled.get(Math.max(...byFilled.keys())) ?? [{}];
}

function variedEvents(material: Material, models: readonly Event[], most: number): Event[] {
  const { relation, moments, period } = material;
  const events = models.slice(0, most).flatMap((model) => {
    const time = timeOf(model, relation);
    const isTimely = time === undefined || (time > period.from && time < period.to);
    const moved = moments.map((moment) => at(moment, inCase(model, material), relation));
    const others = isTimely ? [model] : moments.map((moment) => at(moment, model, relation));
    return [...moved, ...others, ...(isTimely ? [inCase(model, material)] : [])];
  });
  return [...new Map(events.map((event) => [JSON.stringify(event), event])).values()].slice(0, most);
}

function plainEvents(material: Material, models: readonly Event[]): Event[] {
  const { relation } = material;
  const [model = {}] = models;
  const byField = groupBy(models.flatMap(cellsOf), fieldOf);
  const varying = cellsOf(model).filter(
    (cell) => byField.get(fieldOf(cell))?.some(({ text }) => text !== cell.text) ?? false,
  );
  const event = inCase(withCells(model, varying.map(fresh)), material);
  const times = models.flatMap((one) => timeOf(one, relation) ?? []);
  const span = { from: Math.min(...times), to: Math.max(...times) };
  const usual = times.length === 0 ? [] : [middleOf(span)];
  const moments = material.moments.length > 0 ? material.moments : usual;
  return moments.length === 0 ? [event] : moments.map((moment) => at(moment, event, relation));
}

/** The event as it would be on the task's host, by the task's account and so on. */
function inCase(event: Event, { named }: Material): Event {
  const texts = new Map(named.toReversed().map((cell) => [fieldOf(cell), cell.text]));
  const cells = cellsOf(event).flatMap((cell) => {
    const text = texts.get(fieldOf(cell));
    return text === undefined ? [] : { ...cell, text };
  });
  return withCells(event, cells);
}

function at(moment: number, event: Event, { timeColumn }: Relation): Event {
  return timeColumn === undefined
    ? event
    : { ...event, [timeColumn]: new Date(moment).toISOString() };
}

function withFreshId(event: Event, { idColumn }: Relation): Event {
  const id = cellsOf(event).filter(({ path }) => path[0] === idColumn);
  return withCells(event, id.map(fresh));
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
