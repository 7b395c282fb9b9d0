import type { EnvironmentFile } from "../../../schemas/environment.ts";
import { GroundsealError } from "../../base/errors.ts";
import { duckDbCapabilities } from "../duckdb/capabilities.ts";
import type { Capabilities, DefinitionOf, EngineName } from "../engine/capabilities.ts";
import type { Dialect } from "../engine/dialect.ts";
import { kustoCapabilities } from "../kusto/capabilities.ts";
import { simulatorCapabilities } from "../simulator/capabilities.ts";
import { splunkCapabilities } from "../splunk/capabilities.ts";

/** Every engine. A new one is a folder, its settings in schemas/environment.ts, and a row here. */
const ENGINES: { [Name in EngineName]: (definition: DefinitionOf<Name>) => Capabilities } = {
  duckdb: duckDbCapabilities,
  kusto: kustoCapabilities,
  splunk: splunkCapabilities,
  simulator: simulatorCapabilities,
};

export function capabilitiesOf<Name extends EngineName>(
  definition: DefinitionOf<Name> & { engine: Name },
): Capabilities {
  const name: Name = definition.engine;
  return ENGINES[name](definition);
}

/** Nothing if the engine has no tables. */
export function findDialect(definition: EnvironmentFile): Dialect | undefined {
  return capabilitiesOf(definition).dialect;
}

export function dialectOf(definition: EnvironmentFile): Dialect {
  const dialect = findDialect(definition);
  if (dialect) return dialect;
  const message = `The ${definition.engine} engine has no tables to query.`;
  throw new GroundsealError("usage", message, "Use an environment with another `engine`.");
}
