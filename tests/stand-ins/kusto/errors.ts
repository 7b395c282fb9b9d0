/** A failure that the service reports in the OneApiErrors shape. */
export class ServiceError extends Error {
  status: number;
  code: string;
  type: string;

  constructor(status: number, code: string, type: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.type = type;
  }

  get body() {
    const summary = this.status === 400 ? "Request is invalid and cannot be executed." : undefined;
    return {
      error: {
        code: this.code,
        message: summary ?? this.message,
        "@type": `Kusto.Data.Exceptions.${this.type}`,
        "@message": this.message,
        "@context": { serviceAlias: "STAND-IN" },
        "@permanent": this.status < 429,
      },
    };
  }
}

export const badRequest = (message: string) =>
  new ServiceError(400, "General_BadRequest", "KustoBadRequestException", message);

export const syntaxError = (message: string) =>
  badRequest(`Request is invalid and cannot be processed: Syntax error: SYN0002: ${message}`);

export const semanticError = (message: string) =>
  badRequest(`Request is invalid and cannot be processed: Semantic error: SEM0100: ${message}`);

export const notFound = (kind: string, name: string) =>
  new ServiceError(
    400,
    "BadRequest_EntityNotFound",
    "EntityNotFoundException",
    `Entity ID '${name}' of kind '${kind}' was not found.`,
  );

export const forbidden = (message: string) =>
  new ServiceError(403, "Forbidden", "KustoRequestDeniedException", message);

export const tooLarge = (limit: string) =>
  new ServiceError(
    400,
    "LimitsExceeded",
    "KustoServicePartialQueryFailureLimitsExceededException",
    `Query execution has exceeded the allowed limits (80DA0003): The results of this query exceed the set limit of ${limit}, so not all records were returned (E_QUERY_RESULT_SET_TOO_LARGE, 0x80DA0003).`,
  );

export function errorOfStatus(status: number, message = `Scripted failure ${status}.`) {
  if (status === 429)
    return new ServiceError(429, "TooManyRequests", "KustoRequestThrottledException", message);
  if (status === 403) return forbidden(message);
  if (status < 500) return new ServiceError(status, "BadRequest", "KustoRequestException", message);
  return new ServiceError(status, "Internal service error", "KustoServiceException", message);
}
