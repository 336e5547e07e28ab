release: node dist/cli.js migrate
web: env HOST=0.0.0.0 node dist/cli.js web
worker: env HOST=0.0.0.0 node dist/cli.js worker
