import "./styles/index.css";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { usePath, useSearch } from "./hooks/use-address.ts";
import { keepScrollPositions } from "./shell/scroll-positions.ts";
import { Shell } from "./shell/shell.tsx";

// The server is on this machine, so a failure is no passing fault and being offline is no obstacle.
const client = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

keepScrollPositions();
createRoot(document.body.appendChild(document.createElement("div"))).render(
  <QueryClientProvider client={client}>
    <Router hook={usePath} searchHook={useSearch} hrefs={(href) => `#${href}`}>
      <Shell />
    </Router>
  </QueryClientProvider>,
);
