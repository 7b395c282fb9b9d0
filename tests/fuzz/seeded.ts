import { expect } from "vitest";
import { GroundsealError } from "../../core/base/errors.ts";

/** `FUZZ_SCALE` multiplies the count of every property, and `FUZZ_SEED` draws other inputs. */
export const seeded = (count: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1729),
  numRuns: Math.ceil(count * Number(process.env.FUZZ_SCALE ?? 1)),
});

/** What the engine says when a parser is at fault, and not its input. */
export const CRASH = /call stack|Cannot read prop|is not a function|is not iterable|\[object /;

/** The result, or nothing after a refusal that names the place. Any other throw is passed on. */
export async function unlessRefused<Result>(place: string, read: () => Promise<Result>) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof GroundsealError)) throw error;
    expect(error.message).toContain(place);
    expect(error.message).not.toMatch(CRASH);
    return undefined;
  }
}

export async function collect<Item>(items: AsyncIterable<Item>) {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}
