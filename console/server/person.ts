import { toFailure } from "../../core/base/errors.ts";
import { rolesOf } from "../../core/pipeline/setup.ts";
import type { Person } from "../../core/pipeline/certifying.ts";
import type { Failure } from "../../schemas/error.ts";
import type { ConsoleContext } from "./context.ts";

/** Whoever started the console. Without a key they may still read everything. */
export async function personAt(
  context: ConsoleContext,
): Promise<Person & { cannotSign: Failure | null }> {
  try {
    const { name } = await context.signer();
    return { name, roles: await rolesOf(context.workspace, name), cannotSign: null };
  } catch (error) {
    return { name: null, roles: [], cannotSign: toFailure(error) };
  }
}
