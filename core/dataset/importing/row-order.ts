import { z } from "zod";
import { RowOrder } from "../../../schemas/import.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Snapshot } from "../integrity/snapshot.ts";
import { datasetPath } from "../../base/workspace.ts";

/** The case id that each row of an imported file became, by row number from 1. */
export type RowIds = Map<number, string>;

export function rowOrderPath(environment: string, stem: string): string {
  return `${environment}/imports/${stem}.json`;
}

export function stemOfRowOrder(path: string): string | undefined {
  return /^[^/]+\/imports\/([^/]+)\.json$/.exec(path)?.[1];
}

export function formatRowOrder(rows: RowOrder["rows"]): string {
  return `${JSON.stringify({ version: 1, rows } satisfies RowOrder)}\n`;
}

/** The rows of every file that was imported into the dataset, by the file's stem. */
export async function readRowOrders(snapshot: Snapshot): Promise<Map<string, RowIds>> {
  const orders = new Map<string, RowIds>();
  for (const path of snapshot.files.keys()) {
    const stem = stemOfRowOrder(path);
    if (stem === undefined) continue;
    const ids = orders.get(stem) ?? new Map<number, string>();
    const { rows } = parse(datasetPath(snapshot.dataset, path), await snapshot.read(path));
    for (const [row, id] of rows) ids.set(row, id);
    orders.set(stem, ids);
  }
  return orders;
}

function parse(path: string, bytes: Buffer): RowOrder {
  try {
    return z.compile(RowOrder).parse(JSON.parse(bytes.toString()));
  } catch {
    throw new GroundsealError(
      "invalid-input",
      `${path} is not a row order that this groundseal can read.`,
      "Restore it with `git restore`, or delete it.",
    );
  }
}
