CREATE TABLE "webhooks"."api_usage" (
	"actor" text COLLATE "C" PRIMARY KEY NOT NULL,
	"requests" bigint NOT NULL,
	"resets_at" timestamptz NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."bulk_operation" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C",
	"action" text NOT NULL,
	"filter" jsonb NOT NULL,
	"status" text DEFAULT 'running' NOT NULL,
	"total" integer NOT NULL,
	"processed" integer DEFAULT 0 NOT NULL,
	"changed" integer DEFAULT 0 NOT NULL,
	"cursor" text,
	"actor" text NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"finished_at" timestamptz
);
--> statement-breakpoint
CREATE TABLE "webhooks"."catalogue" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"stamp" uuid DEFAULT gen_random_uuid() NOT NULL,
	"hooked_types" text[] DEFAULT '{}' NOT NULL,
	"is_strict" boolean DEFAULT false NOT NULL,
	CONSTRAINT "catalogue_singleton" CHECK ("webhooks"."catalogue"."singleton")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."event_type" (
	"name" text COLLATE "C" PRIMARY KEY NOT NULL,
	"description" text,
	"version" text,
	"schema" text,
	"example" text,
	"deprecation" text,
	"personal_data" boolean DEFAULT false NOT NULL,
	"published" boolean DEFAULT false NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."public_subscription" (
	"id" uuid PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."unshaped_delivery" (
	"id" uuid PRIMARY KEY NOT NULL,
	"reason" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."endpoint" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"number" integer GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."endpoint_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"tenant_id" text COLLATE "C" NOT NULL,
	"kind" text DEFAULT 'http' NOT NULL,
	"url" text,
	"delete_after_idle_seconds" integer,
	"name" text,
	"description" text,
	"metadata" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"internal_allowlist" text[] DEFAULT '{}' NOT NULL,
	"header_names" text[] DEFAULT '{}' NOT NULL,
	"encrypted_headers" text,
	"tls_parts" text[] DEFAULT '{}' NOT NULL,
	"encrypted_tls" text,
	"legacy_scheme" text,
	"legacy_header_name" text,
	"encrypted_legacy_secret" text,
	"body_format" text DEFAULT 'envelope' NOT NULL,
	"retry_schedule" integer[] NOT NULL,
	"timeout_seconds" integer NOT NULL,
	"max_concurrency" integer NOT NULL,
	"rate_limit" jsonb,
	"ordering" text DEFAULT 'none' NOT NULL,
	"status" text DEFAULT 'active' NOT NULL,
	"status_changed_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"disabled_reason" text,
	"collecting" boolean DEFAULT true NOT NULL,
	"version" integer DEFAULT 0 NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"deleted_at" timestamptz
);
--> statement-breakpoint
CREATE TABLE "webhooks"."endpoint_secret" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"encrypted_secret" text,
	"environment_variable" text,
	"fingerprint" text,
	"public_key" text,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"expires_at" timestamptz,
	"revoked_at" timestamptz
);
--> statement-breakpoint
CREATE TABLE "webhooks"."subscription" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"event_types" text[] NOT NULL,
	"filter" text,
	"detail" text DEFAULT 'full' NOT NULL,
	"include_fields" text[],
	"exclude_fields" text[],
	"lock_keys" jsonb,
	"is_customer_owned" boolean DEFAULT false NOT NULL,
	"active" boolean DEFAULT true NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."delivery" (
	"id" uuid PRIMARY KEY NOT NULL,
	"event_id" uuid NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"finished_at" timestamptz,
	"attempt_count" integer DEFAULT 0 NOT NULL,
	"last_http_status" smallint,
	"tenant_id" text COLLATE "C" NOT NULL,
	"event_type" text COLLATE "C" NOT NULL,
	"event_version" text,
	"status" text DEFAULT 'pending' NOT NULL,
	"trouble" text COLLATE "C" GENERATED ALWAYS AS (nullif(nullif(status, 'pending'), 'delivered')) STORED,
	"last_error_code" text,
	"body" text
);
--> statement-breakpoint
CREATE TABLE "webhooks"."delivery_attempt" (
	"delivery_id" uuid NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"started_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"number" integer NOT NULL,
	"duration_ms" integer,
	"http_status" smallint,
	"tenant_id" text COLLATE "C" NOT NULL,
	"trigger" text NOT NULL,
	"outcome" text,
	"error_code" text,
	"url" text,
	"address" text,
	"secret_fingerprints" text,
	"request_headers" text,
	"response_headers" text,
	"response_excerpt" text,
	CONSTRAINT "delivery_attempt_pkey" PRIMARY KEY("delivery_id","number")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."event" (
	"id" uuid PRIMARY KEY NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"type" text COLLATE "C" NOT NULL,
	"idempotency_key" text COLLATE "C",
	"ordering_key" text COLLATE "C",
	"endpoint_id" uuid,
	"source_id" uuid,
	"traceparent" text,
	"set_aside_reason" text,
	"erased_at" timestamptz,
	"data" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."broker_link" (
	"source_id" uuid PRIMARY KEY NOT NULL,
	"holder" text COLLATE "C" NOT NULL,
	"expires_at" timestamptz NOT NULL,
	"status" text DEFAULT 'connecting' NOT NULL,
	"message" text
);
--> statement-breakpoint
CREATE TABLE "webhooks"."broker_outbox" (
	"source_id" uuid NOT NULL,
	"position" bigint NOT NULL,
	"event_id" uuid NOT NULL,
	CONSTRAINT "broker_outbox_pkey" PRIMARY KEY("source_id","position")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."source_activity" (
	"source_id" uuid NOT NULL,
	"hour" timestamptz NOT NULL,
	"outcome" text COLLATE "C" NOT NULL,
	"count" bigint NOT NULL,
	"samples" jsonb NOT NULL,
	CONSTRAINT "source_activity_pkey" PRIMARY KEY("source_id","hour","outcome")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."metric" (
	"series" text PRIMARY KEY NOT NULL,
	"value" double precision NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."portal_session" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"role" text NOT NULL,
	"token_hash" text COLLATE "C" NOT NULL,
	"session_seconds" integer NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"opened_at" timestamptz,
	"expires_at" timestamptz NOT NULL,
	CONSTRAINT "portal_session_token" UNIQUE("token_hash")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."pull_message" (
	"delivery_id" uuid NOT NULL,
	"number" integer NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"headers" jsonb NOT NULL,
	"body" text NOT NULL,
	"expires_at" timestamptz NOT NULL,
	"taken_at" timestamptz,
	"status" smallint,
	CONSTRAINT "pull_message_pkey" PRIMARY KEY("delivery_id","number")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."source" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"kind" text NOT NULL,
	"name" text COLLATE "C" NOT NULL,
	"tenant_id" text COLLATE "C",
	"active" boolean DEFAULT true NOT NULL,
	"published" boolean DEFAULT false NOT NULL,
	"readers" text[],
	"lock_columns" text[] DEFAULT '{}' NOT NULL,
	"config" jsonb NOT NULL,
	"encrypted_secrets" text,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"updated_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"deleted_at" timestamptz
);
--> statement-breakpoint
CREATE TABLE "webhooks"."rollup" (
	"scope" text COLLATE "C" NOT NULL,
	"resolution" text NOT NULL,
	"starts_at" timestamptz NOT NULL,
	"tenant_id" text COLLATE "C",
	"counters" jsonb NOT NULL,
	CONSTRAINT "rollup_pkey" PRIMARY KEY("scope","resolution","starts_at")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."tally" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."tally_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"entries" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."api_key" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C",
	"name" text NOT NULL,
	"role" text NOT NULL,
	"key_hash" text COLLATE "C" NOT NULL,
	"hint" text NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"expires_at" timestamptz,
	"revoked_at" timestamptz,
	CONSTRAINT "api_key_hash" UNIQUE("key_hash")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."audit_entry" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"tenant_id" text COLLATE "C",
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"target_id" text COLLATE "C",
	"details" jsonb NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."instance" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"key_check" text,
	"sending_paused_at" timestamptz,
	CONSTRAINT "instance_singleton" CHECK ("webhooks"."instance"."singleton")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."tenant" (
	"id" text COLLATE "C" PRIMARY KEY NOT NULL,
	"name" text,
	"routing_version" integer DEFAULT 0 NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"deleted_at" timestamptz,
	"erased_at" timestamptz
);
--> statement-breakpoint
CREATE TABLE "webhooks"."console_user" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"email" text COLLATE "C" NOT NULL,
	"role" text NOT NULL,
	"tenant_id" text COLLATE "C",
	"password_hash" text,
	"session_version" integer DEFAULT 0 NOT NULL,
	"created_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"last_signed_in_at" timestamptz,
	CONSTRAINT "console_user_email" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."sign_in_throttle" (
	"email_digest" text COLLATE "C" PRIMARY KEY NOT NULL,
	"attempts" integer NOT NULL,
	"resets_at" timestamptz NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."lane" (
	"endpoint_id" uuid PRIMARY KEY NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"due_at" timestamptz,
	"worker_id" uuid,
	"health" text DEFAULT 'healthy' NOT NULL,
	"streak" jsonb,
	"pace" jsonb,
	"lacks_secret" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE "webhooks"."outbox" (
	"position" bigint GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."outbox_position_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"event_id" uuid NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	CONSTRAINT "outbox_pkey" PRIMARY KEY("tenant_id","position")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."pending_alert" (
	"endpoint_id" uuid NOT NULL,
	"type" text NOT NULL,
	"occurrences" integer NOT NULL,
	"send_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	CONSTRAINT "pending_alert_pkey" PRIMARY KEY("endpoint_id","type")
);
--> statement-breakpoint
CREATE TABLE "webhooks"."queue" (
	"delivery_id" uuid PRIMARY KEY NOT NULL,
	"endpoint_id" uuid NOT NULL,
	"position" bigint GENERATED ALWAYS AS IDENTITY (sequence name "webhooks"."queue_position_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"due_at" timestamptz,
	"throttled_since" timestamptz,
	"body_bytes" integer NOT NULL,
	"attempt_count" integer DEFAULT 0 NOT NULL,
	"retries_used" integer DEFAULT 0 NOT NULL,
	"needs_fresh_connection" boolean DEFAULT false NOT NULL,
	"is_test" boolean DEFAULT false NOT NULL,
	"tenant_id" text COLLATE "C" NOT NULL,
	"ordering_key" text COLLATE "C"
);
--> statement-breakpoint
CREATE TABLE "webhooks"."worker" (
	"id" uuid PRIMARY KEY DEFAULT webhooks.new_id(webhooks.clock()) NOT NULL,
	"name" text NOT NULL,
	"started_at" timestamptz DEFAULT webhooks.now() NOT NULL,
	"expires_at" timestamptz NOT NULL
);
--> statement-breakpoint
ALTER TABLE "webhooks"."public_subscription" ADD CONSTRAINT "public_subscription_id_subscription_id_fk" FOREIGN KEY ("id") REFERENCES "webhooks"."subscription"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."unshaped_delivery" ADD CONSTRAINT "unshaped_delivery_id_delivery_id_fk" FOREIGN KEY ("id") REFERENCES "webhooks"."delivery"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."endpoint" ADD CONSTRAINT "endpoint_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."endpoint_secret" ADD CONSTRAINT "endpoint_secret_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."subscription" ADD CONSTRAINT "subscription_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."portal_session" ADD CONSTRAINT "portal_session_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."api_key" ADD CONSTRAINT "api_key_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."console_user" ADD CONSTRAINT "console_user_tenant_id_tenant_id_fk" FOREIGN KEY ("tenant_id") REFERENCES "webhooks"."tenant"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."lane" ADD CONSTRAINT "lane_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "webhooks"."pending_alert" ADD CONSTRAINT "pending_alert_endpoint_id_endpoint_id_fk" FOREIGN KEY ("endpoint_id") REFERENCES "webhooks"."endpoint"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "bulk_operation_by_tenant" ON "webhooks"."bulk_operation" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE INDEX "bulk_operation_running" ON "webhooks"."bulk_operation" USING btree ("updated_at") WHERE status = 'running';--> statement-breakpoint
CREATE INDEX "endpoint_by_tenant" ON "webhooks"."endpoint" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE UNIQUE INDEX "endpoint_url" ON "webhooks"."endpoint" USING btree ("tenant_id","url") WHERE deleted_at is null;--> statement-breakpoint
CREATE INDEX "endpoint_secret_by_endpoint" ON "webhooks"."endpoint_secret" USING btree ("endpoint_id");--> statement-breakpoint
CREATE INDEX "subscription_by_tenant" ON "webhooks"."subscription" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE INDEX "subscription_by_endpoint" ON "webhooks"."subscription" USING btree ("endpoint_id");--> statement-breakpoint
CREATE INDEX "delivery_by_tenant" ON "webhooks"."delivery" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE INDEX "delivery_by_endpoint" ON "webhooks"."delivery" USING btree ("endpoint_id","id");--> statement-breakpoint
CREATE INDEX "delivery_in_trouble" ON "webhooks"."delivery" USING btree ("trouble","id") WHERE trouble is not null;--> statement-breakpoint
CREATE INDEX "delivery_in_trouble_by_tenant" ON "webhooks"."delivery" USING btree ("trouble","tenant_id","id") WHERE trouble is not null;--> statement-breakpoint
CREATE INDEX "delivery_attempt_by_tenant" ON "webhooks"."delivery_attempt" USING btree ("tenant_id","started_at");--> statement-breakpoint
CREATE INDEX "event_by_tenant" ON "webhooks"."event" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE UNIQUE INDEX "event_idempotency_key" ON "webhooks"."event" USING btree ("idempotency_key","tenant_id") WHERE idempotency_key is not null;--> statement-breakpoint
CREATE INDEX "event_set_aside" ON "webhooks"."event" USING btree ("id") WHERE set_aside_reason is not null;--> statement-breakpoint
CREATE INDEX "event_by_ordering_key" ON "webhooks"."event" USING btree ("ordering_key","tenant_id","id") WHERE ordering_key is not null;--> statement-breakpoint
CREATE INDEX "portal_session_by_tenant" ON "webhooks"."portal_session" USING btree ("tenant_id");--> statement-breakpoint
CREATE INDEX "pull_message_by_endpoint" ON "webhooks"."pull_message" USING btree ("endpoint_id");--> statement-breakpoint
CREATE UNIQUE INDEX "source_name" ON "webhooks"."source" USING btree ("name") WHERE deleted_at is null;--> statement-breakpoint
CREATE INDEX "rollup_by_age" ON "webhooks"."rollup" USING btree ("resolution","starts_at");--> statement-breakpoint
CREATE INDEX "api_key_by_tenant" ON "webhooks"."api_key" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE INDEX "audit_entry_by_tenant" ON "webhooks"."audit_entry" USING btree ("tenant_id","id");--> statement-breakpoint
CREATE INDEX "audit_entry_by_actor" ON "webhooks"."audit_entry" USING btree ("actor","id");--> statement-breakpoint
CREATE INDEX "audit_entry_by_action" ON "webhooks"."audit_entry" USING btree ("action","id");--> statement-breakpoint
CREATE INDEX "audit_entry_by_target" ON "webhooks"."audit_entry" USING btree ("target_id","id");--> statement-breakpoint
CREATE INDEX "tenant_by_age" ON "webhooks"."tenant" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "lane_due" ON "webhooks"."lane" USING btree ("due_at") WHERE due_at is not null and worker_id is null;--> statement-breakpoint
CREATE INDEX "lane_by_worker" ON "webhooks"."lane" USING btree ("worker_id") WHERE worker_id is not null;--> statement-breakpoint
CREATE INDEX "queue_due" ON "webhooks"."queue" USING btree ("endpoint_id","due_at","position");--> statement-breakpoint
CREATE INDEX "queue_order" ON "webhooks"."queue" USING btree ("endpoint_id","ordering_key","position") WHERE ordering_key is not null;