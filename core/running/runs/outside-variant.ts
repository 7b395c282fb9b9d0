import { Name } from "../../../schemas/primitives.ts";
import type { Variant } from "../../../schemas/run.ts";
import { contentKey } from "../../base/data.ts";
import { GroundsealError } from "../../base/errors.ts";
import { quote } from "../../base/values.ts";
import type { Workspace } from "../../base/workspace.ts";
import { variantNames } from "../agents/load.ts";

/** What an outside harness says of its agent. None of it can be checked. */
export interface OutsideAgent {
  variant: string;
  /** Another version starts with no runs. By default, "1". */
  agentVersion?: string;
  /** By default, the one that it had before, or else "unknown". */
  family?: string;
  /** The model providers that it shows the evidence to. */
  providers?: readonly string[];
}

/** Its name and version are its identity, so a forgotten family does not start it afresh. */
export async function outsideVariant(
  workspace: Workspace,
  dataset: string,
  { variant: name, agentVersion = "1", family }: OutsideAgent,
): Promise<Variant> {
  const problem = Name.safeParse(name).error?.issues[0]?.message;
  if (problem) throw unusable(`The variant's name ${quote(name)} ${problem}.`);
  if ((await variantNames(workspace)).includes(name))
    throw unusable(`${name} is a variant with a file in variants/, which groundseal runs itself.`);
  if (agentVersion.trim() === "" || family?.trim() === "") {
    const message = "An agent's version or family must not be empty.";
    throw new GroundsealError("usage", message, "Give it a value, or leave it out.");
  }
  const earlier = (await (await workspace.store()).variants(dataset)).find(
    (variant) => variant.name === name,
  );
  return {
    hash: contentKey("variant", { outside: name, agentVersion }),
    name,
    family: family ?? earlier?.family ?? "unknown",
    kind: "outside",
    isolation: "none",
    parts: { code: agentVersion },
  };
}

function unusable(message: string): GroundsealError {
  return new GroundsealError("usage", message, "Give --variant another name.");
}
