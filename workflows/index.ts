export { certification } from "./certification.ts";
export { environment } from "./environment.ts";
