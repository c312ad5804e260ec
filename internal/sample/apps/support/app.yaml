# Generated sample data: an outdoor shop's support agent. The shop and its customers are made up.
service: shop-support
root: support-agent
convention: genai
models:
  - {provider: openai, name: gpt-4.1}
  - {provider: openai, name: gpt-4.1-mini}
  - {provider: anthropic, name: claude-haiku-4-5}
system: |-
  You are the support assistant of an online shop for outdoor gear.

  - Look up orders, stock and policies with your tools. Never guess at them.
  - Answer in the customer's language, and say what happens next.
  - You may refund up to €150. Above that, or when unsure, open a ticket.
tools:
  get_order: {description: "Get an order's items and status.", via: "GET /orders/{id}"}
  track_parcel: {description: "Get the carrier's latest scan for an order.", via: "GET /tracking/{id}"}
  check_stock: {description: "Get a product's price and stock by size.", via: "GET /inventory"}
  search_policies: {description: "Search the shop's published policies.", via: "POST /policies/search"}
  create_return: {description: "Start a return or an exchange, and email a label.", via: "POST /returns"}
  update_order: {description: "Change or cancel an order that has not shipped.", via: "PATCH /orders/{id}"}
  issue_refund: {description: "Refund to the original payment method.", via: "POST /refunds"}
  open_ticket: {description: "Hand the case to the support team.", via: "POST /tickets"}
failures:
  carrier_timeout:
    type: httpx.ReadTimeout
    message: The read operation timed out after 3 s
    seconds: 3
    stack: |-
      File "/srv/support/agent.py", line 88, in run_tool
        result = await tool(**call.arguments)
      File "/srv/support/tools/shipping.py", line 41, in track_parcel
        reply = await carrier.get(f"/tracking/{order_id}", timeout=3)
      File "/usr/lib/python3.13/site-packages/httpx/_transports/default.py", line 118, in map_httpcore_exceptions
        raise mapped_exc(message) from exc
  payment_declined:
    type: payments.RefundRejected
    message: "refund rejected: the original card has expired"
    seconds: 0.9
    stack: |-
      File "/srv/support/agent.py", line 88, in run_tool
        result = await tool(**call.arguments)
      File "/srv/support/tools/payments.py", line 63, in issue_refund
        raise RefundRejected(reply.json()["reason"])
  rate_limit:
    type: RateLimitError
    message: "429 Too Many Requests: token limit for this minute reached"
    seconds: 0.3
    stack: |-
      File "/srv/support/agent.py", line 52, in next_step
        reply = await self.model.complete(messages, tools=self.tools)
      File "/srv/support/llm.py", line 29, in complete
        raise RateLimitError(response)
