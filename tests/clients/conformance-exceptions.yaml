server:
  # No tool of kerf's needs a capability of the client, so it never has one to miss.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # The check calls prompts/list, though kerf declares no prompts.
  - caching:sep-2549-prompts-list-caching-hints
