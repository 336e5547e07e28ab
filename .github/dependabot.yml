version: 2
updates:
  - package-ecosystem: npm
    directory: /
    schedule:
      interval: weekly
    groups:
      compatible:
        update-types: [minor, patch]
    ignore:
      # Their next versions need Node 22, and Hookwell runs on Node 20.
      - dependency-name: graphile-worker
        versions: [">=0.18"]
      - dependency-name: undici
        versions: [">=8"]
      - dependency-name: hono
        versions: [">=5"]
      - dependency-name: vitest
        versions: [">=5"]
      - dependency-name: "@vitest/coverage-v8"
        versions: [">=5"]
      - dependency-name: "@types/node"
        versions: [">=21"]
  - package-ecosystem: docker
    directory: /
    schedule:
      interval: monthly
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
