# Generated sample data: an agent that answers questions from a made-up shop's warehouse.
service: analytics-agent
root: analyst
convention: genai
models:
  - {provider: anthropic, name: claude-sonnet-4-5}
  - {provider: openai, name: gpt-5}
system: |-
  You are a data analyst with read-only access to the shop's PostgreSQL warehouse.
  Its tables are orders, order_items, customers, sessions, returns and experiments.

  Check a table's columns before relying on them. Lead with the finding, give the
  numbers behind it, and say what the data can't show.
tools:
  run_sql: {description: "Run a read-only query, and get up to 100 rows.", via: "SELECT warehouse"}
  describe_table: {description: "List a table's columns and indexes.", via: "SELECT pg_catalog"}
  run_python: {description: "Run Python with pandas and SciPy in a sandbox.", via: "POST /sandbox/run"}
  read_file: {description: "Read a file from the analytics repository."}
failures:
  no_column:
    type: psycopg.errors.UndefinedColumn
    message: column "revenue" does not exist
    seconds: 0.06
    stack: |-
      File "/opt/analyst/loop.py", line 112, in dispatch
        return TOOLS[call.name](**call.input)
      File "/opt/analyst/tools/sql.py", line 27, in run_sql
        cursor.execute(query)
      File "/opt/analyst/.venv/lib/python3.13/site-packages/psycopg/cursor.py", line 97, in execute
        raise ex.with_traceback(None)
  slow_query:
    type: psycopg.errors.QueryCanceled
    message: canceling statement due to statement timeout
    seconds: 8
    stack: |-
      File "/opt/analyst/loop.py", line 112, in dispatch
        return TOOLS[call.name](**call.input)
      File "/opt/analyst/tools/sql.py", line 27, in run_sql
        cursor.execute(query)
