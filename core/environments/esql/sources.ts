import { unique } from "../../base/system/collections.ts";
import type { Command, IndexPattern, Pipeline } from "./tree.ts";
import { commandsOf } from "./walk.ts";

/** The index patterns that a query and its subqueries take their rows from, each once. */
export function sourcesOf(query: Pipeline): string[] {
  const patterns = commandsOf(query)
    .flatMap(patternsOf)
    .flatMap((list) => list.split(","));
  return unique(patterns.map((pattern) => pattern.trim()));
}

function patternsOf(command: Command): string[] {
  switch (command.kind) {
    case "from":
    case "ts":
      return command.sources.filter((source) => source.kind === "index").map(patternText);
    case "promql":
      return command.parameters.flatMap(({ name, values }) => (name === "index" ? values : []));
    default:
      return [];
  }
}

function patternText({ cluster, index, selector }: IndexPattern): string {
  return `${cluster ? `${cluster}:` : ""}${index}${selector ? `::${selector}` : ""}`;
}
