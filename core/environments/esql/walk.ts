import { unique } from "../../base/values.ts";
import type { Aggregate, Command, Expression, IndexPattern, Pipeline } from "./tree.ts";

/** Every command, those of subqueries and branches too. Each comes before those inside it. */
export function commandsOf({ source, commands }: Pipeline): Command[] {
  return preorder<Command>([source, ...commands], innerCommands);
}

/** Every expression of one command, without those of its subqueries and branches. */
export function expressionsIn(command: Command): Expression[] {
  const roots = rootsOf(command).filter((root) => root !== undefined);
  return preorder(roots, operandsOf);
}

function operandsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "and":
    case "or":
    case "in_subquery":
      return expression.operands;
    case "not":
    case "sign":
    case "is_null":
    case "cast":
      return [expression.operand];
    case "comparison":
      return [expression.left, expression.right];
    case "arithmetic":
      return [expression.first, ...expression.steps.map(({ operand }) => operand)];
    case "in":
      return [expression.operand, ...expression.list];
    case "like":
    case "rlike":
      return [expression.operand, ...expression.patterns];
    case "match":
      return [expression.operand, expression.query];
    case "call":
      return expression.args;
    case "array":
      return expression.items;
    case "map":
      return expression.entries.map(({ value }) => value);
    default:
      return [];
  }
}

function innerCommands(command: Command): Command[] {
  if (command.kind === "fork") return command.branches.flat();
  const subqueries =
    "sources" in command
      ? command.sources.filter((source) => source.kind === "subquery")
      : expressionsIn(command).flatMap((node) => ("subquery" in node ? [node.subquery] : []));
  return subqueries.flatMap(({ source, commands }) => [source, ...commands]);
}

/** What a command reads. The columns that it writes are not among them. */
function rootsOf(command: Command): (Expression | undefined)[] {
  switch (command.kind) {
    case "where":
      return [command.condition];
    case "row":
    case "eval":
      return valuesOf(command.fields);
    case "stats":
    case "inline_stats":
      return valuesOf([...command.aggregates, ...command.by]);
    case "sort":
      return command.keys.map(({ value }) => value);
    case "limit":
      return [command.count, ...command.by];
    case "sample":
      return [command.probability];
    case "dissect":
      return [command.input, ...command.settings.map(({ value }) => value)];
    case "grok":
      return [command.input];
    case "uri_parts":
    case "registered_domain":
    case "user_agent":
    case "ip_location":
      return [command.input, command.options];
    case "mv_expand":
      return [command.column];
    case "lookup_join":
      return command.on;
    case "change_point":
      return [command.value, command.on, ...command.by];
    case "fuse":
      return [command.score, command.group, ...(command.keys ?? []), command.options];
    case "completion":
      return [command.prompt, command.options];
    case "rerank":
      return [command.query, ...valuesOf(command.on), command.options];
    case "highlight":
      return [command.query, ...command.on, command.options];
    case "dense_vector":
      return [...command.on, command.options];
    case "fillnull":
      return [command.value];
    case "mmr":
      return [command.vector, command.on, command.limit, command.options];
    default:
      return [];
  }
}

function valuesOf(fields: Aggregate[]): (Expression | undefined)[] {
  return fields.flatMap(({ value, where }) => [value, where]);
}

function preorder<Node>(roots: Node[], childrenOf: (node: Node) => Node[]): Node[] {
  const nodes: Node[] = [];
  const visit = (node: Node): void => {
    nodes.push(node);
    childrenOf(node).forEach(visit);
  };
  roots.forEach(visit);
  return nodes;
}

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
