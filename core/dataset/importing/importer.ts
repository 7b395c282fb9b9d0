import { checkName, withDatasetLock, type Workspace } from "../../base/workspace.ts";

export interface Destination {
  dataset: string;
  environment?: string;
}

/** Brings outside files into a dataset. Input with errors changes nothing. */
export type Importer<Options, Result> = (workspace: Workspace, options: Options) => Promise<Result>;

interface Steps<Options, Input, Result> {
  /** Reads and checks the outside files, while others may still edit the dataset. */
  read: (options: Options) => Input | Promise<Input>;
  /** Has the dataset to itself. */
  write: (workspace: Workspace, input: Input, options: Options) => Promise<Result>;
}

export function importer<Options extends Destination, Input, Result>({
  read,
  write,
}: Steps<Options, Input, Result>): Importer<Options, Result> {
  return async (workspace, options) => {
    const { dataset, environment } = options;
    checkName("dataset", dataset);
    if (environment !== undefined) checkName("environment", environment);
    const input = await read(options);
    return withDatasetLock(workspace, dataset, () => write(workspace, input, options));
  };
}
