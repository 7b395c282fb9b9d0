export * from "../labelling/queue.ts";
