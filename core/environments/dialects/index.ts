import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { GroundsealError } from "../../base/errors.ts";
import type { Dialect } from "../engine/dialect.ts";
import { kql } from "./kql.ts";
import { spl } from "./spl.ts";
import { sql } from "./sql.ts";

type Defined = Pick<EnvironmentFile, "engine">;

const DIALECTS: Record<Defined["engine"], Dialect | undefined> = {
  duckdb: sql,
  kusto: kql,
  splunk: spl,
  simulator: undefined,
};

/** Nothing if the engine has no tables. */
export function findDialect({ engine }: Defined): Dialect | undefined {
  return DIALECTS[engine];
}

export function dialectOf(definition: Defined): Dialect {
  const dialect = findDialect(definition);
  if (dialect) return dialect;
  const message = `The ${definition.engine} engine has no tables to query.`;
  throw new GroundsealError("usage", message, "Use an environment with another `engine`.");
}
