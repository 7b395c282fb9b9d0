import type { Environment } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { unique } from "../../base/values.ts";
import { ENVIRONMENT_FILE } from "../../base/workspace.ts";

export { clockOf } from "../../dataset/cases.ts";

/** The model providers that may see an environment, or nothing if all may. */
export function allowedProviders({ definition }: Environment): readonly string[] | undefined {
  return definition.providers ?? (definition.origin === "production" ? [] : undefined);
}

/** `who` is what would show the evidence to the providers, such as "variant careful". */
export function requireProvidersAllowed(
  environment: Environment,
  providers: readonly string[],
  who: string,
): void {
  const allowed = allowedProviders(environment);
  const refused = unique(providers).filter((provider) => allowed && !allowed.includes(provider));
  if (refused.length === 0) return;
  const rule = allowed?.length ? `only ${allowed.join(", ")}` : "no model provider";
  throw new GroundsealError(
    "not-allowed",
    `Environment ${environment.name} allows ${rule}, and ${who} uses ${refused.join(", ")}.`,
    `Use another model, or add the provider to \`providers\` in ${environment.name}/${ENVIRONMENT_FILE}.`,
  );
}
