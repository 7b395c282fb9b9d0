// All that a user's program can call, as lists of short facts that two versions can be compared by.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { Argument, Command, Option } from "commander";
import { z } from "zod";
import { programFor } from "../../cli/program.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import type { Workspace } from "../../core/base/workspace/workspace.ts";
import { analysisServer } from "../../mcp/server.ts";
import { ROUTES } from "../../schemas/console/routes.ts";
import type { Library } from "./read-library.ts";

/** A later version may offer more and require less. */
interface Terms {
  offers: string[];
  requires: string[];
}

export type Surface = Record<string, Terms>;

export async function currentSurface(library: Library): Promise<Surface> {
  return {
    ...commandsOf(programFor([])),
    library: { offers: library.exports, requires: [] },
    ...routesOf(ROUTES),
    // Listing the tools reads nothing from the workspace.
    ...(await toolsOf(analysisServer({} as Workspace))),
    ...schemaFilesIn(packageFile("dist", "json-schema")),
  };
}

export function breaksBetween(released: Surface, current: Surface): string[] {
  return Object.entries(released).flatMap(([name, before]) => {
    const now = current[name];
    if (!now) return [`${name} is gone`];
    const lost = before.offers.filter((offer) => !now.offers.includes(offer));
    const added = now.requires.filter((demand) => !before.requires.includes(demand));
    return [
      ...lost.map((offer) => `${name} no longer offers ${offer}`),
      ...added.map((demand) => `${name} now requires ${demand}`),
    ];
  });
}

export function commandsOf(command: Command, name = command.name()): Surface {
  const place = (at: number) => `argument ${at + 1}`;
  const { registeredArguments: args, options } = command;
  const terms = {
    offers: [
      ...args.flatMap((argument, at) => [place(at), ...valuesOf(place(at), argument)]),
      ...options.flatMap((option) => [...flagsOf(option), ...valuesOf(option.name(), option)]),
    ],
    requires: [
      ...args.flatMap((argument, at) => (argument.required ? [place(at)] : [])),
      ...options.filter((option) => option.mandatory).flatMap(flagsOf),
    ],
  };
  const inner = command.commands.map((each) => commandsOf(each, `${name} ${each.name()}`));
  return Object.assign({ [name]: terms }, ...inner);
}

function flagsOf({ short, long, required }: Option): string[] {
  return [short, long].flatMap((flag) => (flag ? [required ? `${flag} VALUE` : flag] : []));
}

function valuesOf(name: string, { argChoices = [], defaultValue, variadic }: Argument | Option) {
  return [
    ...argChoices.map((choice) => `${name} = ${choice}`),
    ...(defaultValue === undefined ? [] : [`${name} defaults to ${JSON.stringify(defaultValue)}`]),
    ...(variadic ? [`${name} takes several`] : []),
  ];
}

export function routesOf(routes: Record<string, { input: z.ZodType; output: z.ZodType }>): Surface {
  const entries = Object.entries(routes).map(([name, { input, output }]) => {
    const { offers, requires } = termsOf(z.toJSONSchema(input, { io: "input" }));
    const replied = fieldsOf(z.toJSONSchema(output), "reply", 1);
    return [name, { offers: [...offers, ...new Set(replied)], requires }];
  });
  return Object.fromEntries(entries);
}

export async function toolsOf(server: McpServer): Promise<Surface> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "surface", version: "1" });
  await Promise.all([server.connect(far), client.connect(near)]);
  const { tools } = await client.listTools().finally(() => client.close());
  return Object.fromEntries(tools.map((tool) => [`MCP ${tool.name}`, termsOf(tool.inputSchema)]));
}

export function schemaFilesIn(folder: string): Surface {
  const read = (file: string) => JSON.parse(readFileSync(join(folder, file), "utf8"));
  return Object.fromEntries(
    readdirSync(folder).map((file) => [`json-schema/${file}`, termsOf(read(file))]),
  );
}

function termsOf(schema: any): Terms {
  const defined = Object.values(schema.definitions ?? schema.$defs ?? {});
  const offers = [schema, ...defined].flatMap((each) => fieldsOf(each, "", Infinity));
  return { offers: [...new Set(offers)], requires: schema.required ?? [] };
}

/** The fields, choices and defaults of a JSON Schema. A list is described by its items. */
function fieldsOf(schema: any, path: string, depth: number): string[] {
  if (typeof schema !== "object" || depth === 0) return [];
  const { properties = {}, anyOf = [], oneOf = [], allOf = [] } = schema;
  const choices = schema.enum ?? ("const" in schema ? [schema.const] : []);
  const forms = [...anyOf, ...oneOf, ...allOf, schema.items, schema.additionalProperties];
  return [
    ...choices.map((choice: unknown) => `${path} = ${choice}`),
    ...("default" in schema ? [`${path} defaults to ${JSON.stringify(schema.default)}`] : []),
    ...forms.flatMap((form) => fieldsOf(form, path, depth)),
    ...Object.entries(properties).flatMap(([name, field]) => {
      const inner = path ? `${path}.${name}` : name;
      return [inner, ...fieldsOf(field, inner, depth - 1)];
    }),
  ];
}
