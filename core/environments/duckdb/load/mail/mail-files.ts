import { rm } from "node:fs/promises";
import { messageOf } from "../../../../base/errors.ts";
import { MAX_ROW_LENGTH } from "../../../../base/rows/limits.ts";
import { unusable } from "../../../engine/unusable.ts";
import type { StagedFile } from "../../messages.ts";
import { withWholeCharacters } from "../json-records.ts";
import { SegmentFiles } from "../segment-files.ts";
import type { Source } from "../source.ts";
import { selectFrom } from "../text-files.ts";
import { mailFormatOf, readRawMessages, type MailFormat } from "./raw-messages.ts";

/** One row for each distinct message. Nothing, if none of the files is mail. */
export async function mailSource(
  files: StagedFile[],
  scratch: string,
): Promise<Source | undefined> {
  const mail = await mailAmong(files);
  if (mail.size === 0) return undefined;
  const { MAIL_COLUMNS, messageIdOf, messageRow } = await import("./message-row.ts");
  const written = new SegmentFiles(scratch);
  const seen = new Set<string>();
  for (const [staged, format] of mail) {
    for await (const { bytes, line } of readRawMessages(staged, format)) {
      const id = messageIdOf(bytes);
      if (seen.has(id)) continue;
      seen.add(id);
      const place = { path: staged.path, line };
      const row = await messageRow(bytes).then(JSON.stringify, (error: unknown) => {
        throw unusable({ ...place, message: `cannot be read as mail: ${messageOf(error)}` });
      });
      if (row.length > MAX_ROW_LENGTH) {
        const message = `this message has over ${MAX_ROW_LENGTH / 2 ** 20} million characters of text`;
        throw unusable({ ...place, message });
      }
      written.add(withWholeCharacters(row));
    }
    await rm(staged.file);
  }
  written.flush();
  const shapes = new Map(Object.entries(MAIL_COLUMNS));
  const selects = written.files.map((file) => selectFrom(file, shapes, written.longest));
  // In the order of their files, the rows would show where one folder ends and the next begins.
  const select = `FROM (${selects.join(" UNION ALL ")}) ORDER BY c0`;
  return {
    columns: [...shapes].map(([field, shape]) => ({ field, shape })),
    segments: selects.length === 0 ? [] : [{ select }],
  };
}

async function mailAmong(files: StagedFile[]): Promise<Map<StagedFile, MailFormat>> {
  const mail = new Map<StagedFile, MailFormat>();
  for (const staged of files) {
    const format = await mailFormatOf(staged);
    if (format) mail.set(staged, format);
  }
  const [first] = mail.keys();
  const other = files.find((staged) => !mail.has(staged));
  if (!first || !other) return mail;
  const message = `is not mail, but shares a table with ${first.path}, which is`;
  throw unusable({ path: other.path, message });
}
