import type { Problem } from "../../../schemas/error.ts";
import { Name, type Hash } from "../../../schemas/primitives.ts";
import type { Seen } from "../../../schemas/resolving.ts";
import type { Evidence, Resolution, Tag } from "../../../schemas/statement.ts";
import { errorWithProblems, GroundsealError } from "../../base/errors.ts";
import { plural } from "../../base/values.ts";

/** What a person decided about one case. */
export interface ResolutionRequest {
  case: string;
  /** `accept-edit` stands for the change that the council agreed on. */
  action: Resolution["action"] | "accept-edit";
  /** The new key, the other answer, a whole criterion or its file, the class's name, or the label. */
  value?: string;
  /** Of the defect class. */
  description?: string;
  /** The event to label, by the id that the label queue shows. */
  event?: string;
  attack?: string;
  /** Why the case fails. It goes with any action. */
  tag?: Tag;
  /** Needed only if the case has several. */
  criterion?: string;
  reason: string;
  /** URLs and paths of files. A change needs at least one, or a query. */
  sources?: readonly string[];
  /** A query on the case's evidence. */
  query?: string;
  /** It is refused if the case has changed, or been resolved, since it was shown like this. */
  seen?: Seen;
  /** Who decided, if that is not the signer. It is the signer's word. */
  decidedBy?: string;
  /** It is refused if the case has changed, or been resolved, since its row was exported. */
  stamp?: RowStamp;
  /** For a request that came over HTTP: a cited file would be copied into the records. */
  readsNoFiles?: boolean;
  /** The row that it was read from. */
  origin?: { path: string; line: number };
}

/** A case as a row of a workbook showed it. All but its id are the starts of hashes. */
export interface RowStamp {
  case: string;
  content: string;
  task: string;
  edit: string;
  statements: string[];
}

/** A request with its evidence gathered, and the council's edit spelled out. */
export interface SupportedRequest extends ResolutionRequest {
  action: Resolution["action"];
  evidence: Evidence[];
  /** Where the council proposed it, for which state of the case, and what it queried. */
  council?: { audit: Hash; caseHash: Hash; queries: string[] };
}

type Action = ResolutionRequest["action"];

const DETAILS = ["value", "criterion", "description", "event", "attack"] as const;
type Detail = (typeof DETAILS)[number];

interface Form {
  usage: string;
  needs?: readonly (Detail | "tag")[];
  allows?: readonly Detail[];
  /** The person has to bring evidence. A label and the council's edit bring their own. */
  cites?: boolean;
}

const EDIT = { needs: ["value"], allows: ["criterion"], cites: true } as const;

export const FORMS: Record<Action, Form> = {
  keep: { usage: "--keep" },
  correct: { usage: "--correct VALUE", ...EDIT },
  "also-accept": { usage: "--also-accept VALUE", ...EDIT },
  revise: { usage: "--revise CRITERION", ...EDIT },
  "accept-edit": { usage: "--accept-edit" },
  drop: { usage: "--drop", cites: true },
  "add-class": { usage: "--add-class NAME --description TEXT", needs: ["value", "description"] },
  label: {
    usage: "--label EVENT=LABEL",
    needs: ["event", "value"],
    allows: ["criterion", "attack"],
  },
  tag: { usage: "--tag CAUSE", needs: ["tag"] },
  undo: { usage: "--undo" },
};

export function changesKey(action: Action): boolean {
  return action === "correct" || action === "also-accept";
}

/** Refuses what is wrong with a request whatever the dataset holds. */
export function checkRequest(request: ResolutionRequest): void {
  const { action, value, reason, query, sources = [] } = request;
  const { usage, needs = [], allows = [], cites } = FORMS[action];
  if (reason.trim() === "") {
    throw new GroundsealError("usage", "A resolution needs a reason.", [
      { kind: "give", input: "reason" },
    ]);
  }
  if (request.decidedBy !== undefined && !/^\P{Cc}{1,200}$/u.test(request.decidedBy)) {
    const message = "Who decided must be one line of 1 to 200 characters.";
    throw new GroundsealError("usage", message, "Give a name, or leave it out.");
  }
  const missing = needs.find((detail) => (request[detail] ?? "").trim() === "");
  if (missing) {
    const message = `${action} needs ${missing === "event" ? "an" : "a"} ${missing}.`;
    throw new GroundsealError("usage", message, `Use ${usage}.`);
  }
  const stray = DETAILS.find(
    (detail) => request[detail] !== undefined && ![...needs, ...allows].includes(detail),
  );
  if (stray) throw new GroundsealError("usage", `${action} takes no ${stray}.`, "Leave it out.");
  const [badName] = (action === "add-class" && Name.safeParse(value).error?.issues) || [];
  if (badName) {
    const message = `The name of a defect class ${badName.message}.`;
    throw new GroundsealError("usage", message, "Choose one such as blind-spot.");
  }
  if (cites && sources.length === 0 && query === undefined) {
    throw new GroundsealError(
      "usage",
      `${action} changes the truth, so it needs a source as evidence. What agents answered is none.`,
      [{ kind: "give", input: "evidence" }],
    );
  }
}

/** Maps every request. The mistakes of a file's rows are reported together, by line. */
export async function mapRequests<Request extends ResolutionRequest, Result>(
  requests: readonly Request[],
  work: (request: Request) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const problems: Problem[] = [];
  for (const request of requests) {
    try {
      results.push(await work(request));
    } catch (error) {
      if (!request.origin || !(error instanceof GroundsealError)) throw error;
      problems.push({ ...request.origin, message: error.message });
    }
  }
  if (problems.length > 0) throw rowsError(problems);
  return results;
}

export function rowsError(problems: Problem[]): GroundsealError {
  return errorWithProblems(
    "invalid-input",
    `${problems[0]?.path ?? "The file"} has ${plural(problems.length, "problem")}. Nothing was resolved.`,
    problems,
    "Correct these rows and try again. The columns are case, action, value, reason, source, query, criterion, tag, description, event, attack and decided by.",
  );
}
