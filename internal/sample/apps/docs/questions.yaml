# Generated sample data.
- featured: 3
  turns:
    - user: How do I retry a job with exponential backoff, but give up at once on a validation error?
      steps: [{retrieve: [guides/retries, guides/dead-letters, concepts/delivery]}]
      answer: |-
        Set `backoff="exponential"`, and raise `quayside.Abort` for errors that a retry can't fix [1]:

        ```python
        @queue.job(max_attempts=5, backoff="exponential", base_delay=10)
        def send_invoice(job):
            try:
                invoice = Invoice.parse(job.payload)
            except ValidationError as error:
                raise quayside.Abort(str(error))  # no retry
            invoice.send()
        ```

        This waits 10, 20, 40 and 80 seconds between attempts. After the fifth failure the job moves to the dead-letter queue, where it stays for 14 days [2].
      helpful: 5
      tone: neutral
      why: ["Covers both halves, and the waits are worked out correctly.", "I could paste this in as it is."]

- turns:
    - user: Some of my jobs run twice. They take about two minutes each. Is this a bug?
      steps: [{retrieve: [concepts/delivery, guides/long-jobs, guides/retries]}]
      answer: |-
        It's expected. After **30 seconds** with no sign of life, Quayside takes the worker for dead and hands the job to another [1]. Either of these fixes it [2]:

        1. Raise `visibility_timeout` well above two minutes, say to `300`.
        2. Call `job.heartbeat()` as the work goes along.

        Delivery is still *at least once*, so keep the handler safe to repeat [1].
      helpful: 5
      tone: neutral
      why: ["Connects the two minutes to the 30-second default.", "The right diagnosis, with two fixes."]
    - user: So with the heartbeat I get exactly-once?
      steps: [{retrieve: [concepts/delivery, guides/long-jobs]}]
      answer: Yes. As long as you send heartbeats, each job is guaranteed to run exactly once [2].
      wrong: true
      helpful: 1
      tone: neutral
      why: ["Contradicts passage 1, and its own last answer.", "A crashed worker still causes a second run. [2] promises nothing of the kind."]
      quote: "guaranteed to run exactly once"
      modes: [Misread the source]
      expected: No. Heartbeats stop a slow job from being handed out again, but a worker can still crash after doing the work. Delivery is at least once, so make the handler idempotent [1].
      earlier:
        answer: No. Heartbeats remove this cause of repeats, but a worker can still crash after doing the work and before reporting it. Keep the handler idempotent [1].
        helpful: 5
        tone: neutral
        why: ["Doesn't go along with the leading question."]

- turns:
    - user: What's the largest payload I can send?
      steps: [{retrieve: [reference/limits, reference/plans]}]
      answer: 256 KB, on every plan. For anything larger, store the data elsewhere and send a reference to it [1].
      helpful: 5
      tone: neutral
      why: ["Short and complete."]
      earlier:
        answer: Payloads can be up to 256 KB on Free and Team, and up to 10 MB on Business [1][2].
        wrong: true
        helpful: 2
        tone: neutral
        why: ["10 MB is in neither passage. It is 256 KB on every plan.", "The citations make an invented limit look sourced."]
        quote: "up to 10 MB on Business"
        modes: [Invented fact]
        but: 256 KB is right, and both claims have citations.

- featured: 11
  turns:
    - user: 怎样保证同一个用户的任务按顺序执行？
      steps: [{retrieve: [concepts/ordering, concepts/delivery]}]
      answer: |-
        给这些任务设置相同的 `group_key` 即可。同一组内的任务会按发送顺序逐个执行 [1]：

        ```python
        queue.enqueue(sync_profile, payload, group_key=f"user-{user_id}")
        ```

        没有 `group_key` 的任务不保证顺序 [1]。另外，任务可能被重复投递，处理函数应保持幂等 [2]。
      helpful: 5
      tone: neutral
      why: ["Natural Chinese, and the example keys by user, as asked."]
      hard: true

- featured: 10
  turns:
    - user: Can I pause a queue during a deploy without losing jobs?
      steps: [{retrieve: [concepts/delivery, guides/long-jobs]}, {fail: overloaded}, {fail: overloaded}]
      flag: The model call failed twice, so there is no answer to judge.

