import type { Extraction, ProcessingCommand, Setting } from "../tree.ts";
import { constant, string, withOptions } from "./constants.ts";
import { primary } from "./expressions.ts";
import { column, identifier, seesName } from "./names.ts";
import type { Scanner } from "./scanner.ts";

export function dissect(scanner: Scanner): ProcessingCommand {
  return {
    kind: "dissect",
    input: primary(scanner),
    pattern: string(scanner),
    settings: seesName(scanner) ? scanner.list(dissectSetting) : [],
  };
}

function dissectSetting(scanner: Scanner): Setting {
  const name = identifier(scanner);
  scanner.expect("=");
  return { name, value: constant(scanner) };
}

export function grok(scanner: Scanner): ProcessingCommand {
  return { kind: "grok", input: primary(scanner), patterns: scanner.list(string) };
}

export function extraction(scanner: Scanner, kind: Extraction["kind"]): Extraction {
  const prefix = column(scanner);
  scanner.expect("=");
  const input = primary(scanner);
  const takesOptions = kind === "user_agent" || kind === "ip_location";
  return { kind, prefix, input, options: takesOptions ? withOptions(scanner) : undefined };
}
