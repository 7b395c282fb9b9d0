import type { Command } from "commander";
import { addVerify } from "./verify.ts";

/** Every command, under the heading that `--help` shows it with. */
export const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  "Set up": [
    //
  ],

  Certify: [
    //
  ],

  Grade: [addVerify],

  Operate: [
    //
  ],
};
