import { idOf, type Event, type EventId } from "../../grading/detections.ts";
import { ID_SEPARATOR, type Dialect, type EvidenceView } from "../../environments/evidence.ts";
import { unique } from "../../base/values.ts";
import { MOST_ROWS } from "./evidence-view.ts";

const MOST_WORDS = 2000;
const WORD = /[^\s"'`,;()<>[\]]+/g;
/** A small number is an id only where it is called one, and not in "within 5 minutes". */
const STRAY_NUMBER =
  /(?<!(?:id|event|row|line|record|number|is)["'`\s:=#]{1,4})(?<=^|\s)\d{1,3}(?=[\s,;]|\.?$|\.\s)/gi;

/** The rows of a table that a task names by their id, as an alert does. Nothing if the lookup fails. */
export async function alertRows(
  view: EvidenceView,
  dialect: Dialect,
  { name, idFields }: { name: string; idFields: readonly string[] },
  task: string,
): Promise<Map<EventId, Event> | undefined> {
  const written = (idFields.length > 1 ? task : task.replace(STRAY_NUMBER, "")).match(WORD) ?? [];
  const words = unique(
    written.flatMap((word) => {
      const bare = word.replace(/^#|[.:!?]+$/g, "");
      return [bare, ...bare.split(idFields.length > 1 ? /[:=]/ : "=")];
    }),
  ).slice(0, MOST_WORDS);
  if (words.length === 0) return new Map();
  const query = dialect.rows(name, dialect.hasIdAmong(idFields.slice(-1), words));
  const outcome = await view.query(query, { maxRows: MOST_ROWS });
  if (!outcome.ok) return undefined;
  return new Map(
    outcome.result.rows.flatMap((row) => {
      const id = idOf(row, idFields);
      const isNamed = id?.split(ID_SEPARATOR).every((part) => task.includes(part));
      return id !== undefined && isNamed ? [[id, row] as const] : [];
    }),
  );
}
