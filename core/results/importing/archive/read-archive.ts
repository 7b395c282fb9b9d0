import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text as readText } from "node:stream/consumers";
import { ArchiveLine, RUNS_FORMAT } from "../../../../schemas/export.ts";
import { errorWithProblems, type GroundsealError } from "../../../base/errors.ts";
import { unlessMissing } from "../../../base/system.ts";

/** Larger than a row of other imports, since a line holds a whole transcript. */
const MAX_LINE_LENGTH = 128 * 2 ** 20;
const CUT_OFF = "the file ends before its last line, so it was cut off";

export async function isRunsExport(file: string): Promise<boolean> {
  if (!(await unlessMissing(stat(file)))?.isFile()) return false;
  const start = await readText(createReadStream(file, { end: 255 }));
  return new RegExp(`^\\s*\\{.*"format":\\s*"${RUNS_FORMAT}"`).test(start);
}

export function badArchive(
  path: string,
  line: number,
  message: string,
  hint = "Get the file again, or make it anew with `groundseal export runs`.",
): GroundsealError {
  return errorWithProblems(
    "invalid-input",
    "Nothing was imported.",
    [{ path, line, message }],
    hint,
  );
}

/** The lines before the end. It throws after the last of them unless the file is whole. */
export async function* readArchive(file: string): AsyncGenerator<[ArchiveLine, line: number]> {
  const digest = createHash("sha256");
  let [line, hasEnded] = [0, false];
  for await (const [raw, isFinished] of linesOf(file)) {
    line += 1;
    const text = raw.trim();
    if (text === "") continue;
    if (hasEnded) throw badArchive(file, line, "there is more after the line that ends the export");
    const entry = parseLine(text, (message) =>
      badArchive(file, line, isFinished ? message : CUT_OFF),
    );
    if (entry.kind === "end") {
      if (entry.sha256 !== digest.digest("hex"))
        throw badArchive(file, line, "lines above were changed, added or removed since the export");
      hasEnded = true;
    } else {
      digest.update(text).update("\n");
      yield [entry, line];
    }
  }
  if (!hasEnded) throw badArchive(file, line, CUT_OFF);
}

function parseLine(text: string, refuse: (message: string) => Error): ArchiveLine {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw refuse("this line is not valid JSON");
  }
  const issue = ArchiveLine.safeParse(value).error?.issues[0];
  if (issue) throw refuse(`${issue.path.join(".")}: ${issue.message}`);
  // Parsing would put a transcript's fields in another order, and its hash depends on theirs.
  return value as ArchiveLine;
}

async function* linesOf(file: string): AsyncGenerator<[text: string, isFinished: boolean]> {
  const chunks: AsyncIterable<string> = createReadStream(file, {
    encoding: "utf8",
    highWaterMark: 2 ** 18,
  });
  let [unfinished, line] = ["", 1];
  for await (const chunk of chunks) {
    const pieces = chunk.split("\n");
    const last = pieces.pop() ?? "";
    for (const piece of pieces) {
      yield [unfinished + piece, true];
      [unfinished, line] = ["", line + 1];
    }
    unfinished += last;
    if (unfinished.length > MAX_LINE_LENGTH)
      throw badArchive(
        file,
        line,
        `this line is longer than ${MAX_LINE_LENGTH / 2 ** 20} million characters`,
      );
  }
  if (unfinished !== "") yield [unfinished, false];
}
