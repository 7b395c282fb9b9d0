import { isDeepStrictEqual } from "node:util";
import { isMap, parseDocument } from "yaml";
import { Plan } from "../../../schemas/plan.ts";
import { GroundsealError } from "../../base/errors.ts";
import { decodeText, encodeLike } from "../../base/workspace/encoding.ts";
import { parseYamlFile, readYamlFile } from "../../base/workspace/yaml-file.ts";
import { editFields } from "./edit-fields.ts";
import { applySplices } from "./splice.ts";

/** The plan's bytes with these defect classes after its own. It is known to read back right. */
export function withDefectClasses(
  path: string,
  original: Buffer,
  added: Record<string, string>,
): Buffer {
  const plan = readYamlFile(path, original, Plan);
  const bytes = encodeLike(original, addClasses(decodeText(original) ?? "", added));
  const read = parseYamlFile(path, bytes, Plan);
  const intended = { ...plan, defectClasses: { ...plan.defectClasses, ...added } };
  if (read.ok && isDeepStrictEqual(read.value, intended)) return bytes;
  throw new GroundsealError(
    "invalid-input",
    `${path} cannot be edited without changing more than was asked.`,
    "Write `defectClasses` there as a plain mapping, without anchors, and try again.",
  );
}

function addClasses(text: string, added: Record<string, string>): string {
  const { contents } = parseDocument(text);
  if (!isMap(contents)) return text;
  const classes = contents.get("defectClasses", true);
  return applySplices(
    text,
    isMap(classes)
      ? editFields(text, classes, { set: added })
      : editFields(text, contents, { set: { defectClasses: added } }),
  );
}
