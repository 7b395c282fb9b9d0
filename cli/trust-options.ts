import type { Command } from "commander";

/** Whoever can edit a workspace can sign in it. These two options take trust from outside. */
export function withTrustOptions(command: Command): Command {
  return command
    .option("--expect <hash>", "refuse any dataset hash but this one")
    .option("--signers <file>", "trust this allowed-signers file, not the workspace's");
}
