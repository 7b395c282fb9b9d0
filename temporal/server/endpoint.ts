import type { ConnectionOptions } from "@temporalio/client";
import type { NativeConnectionOptions } from "@temporalio/worker";
import { LOOPBACK } from "./ports.ts";

export interface Endpoint {
  namespace: string;
  options: { address: string } & Pick<NativeConnectionOptions, "tls" | "apiKey" | "metadata"> &
    Pick<ConnectionOptions, "channelArgs">;
}

export function localEndpoint(port: number): Endpoint {
  const channelArgs = {
    "grpc.enable_http_proxy": 0,
    // A restarted server is back within a second or two; gRPC's own backoff grows to minutes.
    "grpc.initial_reconnect_backoff_ms": 50,
    "grpc.max_reconnect_backoff_ms": 250,
  };
  return { namespace: "default", options: { address: `${LOOPBACK}:${port}`, channelArgs } };
}
