import type { Connection, ConnectionOptions } from "@temporalio/client";

type Interceptor = NonNullable<ConnectionOptions["interceptors"]>[number];
type Call = ReturnType<Parameters<Interceptor>[1]>;
type Status = Parameters<
  NonNullable<NonNullable<Parameters<Call["start"]>[1]>["onReceiveStatus"]>
>[0];

/**
 * A connection that may be closed while a call waits for its retry. The SDK's own retry would
 * throw from a timer then, where nothing can catch it. Here the call fails as it last did.
 */
export async function lazyConnection(options: ConnectionOptions): Promise<Connection> {
  const { Connection, defaultGrpcRetryOptions, makeGrpcRetryInterceptor } =
    await import("@temporalio/client");
  const usual = defaultGrpcRetryOptions();

  const retrying: Interceptor = (callOptions, nextCall) => {
    let failure: Status | undefined;
    let isClosed = false;
    const retry = makeGrpcRetryInterceptor({
      ...usual,
      retryableDecider(attempt, status) {
        failure = status;
        return !isClosed && usual.retryableDecider(attempt, status);
      },
    });
    return retry(callOptions, (attemptOptions) => {
      try {
        return nextCall(attemptOptions);
      } catch (error) {
        if (!failure) throw error;
        isClosed = true;
        return failedCall(failure);
      }
    });
  };
  return Connection.lazy({ ...options, interceptors: [retrying] });
}

function failedCall(status: Status): Call {
  const ignore = (): void => undefined;
  return {
    start: (_metadata, listener) => listener?.onReceiveStatus?.(status),
    sendMessage: ignore,
    sendMessageWithContext: ignore,
    startRead: ignore,
    halfClose: ignore,
    cancelWithStatus: ignore,
    getPeer: () => "closed",
    getAuthContext: () => null,
  };
}
