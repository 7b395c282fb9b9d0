import { GroundsealError, systemCodeOf } from "../core/base/errors.ts";
import type { WorkspaceContext } from "./action.ts";

export const OUTPUT = ["-o, --output <file>", "write this file, not standard output"] as const;

export interface Destination {
  output?: string;
}

/** Nothing for standard output. */
export function destinationOf({
  options: { output, json },
}: WorkspaceContext<Destination>): string | undefined {
  if (output !== undefined && output !== "-") return output;
  if (!json) return undefined;
  throw new GroundsealError(
    "usage",
    "--json and the export cannot share standard output.",
    "Add --output FILE, or leave out --json.",
  );
}

export async function printBytes(bytes: AsyncIterable<Uint8Array>): Promise<void> {
  const { pipeline } = await import("node:stream/promises");
  try {
    await pipeline(bytes, process.stdout, { end: false });
  } catch (error) {
    if (systemCodeOf(error) !== "EPIPE") throw error;
  }
}
