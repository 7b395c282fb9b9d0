// What the engine and its child processes say to each other.
import type { QueryLimits } from "../../../schemas/environment.ts";
import type { Failure, Problem } from "../../../schemas/error.ts";
import type { Column, Loaded, Segment } from "../../../schemas/loaded-evidence.ts";
import type { QueryResult } from "../../../schemas/query.ts";
import type { DeclaredColumn, TableConditions } from "../../dataset/cases.ts";
import type { Occurrence } from "../engine/alteration.ts";
import type { QueryOptions, QueryOutcome } from "../engine/engine.ts";

export interface StagedFile {
  /** A verified copy, unpacked. */
  file: string;
  /** The original, for messages. */
  path: string;
  /** If its table names one. */
  encoding?: string;
}

/** What is not given a type of DuckDB's, since KQL would then see other values. */
export interface Verbatim {
  /** Lists and objects stay JSON. A struct would add a null for each key that an object lacks. */
  documents: true;
  /** The cells of a CSV file stay text, as those of a watchlist do. */
  cells: boolean;
}

export interface LoadJob {
  files: StagedFile[];
  time: string | false | undefined;
  declared?: DeclaredColumn[];
  verbatim?: Verbatim;
  database: string;
  scratch: string;
}

export interface CutJob {
  source: string;
  columns: Column[];
  segments: string[];
  clock: string;
  database: string;
}

/** A locked database in which only one task's evidence has a name. */
export interface SessionPlan {
  key: string;
  /** Where the views and macros are written, for messages. */
  path: string;
  clock: string | undefined;
  /** Files by the name that they are attached under. */
  databases: Record<string, string>;
  /** A SELECT for each table and lookup. */
  tables: Record<string, string>;
  views: Record<string, string>;
  macros: Record<string, string>;
  limits: QueryLimits;
  /** It has so few rows that the cost of a query is in planning it. */
  isSmall: boolean;
  kql?: KqlPlan;
}

/** What KQL needs to know besides the session's tables. These views and macros are in KQL. */
export interface KqlPlan extends Pick<SessionPlan, "path" | "clock" | "views" | "macros"> {
  tables: (Pick<TableConditions, "name" | "kind" | "declared" | "searchKey"> & {
    fields: string[];
  })[];
}

export interface KqlRelations {
  tables: Record<string, QueryResult["columns"]>;
  /** The functions that take nothing and return a table, with a SELECT if DuckDB can run one. */
  views: { name: string; columns: QueryResult["columns"]; select?: string }[];
  functions: { name: string; parameters: string }[];
  notes: Problem[];
}

export interface FoundColumn extends Occurrence {
  /** A condition: in this row, the column holds one of the values. */
  holds: string;
  /** What it holds there once they are replaced. */
  fresh: string;
}

export interface QueryJob extends Pick<QueryOptions, "selects"> {
  text: string;
  isKql?: boolean;
  maxRows: number;
  /** How long it may first be tried for the whole of its result, before that is streamed. */
  wholeMilliseconds?: number;
  /** SELECTs that stand in for some of the session's tables and views. */
  altered?: Record<string, string>;
}

export interface Jobs {
  load: (job: LoadJob) => Promise<Loaded>;
  cut: (job: CutJob) => Promise<Segment[]>;
  /** Makes it the session of the jobs that follow. */
  enter: (plan: SessionPlan) => Promise<null>;
  columns: (relation: string) => Promise<QueryResult["columns"]>;
  /** Does nothing the second time. */
  loadParser: (nothing: null) => Promise<null>;
  describeKql: (nothing: null) => Promise<KqlRelations>;
  query: (job: QueryJob) => Promise<QueryOutcome>;
  find: (job: { table: string; values: readonly string[] }) => Promise<FoundColumn[]>;
}

export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

export interface Request {
  name: JobName;
  input: unknown;
  /** Past this, the child ends itself. */
  memoryMiB?: number;
}

export type Response =
  | { kind: "result"; result: unknown }
  | { kind: "failure"; failure: Failure }
  | { kind: "out-of-memory" };
