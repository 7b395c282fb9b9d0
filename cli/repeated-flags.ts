import { isDeepStrictEqual } from "node:util";
import type { Command, Option } from "commander";

/**
 * Warns of each flag that takes one value and was given several. The last still counts, since
 * scripts override a default by giving a flag again.
 */
export function warnOfRepeatedFlags(program: Command, warn: (message: string) => void): void {
  const given = new Map<Option, { owner: Command; values: Set<string>; last: string }>();
  const listen = (owner: Command): void => {
    for (const option of owner.options) {
      owner.on(`option:${option.name()}`, (last?: string | null) => {
        if (typeof last !== "string") return;
        const values = given.get(option)?.values ?? new Set();
        given.set(option, { owner, values: values.add(last), last });
      });
    }
    owner.commands.forEach(listen);
  };
  listen(program);

  program.hook("preAction", () => {
    for (const [option, { owner, values, last }] of given) {
      if (values.size === 1) continue;
      // A flag that gathers its values ends up with more than the last one alone would give.
      const alone = option.parseArg ? option.parseArg<unknown>(last, undefined) : last;
      if (!isDeepStrictEqual(owner.getOptionValue(option.attributeName()), alone)) continue;
      const flag = option.long ?? option.short ?? "";
      warn(`${flag} takes one value and was given ${values.size}. Only the last counts.`);
    }
  });
}
