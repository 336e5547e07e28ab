FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && rm -rf .next/cache
# The RabbitMQ client is optional in the package, but nobody can add it to an image.
RUN npm pkg set dependencies.amqplib=^2 && npm pkg delete devDependencies.amqplib peerDependencies \
  && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim AS runtime
WORKDIR /app
ENV NODE_ENV=production HOST=0.0.0.0
COPY --from=build /app/package.json /app/next.config.ts /app/LICENSE /app/NOTICE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/drizzle drizzle
COPY --from=build /app/public public
COPY --from=build /app/dist dist
COPY --from=build --chown=node:node /app/.next .next
USER node
EXPOSE 3000
ENTRYPOINT ["node", "/app/dist/cli.js"]
CMD ["start"]

# The demo runs a PostgreSQL of its own.
FROM runtime AS demo
USER root
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql && rm -rf /var/lib/apt/lists/*
USER node
ENV WEBHOOKS_DATA_DIR=/home/node/hookwell
CMD ["demo"]

# The last stage is what a plain `docker build` makes.
FROM runtime
