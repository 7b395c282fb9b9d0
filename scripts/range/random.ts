import { createHash } from "node:crypto";

export interface Random {
  /** From `least` to `most`, both included. */
  int: (least: number, most: number) => number;
  pick: <Item>(items: readonly Item[]) => Item;
  hex: (digits: number) => string;
  uuid: () => string;
  /** Like `int`, but never the same number twice. */
  dealer: (least: number, most: number) => () => number;
}

/** SHA-256 over a counter, so that a seed gives the same numbers on every machine. */
export function seededRandom(seed: string): Random {
  let draws = 0;
  const hex = (digits: number): string =>
    createHash("sha256").update(`${seed}/${draws++}`).digest("hex").slice(0, digits);
  const int = (least: number, most: number): number =>
    least + (Number.parseInt(hex(12), 16) % (most - least + 1));

  function pick<Item>(items: readonly Item[]): Item {
    const item = items[int(0, items.length - 1)];
    if (item === undefined) throw new Error("There is nothing left to pick from.");
    return item;
  }

  function dealer(least: number, most: number): () => number {
    const left = new Set(Array.from({ length: most - least + 1 }, (_, index) => least + index));
    return () => {
      const number = pick([...left]);
      left.delete(number);
      return number;
    };
  }

  const uuid = (): string => `${hex(8)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(12)}`;
  return { int, pick, hex, uuid, dealer };
}
