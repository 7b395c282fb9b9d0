import { plural } from "../../core/base/values.ts";
import type { CasesImported } from "../../schemas/import.ts";
import { firstFew, indent, lines, paragraphs } from "../layout.ts";
import { showNext } from "./next.ts";

export function showImportedCases({
  dataset,
  imported,
  replaced,
  skipped,
  written,
  notes,
}: CasesImported): string {
  const replacing = replaced > 0 ? `, replacing ${plural(replaced, "case")}` : "";
  const skipping = skipped > 0 ? `; skipped ${plural(skipped, "row")}` : "";
  return paragraphs(
    lines(
      `Imported ${plural(imported, "case")} into ${dataset}${replacing}${skipping}.`,
      ...firstFew(written, 8).map((path) => indent(path)),
    ),
    lines(...firstFew(notes)),
    imported > 0 &&
      showNext(
        {
          command: `groundseal import runs FILE --dataset ${dataset}`,
          why: "if you have saved answers",
        },
        { command: `groundseal start ${dataset}`, why: "show the plan" },
      ),
  );
}
