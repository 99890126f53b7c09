"""Reading what people type. Nothing here knows a key's value: judging is the job of each kind."""
