import { z } from "zod";
import { Failure } from "../error.ts";
import type { Route } from "./route.ts";
import { ROUTES } from "./routes.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Components = Record<string, JsonSchema>;

const FAILURE = {
  description:
    "400 bad input, 401 no valid token, 403 not allowed, 404 not found, 409 refused, 413 too large, 500 failed, 503 no Temporal.",
  content: { "application/json": { schema: { $ref: "#/components/schemas/failure" } } },
};

/** The console's API in OpenAPI 3.1, whose schemas are plain JSON Schema. */
export function describeApi(version: string): object {
  const schemas: Components = {};
  addSchema(schemas, "failure", z.object({ error: Failure }), "output");
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries<Route>(ROUTES)) {
    const [method = "", path = ""] = name.split(" ");
    (paths[path] ??= {})[method.toLowerCase()] = operationOf(name, route, schemas);
  }
  return {
    openapi: "3.1.0",
    info: { title: "The groundseal console", version, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      responses: { failure: FAILURE },
      securitySchemes: {
        token: {
          type: "http",
          scheme: "bearer",
          description: "From the link that `serve` prints.",
        },
      },
    },
  };
}

function operationOf(name: string, { summary, input, output }: Route, schemas: Components): object {
  const id = name
    .toLowerCase()
    .replace(" /api", "")
    .replace(/[/-](.)/g, (_, letter: string) => letter.toUpperCase());
  const json = (part: string, schema: z.ZodType, io: "input" | "output"): object => ({
    "application/json": { schema: addSchema(schemas, `${id}${part}`, schema, io) },
  });
  return {
    operationId: id,
    summary,
    ...(name.startsWith("GET")
      ? { parameters: parametersOf(input) }
      : { requestBody: { required: true, content: json("Input", input, "input") } }),
    responses: {
      200: { description: "Done.", content: json("Output", output, "output") },
      default: { $ref: "#/components/responses/failure" },
    },
  };
}

function parametersOf(input: z.ZodObject): object[] {
  const { properties = {}, required = [] } = jsonSchemaOf(input, "input");
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

/** Zod's references start at the schema's own root, and OpenAPI's at the document's. */
function addSchema(
  schemas: Components,
  name: string,
  schema: z.ZodType,
  io: "input" | "output",
): JsonSchema {
  const $ref = `#/components/schemas/${name}`;
  const text = JSON.stringify({ ...jsonSchemaOf(schema, io), $schema: undefined });
  schemas[name] = JSON.parse(text.replaceAll('"$ref":"#', `"$ref":"${$ref}`)) as JsonSchema;
  return { $ref };
}

/** Python's tools, among others, cannot read a pattern that names a Unicode property. */
function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  return z.toJSONSchema(schema, {
    io,
    override({ jsonSchema }) {
      jsonSchema.pattern &&= jsonSchema.pattern.replaceAll("\\P{Cc}", "[^\\x00-\\x1f\\x7f-\\x9f]");
    },
  });
}
