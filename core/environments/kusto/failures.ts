import { z } from "zod";
import { unique } from "../../base/values.ts";
import { UNAVAILABLE } from "../../base/http.ts";
import { jsonIn } from "./json.ts";

/** Only `query` and `timeout` are the doing of whoever wrote the query. */
export type FailureKind =
  "truncated" | "query" | "timeout" | "throttled" | "unavailable" | "denied" | "missing" | "outage";

export interface Failure {
  kind: FailureKind;
  message: string;
}

const text = z.string().optional().catch(undefined);

/** An error of Microsoft's REST guidelines, with Kusto's additions. */
const ApiError = z.object({
  code: text,
  message: text,
  "@type": text,
  "@message": text,
  "@permanent": z.boolean().optional().catch(undefined),
  innererror: z.unknown().optional(),
});
type ApiError = z.infer<typeof ApiError>;

const Wrapped = z.object({ error: ApiError });

/** Codes and exception types. A message may repeat the query, so its prose decides nothing. */
const KIND_BY_CODE: [RegExp, FailureKind][] = [
  [/Syntax|Semantic|^S(YN|EM)\d/m, "query"],
  [/Throttl|TooManyRequests/i, "throttled"],
  [/DatabaseNotFound/, "missing"],
  [/Time_?d?out/i, "timeout"],
];

/** What the engine itself writes into a message. */
const KIND_BY_MARK: [RegExp, FailureKind][] = [
  [/E_QUERY_RESULT_SET_TOO_LARGE|80DA0003|result set has exceeded the internal/i, "truncated"],
  [/E_RUNAWAY_QUERY|E_LOW_MEMORY_CONDITION|E_STREAM_RESULT_TOO_LARGE|80DA000[17]/i, "query"],
  [/E_QUERY_TIMEOUT|Query timed out/i, "timeout"],
  [/E_TOO_MANY_REQUESTS|aborted due to throttling/i, "throttled"],
  [/of kind 'Database' was not found/, "missing"],
];

/** A failure that came after the status 200. */
export function partialFailure(reported: unknown): Failure {
  const errors = chainOf(reported);
  const isAuthors = errors.some(
    (error) => error["@permanent"] === true || /BadRequest|LimitsExceeded/.test(error.code ?? ""),
  );
  return {
    kind: namedKind(errors) ?? (isAuthors ? "query" : "outage"),
    message: wordsOf(errors) || "The query failed part way, and no cause was given.",
  };
}

export function httpFailure(status: number, body: string): Failure {
  const errors = chainOf(jsonIn(body) ?? body.trim());
  const words = wordsOf(errors);
  const kind = kindOfStatus(status, namedKind(errors), words);
  const isPlain = kind === "query" && words !== "";
  return { kind, message: isPlain ? words : `HTTP ${status}${words && `: ${words}`}` };
}

function kindOfStatus(status: number, named: FailureKind | undefined, words: string): FailureKind {
  if (status === 429) return "throttled";
  if (status === 401) return "denied";
  // The request's own properties forbid some things, and asking for those is the author's doing.
  if (status === 403) return /\brequest_\w+|read-?only/i.test(words) ? "query" : "denied";
  if (named) return named === "truncated" ? "query" : named;
  if (status === 400 || status === 413) return "query";
  if ([404, 405, 501].includes(status)) return "missing";
  return UNAVAILABLE.includes(status) ? "unavailable" : "outage";
}

/** An error and its causes, outermost first. */
function chainOf(reported: unknown, depth = 0): ApiError[] {
  if (typeof reported === "string") return [{ message: reported }];
  const error = Wrapped.safeParse(reported).data?.error ?? ApiError.safeParse(reported).data;
  return error && depth < 8 ? [error, ...chainOf(error.innererror, depth + 1)] : [];
}

function namedKind(errors: ApiError[]): FailureKind | undefined {
  const codes = errors.flatMap((error) => [error.code, error["@type"]]).join("\n");
  const all = [codes, ...errors.flatMap((error) => [error.message, error["@message"]])].join("\n");
  const found =
    KIND_BY_CODE.find(([pattern]) => pattern.test(codes)) ??
    KIND_BY_MARK.find(([pattern]) => pattern.test(all));
  return found?.[1];
}

function wordsOf(errors: ApiError[]): string {
  const said = unique(
    errors.map((error) => error["@message"] ?? error.message ?? error.code ?? ""),
  );
  const isRepeated = (words: string): boolean =>
    said.some((other) => other !== words && other.includes(words));
  return said.filter((words) => !isRepeated(words)).join(" ");
}
