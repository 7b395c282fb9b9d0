import type { Problem } from "../../schemas/error.ts";
import type { Resolution } from "../../schemas/statement.ts";
import { errorWithProblems, GroundsealError } from "../errors.ts";
import { plural } from "../system/text.ts";

/** What a person decided about one case. */
export interface ResolutionRequest {
  case: string;
  action: Resolution["action"];
  /** The new key, or the other answer to accept. */
  value?: string;
  /** Needed only if the case has several. */
  criterion?: string;
  reason: string;
  /** URLs and paths of files. A change needs at least one, or a query. */
  sources?: readonly string[];
  /** A SELECT on the case's evidence. */
  query?: string;
  /** The row that it was read from. */
  origin?: { path: string; line: number };
}

export function changesKey(action: Resolution["action"]): boolean {
  return action === "correct" || action === "also-accept";
}

/** Refuses what is wrong with a request whatever the dataset holds. */
export function checkRequest(request: ResolutionRequest): void {
  const { action, value, criterion, reason, query, sources = [] } = request;
  if (reason.trim() === "") {
    throw new GroundsealError("usage", "A resolution needs a reason.", "Add --reason TEXT.");
  }
  if (changesKey(action) && (value ?? "").trim() === "") {
    throw new GroundsealError("usage", `${action} needs a value.`, `Use --${action} VALUE.`);
  }
  if (!changesKey(action) && (value ?? criterion) !== undefined) {
    throw new GroundsealError(
      "usage",
      `${action} is about the whole case, and takes no ${value === undefined ? "criterion" : "value"}.`,
      "Leave it out, or use --correct or --also-accept.",
    );
  }
  if (action !== "keep" && sources.length === 0 && query === undefined) {
    throw new GroundsealError(
      "usage",
      `${action} changes the truth, so it needs a source as evidence. What agents answered is none.`,
      "Cite a document with --source URL or --source FILE, or the tables with --query SQL.",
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
    "Correct these rows and try again. The columns are case, action, value, reason, source, query and criterion.",
  );
}
