# A worker. Build it from the repository's root: docker build --file deploy/Dockerfile .
FROM node:24-bookworm AS build
WORKDIR /opt/groundseal
COPY . .
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --no-audit --no-fund

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates git openssh-client util-linux \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node /var/cache/groundseal
COPY --from=build /opt/groundseal/package.json /opt/groundseal/
COPY --from=build /opt/groundseal/node_modules /opt/groundseal/node_modules
COPY --from=build /opt/groundseal/dist /opt/groundseal/dist
USER node
WORKDIR /var/cache/groundseal
ENTRYPOINT ["node", "/opt/groundseal/dist/cli.js"]
