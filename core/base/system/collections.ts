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

export function sum(numbers: Iterable<number>): number {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

export function mean(numbers: readonly number[]): number {
  return sum(numbers) / numbers.length;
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
