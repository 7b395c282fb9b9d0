// The one HTTP client, with its retries, and the credentials of services.
export {
  exchange,
  exchangeWithRetries,
  fetchUnredirected,
  isConfidential,
  isTimeout,
  isUntrusted,
  UNAVAILABLE,
  urlBelow,
  type HttpReply,
} from "./http/client.ts";
export {
  backoffSeconds,
  retryAfterSecondsIn,
  TryAgain,
  withRetries,
  type Retries,
} from "./http/retries.ts";
export { ANONYMOUS, apiKey, basicAuth, type Credentials } from "./system/service-credentials.ts";
