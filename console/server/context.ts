import type { Signer } from "../../core/base/records.ts";
import type { Workspace } from "../../core/base/workspace.ts";
import type { InputOf, OutputOf, RouteName } from "../../schemas/console/routes.ts";
import type { Activity } from "../../schemas/console/session.ts";
import type { Pipeline } from "../../temporal/pipeline.ts";
import type { Background } from "./background.ts";
import type { Remember } from "./remember.ts";
import type { ShownDatasets } from "./shown-datasets.ts";

export interface ConsoleContext {
  workspace: Workspace;
  pipeline: Pipeline;
  /** What the pipeline has said lately. */
  activity: Readonly<Activity>;
  /** The person who started the console. Reading needs no key, so this may throw. */
  signer(): Promise<Signer>;
  /** For display only. Whatever signs reads and hashes the files anew. */
  remember: Remember;
  background: Background;
  shown: ShownDatasets;
}

export type Handlers<Names extends RouteName = RouteName> = {
  [Name in Names]: (input: InputOf<Name>, context: ConsoleContext) => Promise<OutputOf<Name>>;
};
