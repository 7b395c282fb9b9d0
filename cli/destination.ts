import { pipeline } from "node:stream/promises";
import { GroundsealError, systemCodeOf } from "../core/base/errors.ts";
import { plural } from "../core/base/values.ts";
import { inLargePieces, writeOutput } from "../core/results/transfer.ts";
import type { ResultsExported, RunsExported } from "../schemas/export.ts";
import type { Output } from "./action.ts";
import type { WorkspaceContext } from "./workspace-action.ts";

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
  try {
    await pipeline(bytes, process.stdout, { end: false });
  } catch (error) {
    if (systemCodeOf(error) !== "EPIPE") throw error;
  }
}

export async function deliver(
  { workspace, terminal }: WorkspaceContext,
  file: string | undefined,
  text: AsyncIterable<string>,
): Promise<void> {
  if (file !== undefined) return writeOutput(workspace, file, text);
  terminal.clearProgress();
  await printBytes(inLargePieces(text));
}

export function written(json: ResultsExported | RunsExported, what = ""): Output {
  return {
    json,
    text: () => `Wrote ${what}${plural(json.runs, "run")} of ${json.dataset} to ${json.file}.`,
  };
}
