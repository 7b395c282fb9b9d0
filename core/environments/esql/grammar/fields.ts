import type { Field } from "../tree.ts";
import { expression } from "./expressions.ts";
import { target } from "./names.ts";
import type { Scanner } from "./scanner.ts";

export function fields(scanner: Scanner): Field[] {
  return scanner.list(field);
}

export function field(scanner: Scanner): Field {
  const name = target(scanner);
  const start = scanner.offset;
  return { target: name, value: expression(scanner), text: scanner.textFrom(start) };
}
