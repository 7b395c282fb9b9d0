import type { ErrorCode } from "../../schemas/error-codes.ts";
import type { Failure, Problem, Remedy } from "../../schemas/error.ts";
import { terminalHint } from "./hints/terminal-hints.ts";

/** An expected failure: what happened, where, and what to do next. */
export class GroundsealError extends Error {
  override readonly name = "GroundsealError";
  readonly code: ErrorCode;
  readonly hint: string;
  /** Absent if the hint is only a sentence. */
  readonly remedies?: Remedy[];
  readonly problems: Problem[];

  constructor(code: ErrorCode, message: string, hint: string | Remedy[], problems: Problem[] = []) {
    super(message);
    this.code = code;
    this.hint = [hint].flat().map(terminalHint).join(" ");
    if (typeof hint !== "string") this.remedies = hint;
    this.problems = problems;
  }
}

/** An error whose message is a summary, and then one line for each problem. */
export function errorWithProblems(
  code: ErrorCode,
  summary: string,
  problems: Problem[],
  hint: string | Remedy[],
): GroundsealError {
  const lines = problems.map((problem) => `  ${describeProblem(problem)}`);
  return new GroundsealError(code, [summary, ...lines].join("\n"), hint, problems);
}

export function describeProblem({ path, line, message }: Problem): string {
  return `${path}${line === undefined ? "" : `:${line}`}: ${message}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  const isForeign = error instanceof Error && !(error instanceof GroundsealError);
  return isForeign && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Any thrown value in the form that crosses a process boundary. */
export function toFailure(error: unknown): Failure {
  if (error instanceof GroundsealError) {
    const { code, message, hint, remedies, problems } = error;
    return {
      code,
      message,
      hint,
      ...(remedies && { remedies }),
      ...(problems.length > 0 && { problems }),
    };
  }
  const message = messageOf(error);
  const systemCode = systemCodeOf(error) ?? "";
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(systemCode)) {
    const hint =
      "Restore .groundseal/store.db from a backup, or move it away and import the runs again.";
    return { code: "store-damaged", message: `The store cannot be read: ${message}.`, hint };
  }
  if (/^(E[A-Z]+|SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY).*)$/.test(systemCode)) {
    return {
      code: "io-failed",
      message,
      hint: "Check the path, its permissions and the free disk space, then try again.",
    };
  }
  return {
    code: "internal",
    message,
    hint: "This is a bug in groundseal. Set GROUNDSEAL_LOG=debug to see where it arose.",
  };
}

export function fromFailure({ code, message, hint, remedies, problems }: Failure): GroundsealError {
  return new GroundsealError(code, message, remedies ?? hint, problems);
}
