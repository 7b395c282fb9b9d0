import type { Column, DenseVector, Fuse, ProcessingCommand } from "../tree.ts";
import { constant, map, number, string, withOptions } from "./constants.ts";
import { expression, fields, primary } from "./expressions.ts";
import { column, identifier, seesName, target } from "./names.ts";
import type { Scanner } from "./scanner.ts";

const FUSE_KEYWORDS = new Set(["score", "key", "group", "by", "with"]);
const MMR_KEYWORDS = new Set(["on", "limit", "with"]);

export function completion(scanner: Scanner): ProcessingCommand {
  return {
    kind: "completion",
    target: target(scanner),
    prompt: primary(scanner),
    options: withOptions(scanner),
  };
}

export function rerank(scanner: Scanner): ProcessingCommand {
  const head = { target: target(scanner), query: constant(scanner) };
  scanner.expect("on");
  return { kind: "rerank", ...head, on: fields(scanner), options: withOptions(scanner) };
}

export function highlight(scanner: Scanner): ProcessingCommand {
  const head = {
    prefix: target(scanner) ? string(scanner) : undefined,
    query: expression(scanner),
  };
  scanner.expect("on");
  return { kind: "highlight", ...head, on: scanner.list(column), options: withOptions(scanner) };
}

export function denseVector(scanner: Scanner): DenseVector {
  const inputs = embedded(scanner);
  return { kind: "dense_vector", ...inputs, options: withOptions(scanner) };
}

function embedded(scanner: Scanner): Pick<DenseVector, "target" | "suffix" | "on"> {
  const name = target(scanner);
  if (!name) return { on: scanner.list(column) };
  if (name.name.toLowerCase() !== "suffix" || !scanner.sees('"')) {
    return { target: name, on: [column(scanner)] };
  }
  const suffix = string(scanner);
  scanner.expect("on");
  return { suffix, on: scanner.list(column) };
}

export function mmr(scanner: Scanner): ProcessingCommand {
  const vector = scanner.sees("on") ? undefined : primary(scanner);
  scanner.expect("on");
  const on = column(scanner, MMR_KEYWORDS);
  scanner.expect("limit");
  const start = scanner.offset;
  const limit = number(scanner);
  if (limit.kind !== "integer") scanner.fail("the limit must be a whole number", start);
  return { kind: "mmr", vector, on, limit, options: withOptions(scanner) };
}

export function fuse(scanner: Scanner): Fuse {
  const name = (): Column => column(scanner, FUSE_KEYWORDS);
  const command: Fuse = { kind: "fuse" };
  if (seesName(scanner, FUSE_KEYWORDS)) {
    command.method = identifier(scanner, FUSE_KEYWORDS).toLowerCase();
  }
  for (;;) {
    const clause = scanner.acceptAny("score", "group", "key", "with");
    if (!clause) return command;
    if (clause !== "with") scanner.expect("by");
    if (clause === "with") command.options = map(scanner);
    else if (clause === "key") command.keys = scanner.list(name);
    else command[clause] = name();
  }
}