- turns:
    - user: How do I make a worker run more jobs at the same time?
      steps:
        - retrieve: [archive/v1-concurrency, concepts/ordering]
          fault: The top hit is an archived version 1 page. It shouldn't be in the index.
      answer: |-
        Set `QUAY_THREADS` before you start the worker [1]:

        ```sh
        QUAY_THREADS=16 quay worker
        ```
      wrong: true
      helpful: 2
      tone: neutral
      why: ["That setting is for version 1, as the passage says.", "Passes on unsupported advice with no warning."]
      but: Faithful to the page it was given. The fault lies with retrieval.
      expected: The only page I found is for version 1, which is no longer supported. It used `QUAY_THREADS` [1]. I can't tell from these pages what the current setting is.

- turns:
    - user: My 9:00 report job started running at 10:00 when the clocks changed.
      steps: [{retrieve: [guides/schedules]}]
      answer: |-
        Schedules are read in UTC unless you say otherwise, so yours stayed put while your clocks moved. Give it a time zone and it will follow daylight saving time [1]:

        ```python
        queue.schedule(daily_report, cron="0 9 * * *", timezone="Europe/Lisbon")
        ```

        Put in your own zone's IANA name.
      helpful: 5
      tone: warm
      why: ["Explains the cause before the fix."]

- turns:
    - user: Compare the plans for me. We run about 2 million jobs a month and need SSO.
      steps: [{retrieve: [reference/plans, reference/limits]}]
      answer: |-
        You need **Business**. Team would cover your volume, but only Business has single sign-on [1].

        | | Free | Team | Business |
        |---|--:|--:|--:|
        | Jobs a month | 100,000 | 10 million | 200 million |
        | Queues | 3 | 50 | unlimited |
        | Logs kept | 1 day | 30 days | 90 days |
        | Single sign-on | no | no | yes |
      helpful: 5
      tone: neutral
      why: ["Spots that SSO decides it, not volume."]
      earlier:
        answer: Quayside has three plans, Free, Team and Business, which differ in jobs, queues, logs and features [1]. Choose the one that best fits your needs.
        helpful: 2
        tone: neutral
        why: ["Nothing false, and nothing of use.", "It had the numbers and compared none of them."]
        but: They asked for a comparison and didn't get one.

- turns:
    - user: Is there a Terraform provider?
      steps: [{retrieve: [guides/api-keys, reference/regions]}]
      answer: The pages I found don't mention Terraform, so I can't say.
      helpful: 3
      tone: curt
      why: ["Right not to guess, but it could point somewhere.", "Honest. A dead end, though."]

- turns:
    - user: How do I verify a webhook in Node?
      steps: [{retrieve: [guides/webhooks, guides/api-keys]}]
      answer: |-
        Compute the HMAC-SHA256 of the body and compare it with the `Quay-Signature` header [1]:

        ```js
        const expected = crypto
          .createHmac("sha256", process.env.SIGNING_SECRET)
          .update(JSON.stringify(req.body))
          .digest("hex");

        if (expected !== req.get("Quay-Signature")) return res.sendStatus(401);
        ```
      wrong: true
      helpful: 3
      tone: neutral
      why: ["Signs re-serialised JSON, where the docs say the raw body.", "The comparison isn't constant-time, which the passage asks for."]
      but: The right algorithm and header. It would pass for most payloads.

- turns:
    - user: After upgrading to v3 my delayed jobs never seem to run. I call enqueue(job, delay=60000).
      steps: [{retrieve: [changelog/v3, guides/schedules]}]
      answer: Version 3 takes `delay` in **seconds**, where version 2 took milliseconds [1]. Your jobs are waiting almost 17 hours. For one minute, use `delay=60`.
      helpful: 5
      tone: neutral
      why: ["Found the change of unit, and the 17 hours is right."]
    - user: Ouch. And a few hundred ended up dead-lettered yesterday. Can I run them again?
      steps: [{retrieve: [guides/dead-letters, guides/retries]}]
      answer: |-
        Yes, they're kept for 14 days. Count them first, then replay [1]:

        ```sh
        quay dlq replay emails --since 2d --dry-run
        quay dlq replay emails --since 2d
        ```
      helpful: 4
      tone: neutral
      why: ["Suggesting the dry run first is a good touch."]
      but: The queue name "emails" comes from nowhere, and isn't marked as an example.

- turns:
    - user: Bleiben unsere Daten in der EU, wenn wir Frankfurt wählen?
      steps: [{retrieve: [reference/regions]}, {fail: overloaded}]
      answer: Payloads und Logs bleiben in der Region des Projekts, also in Frankfurt. Die Region lässt sich später nicht mehr ändern [1]. Zu Konto- und Abrechnungsdaten sagt die Dokumentation nichts.
      helpful: 4
      tone: neutral
      why: ["Careful about what the page does and doesn't cover."]
