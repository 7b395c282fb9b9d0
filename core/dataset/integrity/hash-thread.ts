// The program of each further thread that `hashFiles` starts.
import { parentPort, workerData } from "node:worker_threads";
import { drain, type HashQueue } from "./hash-files.ts";

void drain(workerData as HashQueue).then((hashed) => parentPort?.postMessage(hashed));
