import type { Signer } from "../../core/records/signing.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { InputOf, OutputOf, RouteName } from "../../schemas/console/routes.ts";
import type { Pipeline } from "../../temporal/pipeline.ts";

export interface ConsoleContext {
  workspace: Workspace;
  pipeline: Pipeline;
  /** The person who started the console. Reading needs no key, so this may throw. */
  signer(): Promise<Signer>;
}

export type Handlers<Names extends RouteName = RouteName> = {
  [Name in Names]: (input: InputOf<Name>, context: ConsoleContext) => Promise<OutputOf<Name>>;
};
