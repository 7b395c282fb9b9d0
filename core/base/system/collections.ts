import pLimit from "p-limit";

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function* inBatches<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** Of plain data: items are the same if their JSON is. */
export function uniqueByValue<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** `work`, done once for each item. It holds them all, so let it go with the loop that it serves. */
export function oncePer<Item, Result>(work: (item: Item) => Result): (item: Item) => Result {
  const results = new Map<Item, Result>();
  return (item) => {
    const known = results.get(item);
    if (known !== undefined || results.has(item)) return known as Result;
    const result = work(item);
    results.set(item, result);
    return result;
  };
}

/**
 * Where each item is in an `earlier` form of the list, or -1. After a small edit, most are as far
 * from one of its ends as they were, and only the others have to be looked up.
 */
export function placesIn<Item>(earlier: readonly Item[], items: readonly Item[]): number[] {
  if (earlier.length === 0) return items.map(() => -1);
  const shift = earlier.length - items.length;
  const isFound = new Uint8Array(earlier.length);
  const places = new Array<number>(items.length).fill(-1);
  const unplaced: number[] = [];
  for (let at = 0; at < items.length; at++) {
    const place = earlier[at] === items[at] ? at : at + shift;
    if (place >= 0 && place < earlier.length && earlier[place] === items[at]) {
      places[at] = place;
      isFound[place] = 1;
    } else unplaced.push(at);
  }
  const moved = new Map<Item | undefined, number>();
  for (let at = -1; (at = isFound.indexOf(0, at + 1)) >= 0;) moved.set(earlier[at], at);
  for (const at of unplaced) places[at] = moved.get(items[at]) ?? -1;
  return places;
}

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

export function mean(numbers: readonly number[]): number {
  return sum(numbers) / numbers.length;
}

/** `Promise.all`, but it lets every one end, and throws the failure of the first in the list. */
export async function allInOrder<const Tasks extends readonly unknown[]>(
  tasks: Tasks,
): Promise<{ -readonly [Place in keyof Tasks]: Awaited<Tasks[Place]> }> {
  for (const ended of await Promise.allSettled(tasks))
    if (ended.status === "rejected") throw ended.reason;
  return Promise.all(tasks);
}

/** Maps in order, with at most `limit` calls under way. After a failure no more are started. */
export function mapConcurrently<Item, Result>(
  items: readonly Item[],
  limit: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const queue = pLimit(limit);
  const workOrStop = (item: Item): Promise<Result> =>
    work(item).catch((error: unknown) => {
      queue.clearQueue();
      throw error;
    });
  return Promise.all(items.map((item) => queue(workOrStop, item)));
}
