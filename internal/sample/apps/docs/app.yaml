# Generated sample data: the documentation assistant of Quayside, a made-up job queue.
service: docs-assistant
root: answer-from-docs
convention: openinference
models:
  - {provider: google, name: gemini-2.5-flash}
  - {provider: openai, name: gpt-4.1-mini}
system: |-
  You answer questions about Quayside, a hosted job queue.
  Use only the passages inside <context>, and cite them like [1].
  If they don't hold the answer, say so. Reply in the language of the question.
documents:
  guides/retries: A failed job is tried up to max_attempts times in all (5 by default). With backoff="exponential" the first wait is base_delay seconds and each later wait doubles, up to one hour. Raise quayside.Abort to fail without a retry.
  guides/dead-letters: A job that has used all its attempts moves to the dead-letter queue, where it is kept for 14 days. Replay jobs with `quay dlq replay QUEUE`. Add --since to limit by age, and --dry-run to count them first.
  concepts/delivery: Quayside delivers each job at least once. If a worker doesn't finish or send a heartbeat within the visibility timeout (30 seconds by default), the job is given to another worker. Handlers should be idempotent.
  guides/long-jobs: For slow work, raise visibility_timeout (at most 12 hours), or call job.heartbeat() to restart the clock.
  concepts/ordering: Jobs with the same group_key run one at a time, in the order they were sent. Jobs without one run in no particular order.
  reference/limits: A payload can be up to 256 KB on every plan. For larger data, store it elsewhere and send a reference. A batch holds up to 500 jobs.
  reference/plans: "Free: 100,000 jobs a month, 3 queues, 1 day of logs. Team: 10 million jobs, 50 queues, 30 days of logs. Business: 200 million jobs, unlimited queues, 90 days of logs, single sign-on."
  guides/schedules: Schedules take a five-field cron expression, read in UTC unless timezone is set to an IANA name. With a timezone, a schedule follows daylight saving time.
  guides/webhooks: Each webhook has a Quay-Signature header, which is the hex HMAC-SHA256 of the raw request body under your signing secret. Compare it in constant time.
  guides/api-keys: A project can have two active keys. To rotate, create a second key, deploy it, and revoke the first. Revoking takes effect at once.
  changelog/v3: "Version 3 of the SDK renames Queue.push to Queue.enqueue, and takes delay in seconds where version 2 took milliseconds. It needs Python 3.10 or later."
  archive/v1-concurrency: "(Version 1, no longer supported.) Set the QUAY_THREADS variable to change how many jobs a worker runs at once."
  reference/regions: Projects are hosted in Frankfurt, Virginia or Singapore. Payloads and logs stay in the project's region, which can't be changed later.
failures:
  overloaded:
    type: ServiceUnavailableError
    message: "503 Service Unavailable: the model is overloaded"
    seconds: 2.4
    stack: |-
      File "/app/assistant/chain.py", line 74, in answer
        reply = self.llm.invoke(prompt)
      File "/app/assistant/llm.py", line 46, in invoke
        return self._with_retries(request, attempts=2)
      File "/app/assistant/llm.py", line 61, in _with_retries
        raise ServiceUnavailableError(response)
