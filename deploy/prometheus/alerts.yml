# Scrape either web's one URL or every worker. Scraping both would count each delivery twice.
groups:
  - name: hookwell
    rules:
      - alert: HookwellNotScraped
        expr: absent(webhook_workers)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Hookwell or its database does not answer.
          description: Run "hookwell doctor".

      - alert: HookwellNoWorker
        expr: max(webhook_workers) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker is running, so nothing is sent.
          description: Start "hookwell worker". Events wait meanwhile.

      - alert: HookwellFallingBehind
        expr: max(webhook_backlog_age_seconds{stage=~"unrouted|unattended"}) > 60
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Due work waits more than a minute for a worker.
          description: Read the workers' logs for errors. If they are only busy, run more of them.

      - alert: HookwellSendingPaused
        expr: max(webhook_sending_paused) == 1
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: All sending has been paused for an hour.
          description: Resume it in the console once the incident is over.

      - alert: HookwellAttemptsFailing
        expr: |
          sum(rate(webhook_delivery_attempts_total{status="failed"}[10m]))
            / sum(rate(webhook_delivery_attempts_total[10m])) > 0.5
          and sum(increase(webhook_delivery_attempts_total[10m])) > 100
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than half of all attempts fail.
          description: If many tenants are affected, check DNS, the firewall and the egress proxy.

      - alert: HookwellDeadLetters
        expr: sum(increase(webhook_deliveries_total{status="dead_letter"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: Deliveries ran out of retries in the last hour.
          description: Find them in the console, mend the cause, and replay them.

      - alert: HookwellEndpointDisabled
        expr: max(webhook_disabled_endpoints_total) > max(webhook_disabled_endpoints_total offset 1h)
        labels: { severity: warning }
        annotations:
          summary: An endpoint was disabled in the last hour.
          description: Its deliveries are held. Tell its tenant, and resume it once the receiver is mended.
