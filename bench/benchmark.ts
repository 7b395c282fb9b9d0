/** One measured figure. It has a target if the project promises one. */
export interface Figure {
  name: string;
  value: number;
  unit: "s" | "ms" | "KiB" | "MiB" | "×" | "runs" | "events" | "cases" | "%" | "rules" | "";
  atMost?: number;
  atLeast?: number;
}

export interface Benchmark {
  description: string;
  /** `folder` is empty, and is removed afterwards. */
  run(folder: string): Promise<Figure[]>;
}

export function meetsTarget({ value, atMost = Infinity, atLeast = -Infinity }: Figure): boolean {
  return value <= atMost && value >= atLeast;
}

export function say(text: string): void {
  process.stderr.write(`${text}\n`);
}
