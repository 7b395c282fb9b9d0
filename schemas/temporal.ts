import { z } from "zod";
import { FormatVersion } from "./primitives.ts";

/** .groundseal/temporal/server.json: the local server, written once it answers. */
export const ServerRecord = z.object({
  version: FormatVersion,
  pid: z.int().positive(),
  port: z.int().min(1).max(65535),
  database: z.string(),
  databaseId: z.string().describe("The device and inode of the file that the server has open."),
});
export type ServerRecord = z.infer<typeof ServerRecord>;

export const TemporalDescription = z.object({
  source: z.enum(["address", "configured", "cache", "path", "conda", "download"]),
  location: z.string().describe("The address, the program, or where the program would be put."),
  serverVersion: z.string().optional().describe("Absent until installed, or with a problem."),
  problem: z.object({ message: z.string(), hint: z.string() }).optional(),
});
export type TemporalDescription = z.infer<typeof TemporalDescription>;
