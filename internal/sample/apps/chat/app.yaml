# Generated sample data: a company's general assistant, with no tools.
service: team-chat
root: chat-turn
convention: openinference
models:
  - {provider: anthropic, name: claude-sonnet-4-5}
  - {provider: openai, name: gpt-4.1}
system: You help colleagues write, translate and think things through. Be brief, keep to what they ask for, and say so when you aren't sure.
