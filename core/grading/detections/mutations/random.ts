import { sha256 } from "../../../base/data.ts";

export interface Random {
  /** A whole number, with both ends included. */
  between(low: number, high: number): number;
  pick(choices: readonly string[]): string;
}

/** The same for the same seed, on every machine and in every version of Node. */
export function seededRandom(...seed: string[]): Random {
  let drawn = 0;
  function between(low: number, high: number): number {
    const bits = sha256(JSON.stringify([seed, drawn++])).slice(0, 12);
    return low + (Number.parseInt(bits, 16) % (high - low + 1));
  }
  return { between, pick: (choices) => choices[between(0, choices.length - 1)] ?? "" };
}
