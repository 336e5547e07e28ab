name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
        postgres: [15, 18]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install PostgreSQL ${{ matrix.postgres }}, PgBouncer, RabbitMQ and promtool
        run: |
          sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y
          sudo apt-get install --yes --no-install-recommends \
            postgresql-${{ matrix.postgres }} pgbouncer rabbitmq-server prometheus
          # The tests use the first PostgreSQL on PATH.
          echo /usr/lib/postgresql/${{ matrix.postgres }}/bin >> "$GITHUB_PATH"
      - run: .ci/run
